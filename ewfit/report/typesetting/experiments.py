"""A measurement's label, such as ``cms_13tev``, as a paper would print it."""

import re

_WORDS = {
    **{word: word.upper() for word in ("atlas", "cms", "cdf", "d0", "lep", "sld", "lhc", "qfb")},
    "lhcb": "LHCb",
    "tevatron": "Tevatron",
    "electrons": "electrons",
    "muons": "muons",
}
_NUMBERED = {r"(\d+)tev": r"\1 TeV", r"run(\d)": r"Run \1", r"(\d{4})": r"\1"}


def printed_label(label: str) -> str:
    """A label that is not made wholly of known words stays as it was typed."""
    words = [_printed_word(word) for word in label.split("_")]
    return " ".join(words).replace("ATLAS CMS", "ATLAS+CMS") if all(words) else label


def _printed_word(word: str) -> str:
    for pattern, printed in _NUMBERED.items():
        if match := re.fullmatch(pattern, word):
            return match.expand(printed)
    return _WORDS.get(word, "")
