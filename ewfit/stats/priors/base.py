"""What every prior offers, and the checks and config text that they share."""

import dataclasses
import functools
import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats
from ewfit.compiled.pipeline import Stage
from ewfit.errors import InputError
from ewfit.stats.quadrature import tanh_sinh_rule

Range = tuple[float, float]
# Sizes within these limits can be squared and inverted without overflow.
LARGEST = 1e100
SMALLEST = 1e-100


class Term(NamedTuple):
    """A parameter's share of the one stage that all priors use.

    Between `low` and `high` the log-density is `constant` - (scale (x - centre))² / 2, where the
    scale depends on the side of the centre. Other shapes are added by stages of their own.
    """

    low: float
    high: float
    constant: float = 0.0
    centre: float = 0.0
    scale_up: float = 0.0
    scale_down: float = 0.0


class Prior(ABC):
    """A normalised prior on one parameter. `str` gives its config text, which parses back exactly.

    Subclasses are frozen dataclasses. Their methods with an underscore see only the support.
    """

    low: float
    high: float
    dimension = 1
    is_constraint = False
    """Whether it is of the Gaussian family, and so counts in chi2 as a measurement does."""

    @abstractmethod
    def _log_density(self, x: Floats) -> Floats: ...

    @abstractmethod
    def _cdf(self, x: Floats) -> Floats: ...

    @abstractmethod
    def _ppf(self, q: Floats) -> Floats: ...

    @abstractmethod
    def term(self) -> Term: ...

    def shape_stages(self, row: int) -> list[Stage]:
        """Stages that add what `term` leaves out of the log-density."""
        return []

    @property
    def ranges(self) -> tuple[Range, ...]:
        return ((self.low, self.high),)

    def log_density(self, x: ArrayLike) -> Floats:
        """Minus infinity outside the support."""
        x = np.asarray(x, float)
        inside = (x >= self.low) & (x <= self.high) & np.isfinite(x)
        values = np.full(x.shape, -np.inf)
        with np.errstate(divide="ignore", over="ignore"):
            values[inside] = self._log_density(x[inside])
        return values[()]

    def cdf(self, x: ArrayLike) -> Floats:
        """The probability of a value below x."""
        x = np.asarray(x, float)
        inside = (x > self.low) & (x < self.high)
        values = np.where(x >= self.high, 1.0, np.where(x <= self.low, 0.0, np.nan))
        with np.errstate(divide="ignore"):
            values[inside] = np.clip(self._cdf(x[inside]), 0, 1)
        return values[()]

    def ppf(self, q: ArrayLike) -> Floats:
        """The inverse of `cdf`."""
        q = np.asarray(q, float)
        inside = (q > 0) & (q < 1)
        values = np.where(q == 0, self.low, np.where(q == 1, self.high, np.nan))
        with np.errstate(divide="ignore"):
            values[inside] = np.clip(self._ppf(q[inside]), self.low, self.high)
        return values[()]

    def sample(self, rng: np.random.Generator, n: int) -> Floats:
        """Independent draws."""
        return self.ppf(rng.random(n).clip(min=2.0**-54))

    @property
    def mean(self) -> float:
        return self._moments[0]

    @property
    def sd(self) -> float:
        return self._moments[1]

    @functools.cached_property
    def _moments(self) -> tuple[float, float]:
        q, weights = tanh_sinh_rule(4001, 1e-15)
        x = self.ppf(q)
        mean = np.average(x, weights=weights)
        return float(mean), math.sqrt(np.average((x - mean) ** 2, weights=weights))

    def residual(self, x: ArrayLike) -> Floats:
        """The signed root of `chi2`."""
        return np.zeros(np.shape(x))[()]

    def chi2(self, x: ArrayLike) -> Floats:
        """Twice the fall of the log-density from the centre of a constraint; otherwise zero."""
        return self.residual(x) ** 2

    @property
    def information(self) -> float:
        """The Fisher information of the measurement that a constraint stands for."""
        return 0.0

    def truncated(self, low: float = -math.inf, high: float = math.inf) -> Self:
        """The same shape on the part of its support between `low` and `high`, normalised again."""
        low, high = max(low, self.low), min(high, self.high)
        return dataclasses.replace(cast(Any, self), low=low, high=high)

    def widened(self, factor: float, about: float) -> Self:
        """The same kind of prior, with all distances from `about` multiplied by `factor`."""
        low, high = stretched((self.low, self.high), factor, about)
        return dataclasses.replace(cast(Any, self), low=low, high=high)


