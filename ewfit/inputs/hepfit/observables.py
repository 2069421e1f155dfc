"""HEPfit's observables, as data sets and as the names of quantities to store."""

import dataclasses
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal

from ewfit.errors import InputError, Location, unknown_name, warn
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.overlaps import refuse_double_counting
from ewfit.inputs.hepfit.model_file import NUMBERS, QUANTITY, ModelFile
from ewfit.inputs.hepfit.parameters import gaussian_numbers, ignored_flat_errors
from ewfit.inputs.hepfit.statements import Skipped, Statement
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.parsing.digits import finest_place, last_place_of

SINGLES = "measurements"
# A purely flat error gets Gaussian edges this soft, so that a minimiser can find the way in.
EDGE = 1e-3


def unused_name(wanted: str, taken: Collection[str]) -> str:
    """A name that is safe as a label or in a file's name, even where letter case is ignored."""
    base = re.sub(r"[^A-Za-z0-9]+", "_", wanted).strip("_")[:60] or "unnamed"
    name, count, folded = base, 1, {each.lower() for each in taken}
    while name.lower() in folded:
        count += 1
        name = f"{base}_{count}"
    return name


def quantity_of(line: Statement, known: Mapping[str, str]) -> str:
    written = line.words[QUANTITY]
    if written not in known:
        nearest = unknown_name("observable", written, known).message
        raise InputError(
            f"{line.name} is in the likelihood, but ewfit cannot predict it: {nearest} "
            "(mark it noMCMC to fit without it)",
            line.location,
        )
    return known[written]


def single_numbers(line: Statement) -> tuple[float, float, float]:
    """The value, Gaussian error and flat half-width of a measurement outside any block."""
    value, first, second = line.value_and_errors(NUMBERS)
    if not (first or second):
        raise InputError(f"{line.name} has no error; give one, or mark it noMCMC", line.location)
    if line.keyword != "AsyGausObservable":
        return value, first or EDGE * second, second
    if first != second:
        raise InputError(
            "HEPfit joins two half Gaussians for asymmetric errors, where ewfit's width varies "
            "smoothly; to fit it in that way, mark it noMCMC and add it to the imported config "
            f"under [measurements], as {value} +{second} -{first}",
            line.location,
        )
    return value, first, 0.0


def typed_places(line: Statement) -> list[int]:
    """Of the last digits of the value and its error, where those are plain decimals."""
    words = line.words[NUMBERS : NUMBERS + 2]
    return [last_place_of(Decimal(w)) for w in words if re.fullmatch(r"[+-]?[0-9]*\.[0-9]+", w)]


def data_sets(file: ModelFile, known: Mapping[str, str], skipped: list[Skipped]) -> dict[str, Data]:
    """A set for each correlated block, and one for all the other measurements."""
    lines = [*(m for block in file.measurement_blocks for m in block.members), *file.measurements]
    counts = Counter(quantity_of(line, known) for line in lines)
    labels: dict[str, list[str]] = {name: [] for name in counts}

    def measurement(line: Statement, value: float, error: float, flat: float = 0.0) -> Measurement:
        """It has HEPfit's name as its label, if its observable is measured more than once."""
        name, label = quantity_of(line, known), ""
        if counts[name] > 1:
            labels[name].append(label := unused_name(line.name, labels[name]))
        place = finest_place(typed_places(line), error)
        return Measurement(
            name, value, error, error, label, flat, last_place=place, location=line.location
        )

    sets: dict[str, Data] = {}
    for block in file.measurement_blocks:
        for member in block.members:
            if member.keyword == "AsyGausObservable":
                message = "a correlated block takes no asymmetric errors; write Observable"
                raise InputError(message, member.location)
        if block.is_inverse:
            values = [member.number(NUMBERS, "value") for member in block.members]
            implied, correlation = block.inverted()
            errors = implied.tolist()
        else:
            (values, errors), correlation = gaussian_numbers(block, NUMBERS), block.correlation()
            skipped += ignored_flat_errors(block, NUMBERS)
        members = list(map(measurement, block.members, values, errors))
        name = unused_name(block.header.name, [SINGLES, *sets])
        sets[name] = Data.from_matrix(members, correlation)
    if file.measurements:
        sets[SINGLES] = Data(tuple(measurement(m, *single_numbers(m)) for m in file.measurements))
    return counting_all(sets)


def counting_all(sets: dict[str, Data]) -> dict[str, Data]:
    """HEPfit counts every line, so one that seems to repeat another is marked as independent."""
    while repeated := first_repeated(sets):
        warn(
            f"{repeated.location}: {repeated.name} seems to repeat or to overlap another "
            "measurement; both count, as in HEPfit"
        )
        sets = {
            name: data.replace(repeated.name, independent=True)
            if repeated.name in data.names
            else data
            for name, data in sets.items()
        }
    return sets


def first_repeated(sets: Mapping[str, Data]) -> Measurement | None:
    """What the imported config would refuse, in which each set is a file."""
    data = Data.join(sets.values())
    places = [Location(name, k) for name, part in sets.items() for k in range(len(part))]
    rows = (dataclasses.replace(m, location=at) for m, at in zip(data, places, strict=True))
    try:
        refuse_double_counting(Data(tuple(rows), data.correlated_pairs))
    except InputError as error:
        found = data.measurements[places.index(error.location or places[0])]
        if found.independent:
            raise InputError(error.message, found.location) from None
        return found
    return None


def stored_names(
    predictions: Iterable[Statement], known: Mapping[str, str], skipped: list[Skipped]
) -> list[str]:
    """Our names for the prediction-only lines. Those that we lack are skipped."""
    stored = []
    for line in predictions:
        if line.words[QUANTITY] in known:
            stored.append(known[line.words[QUANTITY]])
        else:
            skipped.append(Skipped(line.name, line.location, "predictions that ewfit lacks"))
    return stored
