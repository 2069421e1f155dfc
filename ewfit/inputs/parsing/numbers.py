"""Numbers as physicists type or paste them. docs/numbers.md has the grammar that this follows.

A text is either matched whole or refused, and so is one that papers use in two meanings.
"""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from statistics import NormalDist
from typing import Literal, NamedTuple, NoReturn

from ewfit.errors import InputError, Location
from ewfit.inputs.parsing.digits import last_place_of
from ewfit.inputs.parsing.spelling import plain
from ewfit.inputs.parsing.units import UNITS, power_between, shifted

_DIGITS = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
_TIMES = r" ?[×x*] ?10 ?(?:\^|\*\*) ?[-+]?[0-9]{1,3}"
_POWER = rf"(?:[eE][-+]?[0-9]{{1,3}}|{_TIMES})"
_SIZE = rf"{_DIGITS}{_POWER}?"
_UNIT_NAME = rf"(?:{'|'.join(UNITS)})(?: ?/ ?c ?\^? ?2)?"
_UNIT = rf"(?:{_UNIT_NAME}|\( ?{_UNIT_NAME} ?\)|\[ ?{_UNIT_NAME} ?\])"
_OWN_UNIT = rf"(?: ?(?P<unit>{_UNIT}|%))?"
_SOURCE = (
    rf"(?: ?(?!{_UNIT})(?P<source>\( ?\\?[^\W\d_][\w .,+⊕&/\\'-]*\)|_ ?[A-Za-z.]+"
    r"|(?:stat|syst?|theo?|exp|lumi)\.?))?"
)
_TAIL = rf"{_OWN_UNIT}{_SOURCE}(?(unit)|(?: ?(?P<late_unit>{_UNIT}))?) ?"
_UP, _DOWN = rf"\^? ?\+ ?(?P<up>{_SIZE})", rf"_? ?- ?(?P<down>{_SIZE})"

_SIMPLE = re.compile(r"-?(?:[0-9]{1,20}\.?[0-9]{0,30})(?:e-[0-9]{1,2})?")
_NUMBER = re.compile(rf"[-+]? ?{_SIZE}")
_VALUE = re.compile(rf"(?P<number>{_NUMBER.pattern}){_OWN_UNIT} ?")
# The longer patterns are compiled on first use, which most runs are spared.
_ERRORS = [
    rf"(?P<error>{form}){_TAIL}"
    for form in (
        rf"± ?(?P<both>[-+]?{_SIZE})",
        rf"{_UP} ?[,/]? ?{_DOWN}",
        rf"{_DOWN} ?[,/]? ?{_UP}",
        rf"\( ?(?P<both>{_DIGITS}) ?\)",
        rf"\( ?{_UP} ?(?:[,/]|\) ?\()? ?{_DOWN} ?\)",
        rf"\( ?{_DOWN} ?(?:[,/]|\) ?\()? ?{_UP} ?\)",
    )
]
_LAST_UNIT = re.compile(rf"(?P<rest>.*?) ?(?P<unit>{_UNIT})")
_SCALED = (
    rf"\((?P<body>.*)\)(?P<scale>{_POWER}| ?%)?",
    rf"(?P<body>.*\))(?P<scale>{_POWER}| ?%)",
    # No one gives a power of ten to only the lower of two errors, or to a source's name.
    rf"(?P<body>[^×*]*(?:\+ ?{_DIGITS}[ ,/_]*- ?{_DIGITS}|- ?{_DIGITS}[ ,/^]*\+ ?{_DIGITS}"
    rf"|[A-Za-z]\.?))(?P<scale>{_TIMES})",
)
_LEVEL = rf"(?P<level>{_DIGITS}) ?% ?(?i:C\.? ?[LI]\.?|confidence(?: level)?)?"
_LIMIT = (
    rf"< ?(?P<limit>{_SIZE}(?: ?(?:{_UNIT}|%))?)"
    rf"(?: ?(?:@|at|, )| |(?= ?\()) ?(?P<open>\( ?)?(?:at )?(?:the )?{_LEVEL}(?(open) ?\))"
)
# Words after an error that would change what it means, and so are no name of a source.
_QUALIFIER = re.compile(
    rf"\b(x ?10\w*|times|per ?cent|per ?mille?|pp[mb]|rel(ative)?|sigma|σ|C\.?L|FWHM|variance"
    rf"|flat|uniform|box|{'|'.join(UNITS)})\b",
    re.IGNORECASE,
)
_NO_PART = re.compile(r"\b(tot|comb|overall|expected|observed|obs\b)")

Notation = Literal["bare", "exponent", "power", "percent"]