class BlockPrior(ABC):
    """A normalised prior on several parameters, over which the last axis of a point runs."""

    is_constraint = False

    @property
    @abstractmethod
    def ranges(self) -> tuple[Range, ...]: ...

    @abstractmethod
    def log_density(self, points: ArrayLike) -> Floats: ...

    @abstractmethod
    def sample(self, rng: np.random.Generator, n: int) -> Floats: ...

    @abstractmethod
    def marginal(self, k: int) -> Prior:
        """The prior of its k-th parameter alone."""

    @abstractmethod
    def shape_stages(self, rows: Sequence[int]) -> list[Stage]:
        """Stages that add the log-density, at points that are within `ranges`."""

    @abstractmethod
    def widened(self, factor: float, about: Sequence[float]) -> Self:
        """The same kind of prior, with all distances from `about` multiplied by `factor`."""

    @property
    def dimension(self) -> int:
        return len(self.ranges)

    def contains(self, points: Floats) -> Any:
        low, high = np.transpose(self.ranges)
        return ((points >= low) & (points <= high) & np.isfinite(points)).all(axis=-1)

    def residual(self, points: ArrayLike) -> Floats:
        """Whitened distances from the centre of a constraint; otherwise zeros."""
        return np.zeros(np.shape(points))

    def chi2(self, points: ArrayLike) -> Floats:
        return (self.residual(points) ** 2).sum(axis=-1)

    @property
    def information(self) -> Floats:
        """The Fisher information of the measurements that a constraint stands for."""
        return np.zeros((self.dimension, self.dimension))


def stretched(values: ArrayLike, factor: float, about: ArrayLike) -> list[float]:
    """The values, moved to `factor` times their distance from `about`."""
    return np.add(about, factor * np.subtract(values, about)).tolist()


def check_number(name: str, value: float) -> None:
    if not abs(value) <= LARGEST:
        raise InputError(f"{name} must be a finite number of size below {LARGEST:g}, not {value:g}")


def check_width(name: str, value: float, centre: float = 0.0) -> None:
    check_number(name, value)
    if value <= 0:
        raise InputError(f"{name} must be positive, not {value:g}; a bare number fixes a parameter")
    if value < max(SMALLEST, 1e-14 * abs(centre)):
        raise InputError(f"{name} = {value:g} is too small to resolve; fix the parameter instead")


def check_range(low: float, high: float, finite: bool = True) -> None:
    if finite or low != -math.inf:
        check_number("low", low)
    if finite or high != math.inf:
        check_number("high", high)
    if not low < high:
        raise InputError(
            f"the range from {low:g} to {high:g} is empty; give the lower end first, "
            "or a bare number to fix the parameter"
        )
    if math.isfinite(high - low):
        check_width("high - low", high - low, low)


def as_text(value: Any) -> str:
    """A word, a number or nested lists of numbers, with every digit needed to read it back."""
    if isinstance(value, str):
        return value
    if np.iterable(value):
        return f"[{', '.join(map(as_text, value))}]"
    return repr(float(value)).removesuffix(".0")


def call_text(name: str, *arguments: Any, **options: Any) -> str:
    """Config text. An option that is None or infinite throughout is left out."""
    shown = [as_text(argument) for argument in arguments] + [
        f"{key}={as_text(value)}"
        for key, value in options.items()
        if value is not None and np.isfinite(value).any()
    ]
    return f"{name}({', '.join(shown)})"
