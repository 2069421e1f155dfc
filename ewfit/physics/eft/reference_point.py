"""The Standard Model at today's inputs, about which the tables of slopes are built."""

import functools

from ewfit.arrays import Floats
from ewfit.physics.effects.context import Context, context
from ewfit.physics.eft.tree_level import V2, Slopes, muon_decay
from ewfit.physics.standard_model.electroweak import Electroweak, electroweak
from ewfit.physics.standard_model.parameters import INPUTS, Inputs, TheoryErrors


@functools.cache
def reference_point() -> tuple[Electroweak, Context]:
    inputs = Inputs(*(INPUTS[name].default for name in Inputs._fields))
    standard = electroweak(inputs, TheoryErrors())
    return standard, context(inputs, standard)


def universal_shifts(c: Slopes, scheme: str, s2: float) -> tuple[Floats, Floats]:
    """The changes of the Z couplings' strength and of the weak angle, with these inputs."""
    c2, mixing = 1 - s2, V2 * (s2 * (1 - s2)) ** 0.5 * c["phiWB"]
    drho = -V2 * (c["phiD"] / 2 + muon_decay(c))
    if scheme == "mW":
        return drho, -V2 * c2 * c["phiD"] / 2 - mixing
    return drho, (mixing - s2 * c2 * drho) / (c2 - s2)