class Quoted(NamedTuple):
    """A value as it was quoted, in `unit`, with its errors added in quadrature.

    `flat_error` is a half-width. An upper limit at `limit_level` is zero with the Gaussian error
    that puts this share of the probability within the limit. `notation` tells what scaled the
    digits: nothing, an exponent of each number, a printed power of ten, or a percent sign.
    `last_place` is the power of ten of the finest digit that was written, a zero included.
    """

    value: float
    error_up: float = 0.0
    error_down: float = 0.0
    flat_error: float = 0.0
    unit: str | None = None
    has_errors: bool = False
    limit_level: float = 0.0
    notation: Notation = "bare"
    last_place: int | None = None

    @property
    def is_scaled(self) -> bool:
        """Whether a factor is printed that a reader might also apply to a number nearby."""
        return self.notation in ("power", "percent")

    def in_unit(self, unit: str) -> "Quoted":
        power = power_between(self.unit or unit, unit)
        value, up, down, flat = (shifted(number, power) for number in self[:4])
        place = None if self.last_place is None else self.last_place + power
        return self._replace(
            value=value, error_up=up, error_down=down, flat_error=flat, unit=unit, last_place=place
        )


def limit_in_errors(level: float) -> float:
    """How many standard deviations from zero an upper limit at this level lies."""
    return NormalDist().inv_cdf((1 + level) / 2)


def parse_number(text: str, location: Location | None = None, *, infinite: bool = False) -> float:
    """One finite number. With `infinite`, also ``inf`` and ``-inf``."""
    if _SIMPLE.fullmatch(text):
        return float(text)
    with _reading(text, location) as written:
        if infinite and re.fullmatch(r"[-+]?(inf|infinity|∞)", written, re.IGNORECASE | re.ASCII):
            return -math.inf if written.startswith("-") else math.inf
        if not _NUMBER.fullmatch(written):
            _unreadable(written, "a number", "0.118 or 1.2e-3")
        return _finite(_decimal(written))


def parse_count(text: str, location: Location | None = None) -> int:
    """A whole number, which may be written ``1e6``. Every digit is kept, as a seed needs."""
    with _reading(text, location) as written:
        if re.fullmatch(r"[1-9][0-9]{0,2}\.000", written):
            raise InputError("is ambiguous; write it without the point")
        if not _NUMBER.fullmatch(written) or (number := _decimal(written)) != int(number):
            _unreadable(written, "a whole number", "25000 or 1e6")
        return int(number)


def parse_quoted(text: str, location: Location | None = None) -> Quoted:
    """A value with any errors and a unit, or an upper limit."""
    if _SIMPLE.fullmatch(text):
        return Quoted(
            float(text), notation=_notation(text), last_place=last_place_of(Decimal(text))
        )
    with _reading(text, location) as written:
        return _limit(written) if written.startswith("<") else _estimate(written)


def parse_error(text: str, location: Location | None = None) -> Quoted:
    """Errors that stand apart from their value: ``0.02``, ``1 ± 2 MeV``, ``+0.02 -0.01``."""
    if _SIMPLE.fullmatch(text) and (size := float(text)) >= 0:
        place = last_place_of(Decimal(text))
        return Quoted(0.0, size, size, has_errors=True, notation=_notation(text), last_place=place)
    with _reading(text, location) as written:
        if _VALUE.fullmatch(written) or not written.startswith(("±", "+", "-", "^", "_")):
            written = f"± {written}"
        if not any(re.match(form, written) for form in _ERRORS):
            _unreadable(written, "an error", "0.02 or +0.02 -0.01")
        return _with_errors(None, _error_terms(written, 0), None, 0, _notation(written))


@contextmanager
def _reading(text: str, location: Location | None) -> Iterator[str]:
    """Gives the text in plain spelling, and makes it the subject of any refusal."""
    try:
        yield plain(text)
    except InputError as error:
        shown = text.strip() if len(text) < 100 else f"{text[:40]}..."
        raise InputError(f"{shown!r} {error.message}", location) from None


def _limit(written: str) -> Quoted:
    if not (found := re.fullmatch(_LIMIT, written)) or not 50 < float(found["level"]) < 100:
        raise InputError(
            "is not an upper limit; give the observed limit alone, with a decimal point, and its "
            "level, as in < 0.11 @ 95% CL"
        )
    limit, level = _estimate(found["limit"]), float(Decimal(found["level"]).scaleb(-2))
    error = limit.value / limit_in_errors(level)
    return Quoted(0.0, error, error, 0.0, limit.unit, True, level, limit.notation)


