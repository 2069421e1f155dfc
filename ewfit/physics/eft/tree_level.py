"""The shifts at tree level and linear order, from the coefficients at mZ.

The W and Z terms follow Brivio and Trott, arXiv:1706.08945. The Higgs terms are the figures of
Falkowski and Straub, arXiv:1911.07866, for inclusive rates at the LHC. All is linear, so each
coefficient here is a row, with its slope in every parameter, and so is each result.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.compiled.formula import formula, sqrt
from ewfit.physics.effects.context import VEV, Context

REFERENCE = "Brivio, Trott, arXiv:1706.08945; Falkowski, Straub, arXiv:1911.07866"
Slopes = Mapping[str, Floats]
V2 = (VEV / 1000) ** 2  # TeV^2
# The power of G_F in each Standard Model rate that depends on the weak angle, with the masses held.
FERMI_POWERS = {"VBF": 3, "WH": 2, "ZH": 2, "gamgam": 3, "WW": 3, "ZZ": 3}


class Bosonic(NamedTuple):
    """The two coefficients whose shifts depend on the inputs."""

    phiWB: Any
    phiD: Any


class ObliqueShifts(NamedTuple):
    S: Any
    T: Any


@formula
def oblique_shifts(c: Bosonic, sm: Context) -> ObliqueShifts:
    S = 4 * sqrt(sm.s2 * sm.c2) * V2 * c.phiWB / sm.alpha
    return ObliqueShifts(S, -V2 / 2 * c.phiD / sm.alpha)


def generations(c: Slopes, *operators: str) -> list[list[Floats]]:
    return [[c[f"{name}_{i}{i}"] for i in "123"] for name in operators]


def muon_decay(c: Slopes) -> Floats:
    """WCxf's ll_1221 is C_1221 + C_2112."""
    return c["phil3_11"] + c["phil3_22"] - c["ll_1221"] / 2


def vertex_shifts(c: Slopes) -> dict[str, Floats]:
    """The fields of `Shifts` for the W and the Z, other than S and T."""
    l1, l3, q1, q3 = generations(c, "phil1", "phil3", "phiq1", "phiq3")
    e, u, d = generations(c, "phie", "phiu", "phid")
    z, found = -V2 / 2, {"dG": V2 * muon_decay(c)}
    for i, f in enumerate(["e", "mu", "tau"]):
        found |= {f"DL_nu_{f}": z * (l1[i] - l3[i]), f"DL_{f}": z * (l1[i] + l3[i])}
        found |= {f"DR_{f}": z * e[i], f"DW_{f}": V2 * l3[i]}
    for i, f in enumerate("uc"):
        found |= {f"DL_{f}": z * (q1[i] - q3[i]), f"DR_{f}": z * u[i], f"DW_{f}": V2 * q3[i]}
    for i, f in enumerate("dsb"):
        found |= {f"DL_{f}": z * (q1[i] + q3[i]), f"DR_{f}": z * d[i]}
    return found


def higgs_shifts(c: Slopes) -> dict[str, Floats]:
    """The fields of `Shifts` for the Higgs boson's rates."""
    l3, q1, q3, u, d = generations(c, "phil3", "phiq1", "phiq3", "phiu", "phid")
    top, charm, bottom, strange = c["uphi_33"], c["uphi_22"], c["dphi_33"], c["dphi_22"]
    tau, muon, ll, fermi = c["ephi_33"], c["ephi_22"], c["ll_1221"], muon_decay(c)
    box, D, WB, W, B = c["phiBox"], c["phiD"], c["phiWB"], c["phiW"], c["phiB"]

    gluons = 0.121 * box - 0.03025 * D - 0.061 * fermi
    gluons += -0.129 * top + 0.123 * charm + 0.239 * bottom + 0.025 * strange
    yukawa = 0.121 * box - 0.03 * D - 0.061 * fermi
    # fmt: off
    return dict(  # noqa: C408
        delta_ggF=gluons + 35.86 * c["phiG"],
        delta_VBF=0.121 * box - 0.168 * D - 0.277 * fermi - 0.088 * W - 0.002 * B - 0.319 * WB
            + 0.014 * q1[0] - 0.004 * q1[1] - 0.384 * q3[0] - 0.075 * q3[1]
            - 0.027 * u[0] - 0.004 * u[1] + 0.008 * d[0] + 0.002 * d[1],
        delta_WH=0.121 * box - 0.115 * D - 0.173 * fermi + 0.891 * W - 0.187 * WB
            + 1.85 * q3[0] + 0.126 * q3[1],
        delta_ZH=0.122 * box - 0.015 * D - 0.152 * fermi + 0.721 * W + 0.098 * B + 0.217 * WB
            - 0.187 * q1[0] + 0.044 * q1[1] + 1.699 * q3[0] + 0.16 * q3[1]
            + 0.456 * u[0] + 0.028 * u[1] - 0.148 * d[0] - 0.02 * d[1],
        delta_ttH=0.118 * box - 0.03 * D - 0.06 * fermi + 0.557 * c["phiG"] - 0.119 * top
            - 0.853 * c["uG_33"] + 0.146 * c["G"],
        delta_bb=yukawa - 5.05 * bottom, delta_cc=yukawa - 16.49 * charm,
        delta_tautau=yukawa - 11.88 * tau, delta_mumu=yukawa - 199.8 * muon,
        delta_gg=gluons + 39.29 * c["phiG"],
        delta_gamgam=0.121 * box - 0.141 * D - 0.127 * fermi - 13.75 * W - 45.78 * B + 24.848 * WB
            + 0.035 * top - 0.034 * charm - 0.017 * bottom - 0.043 * tau - 0.008 * muon,
        delta_Zgam=14.89 * (B - W) + 9.377 * WB,
        delta_WW=0.121 * box - 0.205 * D - 0.167 * (l3[0] + l3[1]) + 0.144 * ll - 0.092 * W
            - 0.386 * WB,
        delta_ZZ=0.118 * box - 0.039 * D - 0.198 * fermi - 0.386 * W + 0.329 * B + 0.149 * WB,
    )
    # fmt: on


def higgs_shifts_at_mW(c: Slopes, s2: float) -> dict[str, Floats]:
    """The same with mW as an input, so that alpha changes and moves the Standard Model's rates.

    A rate is a power of G_F times a function of alpha / G_F. So its logarithmic slopes in the two
    add up to that power, and the slope in G_F is in the figures: ll_1221 changes nothing else.
    """
    c2, shifts = 1 - s2, higgs_shifts(c)
    alpha = -V2 * (muon_decay(c) + c2 / (2 * s2) * c["phiD"] + 2 * (c2 / s2) ** 0.5 * c["phiWB"])
    in_fermi = higgs_shifts(defaultdict(lambda: np.zeros(1), ll_1221=np.array([2 / V2])))
    for rate, power in FERMI_POWERS.items():
        shifts[f"delta_{rate}"] += (power - in_fermi[f"delta_{rate}"]) * alpha
    return shifts
