"""The oblique parameters S, T and U (Peskin and Takeuchi)."""

from typing import Any

from ewfit.compiled.formula import formula
from ewfit.physics.effects.context import Context
from ewfit.physics.effects.shifts import Shifts
from ewfit.physics.quantity import Parameter
from ewfit.physics.scenario import OBLIQUE

parameters = [
    Parameter(name, tex=name, description=f"Oblique parameter {name}", default=0.0)
    for name in ("S", "T", "U")
]
linear = ["S", "T", "U"]
covers = [OBLIQUE]


@formula
def shifts(p: Any, sm: Context) -> Shifts:
    return Shifts(S=p.S, T=p.T, U=p.U)