def _estimate(written: str) -> Quoted:
    if re.fullmatch(rf"\( ?{_SIZE} ?%? ?\)", written):
        raise InputError(
            "is ambiguous, as spreadsheets bracket a negative number; "
            "write it without brackets, and with its sign"
        )
    unit, power, notation = None, 0, _notation(written)
    first = _VALUE.match(written)
    if not (first and first["unit"]):
        if named := _LAST_UNIT.fullmatch(written):
            written, unit = named["rest"], _unit_name(named["unit"])
        if scaled := next(filter(None, (re.fullmatch(form, written) for form in _SCALED)), None):
            written = scaled["body"].strip()
            if scale := scaled["scale"]:
                if re.search(rf"[0-9.]{_POWER}|%", written):
                    raise InputError("is scaled twice; give one power of ten, after brackets")
                power = -2 if "%" in scale else _decimal("1" + scale).adjusted()
                notation = "percent" if "%" in scale else "power"
    if not (value := _VALUE.match(written)) or (value["unit"] and unit):
        _unreadable(written)
    return _with_errors(value, _error_terms(written, value.end()), unit, power, notation)


def _error_terms(written: str, position: int) -> list[re.Match[str]]:
    terms = []
    while position < len(written):
        matches = (re.compile(form).match(written, position) for form in _ERRORS)
        term = next(filter(None, matches), None)
        if term is None or (_source(term) != "flat" and _QUALIFIER.search(_source(term))):
            _unreadable(written)
        terms.append(term)
        position = term.end()
    return terms


def _with_errors(
    value: re.Match[str] | None,
    terms: Sequence[re.Match[str]],
    unit: str | None,
    power: int,
    notation: Notation,
) -> Quoted:
    """Add the terms up. `unit` and `power` apply to all, unless each has a unit of its own."""
    pieces = [value, *terms] if value else terms
    units = [_unit_name(each["unit"] or each.groupdict().get("late_unit")) for each in pieces]
    if value is None and units[-1] != "%" and not any(units[:-1]):
        units = units[-1:] * len(units)
    if any(units):
        if not all(units) or 0 < units.count("%") < len(units):
            _unreadable(pieces[0].string)
        unit, power = (None, -2) if units[0] == "%" else (units[0], power)
    number = value["number"] if value else "0"
    sizes = [_sizes(term, number) for term in terms]
    _refuse_totals(terms, sizes)
    _refuse_loose_powers(value, terms)
    gaussian, flat = [(0.0, 0.0)], list[tuple[float, float]]()
    places = [last_place_of(_decimal(number)) + power] if value else []
    for term, pair, own in zip(terms, sizes, units[bool(value) :], strict=True):
        shift = power + (power_between(own, unit) if own and unit else 0)
        up, down = (_finite(size.scaleb(shift)) for size in pair)
        places += [last_place_of(size) + shift for size in pair]
        (flat if _source(term) == "flat" else gaussian).append((up, down))
    if len(flat) > 1 or any(up != down for up, down in flat):
        raise InputError("may have only one flat error, symmetric")
    up, down = (math.hypot(*side) for side in zip(*gaussian, strict=True))
    central, half_width = _finite(_decimal(number).scaleb(power)), flat[0][0] if flat else 0.0
    return Quoted(
        central, up, down, half_width, unit, bool(terms), 0.0, notation, min(places, default=None)
    )


def _sizes(term: re.Match[str], value: str) -> tuple[Decimal, Decimal]:
    """An error's two sides. In brackets, whole numbers count in the value's last digit."""
    up, down = (_decimal(side) for side in _sides(term))
    if min(up, down) < 0:
        raise InputError("has a negative error; give its size")
    last_digit = int(_decimal(value).as_tuple().exponent)
    whole, is_pair = [side.isdigit() for side in _sides(term)], "up" in term.groupdict()
    has_power = _notation(value) != "bare"
    if not _is_bracketed(term):
        is_unclear = is_pair and all(whole) and last_digit < -1 and not term["unit"]
    elif all(whole):
        is_unclear = is_pair and last_digit == -1 and term.string[term.start() - 1] == " "
        up, down = up.scaleb(last_digit), down.scaleb(last_digit)
    else:
        is_unclear = has_power or (any(whole) and last_digit != 0)
    if is_unclear:
        raise InputError(
            "has errors that may or may not count in the value's last digit; "
            "write 0.1183(+7-6) if they do, or else give each a decimal point, as in 1.25 +2.0 -1.0"
        )
    return up, down


