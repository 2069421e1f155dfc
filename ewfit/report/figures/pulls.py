"""Each measurement against the fit: pulls, and the values side by side."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ewfit.analyses.indirect.pulls import indirect
from ewfit.analyses.indirect.result import Indirect, PullConvention
from ewfit.arrays import Floats
from ewfit.errors import unknown_name
from ewfit.report.drawing.labels import Analyses, analysed, legend_text, symbol
from ewfit.report.drawing.numbers import named
from ewfit.report.drawing.palette import GREY, Look, Palette
from ewfit.report.drawing.rows import offsets, row_panels
from ewfit.report.tables.marks import LIMITED, OUTSIDE

MEASURED = "#CFCFCF"
BOTH_ERRORS = r"\sqrt{\sigma_\mathrm{meas}^2+\sigma_\mathrm{indirect}^2}"
PULL_LABELS = {
    "indirect": r"$(O_\mathrm{meas}-O_\mathrm{indirect})\,/\," + BOTH_ERRORS + "$",
    "fit": r"$(O_\mathrm{fit}-O_\mathrm{meas})\,/\,\sigma_\mathrm{meas}$",
}

BOUND = "§"
NOTES = {
    LIMITED: "Depends on the range of a prior",
    OUTSIDE: "Partly outside the formulas' range",
    BOUND: "A limit or a window, which has no pull",
}


class PullRows(NamedTuple):
    """The label of each measurement, and what the legend says about them."""

    labels: dict[str, str]
    note: str
    unconverged: list[str]


def plot_pulls(
    results: Analyses[Indirect], pulls: PullConvention | None = None, *, ax: Axes | None = None
) -> Axes:
    """The pull of each measurement. The axis gives the convention, by default the analysis's."""
    analyses = analysed(results, Indirect, indirect)
    pulls = pulls or next(iter(analyses.values())).pull_convention
    if pulls not in PULL_LABELS:
        raise unknown_name("pull convention", pulls, PULL_LABELS)
    rows = _rows(analyses, with_refits=pulls == "indirect")
    labels = list(rows.labels.values())
    with row_panels(ax, labels, len(analyses), rows.note, rows.unconverged) as panels:
        for panel in panels:
            _draw_pulls(panel, analyses, list(rows.labels), pulls)
    return panels[0]


def _draw_pulls(ax: Axes, analyses: Mapping[str, Indirect], rows: list[str], pulls: str) -> None:
    largest, looks = 2.5, Palette(analyses)
    for index, (label, analysis) in enumerate(analyses.items()):
        entries = analysis.indirect
        values = [e.pull_fit if pulls == "fit" else e.pull_indirect for e in entries.values()]
        largest = np.nanmax([largest, *np.abs(values)])
        bars = ax.barh(
            [rows.index(name) + offsets(len(analyses))[index] for name in entries],
            values,
            height=0.7 / len(analyses),
            color=looks[index].colour,
            edgecolor="white",
            hatch=looks[index].hatch,
            linewidth=0,
            zorder=2,
            label=legend_text(label, 32) if len(analyses) > 1 else None,
        )
        named(label, *bars)
    ax.axvline(0, color="black", linewidth=0.6, zorder=3)
    ax.grid(axis="x", color=GREY, linewidth=0.4, linestyle=":")
    ax.set(xlim=(-1.1 * largest, 1.1 * largest), xlabel=PULL_LABELS[pulls])


def plot_measurements(results: Analyses[Indirect], *, ax: Axes | None = None) -> Axes:
    """The measurement, the fit and the indirect value, relative to the measurement.

    The unit is the measurement's and the indirect value's errors in quadrature, which keeps all
    three in view however much they differ in precision.
    """
    analyses = analysed(results, Indirect, indirect)
    rows = _rows(analyses, with_refits=True)
    labels = list(rows.labels.values())
    with row_panels(ax, labels, 2 * len(analyses), rows.note, rows.unconverged) as panels:
        for panel in panels:
            _draw_measurements(panel, analyses, list(rows.labels))
    return panels[0]


def _draw_measurements(ax: Axes, analyses: Mapping[str, Indirect], rows: list[str]) -> None:
    reach, count, looks = 3.0, len(analyses), Palette(analyses)
    for index, (label, analysis) in enumerate(analyses.items()):
        entries = list(analysis.indirect.values())
        y = np.array([rows.index(name) for name in analysis.indirect])
        value, up, down = np.transpose([(e.value, e.error_up, e.error_down) for e in entries])
        alone = np.array([(entry.mean, entry.sd) for entry in entries]).T
        fit = np.array([(entry.fit.mean, entry.fit.sd) for entry in entries]).T
        unit = np.hypot(np.where(alone[0] > value, up, down), alone[1])
        bars = ax.barh(
            y + offsets(count)[index],
            (up + down) / unit,
            height=0.78 / count,
            left=-down / unit,
            color=MEASURED,
            zorder=1,
            label="Measurement" if index == 0 else None,
        )
        prefix = f"{legend_text(label, 24)}: " * (count > 1)
        named(f"{prefix}Measurement", *bars)
        for k, (kind, (mean, sd)) in enumerate({"Fit": fit, "Indirect": alone}.items(), 2 * index):
            style = looks[index + count * (k % 2)]
            x = (mean - value) / unit
            _draw_points(ax, x, sd / unit, y + offsets(2 * count)[k], style, prefix + kind)
            reach = np.nanmax([reach, *(abs(x) + sd / unit + 0.2)])
    ax.axvline(0, color=GREY, linewidth=0.5, zorder=1.5)
    ax.set(xlim=(-reach, reach), xlabel=r"$(O-O_\mathrm{meas})\,/\," + BOTH_ERRORS + "$")


def _draw_points(ax: Axes, x: Floats, sd: Floats, y: Floats, style: Look, label: str) -> None:
    points: Any = {"marker": style.marker, "markersize": 2.5, "linewidth": 0.9, "linestyle": ""}
    ax.errorbar(x, y, xerr=sd, color=style.colour, label=label, **points)


def _rows(analyses: Mapping[str, Indirect], with_refits: bool) -> PullRows:
    """A label has its tag where two share a symbol. Only the fits that are drawn give marks."""
    entries = {name: e for each in analyses.values() for name, e in each.indirect.items()}
    drawn = [
        (label, name, fit)
        for label, analysis in analyses.items()
        for name, entry in analysis.indirect.items()
        for fit in ((entry.fit, entry) if with_refits else (entry.fit,))
    ]
    marked = {
        LIMITED: {name for _, name, fit in drawn if fit.prior_limited},
        OUTSIDE: {name for _, name, fit in drawn if fit.outside_range},
        BOUND: {name for name, entry in entries.items() if entry.bound},
    }
    symbols = [entry.quantity.tex for entry in entries.values()]
    labels = {
        name: symbol(entry.quantity, entry.label if symbols.count(entry.quantity.tex) > 1 else "")
        + "".join(f" {mark}" for mark, names in marked.items() if name in names)
        for name, entry in entries.items()
    }
    note = "\n".join(f"{mark} {NOTES[mark]}" for mark, names in marked.items() if names)
    return PullRows(
        labels, note, list(dict.fromkeys(k for k, _, fit in drawn if not fit.converged))
    )
