"""A vector-like SU(2) singlet of charge 2/3 that mixes with the top quark."""

import math
from typing import Any

from ewfit.compiled.formula import formula, log
from ewfit.physics.effects.context import Context
from ewfit.physics.effects.gaps import light_in_loops
from ewfit.physics.effects.loop_functions import chi
from ewfit.physics.effects.shifts import Shifts
from ewfit.physics.quantity import Parameter
from ewfit.physics.scenario import TOP_COUPLING

parameters = [
    Parameter(
        "mT",
        tex="m_T",
        unit="GeV",
        description="Mass of the top partner",
        default=1000.0,
        low=100.0,
        high=1e6,
        unsupported="the formulas do not cover lighter or heavier states",
        has_sm_value=False,
    ),
    Parameter(
        "sin_theta_L",
        tex=r"\sin\theta_L",
        description="Sine of the left-handed mixing angle",
        default=0.0,
        low=-1.0,
        high=1.0,
    ),
]
covers = [TOP_COUPLING]
formula_gaps = light_in_loops("mT")


@formula
def shifts(p: Any, sm: Context) -> Shifts:
    r = (p.mT / sm.mt) ** 2
    s2, c2 = p.sin_theta_L**2, 1 - p.sin_theta_L**2
    ln_r = log(r)
    ratio = 1.0 if r == 1 else r * ln_r / (r - 1)
    alpha_T = 3 * s2 * (sm.mt / (4 * math.pi * sm.v)) ** 2 * (s2 * r - 1 - c2 + 2 * c2 * ratio)
    return Shifts(
        S=s2 * (3 * c2 * chi(r) - ln_r) / (6 * math.pi),
        T=alpha_T / sm.alpha,
        U=s2 * (ln_r - c2 * chi(r)) / (2 * math.pi),
        DL_b=alpha_T / 3,  # at leading order in mt^2/mW^2
        kt=c2,
        dkt_loop=s2,
    )
