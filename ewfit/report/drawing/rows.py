"""What the figures with one row for each measurement or parameter share."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from matplotlib.axes import Axes

from ewfit.arrays import Floats
from ewfit.report.drawing.appearance import COLUMN, PAGE, appearance
from ewfit.report.drawing.style import drawing, figure_of
from ewfit.report.drawing.ticks import plain_ticks

# In inches. With its legend and caption, a figure of the greatest height fills a page.
ROW_HEIGHT, FRAME_HEIGHT, GREATEST_HEIGHT = 0.175, 0.5, 8.4
MOST_PANELS = 3


def rows_height(rows: int, series: int = 1) -> float:
    """For `drawing`, which scales a height with the column, where rows must keep theirs."""
    height = FRAME_HEIGHT + max(rows, 4) * ROW_HEIGHT * max(1, 0.25 + 0.35 * series)
    return height * COLUMN / appearance().column


def label_rows(ax: Axes, labels: Sequence[str], shown: range | None = None) -> None:
    """Row 0 is at the top, and every other row is shaded to lead the eye."""
    shown = shown or range(len(labels))
    rows = range(shown.start, min(shown.stop, len(labels)))
    ax.set_yticks(rows, [labels[row] for row in rows])
    ax.tick_params(axis="y", which="both", left=False, right=False)
    for row in rows[1::2]:
        ax.axhspan(row - 0.5, row + 0.5, facecolor="black", alpha=0.04, linewidth=0, zorder=0.5)
    ax.set_ylim(shown.stop - 0.5, shown.start - 0.5)


def offsets(series: int) -> Floats:
    """Where each of several series sits within a row."""
    return (np.arange(series) - (series - 1) / 2) * 0.78 / series


@contextmanager
def row_panels(
    ax: Axes | None,
    labels: Sequence[str],
    series: int,
    note: str,
    unconverged: Sequence[str],
    warnings: Sequence[str] = (),
) -> Iterator[list[Axes]]:
    """The user's axes or new ones, with more beside those if the rows are too many for a page.

    Every row is to be drawn on each of them. Afterwards each shows its own share.
    """
    needed = math.ceil(
        rows_height(len(labels), series) * appearance().column / COLUMN / GREATEST_HEIGHT
    )
    count = min(needed, MOST_PANELS) if ax is None else 1
    each = math.ceil(len(labels) / count)
    width = COLUMN if count == 1 else PAGE
    with drawing(ax, rows_height(each, series), width, note, unconverged, warnings) as first:
        panels = [first]
        if count > 1:
            grid = first.figure.add_gridspec(1, count)
            first.set_subplotspec(grid[0])
            panels += [first.figure.add_subplot(grid[k]) for k in range(1, count)]
        yield panels
        for k, panel in enumerate(panels):
            label_rows(panel, labels, range(k * each, (k + 1) * each))
            plain_ticks(panel)
            if count > 2:
                panel.tick_params(labelsize=7)
                panel.xaxis.label.set_fontsize(7)
    if count > 1 and (legend := first.get_legend()):
        # It may reach over the other panels, which the layout would move aside for it.
        figure = figure_of(first)
        legend.set_in_layout(False)
        share = 1.15 * legend.get_window_extent().height / figure.bbox.height
        figure.set_layout_engine("constrained", rect=(0, 0, 1, 1 - share))
