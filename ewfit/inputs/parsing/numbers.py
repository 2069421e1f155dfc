"""Numbers, and values with errors, as people type them or paste them from a paper."""

import math
import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from ewfit.errors import InputError, Location

MAX_LENGTH = 300

# Each unit that a value may come in: the unit that ewfit uses, and the power of ten between them.
UNITS = {
    "TeV": ("GeV", 3),
    "GeV": ("GeV", 0),
    "MeV": ("GeV", -3),
    "keV": ("GeV", -6),
    "nb": ("nb", 0),
    "pb": ("nb", -3),
}

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"[−‐‑‒–]", "-"),
        (r"\\pm|\+\s*/\s*-|\+\s?-", "±"),
        (r"\\times|\\cdot|[·⋅]", "×"),
        (r"\\(?:mathrm|textrm|text|rm|left|right)(?![a-z])|\\(?=%)|[$\u200b\u2060]", ""),
        (r"\\[,;:! ]|[~{}]", " "),
        (r"\s+", " "),
        # Digits in groups of three, as in 25 000 and 0.231 48
        (r"(?<![\d.])\d{1,3}(?:[ _]\d{3})+(?!\d)", lambda groups: re.sub("[ _]", "", groups[0])),
        (r"\.(?:\d{3} )+\d{1,3}(?![\d.])", lambda groups: groups[0].replace(" ", "")),
    )
]

_SIMPLE = re.compile(r"-?[0-9.]+")
_DIGITS = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
_POWER = r"(?:[eE]| ?[×x*] ?10 ?(?:\^|\*\*) ?)[-+]?[0-9]{1,3}"
_SIZE = rf"{_DIGITS}(?:{_POWER})?"
_NUMBER = re.compile(rf"[-+]? ?{_SIZE}")
_UNIT_NAME = rf"({'|'.join(UNITS)})(?: ?/ ?c ?\^? ?2)?"
_UNIT = re.compile(rf" ?(?:{_UNIT_NAME}|[(\[] ?{_UNIT_NAME} ?[)\]])$")
_BRACKETED = re.compile(rf"\((?P<inside>.*)\)(?P<power>{_POWER}| ?%)? ?")
_TRAILING_POWER = re.compile(rf"(?P<inside>.*\))(?P<power>{_POWER}| ?%) ?")
_SOURCE = r"(?: ?(?:\( ?(?P<source>[A-Za-z][^()±]*)\)|_ ?[A-Za-z.]+|(?:stat|syst?|theo?|exp)\.?))?"
# Words after an error that would change its size, and so must not pass for the name of its source.
_SCALING = re.compile(
    rf"%|\b(x ?10|per ?cent|per ?mille?|pp[mb]|rel(ative)?|{'|'.join(UNITS)})\b", re.IGNORECASE
)
_ERRORS = [
    re.compile(rf" ?{form}{_SOURCE} ?")
    for form in (
        rf"± ?(?P<both>[-+]?{_SIZE})",
        rf"\( ?(?P<digits>{_DIGITS}) ?\)",
        rf"\^? ?\+ ?(?P<up>{_SIZE}) ?[_/]? ?- ?(?P<down>{_SIZE})",
        rf"\( ?\+ ?(?P<up>{_SIZE}) ?[,/]? ?- ?(?P<down>{_SIZE}) ?\)",
        rf"_? ?- ?(?P<down>{_SIZE}) ?[\^/]? ?\+ ?(?P<up>{_SIZE})",
    )
]


class Estimate(NamedTuple):
    """A value with its errors added in quadrature. `flat_error` is a half-width.

    `unit` is the one in which the numbers now are, if the text named any.
    """

    value: float
    error_up: float = 0.0
    error_down: float = 0.0
    flat_error: float = 0.0
    unit: str | None = None
    has_errors: bool = False


def parse_number(text: str, location: Location | None = None, *, infinite: bool = False) -> float:
    """One finite number. With `infinite`, also ``inf`` and ``-inf``."""
    plain = _plain(text, location)
    if infinite and re.fullmatch(r"[-+]?(inf|infinity|∞)", plain, re.IGNORECASE | re.ASCII):
        return -math.inf if plain.startswith("-") else math.inf
    if not _NUMBER.fullmatch(plain):
        raise _unreadable(text, "a number", "0.118 or 1.2e-3", location)
    return _finite(_decimal(plain), text, location)


def parse_count(text: str, location: Location | None = None) -> int:
    """A whole number, which may be written ``1e6``. Every digit is kept, as a seed needs."""
    plain = _plain(text, location)
    if _NUMBER.fullmatch(plain) and (number := _decimal(plain)) == number.to_integral_value():
        if re.fullmatch(r"[1-9][0-9]{0,2}\.000", plain):
            raise InputError(f"{text!r} is ambiguous; write it without the point", location)
        return int(number)
    raise _unreadable(text, "a whole number", "25000 or 1e6", location)


def parse_estimate(text: str, location: Location | None = None) -> Estimate:
    """A value with any errors: ``a ± b ± c``, ``a +b -c``, ``80.4335(94)``, ``a ± b (flat)``."""
    return _estimate(_plain(text, location), text, location)


