"""Fixed constants, and the running of alpha."""

from math import pi

from ewfit.compiled.formula import formula, log
from ewfit.physics.standard_model.parameters import Inputs

G_F = 1.1663787e-5  # GeV^-2
ALPHA_0 = 1 / 137.035999084
DALPHA_LEPTONS = 0.0314977  # three loops: Steinhauser, hep-ph/9803313


@formula
def delta_alpha(inputs: Inputs) -> float:
    """The running of alpha that the two-loop formulas take: their coefficients hold the top's."""
    return DALPHA_LEPTONS + inputs.dalpha_had5


@formula
def alpha_at_mZ(inputs: Inputs) -> float:
    """alpha(mZ), with the top loop."""
    x = (inputs.mZ / inputs.mt) ** 2
    a = inputs.alpha_s / pi
    second_order = 28.220 + 6.924 * x + (9.702 + 1.594 * x) * log(x)
    series = 1 + 0.1071 * x + (5.062 + 0.8315 * x) * a + second_order * a**2
    top = -4 / 45 * ALPHA_0 / pi * x * series
    return ALPHA_0 / (1 - delta_alpha(inputs) - top)
