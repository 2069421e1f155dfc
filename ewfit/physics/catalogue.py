"""Every observable's label, unit, description, paper and range of validity."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Booleans
from ewfit.physics.higgs import catalogue as higgs
from ewfit.physics.quantity import Quantity
from ewfit.physics.standard_model import catalogue as standard_model
from ewfit.physics.standard_model.parameters import INPUTS

# Higgs rates are listed at 13 TeV and for single production modes; `find_quantity` knows them all.
OBSERVABLES: dict[str, Quantity] = {
    quantity.name: quantity
    for quantity in (*INPUTS.values(), *standard_model.quantities(), *higgs.quantities())
}


def find_quantity(name: str) -> Quantity | None:
    """The observable of this name, if there is one."""
    return OBSERVABLES.get(name) or higgs.rate_quantity(name)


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
