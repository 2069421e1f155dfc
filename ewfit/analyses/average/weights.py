"""Each measurement's weight in the weighted average, and where the average's error comes from."""

import math
from collections.abc import Sequence

import numpy as np

from ewfit.analyses.common.error_sources import covariance_of, shifts_by_source, variances_by_source
from ewfit.arrays import Floats
from ewfit.inputs.data import Data

OWN, COMMON = "own errors", "common systematic"


def weights_of(data: Data, inflations: Sequence[float] | float = 1.0) -> Floats:
    """Those of the best linear unbiased estimate. An inflation adds independent variance."""
    covariance = covariance_of(data)
    covariance = covariance / covariance.diagonal().min()
    extra = covariance.diagonal() * (np.maximum(inflations, 1.0) ** 2 - 1)
    weights: Floats = np.linalg.solve(covariance + np.diag(extra), np.ones(len(data)))
    return weights / float(weights.sum())


def error_by_source(data: Data, weights: Floats, common_systematic: float) -> dict[str, float]:
    """The rows' own errors count as one source, with the correlations that are stated for them."""
    found = variances_by_source(data, weights)
    errors = {OWN: math.sqrt(max(found.own.sum(), 0.0))}
    errors |= {name: math.sqrt(variance) for name, variance in found.shared.items()}
    return errors | ({COMMON: common_systematic} if common_systematic else {})


def shared_shifts(data: Data, weights: Floats) -> dict[str, float]:
    return {name: float(shifts @ weights) for name, shifts in shifts_by_source(data).items()}
