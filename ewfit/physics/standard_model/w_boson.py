"""The W boson's mass, width and branching ratio."""

from math import pi

from ewfit.compiled.formula import formula, log, sqrt
from ewfit.physics.standard_model.constants import G_F, delta_alpha
from ewfit.physics.standard_model.parameters import Inputs

# Awramik, Czakon, Freitas, Weiglein, hep-ph/0311148 (as revised on arXiv), eq. (6): M0 and c1 to
# c11, in GeV. Set A holds from mH = 10 GeV. Set B is closer, but fails below 100 GeV.
# fmt: off
SET_A = (80.3779, 0.05427, 0.008931, 0.0000882, 0.000161, 1.07, 0.5237, 0.0679, 0.00179,
         0.0000664, 0.0795, 114.9)
SET_B = (80.3779, 0.05263, 0.010239, 0.000954, -0.000054, 1.077, 0.5252, 0.07, 0.004102,
         0.000111, 0.0774, 115.0)
# fmt: on
BLEND_FROM, BLEND_TO = 100.0, 110.0

# The one-loop electroweak factor of the leptonic widths at mH = 125.2 GeV, and the quarks' offset
# from it. These are fits to the one-loop result, not published figures.
RHO_LEPTONS = 0.99680
RHO_QUARKS_OFFSET = -0.00046
LIGHT_HIGGS_TERM = log(1 + (23 / 125.2) ** 2)


@formula
def w_mass_fit(c: tuple[float, ...], inputs: Inputs, log_mH: float) -> float:
    """hep-ph/0311148, eq. (6)."""
    dH = log_mH - log(100.0)
    dh = (inputs.mH / 100) ** 2
    dt = (inputs.mt / 174.3) ** 2 - 1
    dZ = inputs.mZ / 91.1875 - 1
    da = delta_alpha(inputs) / 0.05907 - 1
    ds = inputs.alpha_s / 0.119 - 1
    # fmt: off
    return (c[0] - c[1] * dH - c[2] * dH**2 + c[3] * dH**4 + c[4] * (dh - 1) - c[5] * da
            + c[6] * dt - c[7] * dt**2 - c[8] * dH * dt + c[9] * dh * dt - c[10] * ds + c[11] * dZ)
    # fmt: on


@formula
def weight_of_set_b(mH: float) -> float:
    """It has two continuous derivatives, for the sake of minimisers."""
    x = min(max((mH - BLEND_FROM) / (BLEND_TO - BLEND_FROM), 0.0), 1.0)
    return x**3 * (10 - 15 * x + 6 * x**2)


@formula
def w_mass_slope(mH: float) -> float:
    """The derivative of `w_mass` by dalpha_had5, in GeV."""
    return -(SET_A[5] + weight_of_set_b(mH) * (SET_B[5] - SET_A[5])) / 0.05907


@formula
def light_higgs_gain(inputs: Inputs, log_mH: float) -> float:
    """What blending in set A adds to set B."""
    difference = w_mass_fit(SET_A, inputs, log_mH) - w_mass_fit(SET_B, inputs, log_mH)
    return (1 - weight_of_set_b(inputs.mH)) * difference


@formula
def w_mass(inputs: Inputs, log_mH: float) -> float:
    """Set A blended into set B."""
    return w_mass_fit(SET_B, inputs, log_mH) + light_higgs_gain(inputs, log_mH)


@formula
def alpha_s_at(scale: float, inputs: Inputs) -> float:
    """The strong coupling at a scale near mZ, run at two loops with five flavours."""
    # The running stops at mZ / 2, so that the absurd mW of a wide prior meets no Landau pole.
    v = 1 + 23 / 3 / (2 * pi) * inputs.alpha_s * log(max(scale / inputs.mZ, 0.5))
    one_loop = inputs.alpha_s / v
    return one_loop * (1 - 116 / 23 / (4 * pi) * one_loop * log(v))


@formula
def massless_qcd_factor(a: float) -> float:
    """Gluon radiation from a pair of massless quarks to four loops, with a = alpha_s / pi."""
    return 1 + a * (1 + a * (1.40923 + a * (-12.7671 - 80.0075 * a)))


@formula
def w_decays(mW: float, inputs: Inputs) -> tuple[float, float]:
    """The total width in GeV, and the branching ratio into one lepton flavour."""
    born = G_F / (6 * sqrt(2.0) * pi) * mW**3
    rho = RHO_LEPTONS - 0.00105 * (log(1 + (23 / inputs.mH) ** 2) - LIGHT_HIGGS_TERM)
    hadrons = 6 * (rho + RHO_QUARKS_OFFSET) * massless_qcd_factor(alpha_s_at(mW, inputs) / pi)
    total = 3 * rho + hadrons
    return born * total, rho / total
