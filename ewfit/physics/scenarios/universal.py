"""S-hat, T-hat, W and Y of universal theories (Barbieri, Pomarol, Rattazzi and Strumia)."""

from collections.abc import Iterator
from typing import Any

from ewfit.compiled.formula import formula
from ewfit.physics.effects.context import Context
from ewfit.physics.effects.shifts import Shifts
from ewfit.physics.quantity import Parameter
from ewfit.physics.scenario import OBLIQUE
from ewfit.physics.scenarios.epsilon import oblique_from_epsilons
from ewfit.physics.sector import Sector, Setting, TableSector

parameters = [
    Parameter("S_hat", tex=r"\hat{S}", description="W3-B mixing at order q^2", default=0.0),
    Parameter("T_hat", tex=r"\hat{T}", description="W3-W splitting at q^2 = 0", default=0.0),
    Parameter("W", tex="W", description="W3 self-energy at order q^4", default=0.0),
    Parameter("Y", tex="Y", description="B self-energy at order q^4", default=0.0),
]
linear = [parameter.name for parameter in parameters]
covers = [OBLIQUE]


@formula
def shifts(p: Any, sm: Context) -> Shifts:
    eps_1 = p.T_hat - p.W - sm.s2 / sm.c2 * p.Y
    S, T, U = oblique_from_epsilons(eps_1, -p.W, p.S_hat - p.W - p.Y, sm)
    DW = -p.W / 2
    return Shifts(S=S, T=T, U=U, DW_e=DW, DW_mu=DW, DW_tau=DW, DW_u=DW, DW_c=DW)


def sectors(setting: Setting) -> Iterator[Sector]:
    """Away from the Z pole, W and Y are also contact terms."""
    yield TableSector.passing({f"{setting.prefix}universal.{name}": name for name in "WY"})
