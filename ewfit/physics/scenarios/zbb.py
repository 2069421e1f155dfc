"""Modified couplings of the Z to b quarks, not linearised."""

from typing import Any

from ewfit.compiled.formula import formula
from ewfit.physics.effects.context import Context
from ewfit.physics.effects.shifts import Shifts
from ewfit.physics.quantity import Parameter
from ewfit.physics.scenario import ZBB

parameters = [
    Parameter("dgL_b", tex=r"\delta g_L^b", description="Added to gL = -0.422", default=0.0),
    Parameter("dgR_b", tex=r"\delta g_R^b", description="Added to gR = 0.078", default=0.0),
]
covers = [ZBB]


@formula
def shifts(p: Any, sm: Context) -> Shifts:
    return Shifts(dgL_b=p.dgL_b, dgR_b=p.dgR_b)
