"""The triangle plot and the correlation matrix."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from ewfit.analyses.posteriors.marginals import density_of
from ewfit.analyses.posteriors.regions import MOST_DRAWS, result_regions
from ewfit.analyses.posteriors.scales import AxisScale, LogNames, axis_scales
from ewfit.errors import InputError
from ewfit.fit.result import Result
from ewfit.report.drawing.appearance import AXES, COLUMN, PAGE, appearance
from ewfit.report.drawing.cautions import cautions
from ewfit.report.drawing.contours import REGIONS_NOTE, RegionSeries, draw_series
from ewfit.report.drawing.labels import (
    axis_label,
    default_names,
    legend_text,
    showing,
    symbol,
    unconverged,
)
from ewfit.report.drawing.numbers import named
from ewfit.report.drawing.palette import Palette
from ewfit.report.drawing.style import drawing, figure_of, legend_title, new_figure, sign_off
from ewfit.report.drawing.ticks import PlainFormatter, RoomyLocator, places_of, set_view
from ewfit.report.figures.plane import mark_standard_model
from ewfit.report.labelled import Results, labelled
from ewfit.report.tables.summary import correlated_parameters

MOST_IN_TRIANGLE = 10
# The panels are close together, but keep off the edge of the figure.
INSIDE = (0.008, 0.008, 0.984, 0.984)
# The cells of a larger matrix are too small for their numbers.
MOST_NUMBERED = 20
MOST_IN_MATRIX = 45
# There a dash gives the sign of a correlation that is stronger than this.
LEAST_SIGNED = 0.1


def plot_triangle(
    results: Results, names: Sequence[str] | None = None, *, log: LogNames = None, axes: Any = None
) -> Any:
    """Every marginal and every pair. It takes and returns a square array of axes."""
    fits = labelled(results)
    names = list(dict.fromkeys(names or default_names(fits, 2)[:MOST_IN_TRIANGLE]))
    if not 2 <= len(names) <= MOST_IN_TRIANGLE:
        raise InputError(f"a triangle plot takes 2 to {MOST_IN_TRIANGLE} different quantities")
    fits = showing(fits, names)
    scales = axis_scales(fits.values(), names, log)
    if axes is not None:
        if np.shape(axes) != (len(names), len(names)):
            raise InputError(f"these quantities need {len(names)} by {len(names)} axes")
        _draw_triangle(axes, fits, names, scales)
        return axes
    size = COLUMN if len(names) <= 3 else PAGE
    with new_figure(size, size) as figure:
        figure.set_layout_engine(
            "constrained", wspace=0, hspace=0, w_pad=0.02, h_pad=0.02, rect=INSIDE
        )
        grid = figure.add_gridspec(len(names), len(names))
        axes = np.full((len(names), len(names)), None)
        for row, column in zip(*np.tril_indices(len(names)), strict=True):
            axes[row, column] = figure.add_subplot(grid[int(row), int(column)])
        _draw_triangle(axes, fits, names, scales)
    return axes


def _draw_triangle(
    axes: Any, fits: Mapping[str, Result], names: Sequence[str], scales: Sequence[AxisScale]
) -> None:
    first, last = next(iter(fits.values())), len(names) - 1
    limits = [view_range(fits, name, scale) for name, scale in zip(names, scales, strict=True)]
    doubtful, warnings, looks = unconverged(fits), cautions(fits, names), Palette(fits)
    for row, column in np.ndindex(len(names), len(names)):
        ax = axes[row, column]
        if column > row:
            if ax is not None:
                ax.set_visible(False)
            continue
        x, y, pair = names[column], names[row], (scales[column], scales[row])
        if row == column:
            for index, (label, result) in enumerate(fits.items()):
                density, style = density_of(result, x, scales[column]), looks[index]
                values = scales[column].value(density.x)
                line = ax.plot(values, density.y, color=style.colour, linestyle=style.line)
                named(f"{label}, density", *line)
            ax.set_ylim(0, 1.06 * ax.dataLim.y1)
        else:
            series = [
                RegionSeries(
                    result_regions(result, x, y, pair), looks[index], legend_text(label, 18, 2)
                )
                for index, (label, result) in enumerate(fits.items())
            ]
            draw_series(ax, series)
            if any(region.share > region.level for one in series for region in one.regions):
                warnings.append("A region that takes in a plateau holds more than its level")
            if not any(scale.is_log for scale in pair):
                mark_standard_model(ax, first, x, y, size=6)
            set_view(ax.yaxis, scales[row], *limits[row])
        set_view(ax.xaxis, scales[column], *limits[column])
        named(x if row == column else f"{y} against {x}", ax)
        ax.minorticks_off()
        ax.tick_params(labelbottom=row == last, labelleft=column == 0, length=2, labelsize=7)
        ax.tick_params(axis="x", labelrotation=90)
        for axis in (ax.xaxis, ax.yaxis):
            if axis.get_scale() == "linear":
                axis.set(major_locator=RoomyLocator(inset=0.07), major_formatter=PlainFormatter())
        if row == column:
            ax.set_yticks([])
        if row == last:
            ax.set_xlabel(axis_label(first.quantity(names[column])))
        if column == 0 < row:
            ax.set_ylabel(axis_label(first.quantity(names[row])))
    figure = axes[0, 0].figure
    if {*appearance().ranges, *appearance().axis_labels}.difference(names) & {*AXES}:
        raise InputError("a triangle has many axes; name a quantity in place of x or y")
    figure.align_labels()
    handles, labels = axes[1, 0].get_legend_handles_labels()
    title = legend_title(REGIONS_NOTE, doubtful, warnings, width=20 if len(names) <= 3 else 48)
    figure.legend(handles, labels, title=title, loc="upper right", frameon=False, alignment="left")
    sign_off(figure_of(axes), doubtful, warnings)


def view_range(fits: Mapping[str, Result], name: str, scale: AxisScale) -> tuple[float, float]:
    """Where a quantity's posteriors are along a scale, with a margin within the priors."""
    if chosen := appearance().ranges.get(name):
        return places_of(scale, chosen)
    ends = []
    for result in fits.values():
        low, high = np.quantile(scale.place(result.points([name], MOST_DRAWS)), [0.025, 0.975])
        room = 0.42 * (high - low)
        ends.append(np.clip([low - room, high + room], *scale.bounds(result, name)))
    return float(np.min(ends)), float(np.max(ends))


