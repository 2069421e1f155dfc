"""Draws credible regions, and frames them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Bbox
from scipy.spatial import ConvexHull

from ewfit.analyses.posteriors.regions import Regions
from ewfit.analyses.posteriors.scales import LINEAR, AxisScale
from ewfit.fit.result import Result
from ewfit.report.drawing.appearance import appearance
from ewfit.report.drawing.numbers import named
from ewfit.report.drawing.palette import Look, tint
from ewfit.report.drawing.ticks import places_of, set_view
from ewfit.stats.summaries.regions.credible import CredibleRegion

REGIONS_NOTE = "68% and 95% regions"
# For the inner and the outer region.
SHADES, LINE_WIDTHS = (0.55, 0.22), (0.9, 0.6)
# Shaded areas lie between the first two heights, and lines above all of them.
BELOW_REGIONS, ABOVE_REGIONS, OUTLINES = 1.0, 1.5, 1.6
# Shares of the axes that a magnified inset may take, and its distance from the frame.
INSET_SIZES, INSET_GAP = (0.38, 0.34, 0.3, 0.26), 0.035
LEAST_MAGNIFICATION = 1.6


class RegionSeries(NamedTuple):
    """The regions of one fit."""

    regions: Regions
    look: Look
    label: str
    is_filled: bool = True


def path_of(region: CredibleRegion) -> Path:
    return Path.make_compound_path(*(Path(outline, closed=True) for outline in region.outlines))


def draw_series(ax: Axes, series: Sequence[RegionSeries]) -> None:
    """Smaller regions cover larger ones, so that no colours mix. Every outline stays in view."""
    ranks = np.argsort(np.argsort([-one.regions[-1].area for one in series]))
    is_overlay = sum(one.is_filled for one in series) > 1
    for (regions, look, label, is_filled), rank in zip(series, ranks, strict=True):
        height = BELOW_REGIONS + (ABOVE_REGIONS - BELOW_REGIONS) * (rank + 0.5) / len(series)
        for index, region in reversed(list(enumerate(regions))):
            path, width = path_of(region), LINE_WIDTHS[index]
            line: Any = {"edgecolor": look.ink, "linestyle": look.line}
            shade = tint(look.colour, SHADES[index]) if is_filled else "none"
            # In grey, the shades of several fits are alike.
            hatch = look.open_hatch if is_filled and is_overlay and index == 0 else ""
            area: Any = {"facecolor": shade, "hatch": hatch}
            ax.add_artist(PathPatch(path, edgecolor=look.ink, lw=0, zorder=height, **area))
            outline = PathPatch(path, fill=False, linewidth=width, zorder=OUTLINES, **line)
            named(f"{label}, {region.level:.0%} region", ax.add_artist(outline))
            ax.update_datalim(path.vertices)
            if index == 0:
                ax.fill([], [], linewidth=width, label=label, **area, **line)


def frame(
    ax: Axes,
    results: Iterable[Result],
    names: Sequence[str],
    scales: Sequence[AxisScale] = (LINEAR, LINEAR),
    margin: float = 0.15,
) -> None:
    """Leaves a margin around what is drawn, but none beyond the bounds of the priors."""
    results = list(results)
    spans = (ax.dataLim.intervalx.copy(), ax.dataLim.intervaly.copy())
    for axis, name, scale, span in zip((ax.xaxis, ax.yaxis), names, scales, spans, strict=True):
        low, high = scale.place(span)
        bounds = [scale.bounds(result, name) for result in results] or [(-np.inf, np.inf)]
        lowest, highest = min(low, np.min(bounds)), max(high, np.max(bounds))
        room = margin * (high - low)
        view = max(low - room, lowest), min(high + room, highest)
        if ends := appearance().range_of(name, "x" if axis is ax.xaxis else "y"):
            view = places_of(scale, ends)
        set_view(axis, scale, *view)


def magnifier(
    ax: Axes, detail: Sequence[RegionSeries], series: Sequence[RegionSeries]
) -> Axes | None:
    """Empty axes that frame the `detail`, in a corner that none of the `series` reaches.

    None if there is no such corner, or if the detail is large enough as it is.
    """
    outlines = [each for one in detail for each in one.regions[-1].outlines]
    points = np.vstack(outlines)
    view = Bbox([points.min(axis=0), points.max(axis=0)]).expanded(1.15, 1.15)
    share = np.sqrt(np.prod(np.divide(view.size, ax.viewLim.size)))
    paths = [path_of(one.regions[-1]).transformed(ax.transLimits) for one in series]
    for size in INSET_SIZES:
        far = 1 - INSET_GAP - size
        for corner in ((far, INSET_GAP), (INSET_GAP, far), (INSET_GAP, INSET_GAP), (far, far)):
            box = Bbox.from_bounds(*corner, size, size)
            is_free = not any(path.intersects_bbox(box.padded(0.01)) for path in paths)
            if is_free and size > LEAST_MAGNIFICATION * share:
                return _inset(ax, box, view)
    return None


def _inset(ax: Axes, box: Bbox, view: Bbox) -> Axes:
    inset = ax.inset_axes(box.bounds, xticks=[], yticks=[])
    inset.set(xlim=view.intervalx, ylim=view.intervaly)
    inset.minorticks_off()
    # The outline round both rectangles joins them without crossing either.
    marked = view.transformed(ax.transLimits)
    corners = np.vstack([marked.corners(), box.corners()])
    links = [corners[edge] for edge in ConvexHull(corners).simplices if min(edge) < 4 <= max(edge)]
    for line in (*links, marked.corners()[[0, 1, 3, 2, 0]]):
        ax.plot(*line.T, color="#333333", linewidth=0.35, transform=ax.transAxes)
    return inset
