"""One spelling for each sign in a number, whether it was typed, typeset or pasted from LaTeX."""

import re
import unicodedata

from ewfit.errors import InputError

MAX_LENGTH = 300

# These come first, since normalising alone would turn 10³ into 103.
_RAISED_AND_LOWERED = [
    (re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻]+"), r"^\g<0>"),
    (re.compile("[₀-₋]+"), r"_ \g<0>"),
]
_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"[−‐‑‒–]", "-"),
        (r"\\pm|\+\s*/\s*-|\+\s?-", "±"),
        (r"\\times|\\cdot|[·⋅]", "×"),
        (r"\\(?:leq?|lt)(?![a-z])|<=|[≤⩽]", "<"),
        (r"\\(?:geq?|gt)(?![a-z])|>=|[≥⩾]", ">"),
        (r"\\(?:mathrm|textrm|text|rm|left|right)(?![a-z])|\\(?=%)|[\u200b\u2060]", ""),
        (r"\\(?=[TGMk]eV)", " "),
        (r"\\[,;:! ]|[~{}$]", " "),
        (r"\s+", " "),
        # Digits in groups of three, as in 25 000 and 0.231 48
        (r"(?<![\d.])\d{1,3}(?:[ _]\d{3})+(?!\d)", lambda groups: re.sub("[ _]", "", groups[0])),
        (r"\.(?:\d{3} )+\d{1,3}(?![\d.%])", lambda groups: groups[0].replace(" ", "")),
    )
]


def plain(text: str) -> str:
    """The text with one spelling for each sign, single spaces and no LaTeX."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"is longer than {MAX_LENGTH} characters")
    for pattern, marked in _RAISED_AND_LOWERED:
        text = pattern.sub(marked, text)
    text = unicodedata.normalize("NFKC", text)
    for pattern, spelling in _SPELLINGS:
        text = pattern.sub(spelling, text)
    return text.strip()
