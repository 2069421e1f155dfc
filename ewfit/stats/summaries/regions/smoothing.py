"""Estimates a density in the plane from its draws, with kernels that follow its local shape.

The draws are shared among the parts of a Gaussian mixture, and each part is smoothed along its own
axes: the filtered kernel estimate of Marchette et al., Computational Statistics 11 (1996) 95.
That is noisier than one wide kernel, so the wide one stays wherever the two agree.
"""

import itertools
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ewfit.arrays import Floats
from ewfit.stats.summaries.intervals import LEVEL_68, LEVEL_95
from ewfit.stats.summaries.regions.parts import gaussian_parts
from ewfit.stats.summaries.regions.shape import clusters, is_gaussian, whiten
from ewfit.stats.summaries.regions.tracing import PlaneDensity

# Along each side of the grid of a whole cluster, and of one of its parts.
CELLS, CELLS_OF_A_PART = 160, 64
# In standard deviations of its noise: the detailed estimate takes over where it differs by more.
SIGNIFICANT = 3.0
# The integral of the square of a unit Gaussian kernel with its bias corrected, 2 K - K * K.
KERNEL_SQUARED = (1 - 2 / 3 + 1 / 8) / np.pi
# Kernel widths to try, as multiples of the one that is best for a Gaussian, widest first.
SMOOTHING = 4.0 * 0.7 ** np.arange(10)
SMOOTHING_OF_A_PART = SMOOTHING[2:3]
# The estimate ripples where parts meet. It is a mean over mixtures whose parts meet elsewhere.
OFFSETS = (-0.5, 0.0, 0.5)
# The widest kernel is taken whose regions are at most this much larger than the tightest ones.
# The noise of the areas, which falls with the root of the number of draws, is allowed on top.
LARGER, AREA_NOISE = 0.002, 1.0


class Patch(NamedTuple):
    """The density of some of the draws, on a grid along their own principal axes."""

    corner: Floats
    to_grid: Floats
    """Takes offsets from the corner to the grid's indices."""
    density: Floats
    noise: float
    """The variance of the density, over the density."""


def smoothed_density(points: Floats, box: Floats) -> PlaneDensity:
    """From draws as (point, 2). It is zero outside the `box`, given as (axis, end)."""
    wholes, pieces = [], []
    for cluster in clusters(points):
        mixtures = [] if is_gaussian(cluster) else [gaussian_parts(cluster, k) for k in OFFSETS]
        is_plain = all(len(parts) == 1 for parts in mixtures)
        factors = SMOOTHING if is_plain else SMOOTHING[:1]
        wholes.append(_patch(cluster, len(points), box, CELLS, factors))
        if is_plain:
            pieces.append(wholes[-1])
            continue
        for part in itertools.chain(*mixtures):
            patch = _patch(part, len(points), box, CELLS_OF_A_PART, SMOOTHING_OF_A_PART)
            # The mixtures share their draws, so their mean has the noise of one.
            pieces.append(patch._replace(density=patch.density / len(mixtures)))

    def log_density(places: Floats) -> Floats:
        total = smooth = _summed(wholes, places)[0]
        if len(pieces) > len(wholes):
            detailed, variance = _summed(pieces, places)
            deviations = abs(smooth - detailed) / (np.sqrt(variance) + 1e-6 * smooth + 1e-300)
            total = detailed + (smooth - detailed) * np.exp(-((deviations / SIGNIFICANT) ** 4))
        is_inside = ((box[:, 0] <= places) & (places <= box[:, 1])).all(axis=1)
        return np.log(total, out=np.full(len(places), -np.inf), where=is_inside & (total > 0))

    return log_density


def _summed(patches: list[Patch], points: Floats) -> tuple[Floats, Floats]:
    """The density of the patches together, and its variance."""
    total, variance = np.zeros((2, len(points)))
    for patch in patches:
        u, v = places = patch.to_grid @ (points - patch.corner).T
        near = np.flatnonzero((np.minimum(u, v) > 0) & (np.maximum(u, v) < len(patch.density) - 1))
        density = ndimage.map_coordinates(patch.density, places[:, near], order=1)
        total[near] += density
        variance[near] += patch.noise * density
    return total, variance


