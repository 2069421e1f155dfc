"""Traces the contours of a log-density in the plane, and evaluates it only near them."""

from collections.abc import Callable

import numpy as np
from contourpy import FillType, contour_generator

from ewfit.arrays import Booleans, Floats, Integers
from ewfit.stats.summaries.regions.shape import whiten

PlaneDensity = Callable[[Floats], Floats]
"""A log-density, up to a constant, at points given as (point, 2)."""

# The first grid has so many cells along each side. Those that a contour crosses are then halved,
# down to about the width of a printed line where draws are rare, and far less where they are many.
FIRST_CELLS, HALVINGS = 32, 4
# The grid reaches this share of its width beyond the draws, and further while a region does too.
MARGIN, MOST_WIDENINGS = 0.15, 6
# Beyond this correlation, the grid runs along the draws and not along the axes.
RIDGE = 0.98
# Where the log-density changes by more than this between two nodes, as at the edge of what is
# allowed, a contour is placed by bisection and not by interpolation.
STEEP, BISECTIONS = 0.5, 7
# They are repeated where they find nothing inside, as beside a mode far narrower than its cell.
MOST_ROUNDS = 5
# Stands for minus infinity, below the lowest contour.
DEPTH = 50.0


def outlines_above(
    log_density: PlaneDensity, thresholds: Floats, draws: Floats, heights: Floats, box: Floats
) -> list[tuple[Floats, ...]]:
    """For each threshold, the closed polygons around where the log-density is higher.

    The `draws`, at which it has these `heights`, show where to look. The polygons end at the `box`.
    """
    centre, axes, walls = np.zeros(2), np.eye(2), box
    if abs(np.asarray(np.corrcoef(draws.T))[0, 1]) > RIDGE:
        centre, axes, draws = whiten(draws)
        walls = np.array([[-np.inf, np.inf]] * 2)
    floor = thresholds.min() - DEPTH
    ends = np.quantile(draws[heights > thresholds.min()], [0, 1], axis=0).T
    # A density may have no value on the very wall.
    inset = 1e-9 * np.ptp(draws @ axes.T, axis=0)

    def height_at(places: Floats) -> Floats:
        points = places @ axes.T + centre
        is_inside = ((box[:, 0] <= points) & (points <= box[:, 1])).all(axis=1)
        values = log_density(points.clip(box[:, 0] + inset, box[:, 1] - inset))
        return np.where(is_inside, values, floor).clip(min=floor)

    growth = np.full((2, 2), MARGIN)
    for _ in range(MOST_WIDENINGS):
        ends = (ends + growth * np.diff(ends) * [-1, 1]).clip(walls[:, :1], walls[:, 1:])
        nodes = [_nodes(along, *pair) for along, pair in zip(draws.T, ends, strict=True)]
        values = _refined(height_at, np.sort(thresholds), nodes, draws, heights)
        rims = np.array([values[[0, -1]].max(axis=1), values[:, [0, -1]].max(axis=0)])
        growth = 1.0 * ((rims > thresholds.min()) & (ends != walls))
        if not growth.any():
            break
    return [
        tuple(each @ axes.T + centre for each in _outlines(height_at, threshold, nodes, values))
        for threshold in thresholds
    ]


def _nodes(draws: Floats, low: float, high: float) -> Floats:
    """Half of them are spread evenly and half like the draws, so that narrow modes get theirs."""
    shares = np.linspace(0, 1, FIRST_CELLS * 2**HALVINGS + 1)
    knots = np.hstack([low, np.sort(draws[(low < draws) & (draws < high)]), high])
    blend = (np.linspace(0, 1, len(knots)) + (knots - low) / (high - low)) / 2
    return np.interp(shares, blend, knots)


def _refined(
    height_at: PlaneDensity, thresholds: Floats, nodes: list[Floats], draws: Floats, heights: Floats
) -> Floats:
    """The heights at all nodes: evaluated near the contours, and interpolated elsewhere."""
    cells = np.array(
        [np.searchsorted(n, along) - 1 for n, along in zip(nodes, draws.T, strict=True)]
    )
    on_grid = ((cells >= 0) & (cells < len(nodes[0]) - 1)).all(axis=0)
    cells, draw_bands = cells[:, on_grid], np.digitize(heights[on_grid], thresholds)
    values = np.zeros((FIRST_CELLS + 1,) * 2)
    known = np.zeros(values.shape, bool)
    for halvings in range(HALVINGS + 1):
        step = 2 ** (HALVINGS - halvings)
        if halvings:
            values, known = _doubled(values), np.kron(known, [[1, 0], [0, 0]])[:-1, :-1] > 0
        while True:
            wanted = _near_contours(np.digitize(values, thresholds), cells // step, draw_bands)
            i, j = np.nonzero((wanted | (halvings == 0)) & ~known)
            if not len(i):
                break
            values[i, j] = height_at(np.column_stack([nodes[0][step * i], nodes[1][step * j]]))
            known[i, j] = True
    return values


def _doubled(values: Floats) -> Floats:
    for _ in range(2):
        finer = np.repeat(values, 2, axis=0)[:-1]
        finer[1::2] = (values[:-1] + values[1:]) / 2
        values = finer.T
    return values


def _near_contours(bands: Integers, cells: Integers, draw_bands: Integers) -> Booleans:
    """The corners of the cells in which corners or draws lie between different thresholds."""
    first = bands[:-1, :-1]
    crossed = (first != bands[1:, :-1]) | (first != bands[:-1, 1:]) | (first != bands[1:, 1:])
    crossed[tuple(cells[:, first[tuple(cells)] != draw_bands])] = True
    padded = np.pad(crossed, 1)
    return padded[:-1, :-1] | padded[1:, :-1] | padded[:-1, 1:] | padded[1:, 1:]


def _outlines(
    height_at: PlaneDensity, threshold: float, nodes: list[Floats], values: Floats
) -> list[Floats]:
    contours = contour_generator(z=values.T, fill_type=FillType.ChunkCombinedOffset)
    (indices,), (starts,) = contours.filled(threshold, np.inf)  # type: ignore[misc]
    if indices is None:
        return []

    def place(at: Floats) -> Floats:
        pairs = zip(at.T, nodes, strict=True)
        return np.column_stack([np.interp(k, np.arange(len(n)), n) for k, n in pairs])

    # Each vertex lies on the line between two nodes, or else on a node of the grid's rim.
    indices = np.asarray(indices).round(11)
    first, second = np.floor(indices).astype(int), np.ceil(indices).astype(int)
    rise = values[tuple(second.T)] - values[tuple(first.T)]
    steep = np.flatnonzero(abs(rise) > STEEP)
    pair = np.array([first[steep], second[steep]], float)
    inner, outer = np.where(rise[steep, None] < 0, pair, pair[::-1])
    for _ in range(MOST_ROUNDS):
        if not len(steep):
            break
        node = inner
        for _ in range(BISECTIONS):
            middle = (inner + outer) / 2
            is_inside = height_at(place(middle))[:, None] > threshold
            inner, outer = np.where(is_inside, middle, inner), np.where(is_inside, outer, middle)
        indices[steep] = inner
        unmoved = (inner == node).all(axis=1)
        steep, inner, outer = steep[unmoved], inner[unmoved], outer[unmoved]
    return np.split(place(indices), np.asarray(starts)[1:-1])
