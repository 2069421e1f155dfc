"""The Gaussian and split Gaussian priors, optionally truncated."""

import functools
import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_ndtr, ndtri_exp

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.stats.priors.base import (
    Prior,
    Term,
    call_text,
    check_number,
    check_range,
    check_width,
    stretched,
)

LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)
# In standard deviations. Further out, the log-density loses its digits to cancellation.
FURTHEST_RANGE = 1000


def log_normal_mass(a: ArrayLike, b: ArrayLike) -> Floats:
    """ln(Φ(b) - Φ(a)) for a ≤ b, accurate far into both tails."""
    mirrored = np.greater(a, 0)
    lower = log_ndtr(np.where(mirrored, np.negative(b), a))
    upper = log_ndtr(np.where(mirrored, np.negative(a), b))
    with np.errstate(divide="ignore"):
        return upper + np.log(-np.expm1(lower - upper))


def normal_quantile(q: Floats, a: ArrayLike, b: ArrayLike) -> Floats:
    """Quantiles of the unit Gaussian truncated to (a, b), each found from its nearer tail."""
    log_mass = log_normal_mass(a, b)
    with np.errstate(divide="ignore"):
        below = np.logaddexp(log_ndtr(a), np.log(q) + log_mass)
        above = np.logaddexp(log_ndtr(np.negative(b)), np.log1p(-q) + log_mass)
    return np.where(below < above, 1.0, -1.0) * ndtri_exp(np.minimum(below, above))


def check_reach(low: float, high: float, centre: float, width: float) -> None:
    """Refuse a truncation that keeps next to nothing of a Gaussian."""
    check_range(low, high, finite=False)
    if max(low - centre, centre - high) > FURTHEST_RANGE * width or high - low < 1e-9 * width:
        raise InputError(
            f"the range from {low:g} to {high:g} holds next to none of a prior centred on "
            f"{centre:g}; move the range, or use flat(low, high)"
        )


@dataclass(frozen=True)
class Gaussian(Prior):
    """A Gaussian whose mean and standard deviation, before truncation, are `mu` and `sigma`."""

    mu: float
    sigma: float
    low: float = -math.inf
    high: float = math.inf
    is_constraint = True

    def __post_init__(self) -> None:
        check_number("mu", self.mu)
        check_width("sigma", self.sigma, self.mu)
        check_reach(self.low, self.high, self.mu, self.sigma)

    def __str__(self) -> str:
        return call_text("gaussian", self.mu, self.sigma, low=self.low, high=self.high)

    @property
    def is_truncated(self) -> bool:
        return math.isfinite(self.low) or math.isfinite(self.high)

    @functools.cached_property
    def log_mass(self) -> float:
        """The logarithm of the probability that the truncation keeps."""
        return float(log_normal_mass(self.residual(self.low), self.residual(self.high)))

    def residual(self, x: ArrayLike) -> Floats:
        return (np.asarray(x, float) - self.mu) / self.sigma

    @property
    def information(self) -> float:
        return self.sigma**-2

    def _log_density(self, x: Floats) -> Floats:
        return self.term().constant - self.chi2(x) / 2

    def _cdf(self, x: Floats) -> Floats:
        return np.exp(log_normal_mass(self.residual(self.low), self.residual(x)) - self.log_mass)

    def _ppf(self, q: Floats) -> Floats:
        z = normal_quantile(q, self.residual(self.low), self.residual(self.high))
        return self.mu + self.sigma * z

    def sample(self, rng: np.random.Generator, n: int) -> Floats:
        return super().sample(rng, n) if self.is_truncated else rng.normal(self.mu, self.sigma, n)

    @property
    def mean(self) -> float:
        return super().mean if self.is_truncated else self.mu

    @property
    def sd(self) -> float:
        return super().sd if self.is_truncated else self.sigma

    def term(self) -> Term:
        constant = -LOG_ROOT_TWO_PI - math.log(self.sigma) - self.log_mass
        return Term(self.low, self.high, constant, self.mu, 1 / self.sigma, 1 / self.sigma)

    def widened(self, factor: float, about: float) -> Self:
        mu, low, high = stretched((self.mu, self.low, self.high), factor, about)
        return type(self)(mu, factor * self.sigma, low, high)


@dataclass(frozen=True)
class SplitGaussian(Prior):
    """Two half Gaussians of widths `up` and `down`, which meet at the same height at `mode`."""

    mode: float
    up: float
    down: float
    low: float = -math.inf
    high: float = math.inf
    is_constraint = True

    def __post_init__(self) -> None:
        check_number("mode", self.mode)
        check_width("up", self.up, self.mode)
        check_width("down", self.down, self.mode)
        check_reach(self.low, self.high, self.mode, self.up if self.high > self.mode else self.down)

    def __str__(self) -> str:
        shape = self.mode, self.up, self.down
        return call_text("split_gaussian", *shape, low=self.low, high=self.high)

    def residual(self, x: ArrayLike) -> Floats:
        distance = np.asarray(x, float) - self.mode
        return distance / np.where(distance > 0, self.up, self.down)

    @property
    def information(self) -> float:
        return 1 / (self.up * self.down)

    def _log_areas(self, x: ArrayLike) -> tuple[Floats, Floats]:
        """For each half, ln of its width times the Gaussian's mass between `low` and x."""
        a, b = self.residual(self.low), self.residual(x)
        return (
            math.log(self.down) + log_normal_mass(np.minimum(a, 0), np.minimum(b, 0)),
            math.log(self.up) + log_normal_mass(np.maximum(a, 0), np.maximum(b, 0)),
        )

    @functools.cached_property
    def _log_area(self) -> float:
        return float(np.logaddexp(*self._log_areas(self.high)))

    def _log_density(self, x: Floats) -> Floats:
        return self.term().constant - self.chi2(x) / 2

    def _cdf(self, x: Floats) -> Floats:
        return np.exp(np.logaddexp(*self._log_areas(x)) - self._log_area)

    def _ppf(self, q: Floats) -> Floats:
        a, b = self.residual([self.low, self.high])
        split = self.cdf(self.mode)
        below = q < split
        x = np.empty(q.shape)
        x[below] = self.down * normal_quantile(q[below] / split, min(a, 0), min(b, 0))
        above = (q[~below] - split) / (1 - split)
        x[~below] = self.up * normal_quantile(above, max(a, 0), max(b, 0))
        return self.mode + x

    def term(self) -> Term:
        constant = -LOG_ROOT_TWO_PI - self._log_area
        return Term(self.low, self.high, constant, self.mode, 1 / self.up, 1 / self.down)

    def widened(self, factor: float, about: float) -> Self:
        mode, low, high = stretched((self.mode, self.low, self.high), factor, about)
        return type(self)(mode, factor * self.up, factor * self.down, low, high)
