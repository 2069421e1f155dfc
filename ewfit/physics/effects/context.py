"""The Standard Model values that a scenario's functions receive as ``sm``."""

import math
from typing import NamedTuple

from ewfit.compiled.formula import formula, sqrt
from ewfit.physics.sector import Record
from ewfit.physics.standard_model.constants import G_F, alpha_at_mZ
from ewfit.physics.standard_model.electroweak import Electroweak, WBoson
from ewfit.physics.standard_model.parameters import Inputs

VEV = (math.sqrt(2) * G_F) ** -0.5


class Context(NamedTuple):
    """The Standard Model at the current inputs, without new physics. Masses are in GeV."""

    mZ: float
    mH: float
    mt: float
    alpha_s: float
    dalpha_had5: float
    mW: float
    alpha: float  # at mZ
    v: float  # the Higgs vev, from G_F
    s2: float  # sin^2 and cos^2 of the tree-level weak angle, from alpha, G_F and mZ
    c2: float


CONTEXT = Record.of(Context, "sm.")


@formula
def context(inputs: Inputs, standard: WBoson | Electroweak) -> Context:
    """Where the tree-level angle is not real, s2 is continued to values above 1/2."""
    alpha = alpha_at_mZ(inputs)
    discriminant = 1 - 4 * math.pi * alpha * (VEV / inputs.mZ) ** 2
    s2 = (1 - math.copysign(sqrt(abs(discriminant)), discriminant)) / 2
    mZ, mH, mt, alpha_s, dalpha_had5 = inputs
    return Context(mZ, mH, mt, alpha_s, dalpha_had5, standard.mW, alpha, VEV, s2, 1 - s2)
