"""The credible regions of two quantities."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from ewfit.analyses.bands import Band, oblique_bands
from ewfit.analyses.regions import regions
from ewfit.analyses.regions_result import Regions
from ewfit.errors import InputError
from ewfit.fit.result import Result
from ewfit.physics.scenario import shipped_scenario
from ewfit.report.figures.contours import REGIONS_NOTE, draw_regions, frame, result_regions
from ewfit.report.figures.distributions import default_names
from ewfit.report.figures.labels import Results, axis_label, labelled, legend_text, unconverged
from ewfit.report.figures.style import LIGHT_GREY, Look, drawing, look
from ewfit.stats.regions import credible_regions, gaussian_regions

HEIGHT = 2.9
# In these the SM is one point. In a concrete model it is a limit, such as that of a large mass.
EFFECTIVE = ("oblique", "epsilon", "universal", "zbb", "neutrinos", "kappa", "smeft")
DIRECT = Look("black", "solid", "", "")
BAND_LABELS = {"mW": "$m_W$", "sin2_l": "Asymmetries", "Gamma_Z": r"$\Gamma_Z$"}


def plot_plane(
    results: Results, x: str | None = None, y: str | None = None, ax: Axes | None = None
) -> Axes:
    """The 68 % and 95 % regions of any two quantities, with the SM point if they have one.

    By default they are the first two new-physics parameters.
    """
    fits = labelled(results)
    if x is None and y is None:
        x, y = default_names(fits, 2)[:2]
    if x is None or y is None:
        raise InputError("a plane needs two quantities; name both")
    with drawing(ax, HEIGHT, note=REGIONS_NOTE, unconverged=unconverged(fits)) as ax:
        draw_fits(ax, fits, x, y)
        frame(ax, fits.values(), x, y)
    return ax


def plot_regions(results: Results, x: str = "mt", y: str = "mW", ax: Axes | None = None) -> Axes:
    """Two quantities as measured, as predicted without that, and in the full fit.

    The direct and the indirect regions are those of the first result.
    """
    fits = labelled(results)
    first = next(iter(fits.values()))
    found = regions(first, x, y)
    refits = {"Indirect": found.indirect, "Indirect, without $m_H$": found.indirect_without_mH}
    doubtful = unconverged(fits) + ["a refit"] * any(r and not r.converged for r in refits.values())
    with drawing(ax, HEIGHT, note=REGIONS_NOTE, unconverged=doubtful) as ax:
        draw_fits(ax, fits, x, y, alone="Full fit")
        _draw_direct(ax, found)
        for index, (label, refit) in enumerate(refits.items()):
            if refit is not None:
                outlines = credible_regions(refit.x, refit.y, refit.bounds)
                draw_regions(ax, outlines, look(len(fits) + index), label, 0.3, 0.9 - index / 10)
        ax.margins(0.06)
        ax.autoscale_view()
    return ax


def _draw_direct(ax: Axes, found: Regions) -> None:
    label = r"Direct, $\pm1\sigma$"
    for direct, span in ((found.direct_x, ax.axvspan), (found.direct_y, ax.axhspan)):
        if direct is not None:
            ends = direct.value - direct.error, direct.value + direct.error
            span(*ends, facecolor=LIGHT_GREY, linewidth=0, zorder=0, label=label)
            label = ""
    if (x := found.direct_x) and (y := found.direct_y):
        ellipses = gaussian_regions((x.value, y.value), (x.error, y.error))
        draw_regions(ax, ellipses, DIRECT, "Direct", opacity=0)


def plot_st(results: Results, ax: Axes | None = None) -> Axes:
    """The S-T plane, with the first result's bands from mW, the asymmetries and Gamma_Z alone."""
    fits = labelled(results)
    first = next(iter(fits.values()))
    found = oblique_bands(first)
    doubtful = unconverged(fits) + ["a refit"] * any(not each.converged for each in found.values())
    note = REGIONS_NOTE + r"; $\pm1\sigma$ bands" + " for $U=0$" * ("U" in first.summary.parameters)
    with drawing(ax, HEIGHT, note=note, unconverged=doubtful) as ax:
        draw_fits(ax, fits, "S", "T", alone="All data")
        frame(ax, fits.values(), "S", "T", margin=0.35)
        for index, (name, band) in enumerate(found.items()):
            _draw_band(ax, band, look(len(fits) + index), BAND_LABELS[name])
    return ax


def _draw_band(ax: Axes, band: Band, style: Look, label: str) -> None:
    x = np.array(ax.get_xlim())
    ax.fill_between(
        x,
        band.slope * x + band.intercept - band.width,
        band.slope * x + band.intercept + band.width,
        facecolor=to_rgba(style.colour, 0.13),
        edgecolor=style.colour,
        linestyle=style.line,
        linewidth=0.7,
        zorder=0,
        label=label,
    )


def draw_fits(ax: Axes, fits: Mapping[str, Result], x: str, y: str, alone: str = "Fit") -> None:
    """Each fit's regions, the SM point and the axis labels. `alone` labels a single fit."""
    if x == y:
        raise InputError(f"a plane needs two different quantities, not {x} twice")
    for index, (label, result) in enumerate(fits.items()):
        shown = legend_text(label) if len(fits) > 1 else alone
        draw_regions(ax, result_regions(result, x, y), look(index), shown)
    first = next(iter(fits.values()))
    point = [_standard_value(first, name) for name in (x, y)]
    if point[0] is not None and point[1] is not None:
        star = {"marker": "*", "markersize": 8, "markeredgewidth": 0.4, "markeredgecolor": "white"}
        ax.plot(point[0], point[1], "k", linestyle="", label="SM", clip_on=False, zorder=5, **star)
    ax.set_xlabel(axis_label(first.quantity(x)))
    ax.set_ylabel(axis_label(first.quantity(y)))


def _standard_value(result: Result, name: str) -> float | None:
    """This is read from the shipped scenarios, so that drawing a result runs no plug-in."""
    scenarios = [shipped_scenario(model) for model in result.summary.models if model in EFFECTIVE]
    return next((p.default for s in scenarios for p in s.parameters if p.name == name), None)
