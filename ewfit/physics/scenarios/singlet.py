"""A real singlet scalar that mixes with the Higgs boson."""

from typing import Any

from ewfit.compiled.formula import formula, sqrt
from ewfit.physics.effects.context import Context
from ewfit.physics.effects.gaps import light_in_loops
from ewfit.physics.effects.loop_functions import REFERENCE, second_higgs
from ewfit.physics.effects.shifts import Shifts
from ewfit.physics.quantity import Parameter
from ewfit.physics.scenario import HIGGS_COUPLINGS

reference = REFERENCE
parameters = [
    Parameter(
        "m2",
        tex="m_2",
        unit="GeV",
        description="Mass of the second scalar",
        default=1000.0,
        low=10.0,
        high=1e6,
        unsupported="the formulas do not cover lighter or heavier states",
        has_sm_value=False,
    ),
    Parameter(
        "sin_theta",
        tex=r"\sin\theta",
        description="Sine of the mixing angle",
        default=0.0,
        low=-1.0,
        high=1.0,
    ),
]
covers = [HIGGS_COUPLINGS]
formula_gaps = light_in_loops("m2")


@formula
def shifts(p: Any, sm: Context) -> Shifts:
    mixing = p.sin_theta**2
    S, T, U = second_higgs(p.m2, sm)
    k = sqrt(1 - mixing)
    return Shifts(
        S=mixing * S, T=mixing * T, U=mixing * U, kW=k, kZ=k, kt=k, kb=k, kc=k, ks=k, ktau=k, kmu=k
    )
