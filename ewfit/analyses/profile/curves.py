"""The profile of one quantity: where to scan, and the intervals that the scan gives."""

import numpy as np

from ewfit.analyses.profile.profiler import REACH, Minima, Profiler, joined
from ewfit.analyses.profile.result import THRESHOLDS, ProfileCurve
from ewfit.arrays import Floats
from ewfit.stats.summaries.intervals import Interval

POINTS = 101
# Beyond a few separate minima, each gets this many more points.
FEW_MINIMA, POINTS_PER_MINIMUM = 6, 10
# Enough to widen a scan a few hundredfold.
MOST_WIDENINGS = 24
# While most of a grid lies beyond `REACH`, as between modes, its points are moved inside. That
# only smooths the curve: the intervals do not depend on it.
FOCUSINGS, SHARE_OUTSIDE = 4, 0.1
# Between neighbouring minima, a barrier is looked for at this many points.
BARRIER_POINTS = 7
# The step in which an interval ends is cut into this many parts, and then that part again.
PARTS, REFINEMENTS = 8, 3


def scan_range(profiler: Profiler, draws: Floats, bounds: Interval) -> tuple[Floats, bool]:
    """Ends that hold the draws and the minima, and whether Delta chi2 is large or bounded there."""
    known = np.append(draws, profiler.values(profiler.modes.points))
    ends = np.array([known.min(), known.max()])
    for _ in range(MOST_WIDENINGS):
        is_low = profiler.scan(ends[:, None]).chi2 < profiler.modes.chi2.min() + REACH
        wider = np.clip(ends + is_low * np.array([-0.25, 0.25]) * np.ptp(ends), *bounds)
        if np.array_equal(wider, ends):
            return ends, True
        ends = wider
    return ends, False


def separate_values(profiler: Profiler, minima: Minima) -> Floats:
    """The quantity at the minima that matter, ascending, without repeats."""
    values = np.sort(profiler.values(minima.points[minima.is_low])[:, 0])
    return values[np.diff(values, prepend=-np.inf) > 1e-6 * profiler.scales[0]]


def scan_grid(profiler: Profiler, ends: Floats) -> Floats:
    """Evenly spaced, unless that would leave the minima with few points."""
    modes = profiler.modes
    more = POINTS_PER_MINIMUM * max(len(separate_values(profiler, modes)) - FEW_MINIMA, 0)
    grid = np.linspace(ends[0], ends[1], POINTS + more)
    for _ in range(FOCUSINGS):
        values = np.append(grid, profiler.values(modes.points))
        chi2, order = np.append(profiler.scan(grid[:, None]).chi2, modes.chi2), values.argsort()
        is_low = chi2[order] < chi2.min() + REACH
        matters, lengths = is_low[1:] | is_low[:-1], np.diff(values[order])
        if matters.mean() > 0.4:
            break
        inside, outside = lengths * matters, lengths * ~matters
        shares = np.cumsum([0, *(inside / inside.sum() + SHARE_OUTSIDE * outside / outside.sum())])
        grid = np.interp(np.linspace(0, shares[-1], len(grid)), shares, values[order])
    return grid


def intervals(
    profiler: Profiler, values: Floats, chi2: Floats, threshold: float
) -> tuple[tuple[Interval, ...], tuple[float, ...]]:
    """Where chi2 is within `threshold` of its minimum, and the ends that are not crossings."""
    level = chi2.min() + threshold
    inside = np.concatenate([[False], chi2 <= level, [False]])
    edges = np.flatnonzero(inside[1:] != inside[:-1])
    rises = inside[edges + 1]
    # Each end lies between an inner and an outer point, which at the end of the scan are the same.
    pairs = np.column_stack([edges - ~rises, edges - rises]).clip(0, len(values) - 1)
    at, heights = values[pairs], chi2[pairs]
    crosses = pairs[:, 0] != pairs[:, 1]
    for _ in range(REFINEMENTS * crosses.any()):
        fine = np.linspace(at[crosses, 0], at[crosses, 1], PARTS + 1, axis=1)
        found = profiler.scan(fine[:, 1:-1].reshape(-1, 1)).chi2.reshape(len(fine), -1)
        found = np.column_stack([heights[crosses, 0], found, heights[crosses, 1]])
        step = (found > level).argmax(axis=1)[:, None] + [-1, 0]
        at[crosses], heights[crosses] = (np.take_along_axis(x, step, 1) for x in (fine, found))
    # Between a finite and an infinite value, this gives the last point within reach.
    ends = np.array([np.interp(level, *each) for each in zip(heights, at, strict=True)])
    is_open = ~crosses | np.isinf(heights[:, 1])
    return tuple(map(tuple, ends.reshape(-1, 2).tolist())), tuple(ends[is_open].tolist())


def curve(profiler: Profiler, grid: Floats) -> tuple[ProfileCurve, list[str]]:
    """The profile over a grid, and the reasons not to trust it."""
    scan = profiler.scan(grid[:, None])
    # A dip may hide a piece that is narrower than the grid, and too light for the posterior.
    padded = np.pad(scan.chi2, 1, constant_values=np.inf)
    is_dip = (scan.chi2 < padded[:-2] - 1e-3) & (scan.chi2 < padded[2:] + 1e-3)
    is_dip[scan.chi2.argmin()] = True
    bottoms = joined(profiler.modes, profiler.descend(scan.points[is_dip]))
    apart = separate_values(profiler, bottoms)
    between = np.linspace(apart[:-1], apart[1:], BARRIER_POINTS + 2)[1:-1].ravel()
    minima = joined(scan, bottoms, *[profiler.scan(between[:, None])] * bool(len(between)))
    values = np.concatenate([grid, profiler.values(bottoms.points)[:, 0], between])

    chi2_min, order = float(minima.chi2.min()), values.argsort()
    (interval68, _), (interval95, open_ends) = (
        intervals(profiler, values[order], minima.chi2[order], level) for level in THRESHOLDS[1]
    )
    best = float(values[minima.chi2.argmin()])
    found = ProfileCurve(chi2_min, best, scan.chi2 - chi2_min, interval68, interval95, open_ends)
    faults = profiler.faults(minima)
    # A value out of reach between two within it is far likelier a failed search than a true gap.
    if (np.diff(np.flatnonzero(np.isfinite(scan.chi2))) > 1).any():
        faults.append("has gaps, at values for which no allowed point was found")
    if profiler.misses_draws(interval95, chi2_min + THRESHOLDS[1][1]):
        faults.append("misses points of the posterior that belong to its intervals")
    return found, faults
