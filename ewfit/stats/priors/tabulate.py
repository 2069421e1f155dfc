"""Turns a density that is known only point by point into a table, with knots where it bends."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.stats.priors.base import Range, check_range
from ewfit.stats.priors.tabulated import Tabulated, TabulatedGrid, knot_weights
from ewfit.stats.quadrature import spread_points

DensityFunction = Callable[[Floats], Floats]

# By the number of parameters on which the density depends: the first knots along each axis, and
# the relative error that the interpolation may have.
PLANS = {1: (33, 3e-4), 2: (9, 1e-3), 3: (5, 1e-2)}
COARSEST_PLAN = (3, 1e-2)
MOST_NODES = 50_000
MOST_HALVINGS = 20
# The share of the probability that may be misplaced when the table has reached its largest size.
ACCEPTED_ERROR = 0.01
# A cell that misplaces less probability than this is left whole, so a kink costs few knots.
NEGLIGIBLE_ERROR = 1e-7
PROBES = 32


class ZeroDensityError(InputError):
    """There is nothing to normalise."""


def tabulate_one(density: DensityFunction, low: float, high: float) -> Tabulated:
    """The prior that is proportional to `density`, a function of an array of values."""
    table = tabulate(lambda points: density(points[:, 0]), [(low, high)])
    return Tabulated(table.knots[0], table.densities)


def tabulate(density: DensityFunction, ranges: Sequence[Range]) -> TabulatedGrid:
    """The prior that is proportional to `density`, a function of (point, parameter)."""
    for low, high in ranges:
        check_range(low, high)
    varying = varying_axes(density, ranges) if len(ranges) > 1 else [0]
    count, tolerance = PLANS.get(len(varying), COARSEST_PLAN)
    axes = [
        first_knots(low, high, count) if k in varying else np.array([(low + high) / 2])
        for k, (low, high) in enumerate(ranges)
    ]
    if math.prod(map(len, axes)) > MOST_NODES:
        raise too_rough(len(varying))
    values = on_grid(density, axes)
    if not values.any():
        raise ZeroDensityError("its density is zero over the whole range")

    unsettled = {k: np.arange(len(axes[k]) - 1) for k in varying}
    misplaced = 0.0
    for halving in range(1, MOST_HALVINGS + 1):
        for k, cells in list(unsettled.items()):
            middles = (axes[k][cells] + axes[k][cells + 1]) / 2
            exact = on_grid(density, [*axes[:k], middles, *axes[k + 1 :]])
            error = np.abs(exact - (values.take(cells, k) + values.take(cells + 1, k)) / 2)
            # Where the density is next to nothing, its relative error is rounding noise.
            allowed = tolerance * (exact + 1e-2 * average(values, axes))
            others = tuple(j for j in range(len(axes)) if j != k)
            shares = np.diff(axes[k])[cells] / np.ptp(axes[k])
            masses = error.mean(axis=others) * shares / average(values, axes)
            split = (error > allowed).any(axis=others) & (masses > NEGLIGIBLE_ERROR)
            split &= (middles > axes[k][cells]) & (middles < axes[k][cells + 1])
            if values.size * (1 + split.sum() / len(axes[k])) > MOST_NODES:
                misplaced += masses.sum()
                split[:] = False
            if halving == MOST_HALVINGS:
                misplaced += masses[split].sum()
            places = cells[split] + 1
            axes[k] = np.insert(axes[k], places, middles[split])
            values = np.insert(values, places, exact.compress(split, k), k)
            new = places + np.arange(len(places))
            unsettled[k] = np.column_stack([new - 1, new]).ravel()
            if not split.any():
                del unsettled[k]
    if misplaced > ACCEPTED_ERROR:
        raise too_rough(len(varying))
    knots = [axes[k] if k in varying else ranges[k] for k in range(len(axes))]
    return TabulatedGrid(knots, values)


def spans_decades(low: float, high: float) -> bool:
    return 0 < 10 * low < high


def first_knots(low: float, high: float, count: int) -> Floats:
    """Even in ln x over a positive range of decades, so that no decade is passed over."""
    if spans_decades(low, high):
        return np.geomspace(low, high, count)
    return np.linspace(low, high, count)


def varying_axes(density: DensityFunction, ranges: Sequence[Range]) -> list[int]:
    """The parameters on which the density depends, found by moving each in turn."""
    low, high = np.transpose(ranges)
    points = low + (high - low) * spread_points(PROBES, len(ranges))
    moved = np.where(np.eye(len(ranges), dtype=bool)[:, None], np.roll(points, 1, axis=0), points)
    values = checked(density, np.concatenate([points, *moved])).reshape(-1, PROBES)
    changes = ~np.isclose(values[1:], values[0], rtol=1e-4, atol=0)
    return np.flatnonzero(changes.any(axis=1)).tolist()


def on_grid(density: DensityFunction, axes: Sequence[Floats]) -> Floats:
    shape = tuple(map(len, axes))
    places = np.unravel_index(np.arange(math.prod(shape)), shape)
    points = np.column_stack([axis[place] for axis, place in zip(axes, places, strict=True)])
    return checked(density, points).reshape(shape)


def checked(density: DensityFunction, points: Floats) -> Floats:
    values = np.asarray(density(points), float)
    if (bad := ~((values >= 0) & (values < np.inf))).any():
        place = ", ".join(f"{x:g}" for x in points[bad][0])
        raise InputError(
            f"its density is {values[bad][0]:g} at {place}; keep that out of the range"
        )
    return values


def average(values: Floats, axes: Sequence[Floats]) -> float:
    """The mean of the interpolation over its box."""
    for axis in axes:
        values = np.average(values, axis=0, weights=knot_weights(axis) if len(axis) > 1 else None)
    return float(values)


def too_rough(dimension: int) -> InputError:
    return InputError(
        f"its density varies too much, in {dimension} parameters, for a table of {MOST_NODES:,} "
        "points; narrow the ranges, or give fewer parameters a prior together"
    )
