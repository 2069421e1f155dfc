"""Shifts of the epsilon parameters from their SM values (Altarelli and Barbieri)."""

from typing import Any

from ewfit.compiled.formula import formula
from ewfit.physics.effects.context import Context
from ewfit.physics.effects.shifts import Shifts
from ewfit.physics.quantity import Parameter
from ewfit.physics.scenario import OBLIQUE, ZBB

parameters = [
    Parameter(
        f"deps_{index}",
        tex=rf"\delta\epsilon_{index}",
        description=f"Shift of epsilon_{index} from its SM value",
        default=0.0,
    )
    for index in "123b"
]
linear = [parameter.name for parameter in parameters]
covers = [OBLIQUE, ZBB]


@formula
def oblique_from_epsilons(
    eps_1: float, eps_2: float, eps_3: float, sm: Context
) -> tuple[float, float, float]:
    """S, T and U for these shifts of the epsilons."""
    return 4 * sm.s2 * eps_3 / sm.alpha, eps_1 / sm.alpha, -4 * sm.s2 * eps_2 / sm.alpha


@formula
def shifts(p: Any, sm: Context) -> Shifts:
    S, T, U = oblique_from_epsilons(p.deps_1, p.deps_2, p.deps_3, sm)
    return Shifts(S=S, T=T, U=U, DL_b=-p.deps_b / 2)
