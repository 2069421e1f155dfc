"""The credible regions of two quantities."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from ewfit.analyses.common.direct import direct
from ewfit.analyses.posteriors.bands import Band, oblique_bands
from ewfit.analyses.posteriors.regions import direct_regions, indirect_regions, result_regions
from ewfit.analyses.posteriors.scales import LINEAR, AxisScale, LogNames, axis_scales
from ewfit.errors import InputError
from ewfit.fit.result import Result
from ewfit.physics.scenario import shipped_scenario
from ewfit.report.drawing.appearance import COLUMN, appearance
from ewfit.report.drawing.cautions import cautions, plateau_cautions, refit_cautions
from ewfit.report.drawing.contours import (
    ABOVE_REGIONS,
    BELOW_REGIONS,
    REGIONS_NOTE,
    RegionSeries,
    draw_series,
    frame,
    magnifier,
)
from ewfit.report.drawing.labels import (
    axis_label,
    default_names,
    each_own,
    legend_text,
    of_first,
    showing,
    unconverged,
)
from ewfit.report.drawing.numbers import named
from ewfit.report.drawing.palette import LOOKS, Look, Palette
from ewfit.report.drawing.style import drawing
from ewfit.report.figures.model_overlay import draw_overlay, model_overlay
from ewfit.report.labelled import Results, labelled

HEIGHT = 2.9
# In these the SM is one point. In a concrete model it is a limit, such as that of a large mass.
EFFECTIVE = (
    *("oblique", "epsilon", "universal", "zbb", "zbb_vector_axial"),
    *("neutrinos", "kappa", "smeft"),
)
BAND_LABELS = {"mW": "$m_W$", "sin2_l": "Asymmetries", "Gamma_Z": r"$\Gamma_Z$"}


def plot_plane(
    results: Results,
    x: str | None = None,
    y: str | None = None,
    *,
    log: LogNames = None,
    ax: Axes | None = None,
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
    scales = axis_scales(fits.values(), [x, y], log)
    series = _fit_series(fits, x, y, "Fit", scales)
    warnings = cautions(fits, [x, y]) + _plateaus(fits, series)
    with drawing(ax, HEIGHT, COLUMN, REGIONS_NOTE, unconverged(fits), warnings) as ax:
        draw_series(ax, series)
        _dress(ax, fits, [x, y], scales)
    return ax


def plot_regions(results: Results, x: str = "mt", y: str = "mW", *, ax: Axes | None = None) -> Axes:
    """Two quantities as measured, as predicted without that, and in the full fit.

    Each result has its own direct regions. The indirect ones and the bands are the first's.
    """
    fits = showing(labelled(results), [x, y])
    first = next(iter(fits.values()))
    detail = _fit_series(fits, x, y, alone="Full fit")
    warnings = cautions(fits, [x, y]) + _plateaus(fits, detail)
    measured = each_own("Direct", fits, lambda fit: direct_regions(fit.problem, x, y))
    for k, (label, regions) in enumerate(measured.items()):
        style = LOOKS[k % len(LOOKS)]._replace(colour="black")
        detail.append(RegionSeries(regions, style, label, is_filled=False))
    series, doubtful = list(detail), unconverged(fits)
    for k, found in enumerate(indirect_regions(first, x, y), len(fits)):
        kind = "Indirect, without $m_H$" if found.is_without_mH else "Indirect"
        series.append(RegionSeries(found.regions, Palette(fits)[k], of_first(kind, fits)))
        subject = "Without mH" if found.is_without_mH else "Indirect"
        warnings += refit_cautions(subject, found.refit, [x, y])
        warnings += plateau_cautions(subject, found.regions)
        doubtful += [f"the refit '{subject}'"] * (not found.refit.converged)
    band_label = of_first(r"Direct, $\pm1\sigma$", fits)
    with drawing(ax, HEIGHT, COLUMN, REGIONS_NOTE, doubtful, warnings) as ax:
        draw_series(ax, series)
        _draw_direct(ax, first, x, y, band_label)
        frame(ax, [], [x, y], margin=0.07)
        if inset := magnifier(ax, detail, series):
            draw_series(inset, series)
            _draw_direct(inset, first, x, y, band_label)
        ax.set(xlabel=axis_label(first.quantity(x)), ylabel=axis_label(first.quantity(y)))
    return ax


def _draw_direct(ax: Axes, result: Result, x: str, y: str, label: str) -> None:
    shade = to_rgba("black", 0.1)
    for name, span in ((x, ax.axvspan), (y, ax.axhspan)):
        if (measured := direct(result.problem, name)) is not None:
            ends = measured.value - measured.error, measured.value + measured.error
            band = span(*ends, facecolor=shade, linewidth=0, zorder=ABOVE_REGIONS, label=label)
            named(f"Direct {name}, ±1σ", band)
            label = ""


def plot_st(results: Results, *, along: str | None = None, ax: Axes | None = None) -> Axes:
    """The S-T plane, with the first result's bands from mW, the asymmetries and Gamma_Z alone.

    A fit of a model that predicts S and T is drawn over the others: as its draws, or as a curve
    `along` one of its parameters, with the rest at their best fit.
    """
    every = labelled(results)
    fits = {k: fit for k, fit in every.items() if {"S", "T"} <= {*fit.ranges, *fit.problem.fixed}}
    if not fits:
        raise InputError(
            f"{next(iter(every))} has no parameters S and T; give a fit with model = oblique too"
        )
    models = [model_overlay(k, fit, along) for k, fit in every.items() if k not in fits]
    if along and not models:
        raise InputError(f"no model is drawn along {along}; give the result of its fit too")
    fits = showing(fits, ["S", "T"])
    first = next(iter(fits.values()))
    found = oblique_bands(first)
    doubtful = unconverged(every) + ["a refit"] * any(not each.converged for each in found.values())
    warnings = cautions(fits, ["S", "T"]) + [text for each in models for text in each.cautions]
    has_u = any("U" in result.ranges for result in fits.values())
    note = REGIONS_NOTE + (r"; $\pm1\sigma$ bands" + " for $U=0$" * has_u) * bool(found)
    with drawing(ax, HEIGHT, COLUMN, note, doubtful, warnings) as ax:
        for model in models:
            ax.update_datalim(model.draws.T)
        draw_fits(ax, fits, "S", "T", alone="All data", margin=0.3)
        looks = Palette(fits | every)
        for index, model in enumerate(models, len(fits)):
            style = looks[index]
            is_plain = len(models) == 1 and not appearance().colours
            draw_overlay(ax, model, style._replace(colour="black") if is_plain else style)
        for index, (name, label) in enumerate(BAND_LABELS.items(), len(every)):
            if name in found:
                _draw_band(ax, found[name], looks[index], label)
    return ax


def _draw_band(ax: Axes, band: Band, style: Look, label: str) -> None:
    left, right = ax.get_xlim()
    # The band's ends lie outside the axes, so that they get no outline.
    x = np.array([2 * left - right, 2 * right - left])
    low, high = (band.slope * x + band.intercept + side * band.width for side in (-1, 1))
    line = {"linestyle": style.line, "linewidth": 0.8}
    shade = to_rgba(style.colour, 0.16)
    area: Any = {"facecolor": shade, "edgecolor": style.ink, "hatch": style.open_hatch}
    ax.fill_between(x, low, high, linewidth=0, zorder=BELOW_REGIONS, **area)
    named(label, *ax.plot(x, low, x, high, color=style.ink, zorder=ABOVE_REGIONS, **line))
    ax.fill([], [], label=label, **area, **line)


def _fit_series(
    fits: Mapping[str, Result],
    x: str,
    y: str,
    alone: str,
    scales: Sequence[AxisScale] = (LINEAR, LINEAR),
) -> list[RegionSeries]:
    looks = Palette(fits)
    return [
        RegionSeries(
            result_regions(fit, x, y, scales),
            looks[k],
            legend_text(label) if len(fits) > 1 else alone,
        )
        for k, (label, fit) in enumerate(fits.items())
    ]


def _plateaus(fits: Mapping[str, Result], series: Sequence[RegionSeries]) -> list[str]:
    subjects = list(fits) if len(fits) > 1 else ["The fit"]
    pairs = zip(subjects, series, strict=True)
    return [text for subject, one in pairs for text in plateau_cautions(subject, one.regions)]


def draw_fits(
    ax: Axes,
    fits: Mapping[str, Result],
    x: str,
    y: str,
    alone: str = "Fit",
    margin: float = 0.15,
    scales: Sequence[AxisScale] = (LINEAR, LINEAR),
) -> None:
    """Each fit's regions and the SM point, framed and labelled. `alone` labels a single fit."""
    draw_series(ax, _fit_series(fits, x, y, alone, scales))
    _dress(ax, fits, [x, y], scales, margin)


def _dress(
    ax: Axes,
    fits: Mapping[str, Result],
    names: Sequence[str],
    scales: Sequence[AxisScale],
    margin: float = 0.15,
) -> None:
    first, (x, y) = next(iter(fits.values())), names
    if not any(scale.is_log for scale in scales):
        mark_standard_model(ax, first, x, y)
    frame(ax, fits.values(), names, scales, margin)
    ax.set(xlabel=axis_label(first.quantity(x)), ylabel=axis_label(first.quantity(y)))


def mark_standard_model(ax: Axes, result: Result, x: str, y: str, size: float = 8) -> None:
    """The point is read from the shipped scenarios, so that drawing a result runs no plug-in."""
    scenarios = [shipped_scenario(model) for model in result.summary.models if model in EFFECTIVE]
    standard = {each.name: each.default for scenario in scenarios for each in scenario.parameters}
    if x in standard and y in standard:
        edge: Any = {"markeredgewidth": 0.4, "markeredgecolor": "white"}
        ax.plot(standard[x], standard[y], "k*", markersize=size, label="SM", zorder=5, **edge)