def _patch(points: Floats, total: int, box: Floats, size: int, factors: Floats) -> Patch:
    centre, axes, whitened = whiten(points)
    low, high = np.quantile(whitened, [0.001, 0.999], axis=0)
    margin = 0.25 * (high - low) + 1e-3
    low, high = low - margin, high + margin
    grid = np.linspace(low[0], high[0], size), np.linspace(low[1], high[1], size)
    step = (high - low) / (size - 1)
    places = ((whitened - low) / step).T
    cells = np.rint(places).astype(int).clip(0, size - 1)
    on_grid = (abs(places - cells) <= 0.5).all(axis=0)
    flat = cells[0] * size + cells[1]

    def histogram(chosen: slice) -> Floats:
        counts = np.bincount(flat[chosen], on_grid[chosen], size * size)
        return np.asarray(counts, float).reshape(size, size)

    nodes = np.stack(np.meshgrid(*grid, indexing="ij"), axis=-1) @ axes.T + centre
    cell_size = abs(axes) @ step
    # The share of each cell that the bounds allow.
    depth = np.minimum(nodes - box[:, 0], box[:, 1] - nodes) / cell_size
    allowed = np.clip(depth + 0.5, 0, 1).prod(axis=-1)

    # A chain's neighbouring draws are alike, so the two halves are the more independent.
    half = len(points) // 2
    first, second = histogram(slice(half)), histogram(slice(half, None))
    quartiles = np.diff(np.quantile(whitened, [0.25, 0.75], axis=0), axis=0)[0] / 1.349
    normal_width = quartiles.clip(0.05, 1) * len(points) ** (-1 / 6) / step
    width = _kernel_width(first, second, allowed, factors[:, None] * normal_width)

    area = step.prod() * abs(np.linalg.det(axes))
    density = _estimate(first + second, allowed, width) / (total * area)
    density[[0, -1], :] = density[:, [0, -1]] = 0
    # The halves differ by more than counting noise where a chain repeats itself.
    repeats = max(((first - second) ** 2).sum() / len(points), 1)
    noise = repeats * KERNEL_SQUARED / (width.prod() * total * area)
    return Patch(centre + axes @ low, np.linalg.inv(axes * step), density, float(noise))


def _blur(size: int, width: float) -> Floats:
    """A Gaussian filter as a matrix, which for a wide kernel is ten times as fast."""
    impulse = np.eye(1, 2 * size - 1, size - 1)[0]
    kernel = ndimage.gaussian_filter1d(impulse, width, mode="constant")
    return kernel[np.subtract.outer(np.arange(size), np.arange(size)) + size - 1]


def _estimate(counts: Floats, allowed: Floats, width: Floats) -> Floats:
    """With the correction of Jones, Linton and Nielsen, Biometrika 82 (1995) 327.

    It takes out most of the bias, so that a wide kernel leaves a smooth outline in the right place.
    """
    rows, columns = (_blur(len(counts), each) for each in width)
    # Beside a bound, the counts are divided by the share of the kernel that is inside it.
    inside = (rows @ allowed @ columns).clip(min=0.05)
    pilot = rows @ counts @ columns / inside
    ratio = np.divide(counts, pilot, out=np.zeros_like(pilot), where=pilot > 0)
    return pilot * (rows @ ratio @ columns) / inside


def _kernel_width(first: Floats, second: Floats, allowed: Floats, trials: Floats) -> Floats:
    """The widest kernel whose regions, from one half of the draws, hold the other half tightly."""
    widths = np.unique(np.clip(trials, 0.8, len(first) / 12), axis=0)[::-1]
    if len(widths) == 1:
        return widths[0]
    tolerance = 1 + LARGER + AREA_NOISE / np.sqrt(max(second.sum(), 1))
    sizes: list[float] = []
    for width in widths:
        order = np.argsort(-_estimate(first, allowed, width), axis=None)
        held = np.cumsum(second.ravel()[order]) / max(second.sum(), 1)
        areas = np.interp([LEVEL_68, LEVEL_95], held, np.cumsum(allowed.ravel()[order]))
        sizes.append(np.sqrt(areas.prod()))
        if sizes[-1] > tolerance * min(sizes):
            break
    return widths[np.argmax(np.array(sizes) <= tolerance * min(sizes))]