def plot_correlation(
    result: Results, names: Sequence[str] | None = None, *, ax: Axes | None = None
) -> Axes:
    """The correlation matrix, by default of the inputs and the new-physics parameters."""
    fits = labelled(result)
    if len(fits) > 1:
        raise InputError("a correlation matrix shows one result; give only one")
    (fit,) = fits.values()
    names = list(dict.fromkeys(names or correlated_parameters(fit.summary)))
    if not 2 <= len(names) <= MOST_IN_MATRIX:
        raise InputError(f"a correlation matrix takes 2 to {MOST_IN_MATRIX} different quantities")
    (fit,) = showing(fits, names).values()
    symbols = [symbol(fit.quantity(name)) for name in names]
    matrix = np.corrcoef(fit.points(names, MOST_DRAWS).T)
    width = COLUMN if len(names) <= 8 else PAGE
    with drawing(ax, 0.86 * width, width, "", unconverged(fits), cautions(fits, names)) as ax:
        colours = ScalarMappable(Normalize(-1, 1), "RdBu_r")
        edges = np.arange(len(names) + 1) - 0.5
        cells = ax.pcolormesh(edges, edges, matrix, cmap=colours.cmap, vmin=-1, vmax=1, linewidth=0)
        named("Correlation", cells)
        if len(names) > MOST_NUMBERED:
            rows, columns = np.nonzero(matrix < -LEAST_SIGNED)
            ax.plot(columns, rows, "k_", markersize=4, label=f"Below −{LEAST_SIGNED}")
        # The numbers give the sign where a grey print cannot.
        for (row, column), value in np.ndenumerate(matrix if len(names) <= MOST_NUMBERED else []):
            text = "1" if row == column else f"{value:z.2f}".replace("-", "−")
            colour = "white" if abs(value) > 0.6 else "black"
            ax.text(column, row, text, ha="center", va="center", color=colour, size=6.5)
        ax.set_xticks(range(len(names)), symbols, rotation=90)
        ax.set_yticks(range(len(names)), symbols)
        ax.set_ylim(edges[-1], edges[0])
        ax.minorticks_off()
        ax.tick_params(length=0)
        bar = ax.figure.colorbar(colours, ax=ax, ticks=[-1, -0.5, 0, 0.5, 1], pad=0.01, aspect=30)
        if bar.solids:
            bar.solids.set(rasterized=False, edgecolor="face")
    return ax