def _estimate(plain: str, text: str, location: Location | None) -> Estimate:
    unit, power = None, 0
    if named := _UNIT.search(plain):
        plain, (unit, power) = plain[: named.start()], UNITS[named[1] or named[2]]
    if re.fullmatch(rf"\( ?{_SIZE} ?\)", plain):
        raise InputError(
            f"{text!r} is ambiguous, as spreadsheets bracket a negative number; "
            "write it without brackets, and with its sign",
            location,
        )
    if scaled := _BRACKETED.fullmatch(plain) or _TRAILING_POWER.fullmatch(plain):
        plain, factor = scaled["inside"].strip(), scaled["power"] or ""
        power += -2 if "%" in factor else _decimal("1" + factor).adjusted()

    unreadable = _unreadable(
        text, "a value with errors", "80.37 +- 0.02, 80.37 +0.02 -0.01 or 80.37(2)", location
    )
    if not (start := _NUMBER.match(plain)):
        raise unreadable
    value, position, errors = _decimal(start[0]), start.end(), []
    while position < len(plain):
        error = next(filter(None, (form.match(plain, position) for form in _ERRORS)), None)
        if error is None or _SCALING.search(error["source"] or ""):
            raise unreadable
        errors.append(error)
        position = error.end()
    _refuse_total(errors, text, location)

    up, down, flat = list[float](), list[float](), list[float]()
    for error in errors:
        sizes = _error_sizes(error.groupdict(), value)
        if min(sizes) < 0:
            raise InputError(f"the error in {text!r} is negative; give its size", location)
        if error.groupdict().get("both") and _powers_differ(start[0], error["both"]):
            raise InputError(
                f"it is unclear what the power of ten in {text!r} multiplies; "
                "use brackets, as in (276.0 +- 1.0) x 10^-4",
                location,
            )
        above, below = (_finite(size.scaleb(power), text, location) for size in sizes)
        if (error["source"] or "").strip().lower() != "flat":
            up.append(above)
            down.append(below)
        elif flat or above != below:
            raise InputError(f"{text!r} may have only one flat error, symmetric", location)
        else:
            flat.append(above)
    central = _finite(value.scaleb(power), text, location)
    has_errors = bool(up or flat)
    return Estimate(central, math.hypot(*up), math.hypot(*down), sum(flat, 0.0), unit, has_errors)


def _refuse_total(errors: Sequence[re.Match[str]], text: str, location: Location | None) -> None:
    """Papers write 80.375 ± 0.011 ± 0.020 (0.023), whose last error is the sum of the others."""
    in_brackets = {"digits" in error.groupdict() for error in errors}
    names_total = any(re.search(r"(?<![a-z])tot", error[0], re.IGNORECASE) for error in errors)
    if len(in_brackets) > 1 or (names_total and len(errors) > 1):
        raise InputError(
            f"{text!r} seems to hold a total error beside its parts; "
            "give either the total or the parts, each with +-",
            location,
        )


def parse_errors(texts: Sequence[str], location: Location | None = None) -> Estimate:
    """Errors that stand apart from their value: ``0.02``, ``0.01 ± 0.02``, ``+0.02 -0.01``."""
    terms = []
    for text in texts:
        plain = _plain(text, location)
        if _NUMBER.fullmatch(plain) or not plain.startswith(("±", "+", "-", "^", "_")):
            plain = f"± {plain}"
        if not any(form.match(plain) for form in _ERRORS) or _UNIT.search(plain) or "%" in plain:
            raise _unreadable(text, "an error", "0.02 or +0.02 -0.01, without a unit", location)
        terms.append(plain)
    return _estimate(" ".join(["0e0", *terms]), " ".join(texts), location)


def _error_sizes(parts: dict[str, str], value: Decimal) -> tuple[Decimal, Decimal]:
    if "digits" in parts:
        # 80.3692(133) counts in the last digit of the value, but 172.5(1.0) is as it stands.
        size = Decimal(parts["digits"])
        if "." not in parts["digits"]:
            size = size.scaleb(int(value.as_tuple().exponent))
        return size, size
    return _decimal(parts.get("up") or parts["both"]), _decimal(parts.get("down") or parts["both"])


def _powers_differ(value: str, error: str) -> bool:
    """Papers write 276.0 ± 1.0 × 10^-4 for a power of both numbers, and for one of the error."""
    return bool(re.search("[×x*]", error)) and not re.search("[×x*eE]", value)


def _plain(text: str, location: Location | None) -> str:
    """The text with one spelling for each sign, and no LaTeX."""
    if len(text) < 20 and _SIMPLE.fullmatch(text):
        return text
    if len(text) > MAX_LENGTH:
        raise InputError(f"{text[:20]!r}... is longer than {MAX_LENGTH} characters", location)
    # Normalising alone would turn 10³ into 103.
    text = re.sub(f"[{_SUPERSCRIPTS}]+", r"^\g<0>", text)
    text = unicodedata.normalize("NFKC", text)
    for pattern, plain in _SPELLINGS:
        text = pattern.sub(plain, text)
    return text.strip()


def _decimal(number: str) -> Decimal:
    return Decimal(re.sub(r"[×x*]10(\^|\*\*)", "e", number.replace(" ", "")))


def _finite(number: Decimal, text: str, location: Location | None) -> float:
    if not math.isfinite(result := float(number)):
        raise InputError(f"{text!r} is too large; check its exponent", location)
    return result


def _unreadable(text: str, kind: str, example: str, location: Location | None) -> InputError:
    if re.search(r"\d,\d", text):
        remedy = "use a decimal point, and no comma between thousands"
    elif "%" in text:
        remedy = "write a fraction, or bracket what is in percent, as in (10.86 +- 0.09)%"
    else:
        remedy = f"write it like {example}"
    return InputError(f"{text.strip()!r} is not {kind}; {remedy}", location)
