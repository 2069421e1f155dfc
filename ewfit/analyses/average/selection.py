"""Picks the measurements of one observable from a file, and refuses what would spoil an average."""

import difflib
import re

from ewfit.errors import InputError, unknown_name
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.checks import check_measurements
from ewfit.inputs.datafiles.overlaps import refuse_double_counting
from ewfit.inputs.datafiles.units import in_common_unit
from ewfit.inputs.measurement import Measurement
from ewfit.physics.catalogue import find_quantity
from ewfit.physics.model import Model

MOST_MEASUREMENTS = 200
# As alike as mW and mWW, or Gamma_W and Gama_W.
LIKENESS = 0.8


def measurements_of(data: Data, observable: str | None) -> tuple[Data, str]:
    """Two or more measurements of one quantity, with their correlations, and their one unit."""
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
    if limit := next((each for each in chosen if each.is_limit), None):
        raise InputError(
            f"{limit.name} is an upper limit, which has no value to average; take it out, or fit "
            "it with the others",
            limit.location,
        )
    names = {each.name for each in chosen}
    data, unit = in_common_unit(data.dropping(name for name in data.names if name not in names))
    if find_quantity(chosen[0].quantity):
        check_measurements(data, Model())
    refuse_double_counting(data)
    return data, unit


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
