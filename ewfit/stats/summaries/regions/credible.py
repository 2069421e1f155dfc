"""The regions of two quantities that hold given shares of their draws."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.stats.summaries.intervals import LEVEL_68, LEVEL_95, Interval
from ewfit.stats.summaries.regions.shape import evenly
from ewfit.stats.summaries.regions.smoothing import smoothed_density
from ewfit.stats.summaries.regions.tracing import PlaneDensity, outlines_above

UNBOUNDED = (-np.inf, np.inf)
# This many draws place a level to 0.2 % of the posterior.
COUNTED_DRAWS = 50_000
# Log-densities that differ by less are equal, so that rounding does not move an outline.
TIE = 1e-7
# A level is on a plateau if a share of the draws has a log-density within the estimate's noise of
# it. Noise would draw its outline there. Here are that noise and that share, for each estimate.
PLATEAU_IF_KNOWN, PLATEAU_IF_SMOOTHED = (0.03, 0.35), (0.09, 0.5)


@dataclass(frozen=True)
class CredibleRegion:
    """The smallest part of the plane that holds the share `level` of the draws."""

    level: float
    outlines: tuple[Floats, ...]
    """Closed polygons, as (vertex, 2). The outline of a hole runs the other way round."""
    share: float
    """What it holds. That is more than `level` if it takes in a plateau, which it does whole."""

    @property
    def area(self) -> float:
        corners = (outline - outline[0] for outline in self.outlines)
        return abs(sum(x[:-1] @ y[1:] - x[1:] @ y[:-1] for x, y in map(np.transpose, corners))) / 2


def credible_regions(
    x: Floats,
    y: Floats,
    bounds: Sequence[Interval] = (UNBOUNDED, UNBOUNDED),
    levels: Sequence[float] = (LEVEL_68, LEVEL_95),
    log_density: PlaneDensity | None = None,
) -> tuple[CredibleRegion, ...]:
    """Regions that hold each share of the draws, and end at the `bounds` of x and y.

    Their shape is that of `log_density`, by default an estimate from the draws. Their size comes
    from counting draws. The density is that in x and y as they are given.
    """
    x, y = np.ravel(x), np.ravel(y)
    is_finite = np.isfinite(x) & np.isfinite(y)
    # Each column is contiguous, so that work along it is several times as fast.
    points = np.array([x[is_finite], y[is_finite]]).T
    if len(points) < 20 or not np.ptp(points, axis=0).all():
        raise InputError("a contour needs at least 20 draws, and two quantities that vary")
    box = np.array(bounds, float)
    plateau = PLATEAU_IF_KNOWN if log_density else PLATEAU_IF_SMOOTHED
    log_density = log_density or smoothed_density(points, box)
    points = evenly(points, COUNTED_DRAWS)
    heights = log_density(points)
    thresholds, shares = _thresholds(heights, levels, *plateau)
    outlines = outlines_above(log_density, thresholds, points, heights, box)
    return tuple(map(CredibleRegion, levels, outlines, shares.tolist()))


def _thresholds(
    heights: Floats, levels: Sequence[float], noise: float, flat_share: float
) -> tuple[Floats, Floats]:
    """The log-density on each region's outline, and the share of the draws above it."""
    counted = np.quantile(heights, 1 - np.array(levels), method="lower")
    counted = counted.clip(min=heights[np.isfinite(heights)].min()) - TIE
    thresholds = counted.copy()
    for start in counted:
        if np.mean(abs(heights - start) < noise) > flat_share:
            # At its foot the draws are about as sparse as on a Gaussian's 68 % outline.
            foot = start
            while np.mean(abs(heights - foot) < noise) > noise:
                foot -= noise
            thresholds[counted <= start] = thresholds[counted <= start].clip(max=foot)
    shares = np.mean(heights > thresholds[:, None], axis=1)
    return thresholds, np.where(thresholds < counted, shares, levels)
