"""Two Higgs doublets with conserved CP: oblique effects and tree-level Higgs couplings."""

import math
from typing import Any

from ewfit.compiled.formula import formula, log, sqrt
from ewfit.physics.effects.context import Context
from ewfit.physics.effects.gaps import light_in_loops
from ewfit.physics.effects.loop_functions import REFERENCE, F, G, second_higgs
from ewfit.physics.effects.shifts import Shifts
from ewfit.physics.quantity import Parameter
from ewfit.physics.scenario import HIGGS_COUPLINGS

# Heavy enough that S is 3e-11, which makes this the model's SM point.
DECOUPLED = 1e6
# The loop functions hold only if the Z cannot decay to a pair of the new scalars.
LIGHTEST = 50.0


def mass(name: str, tex: str, state: str) -> Parameter:
    return Parameter(
        name,
        tex=tex,
        unit="GeV",
        description=f"Mass of the {state} scalar",
        default=DECOUPLED,
        low=LIGHTEST,
        high=DECOUPLED,
        unsupported="the loop functions are for scalars above mZ/2 and up to 1e6 GeV",
        has_sm_value=False,
    )


reference = REFERENCE
parameters = [
    mass("mH2", "m_{H_2}", "second CP-even"),
    mass("mA", "m_A", "CP-odd"),
    mass("mHp", r"m_{H^\pm}", "charged"),
    Parameter(
        "cos_ba",
        tex=r"\cos(\beta-\alpha)",
        description="Gauge coupling of the second CP-even scalar; 0 is alignment",
        default=0.0,
        low=-1.0,
        high=1.0,
    ),
    Parameter(
        "tan_beta",
        tex=r"\tan\beta",
        description="Ratio of the vevs; enters the Higgs rates only",
        default=1.0,
        low=0.01,
        high=1000.0,
        unsupported="the Yukawa couplings are taken as perturbative",
        has_sm_value=False,
    ),
    Parameter(
        "yukawa_type",
        tex=r"\mathrm{type}",
        description="1 or 2, for type I or II; enters the Higgs rates only",
        default=1.0,
        low=1.0,
        high=2.0,
        unsupported="only types I and II are built in; a plug-in can give others",
        has_sm_value=False,
    ),
]
together = ["mH2", "mA", "mHp"]
covers = [HIGGS_COUPLINGS]
formula_gaps = light_in_loops("mH2", "mA", "mHp")


@formula
def allowed(p: Any, sm: Context) -> bool:
    """yukawa_type must be 1 or 2; mH plus the lighter of mA and mHp below mZ is unsupported."""
    is_closed = sm.mH + min(p.mA, p.mHp) > sm.mZ
    return bool(((p.yukawa_type == 1) | (p.yukawa_type == 2)) & is_closed)


@formula
def oblique_parameters(p: Any, sm: Context) -> tuple[float, float, float]:
    """Grimus, Lavoura, Ogreid and Osland, arXiv:0802.4353. h is the observed Higgs boson."""
    h, H, A, C, z, w = sm.mH**2, p.mH2**2, p.mA**2, p.mHp**2, sm.mZ**2, sm.mW**2
    k = p.cos_ba**2
    n = 1 - k
    with_Z = (1 - 2 * sm.s2) ** 2 * G(C, C, z) + n * G(A, H, z) + k * G(A, h, z)
    with_W = G(C, A, w) + n * G(C, H, w) + k * G(C, h, w)
    splitting = F(C, A) + n * (F(C, H) - F(A, H)) + k * (F(C, h) - F(A, h))
    S, T, U = second_higgs(p.mH2, sm)
    return (
        k * S + (with_Z + log(A / C) + n * log(H / C) + k * log(h / C)) / (24 * math.pi),
        k * T + splitting / (16 * math.pi**2 * sm.v**2 * sm.alpha),
        k * U + (with_W - with_Z) / (24 * math.pi),
    )


@formula
def shifts(p: Any, sm: Context) -> Shifts:
    S, T, U = oblique_parameters(p, sm)
    kV = sqrt(1 - p.cos_ba**2)
    up = kV + p.cos_ba / p.tan_beta
    down = up if p.yukawa_type == 1 else kV - p.cos_ba * p.tan_beta
    return Shifts(S=S, T=T, U=U, kW=kV, kZ=kV, kt=up, kc=up, kb=down, ks=down, ktau=down, kmu=down)
