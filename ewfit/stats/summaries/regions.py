"""Highest-density regions of two quantities, from their draws."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from contourpy import FillType, contour_generator
from scipy import ndimage

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.stats.summaries.intervals import LEVEL_68, LEVEL_95, Interval

UNBOUNDED = (-np.inf, np.inf)
CELLS = 160
# Clusters are apart if the gap between them is this many of their own standard deviations.
GAP = 3.0
# Kernel widths to try, as multiples of the one that is best for a Gaussian, widest first.
SMOOTHING = 4.0 * 0.7 ** np.arange(10)
# The widest kernel is taken whose regions are at most this much larger than the tightest ones.
# The noise of the areas, which falls with the root of the number of draws, is allowed on top.
LARGER, AREA_NOISE = 0.002, 1.0


@dataclass(frozen=True)
class CredibleRegion:
    """The smallest part of the plane that holds the share `level` of the draws."""

    level: float
    outlines: tuple[Floats, ...]
    """Closed polygons, as (vertex, 2). The outline of a hole runs the other way round."""

    @property
    def area(self) -> float:
        corners = (outline - outline[0] for outline in self.outlines)
        return abs(sum(x[:-1] @ y[1:] - x[1:] @ y[:-1] for x, y in map(np.transpose, corners))) / 2


@dataclass(frozen=True)
class Patch:
    """The density of one cluster, on a grid along its own principal axes."""

    centre: Floats
    axes: Floats
    """Takes the grid's coordinates to the plane's."""
    grid: tuple[Floats, Floats]
    density: Floats
    at_draws: Floats
    """The density at each draw."""


def credible_regions(
    x: Floats,
    y: Floats,
    bounds: Sequence[Interval] = (UNBOUNDED, UNBOUNDED),
    levels: Sequence[float] = (LEVEL_68, LEVEL_95),
) -> tuple[CredibleRegion, ...]:
    """Regions that hold each share of the draws, and end at the `bounds` of x and y.

    Smoothing gives only their shape. Their size comes from counting draws.
    """
    points = np.column_stack([np.ravel(x), np.ravel(y)])
    points = points[np.isfinite(points).all(axis=1)]
    if len(points) < 20 or not np.ptp(points, axis=0).all():
        raise InputError("a contour needs at least 20 draws, and two quantities that vary")
    box = np.array(bounds, float)
    patches = [_patch(cluster, len(points), box) for cluster in _clusters(points)]
    at_draws = np.concatenate([patch.at_draws for patch in patches])
    regions = []
    for level in levels:
        threshold = float(np.quantile(at_draws, 1 - level))
        outlines = (
            _clipped(outline, box) for patch in patches for outline in _outlines(patch, threshold)
        )
        regions.append(CredibleRegion(level, tuple(each for each in outlines if len(each) > 3)))
    return tuple(regions)


def gaussian_regions(centre: Sequence[float], sd: Sequence[float]) -> tuple[CredibleRegion, ...]:
    """The 68 % and 95 % ellipses of two independent Gaussians."""
    angle = np.linspace(0, 2 * np.pi, 181)
    ellipse = np.column_stack([np.cos(angle), np.sin(angle)]) * sd
    return tuple(
        CredibleRegion(level, (np.sqrt(-2 * np.log(1 - level)) * ellipse + centre,))
        for level in (LEVEL_68, LEVEL_95)
    )


def _whiten(points: Floats) -> tuple[Floats, Floats, Floats]:
    """The centre, the principal axes, and the points along them in standard deviations."""
    centre = points.mean(axis=0)
    scale = np.maximum(points.std(axis=0), 1e-15 * abs(centre) + 1e-150)
    variances, directions = np.linalg.eigh(np.cov(((points - centre) / scale).T, ddof=0))
    # One quantity may be a linear function of the other.
    widths = np.sqrt(np.maximum(variances, 1e-10))
    whitened = (points - centre) / scale @ directions / widths
    return centre, scale[:, None] * directions * widths, whitened


def _clusters(points: Floats) -> list[Floats]:
    """Splits the draws at wide empty gaps, so that each mode gets a grid of its own size."""
    # A chain that sticks repeats one point, which is no mode.
    moved = np.append(True, (points[1:] != points[:-1]).any(axis=1))
    smallest = max(10, int(moved.sum()) // 500)
    if moved.sum() > 4 * smallest:
        for along in (*points.T, *_whiten(points)[2].T):
            ordered = np.sort(along[moved])
            cut = smallest + int(np.diff(ordered[smallest - 1 : 1 - smallest]).argmax())
            spread = min(ordered[:cut].std(), ordered[cut:].std())
            if ordered[cut] - ordered[cut - 1] > GAP * spread > 0:
                below = along < ordered[cut]
                return _clusters(points[below]) + _clusters(points[~below])
    return [points]


def _patch(points: Floats, total: int, box: Floats) -> Patch:
    centre, axes, whitened = _whiten(points)
    low, high = np.quantile(whitened, [0.001, 0.999], axis=0)
    margin = 0.25 * (high - low) + 1e-3
    low, high = low - margin, high + margin
    grid = np.linspace(low[0], high[0], CELLS), np.linspace(low[1], high[1], CELLS)
    step = (high - low) / (CELLS - 1)
    places = ((whitened - low) / step).T
    cells = np.rint(places).astype(int).clip(0, CELLS - 1)
    on_grid = (abs(places - cells) <= 0.5).all(axis=0)
    flat = cells[0] * CELLS + cells[1]

    def histogram(chosen: slice) -> Floats:
        counts = np.bincount(flat[chosen], on_grid[chosen], CELLS * CELLS)
        return np.asarray(counts, float).reshape(CELLS, CELLS)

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
    width = _kernel_width(first, second, allowed, normal_width)

    area = step.prod() * abs(np.linalg.det(axes))
    density = _estimate(first + second, allowed, width) / (total * area)
    density[[0, -1], :] = density[:, [0, -1]] = 0
    return Patch(centre, axes, grid, density, ndimage.map_coordinates(density, places, order=1))


def _smoothed(counts: Floats, allowed: Floats, width: Floats) -> Floats:
    """Beside a bound, the counts are divided by the share of the kernel that is inside it."""
    counts, inside = (ndimage.gaussian_filter(a, width, mode="constant") for a in (counts, allowed))
    return counts / inside.clip(min=0.05)


def _estimate(counts: Floats, allowed: Floats, width: Floats) -> Floats:
    """With the correction of Jones, Linton and Nielsen, Biometrika 82 (1995) 327.

    It takes out most of the bias, so that a wide kernel leaves a smooth outline in the right place.
    """
    pilot = _smoothed(counts, allowed, width)
    ratio = np.divide(counts, pilot, out=np.zeros_like(pilot), where=pilot > 0)
    return pilot * _smoothed(ratio, allowed, width)


def _kernel_width(first: Floats, second: Floats, allowed: Floats, normal_width: Floats) -> Floats:
    """The widest kernel whose regions, from one half of the draws, hold the other half tightly."""
    widths = np.unique(np.clip(SMOOTHING[:, None] * normal_width, 0.8, CELLS / 12), axis=0)[::-1]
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


def _outlines(patch: Patch, threshold: float) -> list[Floats]:
    contours = contour_generator(*patch.grid, patch.density.T, fill_type=FillType.OuterOffset)
    threshold = max(threshold, 1e-9 * patch.density.max())
    polygons, offsets = contours.filled(threshold, np.inf)  # type: ignore[misc]
    return [
        outline @ patch.axes.T + patch.centre
        for polygon, starts in zip(polygons, offsets, strict=True)
        for outline in np.split(np.asarray(polygon), np.asarray(starts)[1:-1])
    ]


def _clipped(outline: Floats, box: Floats) -> Floats:
    """The part of a closed polygon inside the box (Sutherland and Hodgman, 1974)."""
    for axis, side in np.argwhere(np.isfinite(box)):
        depth = (outline[:, axis] - box[axis, side]) * (-1 if side else 1)
        inside = depth >= 0
        edges = np.flatnonzero(inside[:-1] != inside[1:])
        share = depth[edges] / (depth[edges] - depth[edges + 1])
        crossings = outline[edges] + share[:, None] * (outline[edges + 1] - outline[edges])
        crossings[:, axis] = box[axis, side]
        kept = np.insert(inside, edges + 1, True)
        outline = np.insert(outline, edges + 1, crossings, axis=0)[kept]
        if len(edges):
            outline = np.vstack([outline, outline[:1]])
    return outline
