"""The relative change of the unpolarised cross section of e+ e- -> Z H, at tree level."""

import math

from ewfit.arrays import Floats
from ewfit.physics.effects.context import Context
from ewfit.physics.eft.reference_point import universal_shifts
from ewfit.physics.eft.tree_level import V2, Slopes, vertex_shifts

# The Higgs self-coupling acts at one loop: through the vertex, by energy in GeV, and through the
# field's normalisation.
VERTEX = {240: 0.017, 365: 0.0057}
NORMALISATION = -1.54e-3


def higgsstrahlung(c: Slopes, energy: int, scheme: str, sm: Context) -> Floats:
    s2, c2, sc = sm.s2, sm.c2, math.sqrt(sm.s2 * sm.c2)
    gL, gR = s2 - 0.5, s2
    norm, s, shifts = gL**2 + gR**2, energy**2, vertex_shifts(c)
    drho, ds2 = universal_shifts(c, scheme, s2)
    rescaling = V2 * (2 * c["phiBox"] + c["phiD"] / 2) - shifts["dG"] + drho
    contact = 2 * s / sm.mZ**2 * (gL * shifts["DL_e"] + gR * shifts["DR_e"])

    E = s + sm.mZ**2 - sm.mH**2
    ZZ = c2 * c["phiW"] + s2 * c["phiB"] + sc * c["phiWB"]
    AZ = 2 * sc * (c["phiW"] - c["phiB"]) + (s2 - c2) * c["phiWB"]
    fields = ZZ - sc * (gL + gR) * (1 - sm.mZ**2 / s) * AZ / (2 * norm)
    self_coupling = -2 * V2 * (sm.v / sm.mH) ** 2 * c["phi"]
    return (
        rescaling
        + (2 * (gL + gR) * ds2 + contact) / norm
        + 24 * V2 * s * E / (E**2 + 8 * s * sm.mZ**2) * fields
        + (VERTEX[energy] + 2 * NORMALISATION) * self_coupling
    )
