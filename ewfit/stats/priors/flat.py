"""Priors that are flat in the parameter, in its logarithm or in a power of it."""

import functools
import math
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.compiled.formula import formula, log
from ewfit.compiled.pipeline import Stage, stage
from ewfit.compiled.table import LOG_PRIOR
from ewfit.errors import InputError
from ewfit.stats.priors.base import Prior, Term, call_text, check_range, stretched

# Stands in for zero, where a power below one has an infinite, though integrable, density.
TINY = 1e-300
LARGEST_POWER = 100


@formula
def added(log_prior: float, value: float) -> float:
    """The sum, except that a point already ruled out stays so, whatever `value` is there."""
    return log_prior if log_prior == -math.inf else log_prior + value


@stage
def add_power(table: Floats, n: int, rows: Integers, reals: Floats) -> None:
    """Add exponent × ln |x|."""
    x, log_prior, exponent = table[rows[0, 0]], table[LOG_PRIOR], reals[0, 0]
    for lane in range(n):
        size = abs(x[lane])
        log_prior[lane] = added(log_prior[lane], exponent * log(size if size > TINY else TINY))


@dataclass(frozen=True)
class Flat(Prior):
    """Uniform between `low` and `high`."""

    low: float
    high: float

    def __post_init__(self) -> None:
        check_range(self.low, self.high)

    def __str__(self) -> str:
        return call_text("flat", self.low, self.high)

    def _log_density(self, x: Floats) -> Floats:
        return np.full(x.shape, self.term().constant)

    def _cdf(self, x: Floats) -> Floats:
        return (x - self.low) / (self.high - self.low)

    def _ppf(self, q: Floats) -> Floats:
        return self.low + q * (self.high - self.low)

    @functools.cached_property
    def _moments(self) -> tuple[float, float]:
        return (self.low + self.high) / 2, (self.high - self.low) / math.sqrt(12)

    def term(self) -> Term:
        return Term(self.low, self.high, -math.log(self.high - self.low))


@dataclass(frozen=True)
class FlatPower(Prior):
    """Uniform in x to the `power`: the density is proportional to |x|^(power - 1).

    Power 0 is the limit in which it is uniform in ln x.
    """

    low: float
    high: float
    power: float

    def __post_init__(self) -> None:
        check_range(self.low, self.high)
        if not abs(self.power) <= LARGEST_POWER:
            raise InputError(f"the power must be within ±{LARGEST_POWER}, not {self.power:g}")
        if self.power <= 0 and self.low < TINY:
            raise InputError(f"{self} cannot be normalised; its lower end must be above 0")
        if self.low > 0 and self.high > self.low / TINY:
            raise InputError(f"{self} spans too many decades to compute with; raise its lower end")
        if self.low < 0 and self.power != round(self.power):
            raise InputError(f"{self} takes a fractional power of negative numbers; start it at 0")

    def __str__(self) -> str:
        return call_text("flat_power", self.low, self.high, self.power)

    @property
    def _unit(self) -> float:
        """The end with the largest power, by which x is divided so that nothing overflows."""
        return self.low if self.power <= 0 else max(-self.low, self.high)

    def _uniform(self, x: Floats | float) -> Floats:
        """The rising function of x that is uniform."""
        y = np.asarray(x) / self._unit
        if self.low <= 0:
            return np.sign(y) * np.abs(y) ** self.power / self.power
        # The Box-Cox form is accurate for powers near zero.
        return np.expm1(self.power * np.log(y)) / self.power if self.power else np.log(y)

    @functools.cached_property
    def _span(self) -> float:
        return float(self._uniform(self.high) - self._uniform(self.low))

    def _log_density(self, x: Floats) -> Floats:
        return self.term().constant + (self.power - 1) * np.log(np.abs(x).clip(min=TINY))

    def _cdf(self, x: Floats) -> Floats:
        return (self._uniform(x) - self._uniform(self.low)) / self._span

    def _ppf(self, q: Floats) -> Floats:
        u = self._uniform(self.low) + q * self._span
        if self.low <= 0:
            return self._unit * np.sign(u) * np.abs(self.power * u) ** (1 / self.power)
        return self._unit * np.exp(np.log1p(self.power * u) / self.power if self.power else u)

    def term(self) -> Term:
        return Term(self.low, self.high, -math.log(self._span) - self.power * math.log(self._unit))

    def shape_stages(self, row: int) -> list[Stage]:
        return [add_power([row], [self.power - 1])]

    def widened(self, factor: float, about: float) -> Self:
        """A range that must stay above zero is stretched in ln x; any other stops at zero."""
        if self.power > 0:
            low, high = stretched((self.low, self.high), factor, about)
            return replace(self, low=low if self.low < 0 else max(low, 0.0), high=high)
        ends = np.log([self.low, self.high])
        centre = math.log(about) if about > 0 else ends.mean()
        with np.errstate(over="ignore"):
            low, high = np.exp(stretched(ends, factor, centre)).tolist()
        return replace(self, low=low, high=high)


@dataclass(frozen=True)
class LogFlat(FlatPower):
    """Uniform in ln x between `low` and `high`."""

    power: float = field(default=0.0, init=False, repr=False)

    def __str__(self) -> str:
        return call_text("log_flat", self.low, self.high)
