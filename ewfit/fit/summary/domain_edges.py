"""Finds a posterior that ends where predictions do, as that of mH does at the Higgs tables.

A config is refused for this before it runs. This catches a refit, which is not checked again.
"""

from collections.abc import Iterator

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.density.posterior import Posterior

# The posterior reaches an edge if this share of it lies in this share of the domain next to it.
NEAR_SHARE, NEAR = 0.002, 0.025


def domain_faults(posterior: Posterior, points: Floats) -> Iterator[tuple[str, str]]:
    """Each parameter that neither its prior nor the data cut off, with the message."""
    prior = posterior.prior
    for name, (low, high) in posterior.predictor.domain.items():
        if name not in posterior.names:
            continue
        k = posterior.names.index(name)
        if any(
            prior.lower[k] < end < prior.upper[k]
            and np.mean(np.abs(points[:, k] - end) < NEAR * (high - low)) > NEAR_SHARE
            for end in (low, high)
        ):
            message = (
                f"the posterior of {name} is cut off, since some measurements are predicted only "
                f"from {low:g} to {high:g}; measure {name}, or remove those data"
            )
            yield name, message
