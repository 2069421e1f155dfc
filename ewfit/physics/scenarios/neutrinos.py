"""The number of light neutrinos, which scales the Z's invisible width."""

from typing import Any

from ewfit.compiled.formula import formula
from ewfit.physics.effects.context import Context
from ewfit.physics.effects.shifts import Shifts
from ewfit.physics.quantity import Parameter

parameters = [
    Parameter("N_nu", tex=r"N_\nu", description="Number of light neutrinos", default=3.0, low=0.0)
]


@formula
def shifts(p: Any, sm: Context) -> Shifts:
    return Shifts(N_nu=p.N_nu)
