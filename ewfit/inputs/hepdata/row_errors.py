"""The total error of a row. A total stands among its own parts, so not all are to be added."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from ewfit.errors import InputError, Location
from ewfit.inputs.hepdata.table import MISSING, Shift, TableColumn, TableEntry, listed
from ewfit.inputs.parsing.numbers import parse_number

# An error that is this near to the others in quadrature is their sum, rounded.
SUM_TOLERANCE = 0.04
_FILLERS = re.compile(r"unc\w*|err\w*|abs\w*|and|o?plus|pm|sigma|delta|mathrm|text|rm|only|cl")
_WIDE = re.compile(r"9[05](\.\d+)? *\\?%|\b[23] *\$?(\\?sigma|σ|s\.?d\b)", re.IGNORECASE)


class Sides(NamedTuple):
    label: str
    up: float
    down: float

    @property
    def mean(self) -> float:
        return (self.up + self.down) / 2


class RowError(NamedTuple):
    up: float
    down: float
    made_of: str


def words_of(label: str) -> list[str]:
    words = re.findall("[a-z]+", unicodedata.normalize("NFKC", label).lower())
    return [word for word in words if not _FILLERS.fullmatch(word)]


def is_total(label: str) -> bool:
    """``Total`` and ``stat+syst`` are; ``total syst`` is only the sum of some."""
    words = words_of(label)
    rest = {word[:3] for word in words if word not in ("total", "tot", "full", "overall")}
    return rest == {"sta", "sys"} or (not rest and bool({"total", "tot"}.intersection(words)))


def _is_statistical(label: str) -> bool:
    return [word[:4] for word in words_of(label) if word not in ("total", "tot")] == ["stat"]


def sides_of(entry: TableEntry) -> list[Sides]:
    """Each source's largest shift upwards and downwards, as HEPData itself adds them."""
    location = entry.value.location
    value = parse_number(entry.value.text(), location)
    found = [_sides(each, value, location) for each in entry.errors]
    return [each for each in found if each.up or each.down]


def _sides(shift: Shift, value: float, location: Location) -> Sides:
    def number(text: str) -> float:
        if text in MISSING:
            return 0.0
        size = parse_number(text.removesuffix("%").removeprefix("±").strip(), location)
        return size * value / 100 if text.endswith("%") else size

    plus = number(shift.plus)
    minus = -plus if shift.minus is None else number(shift.minus)
    return Sides(shift.label, max(plus, minus, 0.0), -min(plus, minus, 0.0) + 0.0)


def added(parts: Sequence[Sides]) -> Sides:
    label = " + ".join(each.label for each in parts)
    return Sides(label, math.hypot(*(e.up for e in parts)), math.hypot(*(e.down for e in parts)))


def chosen_parts(column: TableColumn, row: int, labels: Sequence[str]) -> list[Sides]:
    """The errors with these labels, in any letter case."""
    known = column.error_labels
    for label in labels:
        if label.lower() not in map(str.lower, known):
            names = listed([repr(each) for each in known]) or "none"
            raise InputError(f"{column.name!r} has no error {label!r}; it has {names}")
    wanted = {label.lower() for label in labels}
    return [each for each in sides_of(column.entries[row]) if each.label.lower() in wanted]


def row_error(column: TableColumn, row: int, name: str, labels: Sequence[str] = ()) -> RowError:
    """From the errors with these `labels`, or else from the total, or else from all."""
    entry = column.entries[row]
    parts = chosen_parts(column, row, labels) if labels else sides_of(entry)

    def refuse(cause: str) -> NoReturn:
        names = listed([repr(each) for each in dict.fromkeys(part.label for part in parts)])
        raise InputError(
            f"{name} {cause}; name each error to be added with --error, out of {names}",
            entry.value.location,
        )

    totals = [each for each in parts if is_total(each.label)]
    if len(totals) > 1 or (labels and totals and len(parts) > 1):
        refuse(f"has the total {totals[0].label!r} beside errors that it may already hold")
    if totals:
        rest = [each.label for each in parts if each is not totals[0]]
        made_of = totals[0].label + f", not its parts {listed(rest)}" * bool(rest)
        parts = totals
    else:
        if not labels and (label := _partial_sum(column, parts)):
            refuse(f"has an error, {label!r}, that looks like the sum of others")
        made_of = listed([each.label for each in parts]) + " in quadrature" * (len(parts) > 1)
    if wide := [each.label for each in parts if _WIDE.search(each.label)]:
        refuse(f"has an interval, {wide[0]!r}, that is not one standard deviation")
    if one_sided := [each.label for each in parts if not (each.up and each.down)]:
        made_of += f"; one-sided: {listed(one_sided)}"
    _, up, down = added(parts)
    if parts and not (up and down):
        raise InputError(
            f"{name} has no {'lower' if up else 'upper'} error, since all its shifts have one "
            "sign; correct the sign in the table if that is a slip, or leave the row out",
            entry.value.location,
        )
    return RowError(up, down, made_of)


def _partial_sum(column: TableColumn, parts: Sequence[Sides]) -> str | None:
    """A total of some errors by its label or, whatever its label, by its size wherever it is."""
    systematic = [each for each in parts if not _is_statistical(each.label)]
    for each in systematic if len(systematic) > 1 else ():
        if {"total", "tot"}.intersection(words_of(each.label)):
            return each.label
    suspects = _sums_among(parts)
    for entry in column.entries if suspects else ():
        if not entry.is_missing and len(others := _readable_sides(entry)) > 2:
            suspects -= {each.label for each in others} - _sums_among(others)
    return min(suspects, default=None)


def _readable_sides(entry: TableEntry) -> list[Sides]:
    try:
        return sides_of(entry)
    except InputError:  # a row that is not imported may hold anything, such as a limit
        return []


def _sums_among(parts: Sequence[Sides]) -> set[str]:
    systematic = [each for each in parts if not _is_statistical(each.label)]
    found = set()
    for group in (parts, systematic):
        if len(group) > 2 and systematic:
            largest = max(systematic, key=lambda each: each.mean)
            rest = added([each for each in group if each is not largest])
            # Beside one error that dwarfs the others, any error of its size would pass.
            second = max(each.mean for each in group if each is not largest)
            is_near = math.isclose(largest.mean, rest.mean, rel_tol=SUM_TOLERANCE)
            if is_near and largest.mean > second:
                found.add(largest.label)
    return found
