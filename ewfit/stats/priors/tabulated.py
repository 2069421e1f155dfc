"""Priors given by a table of densities, with linear interpolation between its knots."""

import functools
import itertools
import math
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats, Integers
from ewfit.compiled.formula import log
from ewfit.compiled.pipeline import Stage, stage
from ewfit.compiled.table import LOG_PRIOR
from ewfit.errors import InputError
from ewfit.stats.priors.base import (
    LARGEST,
    BlockPrior,
    Prior,
    Range,
    Term,
    call_text,
    check_range,
    stretched,
)


@stage
def add_table(table: Floats, n: int, axes: Integers, reals: Floats) -> None:
    """Add the logarithm of a multilinear interpolation.

    `reals` holds the densities, then the knots. An axis is its row, the place of its first knot,
    its number of knots and its stride among the densities.
    """
    numbers, log_prior = reals[0], table[LOG_PRIOR]
    for lane in range(n):
        if log_prior[lane] == -math.inf:
            continue
        origin = 0
        for k in range(len(axes)):
            x, cell, span = table[axes[k, 0], lane], 0, axes[k, 2] - 1
            while span > 1:
                half = span >> 1
                cell += half if numbers[axes[k, 1] + cell + half] <= x else 0
                span -= half
            origin += cell * axes[k, 3]
        density = 0.0
        for corner in range(1 << len(axes)):
            weight, place = 1.0, origin
            for k in range(len(axes)):
                knot = axes[k, 1] + origin // axes[k, 3] % axes[k, 2]
                x, left, right = table[axes[k, 0], lane], numbers[knot], numbers[knot + 1]
                upper = (corner >> k) & 1
                weight *= (x - left if upper else right - x) / (right - left)
                place += upper * axes[k, 3]
            density += weight * numbers[place]
        log_prior[lane] += log(density)


def knot_weights(knots: Floats) -> Floats:
    """The weights of the trapezoid rule."""
    return np.convolve(np.diff(knots), [0.5, 0.5])


class TabulatedGrid(BlockPrior):
    """Densities, in any unit, on the grid that each parameter's knots span.

    Along an axis of length one, the density is constant.
    """

    def __init__(self, knots: Sequence[ArrayLike], densities: ArrayLike) -> None:
        self.knots = tuple(np.array(axis, float) for axis in knots)
        self.densities = np.array(densities, float, order="C")
        for axis in self.knots:
            if axis.ndim != 1 or len(axis) < 2 or not (axis[1:] > axis[:-1]).all():
                raise InputError("the knots of a table must be two or more rising numbers")
            check_range(axis[0], axis[-1])
        counts, shape = tuple(map(len, self.knots)), self.densities.shape
        if len(shape) != len(counts) or any(map(lambda a, b: a not in (1, b), shape, counts)):
            raise InputError(f"a table needs a density at each knot: {counts} of them, not {shape}")
        if not (self.densities.min() >= 0 and 0 < self.densities.max() < LARGEST):
            raise InputError("the densities of a table must be finite, not negative and not all 0")
        self._varying = [k for k, length in enumerate(shape) if length > 1]
        # The interpolation is a mixture of tents, one on each knot, with these probabilities.
        masses = self.densities / self.densities.max()
        self._log_area = math.log(self.densities.max())
        for k, (low, high) in enumerate(self.ranges):
            self._log_area += math.log(high - low)
            if k in self._varying:
                shares = knot_weights(self.knots[k]) / (high - low)
                masses = masses * shares.reshape(-1, *[1] * (len(shape) - k - 1))
        self._masses = masses / masses.sum()
        self._log_area += math.log(masses.sum())

    def __str__(self) -> str:
        return call_text("tabulated", self.knots, self.densities)

    def __repr__(self) -> str:
        return f"<TabulatedGrid of {self.densities.shape} on {self.ranges}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TabulatedGrid) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(self.ranges)

    @property
    def ranges(self) -> tuple[Range, ...]:
        return tuple((float(axis[0]), float(axis[-1])) for axis in self.knots)

    @property
    def normalised(self) -> Floats:
        return self.densities * math.exp(-self._log_area)

    def log_density(self, points: ArrayLike) -> Floats:
        points = np.asarray(points, float)
        inside = self.contains(points)
        sides = []
        for k, (knots, x) in enumerate(zip(self.knots, points[inside].T, strict=True)):
            cell = np.searchsorted(knots[1:-1], x, "right")
            part = (x - knots[cell]) / np.diff(knots)[cell]
            sides.append([(cell, 1 - part), (cell + 1, part)] if k in self._varying else [(0, 1)])
        density = np.zeros(inside.shape)
        for corner in itertools.product(*sides):
            places, weights = zip(*corner, strict=True)
            density[inside] += math.prod(weights) * self.densities[places]
        with np.errstate(divide="ignore"):
            return np.log(density) - self._log_area

    def sample(self, rng: np.random.Generator, n: int) -> Floats:
        chosen = rng.choice(self._masses.size, n, p=self._masses.ravel())
        points = np.empty((n, self.dimension))
        for k, place in enumerate(np.unravel_index(chosen, self._masses.shape)):
            if k in self._varying:
                padded = np.pad(self.knots[k], 1, "edge")
                points[:, k] = rng.triangular(padded[place], padded[place + 1], padded[place + 2])
            else:
                points[:, k] = rng.uniform(*self.ranges[k], n)
        return points

    def marginal(self, k: int) -> "Tabulated":
        if k not in self._varying:
            return Tabulated(self.ranges[k], (1, 1))
        masses = np.moveaxis(self._masses, k, 0).reshape(len(self.knots[k]), -1).sum(axis=1)
        return Tabulated(self.knots[k], masses / knot_weights(self.knots[k]))

    def shape_stages(self, rows: Sequence[int]) -> list[Stage]:
        numbers, axes = [self.normalised.ravel()], []
        for k in self._varying:
            stride = math.prod(self.densities.shape[k + 1 :])
            axes.append((rows[k], sum(map(len, numbers)), len(self.knots[k]), stride))
            numbers.append(self.knots[k])
        return [add_table(np.reshape(axes, (-1, 4)), np.concatenate(numbers))]

    def widened(self, factor: float, about: Sequence[float]) -> Self:
        pairs = zip(self.knots, about, strict=True)
        return type(self)([stretched(axis, factor, at) for axis, at in pairs], self.densities)


