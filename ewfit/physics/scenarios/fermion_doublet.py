"""A heavy doublet of chiral fermions."""

import math
from typing import Any

from ewfit.compiled.formula import formula, log
from ewfit.physics.effects.context import Context
from ewfit.physics.effects.gaps import light_in_loops
from ewfit.physics.effects.loop_functions import REFERENCE, F, chi
from ewfit.physics.effects.shifts import Shifts
from ewfit.physics.quantity import Parameter


def mass(name: str, tex: str, isospin: str) -> Parameter:
    description = f"Dirac mass of the fermion with T3 = {isospin}"
    return Parameter(
        name,
        tex=tex,
        unit="GeV",
        description=description,
        default=500.0,
        low=50.0,
        high=1e6,
        unsupported="the loop functions are for fermions above mZ/2 and up to 1e6 GeV",
        has_sm_value=False,
    )


reference = REFERENCE
parameters = [
    mass("m_up", "m_U", "+1/2"),
    mass("m_down", "m_D", "-1/2"),
    # Chiral fermions do not decouple, so the SM point is that of no doublet at all.
    Parameter(
        "N_c",
        tex="N_c",
        description="Colours times doublets: 3 for quarks, 1 for leptons",
        default=0.0,
        low=0.0,
    ),
    Parameter(
        "hypercharge",
        tex="y",
        description="Q - T3: 1/6 for quarks, -1/2 for leptons",
        has_sm_value=False,
    ),
]
together = [parameter.name for parameter in parameters]
cannot_predict = dict.fromkeys(
    ["mu_*", "BR_H_*", "Gamma_H*", "sigma_*[HF]*", "sigma_inclusive*"],
    "it leaves out the large effect of the fermions on the Higgs boson's loop couplings",
)
formula_gaps = light_in_loops("m_up", "m_down")


@formula
def shifts(p: Any, sm: Context) -> Shifts:
    up, down = p.m_up**2, p.m_down**2
    return Shifts(
        S=p.N_c * (1 - 2 * p.hypercharge * log(up / down)) / (6 * math.pi),
        T=p.N_c * F(up, down) / (8 * math.pi**2 * sm.v**2 * sm.alpha),
        U=p.N_c * chi(up / down) / (6 * math.pi),
    )
