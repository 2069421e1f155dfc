"""Draws from the Normal distribution that a least-squares problem defines, within a box.

The problem is reduced by orthogonalisation. Forming the precision matrix would square its condition
number, and so lose a vague prior beside collinear predictors.
"""

import math
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.compiled.formula import formula, routine, summation

# Draws of the whole vector that may miss the box before moves within it take over.
TRIES = 8
MOVES_PER_VARIABLE = 4
# A Normal this many times wider than a box is flat within it, to one part in 10¹².
FLAT_WIDTHS = 1e6


class BoxedNormal(NamedTuple):
    """The density exp(-|X x - y|² / 2) between `lower` and `upper`, with room to work in."""

    columns: Floats
    """The columns of X, then y. `reduce` overwrites them."""
    triangle: Floats
    """R, then c, such that the exponent is -|R x - c|² / 2 plus a constant."""
    lower: Floats
    upper: Floats
    point: Floats
    whitened: Floats
    direction: Floats


def boxed_normal(rows: int, lower: Floats, upper: Floats) -> BoxedNormal:
    """Room for a problem with that many rows. Each thread needs its own."""
    d = len(lower)
    return BoxedNormal(
        np.zeros((d + 1, rows)), np.zeros((d, d + 1)), lower, upper, *np.zeros((3, d))
    )


@summation
def reduce(normal: BoxedNormal) -> bool:
    """Fill the triangle by modified Gram-Schmidt. False if the columns define no distribution."""
    columns, triangle = normal.columns, normal.triangle
    d, rows = len(triangle), columns.shape[1]
    for k in range(d):
        square = 0.0
        for i in range(rows):
            square += columns[k, i] ** 2
        triangle[k, k] = math.sqrt(square)
        for j in range(k + 1, d + 1):
            product = 0.0
            for i in range(rows):
                product += columns[k, i] * columns[j, i]
            triangle[k, j] = product / triangle[k, k]
            share = product / square
            for i in range(rows):
                columns[j, i] -= share * columns[k, i]
    return abs(triangle[d - 1, d]) < math.inf


@routine
def whiten(normal: BoxedNormal) -> float:
    """Set `whitened` to R x - c at the point, and return the log-density up to a constant."""
    d, total = len(normal.point), 0.0
    for k in range(d):
        z = -normal.triangle[k, d]
        for j in range(k, d):
            z += normal.triangle[k, j] * normal.point[j]
        normal.whitened[k] = z
        total -= z * z / 2
    return total


@formula
def solve(triangle: Floats, vector: Floats) -> None:
    """Replace `vector` by R⁻¹ times it."""
    for k in range(len(vector) - 1, -1, -1):
        total = vector[k]
        for j in range(k + 1, len(vector)):
            total -= triangle[k, j] * vector[j]
        vector[k] = total * (1 / triangle[k, k])  # the division need not wait for the sum


@routine
def draw_truncated(rng: np.random.Generator, low: float, high: float) -> float:
    """A unit Normal deviate between two bounds, at any depth in a tail.

    Rejection from a flat, Normal or exponential envelope (Robert, Stat. Comput. 5, 121).
    """
    sign = -1.0 if low + high < 0 else 1.0
    low, high = min(sign * low, sign * high), max(sign * low, sign * high)
    peak = max(low, 0.0)
    rate = (peak + math.sqrt(peak * peak + 4)) / 2
    while True:
        if (high - low) * rate < 2:
            x = low + (high - low) * rng.random()
            fall = (x - peak) * (x + peak) / 2
        elif low < 0:
            x, fall = rng.standard_normal(), 0.0
        else:
            x = low + rng.standard_exponential() / rate
            fall = (x - rate) ** 2 / 2
        # Written so that NaN bounds end the loop.
        if not (x < low or x > high or rng.standard_exponential() < fall):
            return sign * x


@routine
def move_along(rng: np.random.Generator, normal: BoxedNormal) -> None:
    """Draw the point from the distribution along the line through it in `direction`."""
    point, direction = normal.point, normal.direction
    whiten(normal)
    curvature, slope, first, last = 0.0, 0.0, -math.inf, math.inf
    for k in range(len(point)):
        rate = 0.0
        for j in range(k, len(point)):
            rate += normal.triangle[k, j] * direction[j]
        curvature += rate * rate
        slope += rate * normal.whitened[k]
        if direction[k] != 0:
            to_lower = (normal.lower[k] - point[k]) / direction[k]
            to_upper = (normal.upper[k] - point[k]) / direction[k]
            first, last = max(first, min(to_lower, to_upper)), min(last, max(to_lower, to_upper))
    mean, sd = -slope / curvature, 1 / math.sqrt(curvature)
    step = mean + sd * draw_truncated(rng, (first - mean) / sd, (last - mean) / sd)
    for k in range(len(point)):
        point[k] = min(max(point[k] + step * direction[k], normal.lower[k]), normal.upper[k])


@formula
def draw_point(rng: np.random.Generator, normal: BoxedNormal) -> None:
    """Replace the point, which must be in the box, by a step that is in detailed balance.

    The step is an independent draw unless several variables keep missing the box. It is then a
    series of exact draws along lines, picked at random among the axes, which follow the walls, and
    the whitened axes, which follow the correlations. The chance of that does not depend on the
    point, so the distribution is the same.
    """
    d, trial = len(normal.point), normal.direction
    for _ in range(TRIES):
        for k in range(d):
            trial[k] = normal.triangle[k, d] + rng.standard_normal()
        solve(normal.triangle, trial)
        inside = True
        for k in range(d):
            inside &= normal.lower[k] <= trial[k] <= normal.upper[k]
        if inside:
            for k in range(d):
                normal.point[k] = trial[k]
            return
    for _ in range(MOVES_PER_VARIABLE * d if d > 1 else 1):
        line = int(rng.random() * 2 * d)
        for k in range(d):
            normal.direction[k] = 1.0 if k == line % d else 0.0
        if line >= d:
            solve(normal.triangle, normal.direction)
        move_along(rng, normal)
