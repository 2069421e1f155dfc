"""Warnings that a fit's model or formulas do not suit its data."""

from collections.abc import Iterator

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.posterior import Posterior

# What experiments quote for one charged lepton by taking all three as equal.
ASSUME_UNIVERSALITY = ("R_l", "R_l_averaged", "A_l", "AFB_l", "Gamma_l", "sin2_l", "BR_W_l")
PROBES = 16
# The posterior reaches an end of the Higgs tables if this share of it lies within so many GeV.
NEAR_SHARE, NEAR = 0.002, 0.25


def universality_warnings(posterior: Posterior, points: Floats) -> Iterator[str]:
    """If the model tells the leptons apart at some of the `points`, and the data do not."""
    assumed = [name for name in ASSUME_UNIVERSALITY if name in posterior.measured]
    if not assumed or not posterior.problem.model.scenarios:
        return
    vertices = [f"shifts.{kind}_{f}" for kind in ("DL", "DR", "DW") for f in ("e", "mu", "tau")]
    some = points[:: max(1, len(points) // PROBES)]
    terms = posterior.predict(some, vertices).reshape(3, 3, -1)
    if not np.allclose(terms, terms[:, :1], rtol=1e-9, atol=1e-12):
        yield (
            "the model treats e, mu and tau differently, but the measurements of "
            f"{', '.join(assumed)} take them to be alike; use data by flavour instead, as "
            "configs/smeft_generations.cfg does"
        )


def higgs_range_warnings(posterior: Posterior, points: Floats) -> Iterator[str]:
    """If the end of the Higgs tables, and not the prior or the data, cuts the posterior of mH."""
    if "mH" not in posterior.names or "mH" not in posterior.predictor.domain:
        return
    low, high = posterior.predictor.domain["mH"]
    k = posterior.names.index("mH")
    if any(
        posterior.prior.lower[k] < end < posterior.prior.upper[k]
        and np.mean(np.abs(points[:, k] - end) < NEAR) > NEAR_SHARE
        for end in (low, high)
    ):
        yield (
            f"the posterior of mH is cut off, since the measured Higgs rates are predicted only "
            f"from {low:g} to {high:g} GeV; measure mH, or remove the Higgs data"
        )
