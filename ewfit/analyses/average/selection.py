"""Picks the measurements of one observable from a file, and refuses what would spoil an average."""

import difflib
import re

from ewfit.errors import InputError, unknown_name
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.checks import check_measurements
from ewfit.inputs.measurement import Measurement
from ewfit.physics.catalogue import find_quantity
from ewfit.physics.model import Model

MOST_MEASUREMENTS = 200
# As alike as mW and mWW, or Gamma_W and Gama_W.
LIKENESS = 0.8


def measurements_of(data: Data, observable: str | None) -> Data:
    """Two or more measurements of one quantity, with their correlations among themselves."""
    observables = dict.fromkeys(each.observable for each in data)
    chosen = [each for each in data if observable in (None, each.observable, each.quantity)]
    if not chosen:
        raise unknown_name("observable", observable or "", observables)
    if len(mixed := dict.fromkeys(each.quantity for each in chosen)) > 1:
        raise InputError(
            f"an average is of one observable, and these data mix {', '.join(mixed)}; name one",
            chosen[0].location,
        )
    refuse_misspellings(data, chosen[0])
    if len(chosen) == 1:
        others = ", ".join(name for name in observables if name != chosen[0].observable)
        raise InputError(
            f"there is only one measurement of {chosen[0].observable}, and an average needs two or "
            f"more, with different labels{f'; the others are of {others}' if others else ''}",
            chosen[0].location,
        )
    if len(chosen) > MOST_MEASUREMENTS:
        raise InputError(
            f"there are {len(chosen)} measurements, and the limit is {MOST_MEASUREMENTS}; "
            "average them in groups",
            chosen[0].location,
        )
    names = {each.name for each in chosen}
    return in_one_unit(data.dropping(name for name in data.names if name not in names))


def in_one_unit(data: Data) -> Data:
    """A known observable is in its own unit. Any other has a unit in every row, or in none."""
    if find_quantity(data.measurements[0].quantity):
        check_measurements(data, Model())
        return data
    first = next((each for each in data if each.stated_unit), None)
    for each in data:
        if first and each.stated_unit != first.stated_unit:
            found = f"is in {each.stated_unit}" if each.stated_unit else "has no unit"
            raise InputError(
                f"{each.name} {found}, but {first.name} has one of another kind; write each value "
                "with its unit, as in 'value: 800 +- 25 pb'",
                each.location,
            )
    return data


def refuse_misspellings(data: Data, chosen: Measurement) -> None:
    """An observable of any name can be averaged, so a slip of the pen would just drop its row."""

    def bare(name: str) -> str:
        return re.sub(r"[\W_]", "", name).lower()

    ours, is_known = bare(chosen.observable), bool(find_quantity(chosen.quantity))
    for each in data:
        if each.observable == chosen.observable or (is_known and find_quantity(each.quantity)):
            continue
        theirs = bare(each.observable)
        # Names that differ in a number, and names with several rows each, are meant to differ.
        is_slip = (
            re.findall(r"\d+", ours) == re.findall(r"\d+", theirs)
            and difflib.SequenceMatcher(None, ours, theirs).ratio() >= LIKENESS
            and (is_known or len(data.matching(each.observable)) == 1)
        )
        if is_slip or ours == theirs:
            wrong, right = (chosen, each) if find_quantity(each.quantity) else (each, chosen)
            raise InputError(
                f"{wrong.name} would not be averaged with {right.name}; write {right.observable!r} "
                f"for {wrong.observable!r} or, if it is another observable, give it a name that "
                "is less alike",
                wrong.location,
            )
