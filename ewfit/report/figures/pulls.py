"""Each measurement against the fit: pulls, and the values side by side."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from ewfit.analyses.indirect import indirect
from ewfit.analyses.indirect_result import Determination, Indirect, IndirectEntry, PullConvention
from ewfit.arrays import Floats
from ewfit.report.figures.labels import Analyses, analysed, legend_text, symbol, unconverged
from ewfit.report.figures.rows import label_rows, offsets, rows_height
from ewfit.report.figures.style import GREY, LIGHT_GREY, Look, drawing, look

PULL_LABELS = {
    "indirect": r"$(O_\mathrm{meas}-O_\mathrm{indirect})\,/\,"
    r"\sqrt{\sigma_\mathrm{meas}^2+\sigma_\mathrm{indirect}^2}$",
    "fit": r"$(O_\mathrm{fit}-O_\mathrm{meas})\,/\,\sigma_\mathrm{meas}$",
}


def plot_pulls(
    results: Analyses[Indirect], pulls: PullConvention | None = None, ax: Axes | None = None
) -> Axes:
    """The pull of each measurement. The axis gives the convention, by default the analysis's."""
    analyses = analysed(results, Indirect, indirect)
    pulls = pulls or next(iter(analyses.values())).pull_convention
    rows = _rows(analyses)
    with drawing(
        ax, rows_height(len(rows), len(analyses)), unconverged=unconverged(analyses)
    ) as ax:
        largest = 2.5
        for index, (label, analysis) in enumerate(analyses.items()):
            entries = analysis.indirect
            values = [e.pull_fit if pulls == "fit" else e.pull_indirect for e in entries.values()]
            largest = np.nanmax([largest, *np.abs(values)])
            ax.barh(
                [list(rows).index(name) + offsets(len(analyses))[index] for name in entries],
                values,
                height=0.7 / len(analyses),
                color=look(index).colour,
                edgecolor="white",
                hatch=look(index).hatch,
                linewidth=0,
                zorder=2,
                label=legend_text(label) if len(analyses) > 1 else None,
            )
        ax.axvline(0, color="black", linewidth=0.6, zorder=3)
        ax.grid(axis="x", color=GREY, linewidth=0.4, linestyle=":")
        ax.set(xlim=(-1.1 * largest, 1.1 * largest), xlabel=PULL_LABELS[pulls])
        label_rows(ax, list(rows.values()))
    return ax


def plot_measurements(results: Analyses[Indirect], ax: Axes | None = None) -> Axes:
    """The measurement, the fit and the indirect value, in units of each measurement's error."""
    analyses = analysed(results, Indirect, indirect)
    rows = _rows(analyses)
    series = [
        (f"{legend_text(label)}: " * (len(analyses) > 1) + kind, analysis, kind)
        for label, analysis in analyses.items()
        for kind in ("Fit", "Indirect")
    ]
    with drawing(ax, rows_height(len(rows), len(series)), unconverged=unconverged(analyses)) as ax:
        ax.axvspan(-1, 1, facecolor=LIGHT_GREY, linewidth=0, zorder=0, label="Measurement")
        ax.axvline(0, color=GREY, linewidth=0.5, zorder=1)
        reach = 3.5
        for index, (label, analysis, kind) in enumerate(series):
            entries = analysis.indirect
            y = [list(rows).index(name) + offsets(len(series))[index] for name in entries]
            scaled = np.transpose(
                [_scaled(e, e.fit if kind == "Fit" else e) for e in entries.values()]
            )
            _draw_points(ax, scaled[0], scaled[1], y, look(index), label)
            # A value that is far off only because it is poorly known need not be in view.
            reach = np.nanmax([reach, *(abs(scaled[0]) + 1)[scaled[1] < 3]])
        ax.set(xlim=(-reach, reach), xlabel=r"$(O-O_\mathrm{meas})\,/\,\sigma_\mathrm{meas}$")
        label_rows(ax, list(rows.values()))
    return ax


def _draw_points(ax: Axes, x: Floats, sd: Floats, y: list[float], style: Look, label: str) -> None:
    points = {"marker": style.marker, "markersize": 2.5, "linewidth": 0.9, "linestyle": ""}
    ax.errorbar(x, y, xerr=sd, color=style.colour, label=label, **points)


def _scaled(entry: IndirectEntry, determination: Determination) -> tuple[float, float]:
    """The mean and sd, in units of the measurement's error on that side."""
    error = entry.error_up if determination.mean > entry.value else entry.error_down
    return (determination.mean - entry.value) / error, determination.sd / error


def _rows(analyses: Mapping[str, Indirect]) -> dict[str, str]:
    """Each measurement's label, with its tag where two share a symbol."""
    entries = {name: e for each in analyses.values() for name, e in each.indirect.items()}
    symbols = [entry.quantity.tex for entry in entries.values()]
    return {
        name: symbol(entry.quantity, entry.label if symbols.count(entry.quantity.tex) > 1 else "")
        for name, entry in entries.items()
    }
