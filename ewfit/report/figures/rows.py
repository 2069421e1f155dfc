"""What the figures with one row for each measurement or parameter share."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from ewfit.arrays import Floats

# In inches.
ROW_HEIGHT, FRAME_HEIGHT = 0.175, 0.5


def rows_height(rows: int, series: int = 1) -> float:
    return FRAME_HEIGHT + max(rows, 4) * ROW_HEIGHT * max(1, 0.25 + 0.35 * series)


def label_rows(ax: Axes, labels: Sequence[str]) -> None:
    """Row 0 is at the top, and every other row is shaded to lead the eye."""
    ax.set_yticks(range(len(labels)), labels)
    ax.tick_params(axis="y", which="both", left=False, right=False)
    for row in range(1, len(labels), 2):
        ax.axhspan(row - 0.5, row + 0.5, facecolor="black", alpha=0.04, linewidth=0, zorder=0.5)
    ax.set_ylim(len(labels) - 0.5, -0.5)


def offsets(series: int) -> Floats:
    """Where each of several series sits within a row."""
    return (np.arange(series) - (series - 1) / 2) * 0.78 / series
