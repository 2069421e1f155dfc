"""The credible regions of two quantities."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from ewfit.analyses.posteriors.bands import Band, oblique_bands
from ewfit.analyses.posteriors.regions import Constraints, constraints, result_regions
from ewfit.errors import InputError
from ewfit.fit.result import Result
from ewfit.physics.scenario import shipped_scenario
from ewfit.report.figures.contours import (
    ABOVE_REGIONS,
    BELOW_REGIONS,
    REGIONS_NOTE,
    RegionSeries,
    draw_series,
    frame,
    magnifier,
)
from ewfit.report.figures.labels import (
    Results,
    axis_label,
    default_names,
    labelled,
    legend_text,
    showing,
    unconverged,
)
from ewfit.report.figures.style import Look, drawing, look
from ewfit.stats.summaries.regions import gaussian_regions

HEIGHT = 2.9
# In these the SM is one point. In a concrete model it is a limit, such as that of a large mass.
EFFECTIVE = (
    *("oblique", "epsilon", "universal", "zbb", "zbb_vector_axial"),
    *("neutrinos", "kappa", "smeft"),
)
DIRECT = Look("black", "solid", "", "")
BAND_LABELS = {"mW": "$m_W$", "sin2_l": "Asymmetries", "Gamma_Z": r"$\Gamma_Z$"}


def plot_plane(
    results: Results, x: str | None = None, y: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """The 68 % and 95 % regions of any two quantities, with the SM point if they have one.

    By default they are the first two new-physics parameters.
    """
    fits = labelled(results)
    if x is None and y is None:
        x, y = default_names(fits, 2)[:2]
    if x is None or y is None:
        raise InputError("a plane needs two quantities; name both")
    fits = showing(fits, [x, y])
    with drawing(ax, HEIGHT, note=REGIONS_NOTE, unconverged=unconverged(fits)) as ax:
        draw_fits(ax, fits, x, y)
    return ax


def plot_regions(results: Results, x: str = "mt", y: str = "mW", *, ax: Axes | None = None) -> Axes:
    """Two quantities as measured, as predicted without that, and in the full fit.

    The direct and the indirect regions are those of the first result.
    """
    fits = showing(labelled(results), [x, y])
    first = next(iter(fits.values()))
    found = constraints(first, x, y)
    detail = _fit_series(fits, x, y, alone="Full fit")
    if (dx := found.direct_x) and (dy := found.direct_y):
        ellipses = gaussian_regions((dx.value, dy.value), (dx.error, dy.error))
        detail.append(RegionSeries(ellipses, DIRECT, "Direct", is_filled=False))
    series = [*detail, RegionSeries(found.indirect, look(len(fits)), "Indirect")]
    if blind := found.indirect_without_mH:
        series.append(RegionSeries(blind, look(len(fits) + 1), "Indirect, without $m_H$"))
    doubtful = unconverged(fits) + ["a refit"] * (not found.converged)
    with drawing(ax, HEIGHT, note=REGIONS_NOTE, unconverged=doubtful) as ax:
        draw_series(ax, series)
        _draw_direct(ax, found)
        frame(ax, [], x, y, margin=0.07)
        if inset := magnifier(ax, detail, series):
            draw_series(inset, series)
            _draw_direct(inset, found)
        ax.set(xlabel=axis_label(first.quantity(x)), ylabel=axis_label(first.quantity(y)))
    return ax


def _draw_direct(ax: Axes, found: Constraints) -> None:
    label, shade = r"Direct, $\pm1\sigma$", to_rgba("black", 0.1)
    for direct, span in ((found.direct_x, ax.axvspan), (found.direct_y, ax.axhspan)):
        if direct is not None:
            ends = direct.value - direct.error, direct.value + direct.error
            span(*ends, facecolor=shade, linewidth=0, zorder=ABOVE_REGIONS, label=label)
            label = ""


def plot_st(results: Results, *, ax: Axes | None = None) -> Axes:
    """The S-T plane, with the first result's bands from mW, the asymmetries and Gamma_Z alone."""
    fits = labelled(results)
    for label, result in fits.items():
        if not {"S", "T"} <= {*result.ranges, *result.problem.fixed}:
            raise InputError(f"{label} has no parameters S and T; fit with model = oblique")
    fits = showing(fits, ["S", "T"])
    first = next(iter(fits.values()))
    found = oblique_bands(first)
    doubtful = unconverged(fits) + ["a refit"] * any(not each.converged for each in found.values())
    has_u = any("U" in result.ranges for result in fits.values())
    note = REGIONS_NOTE + (r"; $\pm1\sigma$ bands" + " for $U=0$" * has_u) * bool(found)
    with drawing(ax, HEIGHT, note=note, unconverged=doubtful) as ax:
        draw_fits(ax, fits, "S", "T", alone="All data", margin=0.3)
        for index, (name, label) in enumerate(BAND_LABELS.items(), max(len(fits), 2)):
            if name in found:
                _draw_band(ax, found[name], look(index), label)
    return ax


def _draw_band(ax: Axes, band: Band, style: Look, label: str) -> None:
    left, right = ax.get_xlim()
    # The band's ends lie outside the axes, so that they get no outline.
    x = np.array([2 * left - right, 2 * right - left])
    low, high = (band.slope * x + band.intercept + side * band.width for side in (-1, 1))
    line = {"linestyle": style.line, "linewidth": 0.8}
    shade = to_rgba(style.colour, 0.16)
    ax.fill_between(x, low, high, facecolor=shade, linewidth=0, zorder=BELOW_REGIONS)
    ax.plot(x, low, x, high, color=style.colour, zorder=ABOVE_REGIONS, **line)
    ax.fill([], [], facecolor=shade, edgecolor=style.colour, label=label, **line)


def _fit_series(fits: Mapping[str, Result], x: str, y: str, alone: str) -> list[RegionSeries]:
    return [
        RegionSeries(
            result_regions(fit, x, y), look(k), legend_text(label) if len(fits) > 1 else alone
        )
        for k, (label, fit) in enumerate(fits.items())
    ]


def draw_fits(
    ax: Axes, fits: Mapping[str, Result], x: str, y: str, alone: str = "Fit", margin: float = 0.15
) -> None:
    """Each fit's regions and the SM point, framed and labelled. `alone` labels a single fit."""
    draw_series(ax, _fit_series(fits, x, y, alone))
    first = next(iter(fits.values()))
    mark_standard_model(ax, first, x, y)
    frame(ax, fits.values(), x, y, margin)
    ax.set(xlabel=axis_label(first.quantity(x)), ylabel=axis_label(first.quantity(y)))


def mark_standard_model(ax: Axes, result: Result, x: str, y: str, size: float = 8) -> None:
    """The point is read from the shipped scenarios, so that drawing a result runs no plug-in."""
    scenarios = [shipped_scenario(model) for model in result.summary.models if model in EFFECTIVE]
    standard = {each.name: each.default for scenario in scenarios for each in scenario.parameters}
    if x in standard and y in standard:
        edge: Any = {"markeredgewidth": 0.4, "markeredgecolor": "white"}
        ax.plot(standard[x], standard[y], "k*", markersize=size, label="SM", zorder=5, **edge)
