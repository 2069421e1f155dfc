"""The Standard Model values that a scenario's functions receive as ``sm``."""

import math
from typing import NamedTuple

from ewfit.compiled.formula import formula, sqrt
from ewfit.physics.standard_model.constants import G_F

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
