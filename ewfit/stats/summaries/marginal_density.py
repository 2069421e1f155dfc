"""A smooth density from the draws of one quantity, right up to the bounds of its prior."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.stats.summaries.diagnostics import quantiles
from ewfit.stats.summaries.intervals import EDGE_SHARE, PEAK_SHARE, Shape

CELLS_PER_BANDWIDTH = 6
MAX_CELLS = 8192
# In bandwidths: where the kernel ends.
REACH = 4
# The share of a peak, on either side, that a long tail may leave off the grid.
FAR_TAIL = 1e-3


@dataclass(frozen=True, eq=False)
class MarginalDensity:
    """The density `y` at ascending points `x`. It is zero beyond them."""

    x: Floats
    y: Floats

    def __call__(self, x: ArrayLike) -> Floats:
        return np.interp(np.asarray(x, float), self.x, self.y, left=0, right=0)


def marginal_density(
    draws: ArrayLike, low: float = -math.inf, high: float = math.inf, ess: float | None = None
) -> MarginalDensity:
    """A Gaussian kernel estimate on [low, high], with a bandwidth for each peak.

    `ess` is the number of independent draws, if fewer than all. NaN draws are left out.
    """
    draws = np.asarray(draws, float)
    ordered = np.sort(draws[np.isfinite(draws)])
    if not len(ordered) or ordered[0] == ordered[-1]:
        raise InputError("a quantity that never varies has no density")
    low, high = sharp_edges(ordered, low, high)
    shape = Shape(ordered, low, high, ess)
    parts = [(len(peak) / len(ordered), smooth(shape, peak)) for peak in shape.peaks]
    x = np.unique(np.concatenate([part.x for _, part in parts]))
    return MarginalDensity(x, np.sum([weight * part(x) for weight, part in parts], axis=0))


def sharp_edges(ordered: Floats, low: float, high: float) -> tuple[float, float]:
    """The bounds, moved in to the draws where those stop abruptly, as a derived quantity's can."""
    shares = EDGE_SHARE * np.array([0, 1, 3])
    bottom, top = quantiles(ordered, shares), quantiles(ordered, 1 - shares)
    reach = (bottom[1] - bottom[0], top[0] - top[1])
    if reach[0] < min(bottom[2] - bottom[1], bottom[0] - low):
        low = float(bottom[0])
    if reach[1] < min(top[1] - top[2], high - top[0]):
        high = float(top[0])
    return low, high


def bandwidth(shape: Shape, peak: Floats) -> float:
    """The Gaussian rule of thumb, for the width of the summit where that is less than the sd."""
    start, end = shape.shortest(peak, PEAK_SHARE)
    summit_sd = (end - start) / (2 * special.ndtri(0.5 + PEAK_SHARE / 2))
    widths = [width for width in (summit_sd, float(peak.std())) if width > 0]
    sd = min(widths, default=np.ptp(shape.ordered) / MAX_CELLS)
    return 1.06 * sd * (shape.ess * len(peak) / len(shape.ordered)) ** -0.2


def smooth(shape: Shape, peak: Floats) -> MarginalDensity:
    """One peak's density, corrected at the bounds for both the level and the slope.

    The correction is the non-negative one of Jones and Foster, Statistica Sinica 6 (1996) 1005.
    """
    width = bandwidth(shape, peak)
    first, last = peak[0], peak[-1]
    if (last - first) / width > MAX_CELLS:
        first, last = quantiles(peak, [FAR_TAIL, 1 - FAR_TAIL])
    width = max(width, (last - first) / MAX_CELLS)
    start, end = max(first - REACH * width, shape.low), min(last + REACH * width, shape.high)
    cells = int(np.clip((end - start) / width * CELLS_PER_BANDWIDTH, 2, 2 * MAX_CELLS))
    edges, step = np.linspace(start, end, cells + 1, retstep=True)
    histogram = np.diff(np.searchsorted(peak, edges)) / (len(peak) * step)

    # From each edge to the centres of the cells around it, in bandwidths.
    reach = math.ceil(REACH * width / step)
    offsets = (np.arange(-reach, reach) + 0.5) * step / width
    kernel = np.exp(-(offsets**2) / 2)
    kernel /= kernel.sum()

    def moment(values: Floats, power: int) -> Floats:
        return np.correlate(values, kernel * offsets**power, "valid")

    centres = start + (np.arange(-reach, cells + reach) + 0.5) * step
    inside = ((centres > shape.low) & (centres < shape.high)).astype(float)
    a0, a1, a2 = (moment(inside, power) for power in range(3))
    f0, f1 = (moment(np.pad(histogram, reach), power) for power in range(2))
    level, sloped = f0 / a0, (a2 * f0 - a1 * f1) / (a0 * a2 - a1**2)
    ratio = np.divide(sloped, level, out=np.ones_like(level), where=level > 0)
    density = level * np.exp(np.minimum(ratio, 2) - 1)
    return MarginalDensity(edges, density / np.trapezoid(density, edges))