def _refuse_totals(terms: Sequence[re.Match[str]], sizes: list[tuple[Decimal, Decimal]]) -> None:
    """Papers print a total or an expected error beside the parts, and it must not be added."""
    if len(terms) < 2:
        return
    named = [set(re.split(r" ?(?:[+⊕&]|\band\b) ?", name)) for name in map(_source, terms) if name]
    named = [names for names in named if names != {"flat"}]
    largest, *others = sorted((up for up, _ in sizes), reverse=True)
    _, digits, exponent = largest.as_tuple()
    is_their_sum = (
        len(digits) > 1
        and largest > others[0]
        and abs(float(largest) - math.hypot(*others)) <= 0.5 * 10.0 ** min(int(exponent), 300)
        and not any(
            _source(term) for term, (up, _) in zip(terms, sizes, strict=True) if up == largest
        )
    )
    if (
        is_their_sum
        or len(set(map(_is_bracketed, terms))) > 1
        or any(_NO_PART.search(_source(term)) for term in terms)
        or sum(map(len, named)) > len(set[str]().union(*named))
    ):
        raise InputError(
            "seems to hold a total error, or an expected one, beside its parts; give either the "
            "total or the parts, each with +- and the name of its source, as in +- 0.02 (stat)"
        )


def _refuse_loose_powers(value: re.Match[str] | None, terms: Sequence[re.Match[str]]) -> None:
    """276.0 ± 1.0 × 10^-4 stands for a power of both numbers, and for one of the error alone."""
    numbers = [side for term in terms if not _is_bracketed(term) for side in _sides(term)]
    notations = set(map(_notation, [value["number"], *numbers] if value else numbers))
    is_loose = {"bare", "power"} <= notations
    if terms and "up" in terms[-1].groupdict():
        first, last = sorted(("up", "down"), key=terms[-1].start)
        other, (digits, _, exponent) = terms[-1][first], terms[-1][last].lower().partition("e")
        if exponent and _notation(other) == "bare" and float(other) and float(digits):
            # As in 3.3 +1.2 -1.0e-3, the two sides are more alike without the exponent.
            gap = math.log10(float(digits)) - math.log10(float(other))
            is_loose |= abs(gap) < abs(gap + int(exponent))
    if is_loose:
        raise InputError(
            "leaves unclear what its power of ten multiplies; "
            "use brackets, as in (276.0 +- 1.0) x 10^-4"
        )


def _sides(term: re.Match[str]) -> tuple[str, str]:
    return (term["up"], term["down"]) if "up" in term.groupdict() else (term["both"],) * 2


def _is_bracketed(term: re.Match[str]) -> bool:
    return term["error"].startswith("(")


def _source(term: re.Match[str]) -> str:
    return (term["source"] or "").replace(".", "").strip("()_ ").lower()


def _unit_name(written: str | None) -> str | None:
    return written and written.strip("()[] ").partition("/")[0].strip()


def _notation(written: str) -> Notation:
    if "%" in written:
        return "percent"
    if re.search(_TIMES, written):
        return "power"
    return "exponent" if re.search(r"[0-9.][eE][-+]?[0-9]", written) else "bare"


def _decimal(number: str) -> Decimal:
    return Decimal(re.sub(r"[×x*]10(\^|\*\*)", "e", number.replace(" ", "")))


def _finite(number: Decimal) -> float:
    if not math.isfinite(result := float(number)):
        raise InputError("is too large; check its exponent")
    return result


_REMEDIES = {
    r"\d ?, ?\d": "use a decimal point, and no comma between thousands",
    r"^>": "a lower limit has no likelihood here, so start the prior of a parameter there",
    rf"^[\[(]? ?-?{_SIZE} ?(-|\.\.+|to|<.*<) ?-?{_SIZE}\D*$": (
        "write a window as its centre and half-width, as in 80.355 +- 0.005 (flat)"
    ),
    r"(?i)\bC\.?L\b|sigma|σ": "give errors of one standard deviation, or < 0.11 @ 95% CL",
    "%": "write a fraction, or bracket what is in percent, as in (10.86 +- 0.09)%",
    r"\d ?[(\[] ?[±+\d].*[±+]|[±+].*[(\[] ?[±+\d]|\) ?\[ ?\d": (
        "leave out any total error or expected value in brackets"
    ),
    r"(?i)eV|\d ?[a-z]b\b": f"give one unit at the end, or one to each number: {', '.join(UNITS)}",
}


def _unreadable(
    written: str,
    kind: str = "a value with errors",
    example: str = "80.37 +- 0.02, 80.37 +0.02 -0.01 or 80.37(2)",
) -> NoReturn:
    remedies = _REMEDIES.items() if "error" in kind else list(_REMEDIES.items())[:1]
    found = (remedy for pattern, remedy in remedies if re.search(pattern, written))
    raise InputError(f"is not {kind}; {next(found, f'write it like {example}')}")
