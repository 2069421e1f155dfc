"""A Gaussian convolved with a flat distribution."""

import functools
import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats, Integers
from ewfit.compiled.formula import exp, formula, log, log1p
from ewfit.compiled.pipeline import Stage, stage
from ewfit.compiled.table import LOG_PRIOR
from ewfit.stats.priors.base import call_text, check_number, check_width, stretched
from ewfit.stats.priors.flat import added
from ewfit.stats.priors.gaussian import LOG_ROOT_TWO_PI, check_reach, log_normal_mass
from ewfit.stats.priors.integrated import IntegratedPrior
from ewfit.stats.quadrature import panel_rule

# In units of sigma: how far the density takes to fall to nothing, or to reach its plateau.
SHOULDER = 10
# A flat part this much narrower than sigma changes no digit, and would be lost to cancellation.
NEGLIGIBLE = 1e-6


@formula
def log_upper_tail(z: float) -> float:
    """ln(1 - Φ(z)), by its asymptotic series where erfc would underflow."""
    if z < 35:
        return log(0.5 * math.erfc(z / math.sqrt(2)))
    r = 1 / (z * z)
    return -0.5 * z * z - log(z) - LOG_ROOT_TWO_PI + log1p(-r * (1 - 3 * r * (1 - 5 * r)))


@formula
def log_gaussian_flat(distance: float, sigma: float, half_width: float) -> float:
    """The normalised log-density at a distance from the centre."""
    z, h = abs(distance) / sigma, half_width / sigma
    if h < NEGLIGIBLE or z * NEGLIGIBLE**2 > h:
        return -0.5 * z * z - log(sigma) - LOG_ROOT_TWO_PI
    near = log_upper_tail(z - h)
    return near + log1p(-exp(log_upper_tail(z + h) - near)) - log(2 * half_width)


def gaussian_flat_information(sigma: float, half_width: float) -> float:
    """The Fisher information on the centre: the integral of p′² / p."""
    h = max(half_width / sigma, NEGLIGIBLE)
    # Only the two shoulders have a slope. t is the distance beyond one, in units of sigma.
    edges = np.linspace(-min(h, SHOULDER), SHOULDER, 41)
    t, weights = panel_rule(edges[:-1], edges[1:])
    slope = np.exp(-0.5 * t**2 - LOG_ROOT_TWO_PI) * np.expm1(-2 * h * (t + h))
    integral = (weights * slope**2 * np.exp(-log_normal_mass(t, t + 2 * h))).sum()
    return float(integral / (h * sigma**2))


@stage
def add_gaussian_flat(table: Floats, n: int, rows: Integers, reals: Floats) -> None:
    x, log_prior = table[rows[0, 0]], table[LOG_PRIOR]
    for lane in range(n):
        value = log_gaussian_flat(x[lane] - reals[0, 0], reals[0, 1], reals[0, 2])
        log_prior[lane] = added(log_prior[lane], value)


@dataclass(frozen=True)
class GaussianFlat(IntegratedPrior):
    """`mu` plus a Gaussian error of width `sigma` plus one that is flat within ± `half_width`."""

    mu: float
    sigma: float
    half_width: float
    low: float = -math.inf
    high: float = math.inf
    is_constraint = True

    def __post_init__(self) -> None:
        check_number("mu", self.mu)
        check_width("half_width", self.half_width)
        check_width("sigma", self.sigma, abs(self.mu) + self.half_width)
        check_reach(self.low, self.high, self._nearest, self.sigma)

    def __str__(self) -> str:
        shape = self.mu, self.sigma, self.half_width
        return call_text("gaussian_flat", *shape, low=self.low, high=self.high)

    @property
    def _nearest(self) -> float:
        """The point of the plateau that is nearest to the range."""
        inside = min(max(self.mu, self.low), self.high)
        return min(max(inside, self.mu - self.half_width), self.mu + self.half_width)

    def _log_shape(self, x: Floats) -> Floats:
        z, h = np.abs(x - self.mu) / self.sigma, self.half_width / self.sigma
        with np.errstate(invalid="ignore"):
            exact = log_normal_mass(z - h, z + h) - math.log(2 * self.half_width)
        gaussian = -0.5 * z * z - math.log(self.sigma) - LOG_ROOT_TWO_PI
        return np.where((h < NEGLIGIBLE) | (z * NEGLIGIBLE**2 > h), gaussian, exact)

    def _panels(self) -> Floats:
        gap = max(self.low - self._nearest, self._nearest - self.high, 0)
        reach = math.hypot(gap, SHOULDER * self.sigma)
        inwards = min(self.half_width, SHOULDER * self.sigma)
        left, right = self.mu - self.half_width, self.mu + self.half_width
        shoulders = [[left - reach, left + inwards], [right - inwards, right + reach]]
        starts, ends = np.clip(shoulders, self.low, self.high).T
        return np.unique(np.linspace(starts, ends, 500))

    def residual(self, x: ArrayLike) -> Floats:
        x = np.asarray(x, float)
        fall = self._log_shape(np.asarray(self.mu)) - self._log_shape(x)
        return np.sign(x - self.mu) * np.sqrt(2 * fall.clip(min=0))

    @functools.cached_property
    def information(self) -> float:
        return gaussian_flat_information(self.sigma, self.half_width)

    def shape_stages(self, row: int) -> list[Stage]:
        return [add_gaussian_flat([row], [self.mu, self.sigma, self.half_width])]

    def widened(self, factor: float, about: float) -> Self:
        mu, low, high = stretched((self.mu, self.low, self.high), factor, about)
        return type(self)(mu, factor * self.sigma, factor * self.half_width, low, high)
