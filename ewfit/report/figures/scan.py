"""One quantity over the grid of a scan."""

import itertools

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter

from ewfit.analyses.scan.result import Scan
from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.inputs.config.grid import Axis
from ewfit.report.drawing.labels import axis_label, legend_text
from ewfit.report.drawing.lettering import figure_text
from ewfit.report.drawing.numbers import named
from ewfit.report.drawing.palette import LOOKS, Palette
from ewfit.report.drawing.rows import label_rows, offsets, rows_height
from ewfit.report.drawing.style import drawing

STATISTIC_LABELS = {
    "chi2_min": r"$\chi^2_\mathrm{min}$",
    "p_value": "$p$-value",
    "ln_evidence": r"$\ln Z$",
}


def plot_scan(scan: Scan, name: str = "chi2_min", *, ax: Axes | None = None) -> Axes:
    """A quantity's mean and standard deviation, or chi2_min, p_value or ln_evidence.

    It is drawn against the first axis, with a series for each value of the others. Two numeric
    axes with too many values for that give a map.
    """
    values, errors = scan.grid(name)
    first, *others = scan.axes
    label = STATISTIC_LABELS.get(name) or axis_label(scan.quantities[name])
    series = list(itertools.product(*(axis.values for axis in others)))
    is_map = len(series) > len(LOOKS)
    is_plane = len(others) == 1 and all(a.is_numeric and len(set(a.values)) > 1 for a in scan.axes)
    if is_map and not is_plane:
        raise InputError(
            f"a figure holds at most {len(LOOKS)} series, or a map of two numeric axes; "
            "name the longest axis first, or scan fewer values"
        )
    bad = sum(not point.converged for point in scan.points)
    unconverged = [f"{bad} of {len(scan.points)} points"] * bool(bad)
    warned = sum(bool(point.warnings) for point in scan.points if point.converged)
    warnings = [f"Warnings at {warned} of {len(scan.points)} points; ewfit scan --json lists them"]
    note = ", ".join(setting_label(scan, axis) for axis in others) * (not is_map)
    height = 2.7 if first.is_numeric else rows_height(2 * len(first.values), len(series))
    with drawing(
        ax, height, note=note, unconverged=unconverged, warnings=warnings * bool(warned)
    ) as ax:
        if is_map:
            draw_map(ax, scan, values, label)
            return ax
        values, errors = (each.reshape(len(first.values), -1) for each in (values, errors))
        for index, place in enumerate(series):
            words = ", ".join(each if isinstance(each, str) else f"{each:.7g}" for each in place)
            legend = legend_text(words or "none") if place else None
            if first.is_numeric:
                draw_curve(ax, first, values[:, index], errors[:, index], index, legend)
            else:
                y, style = np.arange(len(values)) + offsets(len(series))[index], Palette()[index]
                x, error = values[:, index], errors[:, index]
                points = ax.errorbar(x, y, None, error, style.marker, c=style.colour, label=legend)
                named(legend or "Scan", points)
        if first.is_numeric:
            dress_axis(ax, "x", scan, first)
            ax.set_ylabel(label)
        else:
            label_rows(ax, [legend_text(str(each) or "none", 22) for each in first.values])
            ax.set(xlabel=label, ylabel=setting_label(scan, first))
    return ax


def draw_curve(
    ax: Axes, axis: Axis, values: Floats, errors: Floats, index: int, legend: str | None
) -> None:
    order, style = np.argsort(axis.values), Palette()[index]
    x, y, error = np.array(axis.values)[order], values[order], errors[order]
    band = ax.fill_between(x, y - error, y + error, color=style.colour, alpha=0.2, linewidth=0)
    named(f"{legend or 'Scan'}, ±1σ", band)
    marker = style.marker if len(x) <= 40 else None
    line = ax.plot(x, y, color=style.colour, linestyle=style.line, marker=marker, label=legend)
    named(legend or "Scan", *line)


def draw_map(ax: Axes, scan: Scan, values: Floats, label: str) -> None:
    columns, rows = (np.unique(axis.values, return_index=True)[1] for axis in scan.axes)
    x, y = map(cell_edges, scan.axes)
    mesh = ax.pcolormesh(x, y, values[np.ix_(columns, rows)].T, rasterized=True)
    ax.figure.colorbar(mesh, ax=ax, label=label)
    for which, axis in zip("xy", scan.axes, strict=True):
        dress_axis(ax, which, scan, axis)


def cell_edges(axis: Axis) -> Floats:
    """Half way between the values, on the axis's scale."""
    is_log, values = scale_of(axis) == "log", np.unique(axis.values)
    centres = np.log(values) if is_log else values
    padded = np.pad(centres, 1, mode="reflect", reflect_type="odd")
    edges = (padded[1:] + padded[:-1]) / 2
    return np.exp(edges) if is_log else edges


def dress_axis(ax: Axes, which: str, scan: Scan, axis: Axis) -> None:
    ax.set(**{f"{which}label": setting_label(scan, axis), f"{which}scale": scale_of(axis)})
    if scale_of(axis) == "log" and np.ptp(np.log10(axis.values)) < 3:
        getattr(ax, f"{which}axis").set(
            major_locator=LogLocator(subs=(1, 2, 5)),
            major_formatter="{x:g}",
            minor_formatter=NullFormatter(),
        )


def scale_of(axis: Axis) -> str:
    """Logarithmic, if the values are more evenly spaced in that way."""
    values = np.unique(axis.values)
    if len(values) < 3 or values[0] <= 0 or values[-1] < 10 * values[0]:
        return "linear"
    linear, logarithmic = (np.diff(each) / np.ptp(each) for each in (values, np.log(values)))
    return "log" if logarithmic.std() < linear.std() else "linear"


def setting_label(scan: Scan, axis: Axis) -> str:
    key = axis.setting.removeprefix("parameters.")
    if key in scan.quantities and axis.is_numeric and not axis.is_template:
        return axis_label(scan.quantities[key])
    return figure_text(axis.setting)
