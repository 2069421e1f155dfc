"""The prior of largest entropy on a range, for given moments."""

import functools
import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.polynomial import Polynomial

from ewfit.arrays import Floats, Integers
from ewfit.compiled.pipeline import Stage, stage
from ewfit.compiled.table import LOG_PRIOR
from ewfit.errors import InputError
from ewfit.stats.priors.base import call_text, check_number, check_range, check_width, stretched
from ewfit.stats.priors.flat import added
from ewfit.stats.priors.integrated import IntegratedPrior
from ewfit.stats.quadrature import panel_rule

MOMENTS = ("mean", "sd", "skewness", "kurtosis")
# In units of the prior's own width. The density must be negligible further from the mean.
REACH = 200
NEGLIGIBLE_LOG_DENSITY = -50
PANELS = 2000


@stage
def add_polynomial(table: Floats, n: int, rows: Integers, reals: Floats) -> None:
    """Add a z + b z² + c z³ + d z⁴, where z = (x - centre) / scale."""
    x, log_prior = table[rows[0, 0]], table[LOG_PRIOR]
    centre, scale = reals[0, 0], reals[0, 1]
    a, b, c, d = reals[0, 2], reals[0, 3], reals[0, 4], reals[0, 5]
    for lane in range(n):
        z = (x[lane] - centre) / scale
        log_prior[lane] = added(log_prior[lane], z * (a + z * (b + z * (c + z * d))))


def multipliers(z: Floats, weights: Floats, wanted: Floats) -> Floats | None:
    """The λ for which exp(Σ λ_k z^k) has the wanted averages of z, z², ...; None if none has.

    They minimise the convex function ln ∫ exp(Σ λ_k (z^k - wanted_k)) dz.
    """
    powers = z[:, None] ** np.arange(1, len(wanted) + 1) - wanted

    def dual(values: Floats) -> tuple[float, Floats]:
        exponent = powers @ values
        masses = weights * np.exp(exponent - exponent.max())
        return exponent.max() + math.log(masses.sum()), masses / masses.sum()

    values = np.array([0, -0.5, 0, -0.01])[: len(wanted)]
    for _ in range(300):
        height, masses = dual(values)
        gradient = masses @ powers
        if np.abs(gradient).max() < 1e-11:
            return values
        centred = powers - gradient
        step = np.linalg.lstsq(centred.T * masses @ centred, gradient, rcond=1e-15)[0]
        while dual(values - step)[0] > height + 1e-13 * (1 + abs(height)):
            step /= 2
        values = values - step
        if height < NEGLIGIBLE_LOG_DENSITY:
            break
    return None


@dataclass(frozen=True, init=False)
class Maxent(IntegratedPrior):
    """The exponential of a polynomial, which has the moments that are given, from the mean up.

    Skewness and kurtosis are the averages of z³ and z⁴, with z = (x - mean) / sd.
    """

    low: float
    high: float
    moments: tuple[float, ...]

    def __init__(
        self,
        low: float,
        high: float,
        mean: float | None = None,
        sd: float | None = None,
        skewness: float | None = None,
        kurtosis: float | None = None,
    ) -> None:
        given = (mean, sd, skewness, kurtosis)
        moments = tuple(value for value in given if value is not None)
        if None in given[: len(moments)]:
            missing = MOMENTS[given.index(None)]
            raise InputError(f"maxent takes its moments from the mean up; give {missing} too")
        vars(self).update(low=low, high=high, moments=moments)
        self._check()

    def _check(self) -> None:
        check_range(self.low, self.high, finite=not self.moments)
        for name, value in zip(MOMENTS, self.moments, strict=False):
            check_number(name, value)
        if not self.low < self._centre < self.high:
            raise InputError(f"the mean of {self} must lie inside its range")
        if len(self.moments) == 1 and self._scale == math.inf:
            raise InputError(f"{self} cannot be normalised; give sd too, or an end of the range")
        check_width("sd", self._scale, self._centre)
        largest_sd = math.sqrt((self.high - self._centre) * (self._centre - self.low))
        if len(self.moments) > 1 and self._scale >= largest_sd:
            raise InputError(f"with that range and mean, the sd of maxent is below {largest_sd:g}")
        if self._exponent is None:
            raise InputError(
                f"no density of largest entropy was found for {self}: the moments are impossible, "
                "or push probability out to a far end; check them, or narrow the range"
            )

    def __str__(self) -> str:
        moments = dict(zip(MOMENTS, self.moments, strict=False))
        return call_text("maxent", self.low, self.high, **moments)

    @property
    def _centre(self) -> float:
        return self.moments[0] if self.moments else (self.low + self.high) / 2

    @property
    def _scale(self) -> float:
        if len(self.moments) > 1:
            return self.moments[1]
        return min(self._centre - self.low, self.high - self._centre)

    def _standard(self, x: Floats) -> Floats:
        return (x - self._centre) / self._scale

    def _panels(self) -> Floats:
        ends = self._centre + np.array([-REACH, REACH]) * self._scale
        first, last = ends.clip(self.low, self.high)
        return np.linspace(first, last, PANELS + 1)

    @functools.cached_property
    def _exponent(self) -> Polynomial | None:
        """The log-density, up to a constant, as a polynomial in the standardised parameter."""
        edges = self._standard(self._panels())
        z, weights = panel_rule(edges[:-1], edges[1:])
        wanted = np.array([0.0, 1.0, *self.moments[2:]])[: max(len(self.moments), 1)]
        found = multipliers(z.ravel(), weights.ravel(), wanted)
        if found is None:
            return None
        # A power that is absent must not be left with rounding noise, which would rule far out.
        exponent = Polynomial(np.r_[0, np.where(np.abs(found) < 1e-9, 0, found)]).trim()
        low, high = self._standard(np.array([self.low, self.high])).clip(-1e50, 1e50)
        turns = np.r_[low, high, -REACH, REACH, exponent.deriv().roots().real]
        far = turns[(np.abs(turns) >= REACH) & (turns >= low) & (turns <= high)]
        return exponent if (exponent(far) < NEGLIGIBLE_LOG_DENSITY).all() else None

    @property
    def _coefficients(self) -> Floats:
        assert self._exponent is not None
        return np.pad(self._exponent.coef[1:], (0, len(MOMENTS) - self._exponent.degree()))

    def _log_shape(self, x: Floats) -> Floats:
        z = self._standard(x)
        return z * np.polyval(self._coefficients[::-1], z)

    def shape_stages(self, row: int) -> list[Stage]:
        return [add_polynomial([row], [self._centre, self._scale, *self._coefficients])]

    def truncated(self, low: float = -math.inf, high: float = math.inf) -> Self:
        """The prior with the same moments on the smaller range."""
        return type(self)(max(low, self.low), min(high, self.high), *self.moments)

    def widened(self, factor: float, about: float) -> Self:
        low, high, *mean = stretched((self.low, self.high, *self.moments[:1]), factor, about)
        sd = [factor * value for value in self.moments[1:2]]
        return type(self)(low, high, *mean, *sd, *self.moments[2:])
