"""Finds a Gaussian prior that is the same result as one of the measurements."""

from collections.abc import Iterator, Mapping
from typing import Any

from ewfit.errors import InputError, Location, warn
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.overlaps import originals_of
from ewfit.inputs.input_priors import FLAT_RANGES, as_data
from ewfit.inputs.measurement import Measurement, folded
from ewfit.stats.priors.flat import Flat
from ewfit.stats.priors.joint import Key, names_of

# A prior repeats a measurement if it has the same value and error, as far as rounding can tell:
# the value within this share of the error, and the error within this factor.
SAME_VALUE, SAME_ERROR = 0.1, 1.15


def measured_twice(
    priors: Mapping[Key, Any], data: Data
) -> Iterator[tuple[Measurement, Measurement]]:
    """Each Gaussian prior, as a measurement, with each measurement of its parameter."""
    for key, prior in priors.items():
        for each in as_data(names_of(key), prior, ()):
            yield from ((each, measurement) for measurement in data.matching(each.observable))


def shared_results(prior: Measurement, measurement: Measurement) -> list[str]:
    """The experimental results that both rest on, as far as the shipped sets tell."""
    first, second = (
        {folded(result): result for row in (each, *originals_of(each)) for result in row.contains}
        for each in (prior, measurement)
    )
    return [result for key, result in first.items() if key in second]


def repeats(prior: Measurement, measurement: Measurement) -> bool:
    """The same value, and either the same error or the same source with an error added."""
    errors = sorted([prior.total_error, measurement.total_error])
    if abs(prior.value - measurement.value) > SAME_VALUE * errors[0]:
        return False
    return errors[1] <= SAME_ERROR * errors[0] or bool(shared_results(prior, measurement))


def refuse_repeating_priors(
    priors: Mapping[Key, Any], data: Data, locations: Mapping[str, Location]
) -> None:
    for prior, measurement in measured_twice(priors, data):
        if repeats(prior, measurement):
            name = prior.observable
            flat = f", such as '{name} = {Flat(*FLAT_RANGES[name])}'" if name in FLAT_RANGES else ""
            raise InputError(
                f"the prior of {name} repeats the measurement {measurement.name} = "
                f"{measurement.value_text()}, which would be counted twice; give it a flat "
                f"prior{flat}, or keep this prior and write 'exclude = {measurement.keys[1]}' "
                "under [data] (in a HEPfit file, noMCMC)",
                locations.get(name),
            )


def warn_of_independent_priors(
    priors: Mapping[Key, Any], data: Data, locations: Mapping[str, Location]
) -> None:
    """A theory error's default prior has no line, and is meant to stand beside a measurement."""
    for prior, measurement in measured_twice(priors, data):
        if (name := prior.observable) in locations:
            shared = ", ".join(shared_results(prior, measurement))
            doubt = f", although both seem to contain {shared}" if shared else ""
            warn(
                f"{locations[name]}: the prior of {name} and the measurement {measurement.name} "
                f"differ, and count as two independent results{doubt}"
            )
