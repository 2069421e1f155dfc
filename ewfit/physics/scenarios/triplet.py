"""The vev of a scalar triplet, at tree level."""

from typing import Any

from ewfit.compiled.formula import formula
from ewfit.physics.effects.context import Context
from ewfit.physics.effects.shifts import Shifts
from ewfit.physics.quantity import Parameter


def vev(name: str, tex: str, description: str) -> Parameter:
    return Parameter(
        name, tex=tex, unit="GeV", description=description, default=0.0, low=-120.0, high=120.0
    )


parameters = [
    vev("v_real", r"v_\xi", "Vev of a real triplet with Y = 0, normalised to v^2 = v_d^2 + 4 x^2"),
    vev("v_complex", r"v_\Delta", "Vev w of a complex triplet with Y = 1 and <Delta0> = w/sqrt2"),
]


@formula
def shifts(p: Any, sm: Context) -> Shifts:
    return Shifts(T=(4 * p.v_real**2 - 2 * p.v_complex**2) / (sm.alpha * sm.v**2))
