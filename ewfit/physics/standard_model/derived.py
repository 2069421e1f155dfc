"""W and Z observables with formulas of their own. Adding one touches this file alone.

A function takes any of `inputs`, `standard` (the observables without new physics) and `predicted`
(with it), by these names. It so holds for every scenario, scheme and set of formulas.
"""

from ewfit.compiled.formula import formula
from ewfit.physics.quantity import Quantity
from ewfit.physics.standard_model.catalogue import W_WIDTH
from ewfit.physics.standard_model.electroweak import Electroweak


@formula
def R_W_tau_e(predicted: Electroweak) -> float:
    """The product of two ratios, to first order."""
    return predicted.R_W_tau_mu + predicted.R_W_mu_e - 1


# Each function, whether it is linear in `predicted`, and its label.
DERIVED = [
    (R_W_tau_e, True, Quantity("R_W_tau_e", r"R_W^{\tau/e}", "", "BR_W_tau / BR_W_e", W_WIDTH)),
]
