"""The package's list of sectors, and the label, paper and range of validity of each observable."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Booleans
from ewfit.physics.higgs.lepton_collider import LEPTON_COLLIDER
from ewfit.physics.higgs.sectors import HIGGS
from ewfit.physics.off_peak.sectors import OFF_PEAK
from ewfit.physics.quantity import Quantity
from ewfit.physics.sector import Part, Sector
from ewfit.physics.standard_model.scheme import inputs_of
from ewfit.physics.standard_model.sectors import W_AND_Z
from ewfit.physics.theory import Theory

PARTS: list[Part] = [W_AND_Z, HIGGS, LEPTON_COLLIDER, OFF_PEAK]


def sectors_on_demand(names: Iterable[str]) -> list[Sector]:
    return [sector for name in names for part in PARTS for sector in part.on_demand(name)]


def described(sectors: Iterable[Sector]) -> dict[str, Quantity]:
    return {each.name: each for sector in sectors for each in sector.observables}


def listed_observables(theory: Theory) -> dict[str, Quantity]:
    """The inputs, and what the parts give. Of names that hold arguments, it has the examples."""
    found: dict[str, Quantity] = {}
    for part in PARTS:
        found |= described([*part.sectors(theory), *sectors_on_demand(part.examples)])
        found |= {each.name: each for each in part.listed}
    return {**inputs_of(theory), **found}


OBSERVABLES = listed_observables(Theory())


def find_quantity(name: str) -> Quantity | None:
    """The observable of this name, if there is one."""
    return OBSERVABLES.get(name) or described(sectors_on_demand([name])).get(name)


def exceeded_ranges(
    quantities: Iterable[Quantity], inputs: Mapping[str, ArrayLike]
) -> Iterator[tuple[str, tuple[float, float], Booleans, list[str]]]:
    """Each range that some points leave: the input, the range, the points and the quantities."""
    sharing: dict[tuple[str, tuple[float, float]], list[str]] = {}
    for quantity in quantities:
        for limits in quantity.validity.items():
            sharing.setdefault(limits, []).append(quantity.name)
    for (name, (low, high)), names in sharing.items():
        values = np.asarray(inputs[name])
        outside = (values < low) | (values > high)
        if outside.any():
            yield name, (low, high), outside, names
