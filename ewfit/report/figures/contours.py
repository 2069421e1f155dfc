"""Draws credible regions, and frames them."""

from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from ewfit.fit.result import Result
from ewfit.report.figures.style import Look
from ewfit.stats.regions import CredibleRegion, credible_regions

REGIONS_NOTE = "68% and 95% regions"
# More draws than this no longer change an outline visibly.
MOST_DRAWS = 200_000


def result_regions(result: Result, x: str, y: str) -> tuple[CredibleRegion, ...]:
    first, second = result.points([x, y], at_most=MOST_DRAWS).T
    return credible_regions(first, second, [result.bounds(x), result.bounds(y)])


def draw_regions(
    ax: Axes,
    regions: Sequence[CredibleRegion],
    look: Look,
    label: str | None = None,
    opacity: float = 0.5,
    zorder: float = 1,
) -> None:
    """The inner region is the darker."""
    for index, region in reversed(list(enumerate(regions))):
        outlines = [Path(outline, closed=True) for outline in region.outlines]
        patch = PathPatch(
            Path.make_compound_path(*outlines),
            facecolor=to_rgba(look.colour, opacity * (0.4 if index else 1)),
            edgecolor=look.colour,
            linestyle=look.line,
            linewidth=0.6 if index else 0.9,
            zorder=zorder,
            label=None if index else label,
        )
        ax.add_artist(patch)
        if outlines:
            ax.update_datalim(np.vstack(region.outlines))


def frame(ax: Axes, results: Iterable[Result], x: str, y: str, margin: float = 0.15) -> None:
    """Leaves a margin around what is drawn, but none beyond the bounds of the priors."""
    results = list(results)
    spans = (ax.dataLim.intervalx, ax.dataLim.intervaly)
    for name, (low, high), set_limits in zip(
        (x, y), spans, (ax.set_xlim, ax.set_ylim), strict=True
    ):
        bounds = [result.bounds(name) for result in results]
        lowest, highest = min(low, np.min(bounds)), max(high, np.max(bounds))
        room = margin * (high - low)
        set_limits(max(low - room, lowest), min(high + room, highest))
