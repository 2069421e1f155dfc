"""Exact draws from a boxed Gaussian, along one fixed line at a time.

The lines are the columns of the symmetric root of the uncut covariance, in units of the sites'
widths. Of all sets of independent directions these stay closest to the axes (Kessy, Lewin and
Strimmer, arXiv:1512.00809), so each runs along the data's valleys and meets few walls but its own.
"""

from typing import NamedTuple

import numpy as np

from ewfit.arrays import Booleans, Floats
from ewfit.compiled.formula import formula, routine
from ewfit.compiled.pipeline import kernel
from ewfit.stats.gibbs.normal import draw_truncated
from ewfit.stats.linear.boxed import BoxedGaussian, Sites

# Stands in for zero in a direction, so that its inverse is finite.
TINY = 1e-100
FARTHEST_BITS = np.float64(1e200).view(np.int64)


class Lines(NamedTuple):
    """Directions in a box that is scaled to run from -1 to 1, as (line, parameter)."""

    directions: Floats
    inverses: Floats
    couplings: Floats
    """The change of the energy's slope along every line, for a unit step along each."""
    roots: Floats
    """Of the energy's curvature along each line."""


class Sweeper:
    """The lines of a boxed Gaussian, which move only the parameters that are `free`."""

    def __init__(self, boxed: BoxedGaussian, sites: Sites, free: Booleans) -> None:
        self.boxed = boxed
        self.middle, self.half = (boxed.upper + boxed.lower) / 2, (boxed.upper - boxed.lower) / 2
        units = 1 / np.sqrt(sites.precisions + 1 / self.half**2)[free]
        rows = np.vstack([boxed.design[:, free], np.diag(np.sqrt(sites.precisions[free]))])
        _, lengths, axes = np.linalg.svd(rows * units, full_matrices=False)
        self.steps = np.zeros((free.sum(), len(free)))
        """The lines in the parameters' own units, each about one standard deviation long."""
        self.steps[:, free] = (axes.T / lengths) @ axes * units
        self.rates = self.steps @ boxed.design.T
        """How each line moves the residuals."""
        directions, couplings = self.steps / self.half, self.rates @ self.rates.T
        inverses = 1 / np.where(np.abs(directions) < TINY, TINY, directions)
        self.lines = Lines(directions, inverses, couplings, np.sqrt(np.diagonal(couplings)))

    def draws(self, start: Floats, rng: np.random.Generator, n: int) -> Floats:
        """A chain of n sweeps from a point inside the box, as (draw, parameter)."""
        slopes = self.rates @ (self.boxed.design @ start + self.boxed.residuals)
        points = np.empty((n, len(start)))
        fill_sweeps(self.lines, rng, (start - self.middle) / self.half, slopes, points)
        return self.middle + self.half * points


@formula
def room_along(inverse: Floats, point: Floats) -> tuple[float, float]:
    """The steps back and forth that reach a wall."""
    # Positive floats are ordered as their bits are, and only a minimum of integers vectorises.
    back = forth = FARTHEST_BITS
    for i in range(len(point)):
        whole, used = abs(inverse[i]), point[i] * inverse[i]
        back = min(back, np.float64(whole + used).view(np.int64))
        forth = min(forth, np.float64(whole - used).view(np.int64))
    return -np.int64(back).view(np.float64), np.int64(forth).view(np.float64)


@formula
def add_multiple(target: Floats, factor: float, source: Floats) -> None:
    for i in range(len(target)):
        target[i] += factor * source[i]


@routine
def run_lines(
    lines: Lines, rng: np.random.Generator, point: Floats, slopes: Floats, count: int
) -> float:
    """Draw along `count` successive lines, and return the rise of the energy, -ln density.

    The run starts at a random line, and goes either way. Its reverse is as likely as itself, so it
    is in detailed balance, as a single draw is.
    """
    n, rise = len(slopes), 0.0
    choice = int(rng.random() * 2 * n)
    k, stride = choice // 2, 1 if choice % 2 else n - 1
    for _ in range(count):
        back, forth = room_along(lines.inverses[k], point)
        root = lines.roots[k]
        before = slopes[k] / root
        after = draw_truncated(rng, before + back * root, before + forth * root)
        step = (after - before) / root
        rise += (after - before) * (after + before) / 2
        add_multiple(point, step, lines.directions[k])
        add_multiple(slopes, step, lines.couplings[k])
        k = k + stride - n if k + stride >= n else k + stride
    return rise


@kernel
def fill_sweeps(
    lines: Lines, rng: np.random.Generator, point: Floats, slopes: Floats, points: Floats
) -> None:
    for draw in range(len(points)):
        run_lines(lines, rng, point, slopes, len(slopes))
        for i in range(len(point)):
            points[draw, i] = point[i]
