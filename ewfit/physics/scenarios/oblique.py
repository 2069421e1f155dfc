"""The oblique parameters S, T and U (Peskin and Takeuchi)."""

from typing import Any

from ewfit.compiled.formula import formula
from ewfit.physics.context import Context
from ewfit.physics.quantity import Parameter
from ewfit.physics.scenario import OBLIQUE
from ewfit.physics.shifts import Shifts

parameters = [
    Parameter(name, tex=name, description=f"Oblique parameter {name}", default=0.0)
    for name in ("S", "T", "U")
]
linear = ["S", "T", "U"]
covers = [OBLIQUE]


@formula
def shifts(p: Any, sm: Context) -> Shifts:
    return Shifts(S=p.S, T=p.T, U=p.U)