class Tabulated(Prior):
    """One parameter's densities, in any unit, at rising knots."""

    def __init__(self, knots: ArrayLike, densities: ArrayLike) -> None:
        self._grid = TabulatedGrid([knots], densities)
        (self.knots,) = self._grid.knots
        self.densities = np.broadcast_to(self._grid.normalised, self.knots.shape)
        ((self.low, self.high),) = self._grid.ranges

    def __str__(self) -> str:
        return call_text("tabulated", self.knots, self._grid.densities)

    def __repr__(self) -> str:
        return f"<Tabulated at {len(self.knots)} knots from {self.low:g} to {self.high:g}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tabulated) and self._grid == other._grid

    def __hash__(self) -> int:
        return hash(self._grid)

    @functools.cached_property
    def _below(self) -> Floats:
        """The probability below each knot."""
        heights = (self.densities[:-1] + self.densities[1:]) / 2
        return np.cumsum(np.r_[0, heights * np.diff(self.knots)])

    def _log_density(self, x: Floats) -> Floats:
        return self._grid.log_density(x[:, None])

    def _cdf(self, x: Floats) -> Floats:
        cell = np.searchsorted(self.knots[1:-1], x, "right")
        height = (self.densities[cell] + np.interp(x, self.knots, self.densities)) / 2
        return self._below[cell] + height * (x - self.knots[cell])

    def _ppf(self, q: Floats) -> Floats:
        cell = np.searchsorted(self._below[1:-1], q)
        wanted, start = q - self._below[cell], self.densities[cell]
        slope = (np.diff(self.densities) / np.diff(self.knots))[cell]
        reached = np.sqrt((start**2 + 2 * slope * wanted).clip(min=0))
        return np.minimum(self.knots[cell] + 2 * wanted / (start + reached), self.knots[cell + 1])

    def term(self) -> Term:
        return Term(self.low, self.high)

    def shape_stages(self, row: int) -> list[Stage]:
        return self._grid.shape_stages([row])

    def truncated(self, low: float = -math.inf, high: float = math.inf) -> Self:
        low, high = max(low, self.low), min(high, self.high)
        check_range(low, high)
        knots = np.unique(self.knots.clip(low, high))
        return type(self)(knots, np.interp(knots, self.knots, self.densities))

    def widened(self, factor: float, about: float) -> Self:
        return type(self)(stretched(self.knots, factor, about), self._grid.densities)
