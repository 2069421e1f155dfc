"""Says where shifts that are kept to first order have become too large for that."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ewfit.physics.standard_model.electroweak import Electroweak

# The largest relative changes. A width is the square of a coupling, so at a half the neglected term
# is an eighth of the change; for mW at a tenth it is larger still.
MOST_CHANGE = {"mW": 0.1} | {
    name: 0.5 for name in Electroweak._fields if name.startswith(("Gamma_", "sin2_"))
}
# The couplings of the b quark and the number of neutrinos are kept to all orders.
KEPT_IN_FULL = {
    "shifts.dgL_b": (0.0, ("Gamma_b", "sin2_b", "Gamma_had", "Gamma_Z")),
    "shifts.dgR_b": (0.0, ("Gamma_b", "sin2_b", "Gamma_had", "Gamma_Z")),
    "shifts.N_nu": (3.0, ("Gamma_inv", "Gamma_Z")),
}
NEEDS = (*KEPT_IN_FULL, *(f"{kind}.{n}" for kind in ("standard", "predicted") for n in MOST_CHANGE))

NOT_NEGATIVE = ("Gamma_", "sigma_", "mu_", "R_")


def excessive_changes(values: Mapping[str, Any]) -> Iterator[tuple[str, Any, Any]]:
    """From the values of `NEEDS`: each observable that moves too far, its change, and where."""
    for name, most in MOST_CHANGE.items():
        change = np.divide(values[f"predicted.{name}"], values[f"standard.{name}"]) - 1
        where = abs(change) >= most
        for shift, (standard, exempt) in KEPT_IN_FULL.items():
            if name in exempt:
                where = where & (values[shift] == standard)
        if where.any():
            yield name, change, where


def is_impossible(name: str, value: Any) -> Any:
    """Where one of the Standard Model's observables has a value that no exact formula gives."""
    if name.startswith("BR_"):
        return (value < 0) | (value > 1 + 1e-12)
    if name.startswith(("A_", "AFB_")):
        return abs(value) > 1
    return (value < 0) & name.startswith(NOT_NEGATIVE)
