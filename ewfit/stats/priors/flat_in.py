"""Priors that are flat in a function of the parameter."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.compiled.formula import formula
from ewfit.compiled.pipeline import Stage, stage
from ewfit.compiled.table import LOG_PRIOR
from ewfit.errors import InputError, unknown_name
from ewfit.stats.priors.base import Prior, Range, Term, call_text, check_range
from ewfit.stats.priors.flat import TINY, FlatPower, LogFlat, added
from ewfit.stats.priors.tabulate import tabulate_one

EXP, SIN, COS, TAN, ARCSIN, ARCTAN = range(6)
# So that π may be typed as 3.1416.
ROUNDING = 1e-4


class Function(NamedTuple):
    kind: int
    forward: Callable[[Any], Any]
    inverse: Callable[[Any], Any]
    monotonic: Range


FUNCTIONS = {
    "exp": Function(EXP, np.exp, np.log, (-700, 700)),
    "sin": Function(SIN, np.sin, np.arcsin, (-math.pi / 2 - ROUNDING, math.pi / 2 + ROUNDING)),
    "cos": Function(COS, np.cos, np.arccos, (0, math.pi + ROUNDING)),
    "tan": Function(TAN, np.tan, np.arctan, (-math.pi / 2 + ROUNDING, math.pi / 2 - ROUNDING)),
    "arcsin": Function(ARCSIN, np.arcsin, np.sin, (-1, 1)),
    "arctan": Function(ARCTAN, np.arctan, np.tan, (-math.inf, math.inf)),
}


@formula
def log_jacobian(kind: int, x: Any) -> Any:
    """ln |f′(x)|, for one number or an array."""
    if kind == EXP:
        return x
    if kind == SIN:
        return np.log(np.abs(np.cos(x)))
    if kind == COS:
        return np.log(np.abs(np.sin(x)))
    if kind == TAN:
        return -2 * np.log(np.abs(np.cos(x)))
    if kind == ARCSIN:
        return -0.5 * np.log((1 - x) * (1 + x) + TINY)
    return -np.log1p(x * x)


@stage
def add_jacobian(table: Floats, n: int, integers: Integers, _: Floats) -> None:
    x, kind, log_prior = table[integers[0, 0]], integers[0, 1], table[LOG_PRIOR]
    for lane in range(n):
        log_prior[lane] = added(log_prior[lane], log_jacobian(kind, x[lane]))


@dataclass(frozen=True)
class FlatIn(Prior):
    """Uniform in one of `FUNCTIONS` of x, for x between `low` and `high`."""

    function: str
    low: float
    high: float

    def __post_init__(self) -> None:
        if self.function not in FUNCTIONS:
            raise unknown_name("function", self.function, [*FUNCTIONS, "log", "sqrt"])
        check_range(self.low, self.high)
        first, last = FUNCTIONS[self.function].monotonic
        if self.low < first or self.high > last:
            raise InputError(f"the range of {self} must lie between {first:.5g} and {last:.5g}")
        if abs(self._ends[1] - self._ends[0]) <= 1e-9 * abs(self._ends[0]):
            raise InputError(f"{self.function} barely changes over the range of {self}; widen it")

    def __str__(self) -> str:
        return call_text("flat_in", self.function, self.low, self.high)

    @functools.cached_property
    def _ends(self) -> Floats:
        return FUNCTIONS[self.function].forward([self.low, self.high])

    def term(self) -> Term:
        return Term(self.low, self.high, -math.log(abs(self._ends[1] - self._ends[0])))

    def _log_density(self, x: Floats) -> Floats:
        return self.term().constant + log_jacobian(FUNCTIONS[self.function].kind, x)

    def _cdf(self, x: Floats) -> Floats:
        first, last = self._ends
        return (FUNCTIONS[self.function].forward(x) - first) / (last - first)

    def _ppf(self, q: Floats) -> Floats:
        first, last = self._ends
        return FUNCTIONS[self.function].inverse(first + q * (last - first))

    def shape_stages(self, row: int) -> list[Stage]:
        return [add_jacobian([row, FUNCTIONS[self.function].kind])]


def flat_in(function: str | Callable[[Floats], Floats], low: float, high: float) -> Prior:
    """The prior that is uniform in a function of x, for x between `low` and `high`.

    The function is a name, or any smooth, monotonic function of an array, whose slope is tabulated.
    """
    if isinstance(function, str):
        if function == "log":
            return LogFlat(low, high)
        return FlatPower(low, high, 0.5) if function == "sqrt" else FlatIn(function, low, high)
    check_range(low, high)
    direction = np.sign(np.diff(function(np.array([low, high], float))))

    def slope(x: Floats) -> Floats:
        step = 1e-6 * (np.minimum(x, high - low) if low > 0 else high - low)
        below, above = np.maximum(x - step, low), np.minimum(x + step, high)
        rise = direction * (function(above) - function(below))
        if (rise < 0).any() or direction == 0:
            raise InputError(f"the function is not monotonic between {low:g} and {high:g}")
        return rise / (above - below)

    return tabulate_one(slope, low, high)
