"""Finds an experimental result that the data would count twice."""

import functools
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

from ewfit.errors import InputError
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.files import read_data, refuse_similar_labels
from ewfit.inputs.measurement import Measurement, folded
from ewfit.inputs.parsing.text import Node
from ewfit.inputs.shipped import DATA_FOLDER, shipped_data

# It is derived from asymmetries, so a value of it also repeats rows of other observables.
DERIVED = "sin2_l"


def refuse_overlaps(sets: Sequence[tuple[Node, Sequence[Measurement]]]) -> None:
    """Refuse two sets that say that they rest on the same result, however they spell it."""
    users: dict[str, tuple[Node, Measurement]] = {}
    for entry, measurements in sets:
        for measurement in measurements:
            for result in measurement.contains:
                first, other = users.setdefault(folded(result), (entry, measurement))
                if first is not entry:
                    # Two measurements of one name cannot be told apart to exclude one.
                    exclude = ", or exclude one of the measurements"
                    raise InputError(
                        f"the data sets {first.text()} and {entry.text()} overlap: {other.name} "
                        f"and {measurement.name} both contain {result}, which would be counted "
                        "twice; take one of the sets out with 'remove' under [data]"
                        + (exclude if other.name != measurement.name else ""),
                        entry.location,
                    )


def is_copy(first: Measurement, second: Measurement) -> bool:
    """The same value, and the same error to the two digits that papers print."""
    if not math.isclose(first.value, second.value) or first.quantity != second.quantity:
        return False
    errors = first.total_error, second.total_error
    return f"{errors[0]:.2g}" == f"{errors[1]:.2g}" or math.isclose(*errors, rel_tol=0.005)


def _key(measurement: Measurement) -> tuple[str, str]:
    return measurement.quantity, f"{measurement.value:.10g}"


def is_users(measurement: Measurement) -> bool:
    """Whether it was read from a config or from a file that is not shipped."""
    location = measurement.location
    return location is not None and Path(location.file).parent != DATA_FOLDER


@functools.cache
def shipped_measurements(observable: str) -> list[Measurement]:
    """Those of every shipped set. Only the sets that name the observable are parsed."""
    return [
        each
        for path, text in _shipped_texts().items()
        if f"observable: {observable}," in text or f"observable: {observable}\n" in text
        for each in _shipped_set(path)
        if each.observable == observable
    ]


def originals_of(measurement: Measurement) -> list[Measurement]:
    """The shipped rows that it is a copy of, whose `contains` then holds for it too."""
    rows = shipped_measurements(measurement.observable)
    return [each for each in rows if is_copy(measurement, each)]


@functools.cache
def _shipped_texts() -> dict[Path, str]:
    return {path: path.read_text(encoding="utf-8") for path in shipped_data().values()}


_shipped_set = functools.cache(read_data)


class _Traced(NamedTuple):
    """A measurement, with the shipped rows that have its numbers."""

    measurement: Measurement
    originals: list[Measurement]


def refuse_double_counting(data: Data) -> None:
    """Refuse a user's row that copies another, or a result that an average beside it holds."""
    refuse_similar_labels(sorted(data, key=is_users))
    users = [each for each in data if is_users(each) and not each.independent]
    if not users:
        return
    block_of = {data.names[k]: block[0] for block in data.blocks() for k in block}
    observables = {each.observable for each in users}

    def traced(each: Measurement) -> _Traced:
        is_traced = each.observable in observables and not each.independent
        return _Traced(each, originals_of(each) if is_traced else [])

    # Rows that are correlated with each other have their overlap accounted for.
    for each, other in _copies_across_files(data, users):
        if block_of[each.name] != block_of[other.name]:
            _refuse(each, other, f"{each.name} has the value and the error of {other.name}")
    known = [each for each in map(traced, data) if each.originals or each.measurement.contains]
    for copy in (each for each in map(traced, users) if each.originals):
        for neighbour in known:
            each, other = copy.measurement, neighbour.measurement
            if block_of[each.name] != block_of[other.name] and (cause := _overlap(copy, neighbour)):
                _refuse(each, other, cause)


def _copies_across_files(
    data: Data, users: Sequence[Measurement]
) -> Iterator[tuple[Measurement, Measurement]]:
    """Equal rows that stand together in one file are in plain sight, and so are meant."""
    found: dict[tuple[str, str], dict[tuple[str | None, float], Measurement]] = {}
    for each in data:
        if each.location and not each.independent:
            found.setdefault(_key(each), {})[each.location.file, each.total_error] = each
    several = {key for key, rows in found.items() if len({file for file, _ in rows}) > 1}
    for each in reversed(users):
        if _key(each) in several and each.location:
            for (file, _), other in found[_key(each)].items():
                if file != each.location.file and is_copy(each, other):
                    yield each, other


def _overlap(copy: _Traced, neighbour: _Traced) -> str | None:
    each, other = copy.measurement, neighbour.measurement
    if each.observable not in (other.observable, DERIVED):
        return None
    # Two rows of one shipped set name the same results, and yet belong together.
    if any(
        a.data_set == b.data_set and a is not b for a in copy.originals for b in neighbour.originals
    ):
        return None
    held = {folded(result) for row in (other, *neighbour.originals) for result in row.contains}
    for original in copy.originals:
        for result in original.contains:
            if folded(result) in held:
                return (
                    f"{each.name} has the numbers of the shipped set {original.data_set}, and so "
                    f"contains {result}, as {other.name} does"
                )
    return None


def _refuse(each: Measurement, other: Measurement, cause: str) -> NoReturn:
    raise InputError(
        f"{cause}, so one result would be counted twice; remove it, or write "
        f"'exclude = {other.keys[1]}' under [data]. If it is another result, give it in a data "
        "file with 'independent: true'",
        each.location,
    )
