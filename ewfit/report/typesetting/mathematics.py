"""What is set as mathematics: numbers, powers of units, and TeX that is safe for pdfTeX."""

import re
from collections import deque
from collections.abc import Callable

from ewfit.report.typesetting.escaping import GREEK_LETTERS

_WORDS = """varepsilon vartheta varpi varrho varsigma varphi ell hbar partial nabla infty prime
    Re Im Box dagger ddagger ast star circ bullet cdot times pm mp oplus otimes to rightarrow
    leftarrow leftrightarrow le leq ge geq ne neq ll gg sim simeq approx equiv propto in perp
    parallel mid vert Vert langle rangle top sum prod int ldots cdots dots quad qquad
    sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan ln log lg exp min max det arg
    rm it bf cal sf tt"""
_SIGNS = {f"\\{name}" for name in (*GREEK_LETTERS, *_WORDS.split(), *",;:! _%&#${}|")}
_WITH_ARGUMENT = """mathrm mathit mathbf mathsf mathtt mathcal mathbb mathfrak boldsymbol
    operatorname hat widehat tilde widetilde bar overline underline vec dot ddot check breve sqrt"""
_ARGUMENTS = {f"\\{name}": 1 for name in _WITH_ARGUMENT.split()} | {r"\frac": 2}
_DELIMITERS = {*"()[]|./", r"\{", r"\}", r"\|", r"\langle", r"\rangle", r"\vert", r"\Vert"}
_TOKEN = re.compile(r"\\(?:text|textrm|mbox)\{[A-Za-z0-9 .,+()-]*\}|\\[A-Za-z]+|\\.|\S")
_PLAIN = re.compile(r"\\(?:text|textrm|mbox)\{.*|[A-Za-z0-9+\-*/=<>()\[\]|.,:;!?'~@]")
LONGEST = 300
UNIT_POWER = re.compile(r"\^\{?(-?\d+)\}?")


def is_mathematics(tex: str) -> bool:
    """Whether it is well formed, and made only of the usual symbols, accents and fonts.

    Anything else could stop pdfTeX, or make it run or read something.
    """
    if not 0 < len(tex.strip()) <= LONGEST or not (tex.isascii() and tex.isprintable()):
        return False
    tokens = deque([*_TOKEN.findall(tex), "}"])
    try:
        return _group(tokens, "}") and not tokens
    except IndexError:
        return False


def as_words(name: str, tex: str) -> str:
    """What stands for a symbol that cannot be set: its TeX if that reads as text, or its name."""
    return tex if tex.strip() and "\\" not in tex else name


def raise_powers(unit: str, escape: Callable[[str], str]) -> str:
    """A unit such as ``TeV^-2`` for LaTeX or mathtext."""
    pieces = UNIT_POWER.split(unit)
    return "".join(f"$^{{{piece}}}$" if i % 2 else escape(piece) for i, piece in enumerate(pieces))


def latex_numbers(written: str) -> str:
    """Written numbers as LaTeX mathematics."""
    if written in ("n/a", "unbounded"):
        return written
    written = re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", written)
    written = re.sub(r"(?<=\d),(?=\d)", r"\\,", written)
    return "$" + written.replace("%", r"\,\%").replace("inf", r"\infty") + "$"


def _group(tokens: deque[str], end: str) -> bool:
    scripts = ""
    while (token := tokens.popleft()) != end:
        if token in ("^", "_"):
            if token in scripts or not _item(tokens.popleft(), tokens):
                return False
            scripts += token
        elif token == "'":
            if "^" in scripts:
                return False
        elif _item(token, tokens):
            scripts = ""
        else:
            return False
    return True


def _item(token: str, tokens: deque[str]) -> bool:
    if token == "{":
        return _group(tokens, "}")
    if token == r"\left":
        is_open = tokens.popleft() in _DELIMITERS and _group(tokens, r"\right")
        return is_open and tokens.popleft() in _DELIMITERS
    if token in _ARGUMENTS:
        return all(_item(tokens.popleft(), tokens) for _ in range(_ARGUMENTS[token]))
    return token in _SIGNS or bool(_PLAIN.fullmatch(token))
