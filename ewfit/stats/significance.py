"""A gain in chi2 as a number of standard deviations."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Significance:
    """How strongly the data prefer a model to the Standard Model."""

    chi2_sm: float
    """The Standard Model's minimum, on the same data and with the same priors on its inputs."""
    delta_chi2: float
    """That less the model's own minimum."""
    dof: int
    """The combinations of new parameters that the data can tell apart."""
    p_value: float
    sigma: float
    """The p-value as a two-sided Gaussian deviation. Both are NaN where no formula applies."""
    is_approximate: bool
    """The conditions of Wilks' theorem do not all hold."""
    assumption: str


def tail_and_sigma(chi2: float, dof: int) -> tuple[float, float]:
    """The probability of a larger chi2, and the Gaussian deviation that is as rare."""
    from scipy import special

    if (p_value := float(special.chdtrc(dof, max(chi2, 0)))) > 1e-300:
        return p_value, abs(float(special.ndtri(p_value / 2)))
    # The leading term of the incomplete gamma function, with its series taken as geometric.
    a, x = dof / 2, chi2 / 2
    log_p = a * math.log(x) - x - math.lgamma(a) - math.log(x - a + 1)
    return p_value, -float(special.ndtri_exp(log_p - math.log(2)))
