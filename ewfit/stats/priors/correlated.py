"""The correlated Gaussian prior, optionally truncated to a box."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats, Integers
from ewfit.compiled.pipeline import Stage, stage
from ewfit.compiled.table import LOG_PRIOR
from ewfit.errors import InputError
from ewfit.stats.priors.base import BlockPrior, Prior, Range, call_text, stretched
from ewfit.stats.priors.flat import added
from ewfit.stats.priors.gaussian import LOG_ROOT_TWO_PI, Gaussian, log_normal_mass, normal_quantile
from ewfit.stats.priors.tabulate import tabulate_one
from ewfit.stats.quadrature import spread_points

# Draws are made by rejection, so a truncation must keep at least this probability.
LEAST_MASS = 1e-3


@stage
def add_quadratic(table: Floats, n: int, rows: Integers, reals: Floats) -> None:
    """`reals` holds the precision matrix, then the means, then a row with the constant."""
    log_prior, size = table[LOG_PRIOR], rows.shape[1]
    for i in range(size):
        for j in range(i + 1):
            x, y = table[rows[0, i]], table[rows[0, j]]
            x_mean, y_mean = reals[size, i], reals[size, j]
            weight = reals[i, j] / 2 if i == j else reals[i, j]
            constant = reals[size + 1, 0] if i == 0 else 0.0
            for lane in range(n):
                value = constant - weight * (x[lane] - x_mean) * (y[lane] - y_mean)
                log_prior[lane] = added(log_prior[lane], value)


def box_probability(covariance: Floats, low: Floats, high: Floats, n: int) -> Floats:
    """The probability of each box, (box, axis), under a centred Gaussian, from n points.

    Each axis in turn is integrated given the earlier ones (Genz, J. Comput. Graph. Stat. 1, 141).
    """
    factor = np.linalg.cholesky(covariance)
    cube = spread_points(n if len(factor) > 1 else 1, len(factor))
    z = np.zeros((len(low), *cube.shape))
    log_mass = np.zeros(z.shape[:2])
    for k, row in enumerate(factor):
        a, b = ((end[:, k, None] - z @ row) / row[k] for end in (low, high))
        log_mass += log_normal_mass(a, b)
        if k + 1 < len(factor):
            z[..., k] = normal_quantile(cube[:, k], a, b)
    return np.exp(log_mass).mean(axis=1)


@dataclass(frozen=True, init=False)
class CorrelatedGaussian(BlockPrior):
    """A Gaussian in several parameters, whose moments are those before truncation."""

    alone: tuple[Gaussian, ...]
    """Each parameter's centre, width and range."""
    correlation: tuple[tuple[float, ...], ...]
    is_constraint = True

    def __init__(
        self,
        mu: ArrayLike,
        sigma: ArrayLike,
        correlation: ArrayLike,
        low: ArrayLike | None = None,
        high: ArrayLike | None = None,
    ) -> None:
        size = np.size(mu)
        low = np.full(size, -np.inf) if low is None else low
        high = np.full(size, np.inf) if high is None else high
        if size < 2 or any(np.shape(each) != (size,) for each in (mu, sigma, low, high)):
            raise InputError("mu, sigma, low and high must be lists of one length, at least two")
        columns = np.array([mu, sigma, low, high], float).T.tolist()
        matrix = np.array(correlation, float)
        if matrix.shape != (size, size):
            raise InputError(f"the correlation matrix must be {size} × {size}")
        if (matrix != matrix.T).any() or (matrix.diagonal() != 1).any():
            raise InputError("the correlation matrix must be symmetric, with 1 on its diagonal")
        if np.abs(matrix).max() > 1 or np.linalg.eigvalsh(matrix)[0] < 1e-10:
            raise InputError("the correlation matrix is not positive definite; check its entries")
        object.__setattr__(self, "alone", tuple(Gaussian(*column) for column in columns))
        object.__setattr__(self, "correlation", tuple(map(tuple, matrix.tolist())))
        if self._mass < LEAST_MASS:
            raise InputError(
                f"the ranges keep less than {LEAST_MASS:g} of the correlated Gaussian; widen them"
            )

    def __str__(self) -> str:
        low, high = np.transpose(self.ranges)
        shape = self.mu, self.sigma, self.correlation
        return call_text("correlated_gaussian", *shape, low=low, high=high)

    @property
    def mu(self) -> Floats:
        return np.array([each.mu for each in self.alone])

    @property
    def sigma(self) -> Floats:
        return np.array([each.sigma for each in self.alone])

    @property
    def ranges(self) -> tuple[Range, ...]:
        return tuple((each.low, each.high) for each in self.alone)

    @functools.cached_property
    def _factor(self) -> Floats:
        return np.asarray(np.linalg.cholesky(self.correlation), float)

    @property
    def _cut(self) -> list[int]:
        """The truncated parameters, tightest first: the order in which they integrate best."""
        cut = [k for k, each in enumerate(self.alone) if each.is_truncated]
        return sorted(cut, key=lambda k: self.alone[k].log_mass)

    def _box(self, axes: list[int]) -> Floats:
        """The ranges in units of sigma, as (end, 1, axis)."""
        return ((np.transpose(self.ranges) - self.mu) / self.sigma)[:, None, axes]

    @functools.cached_property
    def _mass(self) -> float:
        if not (cut := self._cut):
            return 1.0
        low, high = self._box(cut)
        correlation = np.array(self.correlation)[np.ix_(cut, cut)]
        return float(box_probability(correlation, low, high, 2**14)[0])

    @property
    def _log_peak(self) -> float:
        volume = np.log(self.sigma * self._factor.diagonal()).sum() + math.log(self._mass)
        return float(-self.dimension * LOG_ROOT_TWO_PI - volume)

    def residual(self, points: ArrayLike) -> Floats:
        return (np.asarray(points, float) - self.mu) / self.sigma @ np.linalg.inv(self._factor).T

    @property
    def information(self) -> Floats:
        return np.linalg.inv(self.correlation) / np.outer(self.sigma, self.sigma)

    def log_density(self, points: ArrayLike) -> Floats:
        points = np.asarray(points, float)
        with np.errstate(invalid="ignore"):
            values = self._log_peak - self.chi2(points) / 2
        return np.where(self.contains(points), values, -np.inf)[()]

    def sample(self, rng: np.random.Generator, n: int) -> Floats:
        kept = np.empty((0, self.dimension))
        while len(kept) < n:
            tries = min(math.ceil((n - len(kept)) / self._mass), 10**6)
            z = rng.standard_normal((tries, self.dimension)) @ self._factor.T
            points = self.mu + self.sigma * z
            kept = np.concatenate([kept, points[self.contains(points)]])
        return kept[:n]

    def marginal(self, k: int) -> Prior:
        own, others = self.alone[k], [j for j in self._cut if j != k]
        # Cuts on the others that remove so little leave this parameter's prior as it is.
        if -sum(self.alone[j].log_mass for j in others) < 1e-4 * self._mass:
            return own
        correlation = np.array(self.correlation)
        slopes = correlation[k, others]
        covariance = correlation[np.ix_(others, others)] - np.outer(slopes, slopes)

        def density(x: Floats) -> Floats:
            low, high = self._box(others) - np.outer(own.residual(x), slopes)
            return np.exp(own.log_density(x)) * box_probability(covariance, low, high, 256)

        return tabulate_one(density, *own.ppf([1e-12, 1 - 1e-12]))

    def shape_stages(self, rows: Sequence[int]) -> list[Stage]:
        peak = np.full(self.dimension, self._log_peak)
        return [add_quadratic(rows, np.vstack([self.information, self.mu, peak]))]

    def widened(self, factor: float, about: Sequence[float]) -> Self:
        mu, low, high = (stretched(x, factor, about) for x in (self.mu, *np.transpose(self.ranges)))
        return type(self)(mu, factor * self.sigma, self.correlation, low, high)
