"""Densities with known marginals, and the one check that every kernel must pass on them."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import stats

from ewfit.stats.models import density_from_function
from ewfit.stats.summaries.diagnostics import diagnose

MEAN = np.array([1.0, -2000.0, 3e-4])
SD = np.array([1.0, 300.0, 1e-5])
CORRELATION = np.array([[1, 0.95, -0.3], [0.95, 1, -0.2], [-0.3, -0.2, 1]])
PRECISION = np.linalg.inv(CORRELATION * np.outer(SD, SD))
BANANA_WIDTH = 0.5
DOF = 5


def correlated_gaussian(x):
    total = 0.0
    for i in range(3):
        for j in range(3):
            total += (x[i] - MEAN[i]) * PRECISION[i, j] * (x[j] - MEAN[j])
    return -total / 2


def banana(x):
    return -(x[0] ** 2) / 2 - ((x[1] - x[0] ** 2) / BANANA_WIDTH) ** 2 / 2


def heavy_tailed(x):
    return -(DOF + 2) / 2 * math.log1p((x[0] ** 2 + x[1] ** 2) / DOF)


def exponential(x):
    return -x[0] if x[0] > 0 else -math.inf


class KnownTarget(NamedTuple):
    log_density: Callable
    start: list
    marginals: Callable
    """Maps points, as (..., parameter), to pairs of a statistic and its exact distribution."""
    log_integral: float


def gaussian_marginals(x):
    z = (x - MEAN) / SD
    thin_direction = (z[..., 0] - z[..., 1]) / math.sqrt(2 * (1 - CORRELATION[0, 1]))
    return [(each, stats.norm()) for each in (*np.moveaxis(z, -1, 0), thin_direction)]


TARGETS = {
    "gaussian": KnownTarget(
        correlated_gaussian,
        [0.0, -1500.0, 3e-4],
        gaussian_marginals,
        1.5 * math.log(2 * math.pi) - np.linalg.slogdet(PRECISION)[1] / 2,
    ),
    "banana": KnownTarget(
        banana,
        [1.0, 0.0],
        lambda x: [
            (x[..., 0], stats.norm()),
            (x[..., 1] - x[..., 0] ** 2, stats.norm(0, BANANA_WIDTH)),
        ],
        math.log(2 * math.pi * BANANA_WIDTH),
    ),
    "heavy_tailed": KnownTarget(
        heavy_tailed,
        [1.0, 1.0],
        lambda x: [(x[..., 0], stats.t(DOF)), (x[..., 1], stats.t(DOF))],
        math.log(2 * math.pi),
    ),
    "exponential": KnownTarget(exponential, [3.0], lambda x: [(x[..., 0], stats.expon())], 0.0),
}


@functools.cache
def density_of(name):
    """Compiled once for all the tests."""
    return density_from_function(TARGETS[name].log_density, TARGETS[name].start)


def assert_follows(name, points):
    """Moments within four Monte Carlo errors, and a KS test on nearly independent draws.

    `points` is (chain, draw, parameter).
    """
    for values, law in TARGETS[name].marginals(points):
        ess = diagnose(values).ess
        assert ess > 200
        squares = (values - law.mean()) ** 2
        assert abs(values.mean() - law.mean()) < 4 * law.std() / math.sqrt(ess)
        error_of_variance = law.var() * math.sqrt((law.stats("k") + 2) / diagnose(squares).ess)
        assert abs(squares.mean() - law.var()) < 4 * error_of_variance
        spacing = math.ceil(2 * values.size / ess)
        assert stats.kstest(values[:, ::spacing].ravel(), law.cdf).pvalue > 1e-3
