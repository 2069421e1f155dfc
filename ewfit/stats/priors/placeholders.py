"""Priors that a config can ask for, but whose shape follows from the fit's likelihood."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from ewfit.errors import InputError
from ewfit.stats.priors.base import BlockPrior, Prior, Range, call_text, check_range, stretched


@dataclass(frozen=True)
class Placeholder:
    """A rule for making a prior between `low` and `high`. It has no density of its own."""

    low: float
    high: float
    rule: ClassVar[str]
    dimension = 1
    is_constraint = False

    def __post_init__(self) -> None:
        check_range(self.low, self.high)

    def __str__(self) -> str:
        return call_text(self.rule, self.low, self.high)

    @property
    def ranges(self) -> tuple[Range, ...]:
        return ((self.low, self.high),)

    def truncated(self, low: float, high: float) -> Self:
        return type(self)(max(low, self.low), min(high, self.high))

    def widened(self, factor: float, about: float) -> Self:
        return type(self)(*stretched((self.low, self.high), factor, about))


class Jeffreys(Placeholder):
    """The root of one parameter's Fisher information."""

    rule = "jeffreys"


class Reference(Placeholder):
    """The Berger-Bernardo prior of one parameter, with all the others as nuisances."""

    rule = "reference"


@dataclass(frozen=True, init=False)
class JointJeffreys:
    """The root of the determinant of several parameters' Fisher information."""

    ranges: tuple[Range, ...]
    is_constraint = False

    def __init__(self, low: ArrayLike, high: ArrayLike) -> None:
        if np.shape(low) != np.shape(high) or np.ndim(low) != 1 or np.size(low) < 2:
            raise InputError("low and high must be lists of one length, at least two")
        ranges = tuple(map(tuple, np.array([low, high], float).T.tolist()))
        for ends in ranges:
            check_range(*ends)
        object.__setattr__(self, "ranges", ranges)

    def __str__(self) -> str:
        return call_text("jeffreys", *np.transpose(self.ranges))

    @property
    def dimension(self) -> int:
        return len(self.ranges)

    def widened(self, factor: float, about: Sequence[float]) -> Self:
        low, high = (stretched(end, factor, about) for end in np.transpose(self.ranges))
        return type(self)(low, high)


DeclaredPrior = Prior | BlockPrior | Placeholder | JointJeffreys
"""Whatever a config can name. Each has `dimension`, `ranges`, `is_constraint` and config text."""
