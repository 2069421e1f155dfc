"""The simple TeX of labels and captions as HTML, so that a page needs no script to show it."""

import html
import re
from collections.abc import Iterator

from ewfit.report.typesetting.escaping import GREEK_LETTERS

_SIGNS = {"ell": "ℓ", "to": "→", "pm": "±", "varphi": "φ", "varepsilon": "ε", "Box": "□"}
_SPACES = {",": "\u2009", ";": " ", " ": " ", "!": "", "_": "_", "%": "%"}
_COMMANDS = GREEK_LETTERS | _SIGNS | _SPACES | {f: f for f in ("sin", "cos", "tan", "ln")}
_ACCENTS = {r"\hat": "\u0302", r"\bar": "\u0304", r"\tilde": "\u0303"}


def tex_html(tex: str) -> str | None:
    """None if it has a command that is not known here."""
    try:
        return _group(iter([*re.findall(r"\\[A-Za-z]+|\\.|\S", tex), "}"]), italic=True)
    except (KeyError, StopIteration):
        return None


def _group(tokens: Iterator[str], italic: bool) -> str:
    pieces = []
    while (token := next(tokens)) != "}":
        pieces.append(_item(token, tokens, italic))
    return "".join(pieces).replace("</i><i>", "")


def _item(token: str, tokens: Iterator[str], italic: bool) -> str:
    if token == "{":
        return _group(tokens, italic)
    if token in "^_":
        tag = "sup" if token == "^" else "sub"
        return f"<{tag}>{_item(next(tokens), tokens, italic)}</{tag}>"
    if token in (r"\mathrm", r"\mathcal"):
        return _item(next(tokens), tokens, italic=False)
    if token in _ACCENTS:
        return _item(next(tokens), tokens, italic=False) + _ACCENTS[token]
    if token.startswith("\\"):
        return _COMMANDS[token[1:]]
    return f"<i>{token}</i>" if italic and token.isalpha() else html.escape(token.replace("-", "−"))
