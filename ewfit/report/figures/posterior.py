"""The posterior of one quantity, with its prior and its direct and indirect determinations."""

import math

import numpy as np
from matplotlib.axes import Axes

from ewfit.analyses.common.direct import direct_density, measuring
from ewfit.analyses.posteriors.marginals import density_of, indirect_refit, marginal_of, prior_of
from ewfit.analyses.posteriors.scales import AxisScale, LogNames, axis_scales
from ewfit.arrays import Floats
from ewfit.fit.result import Result
from ewfit.report.drawing.appearance import appearance
from ewfit.report.drawing.cautions import cautions, refit_cautions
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
from ewfit.report.drawing.palette import GREY, Look, Palette
from ewfit.report.drawing.style import drawing
from ewfit.report.drawing.ticks import places_of, set_view
from ewfit.report.figures.distributions import view_range
from ewfit.report.labelled import Results, labelled
from ewfit.stats.summaries.marginal_density import MarginalDensity

PRIOR = Look(GREY, (0, (1, 1.5)), "", "")
# A curve that stays below this share of the height is magnified by a power of ten.
LOWEST = 0.05


def plot_posterior(
    results: Results, name: str | None = None, *, log: LogNames = None, ax: Axes | None = None
) -> Axes:
    """A marginal posterior, with its 68 % and 95 % highest-density intervals shaded.

    Each result has its own direct measurements. The prior and the indirect value are the first's.
    """
    fits = labelled(results)
    name = name or default_names(fits)[0]
    fits = showing(fits, [name])
    first, (scale,) = next(iter(fits.values())), axis_scales(fits.values(), [name], log)
    low, high = view_range(fits, name, scale)
    doubtful, warnings = unconverged(fits), cautions(fits, [name])
    measured = each_own("Direct", fits, lambda fit: direct_density(fit.problem, name))
    curves = {label: _along(scale, curve) for label, curve in measured.items()}
    if measuring(first.problem, name):
        refit = indirect_refit(first, name)
        curves[of_first("Indirect", fits)] = density_of(refit.result, name, scale)
        doubtful += ["the refit"] * (not refit.converged)
        warnings += refit_cautions("Indirect", refit, [name])
    for curve in curves.values():
        left, right = curve.x[curve.y > 0.02 * curve.y.max()][[0, -1]]
        # A far wider curve is shown only where the posterior is.
        if right - left < 6 * (high - low):
            low, high = min(low, left), max(high, right)
    if ends := appearance().range_of(name, "x"):
        low, high = places_of(scale, ends)
    looks, places = Palette(fits), np.linspace(low, high, 600)
    x = scale.value(places)
    with drawing(
        ax, 2.3, note="Shaded: 68% and 95%", unconverged=doubtful, warnings=warnings
    ) as ax:
        for index, (label, result) in enumerate(fits.items()):
            shown = legend_text(label) if len(fits) > 1 else "Posterior"
            _draw_posterior(ax, result, name, scale, looks[index], shown)
        for index, (label, curve) in enumerate(curves.items(), len(fits)):
            _draw_curve(ax, x, curve(places), looks[index], label)
        if (prior := prior_of(first.problem, name)) is not None:
            heights = np.exp(prior.log_density(x)) * scale.stretch(places)
            _draw_curve(ax, x, heights, PRIOR, of_first("Prior", fits))
        set_view(ax.xaxis, scale, low, high)
        ax.set(ylim=(0, 1.06 * ax.dataLim.y1), xlabel=axis_label(first.quantity(name)))
        density = "Probability density" + " [GeV$^{-1}$]" * (first.quantity(name).unit == "GeV")
        ax.set_ylabel("Probability per decade" if scale.is_log else density)
    return ax


def _along(scale: AxisScale, curve: MarginalDensity) -> MarginalDensity:
    places = scale.place(curve.x)
    shown = np.isfinite(places)
    return MarginalDensity(places[shown], (curve.y * scale.stretch(places))[shown])


def _draw_posterior(
    ax: Axes, result: Result, name: str, scale: AxisScale, style: Look, label: str
) -> None:
    density, marginal = density_of(result, name, scale), marginal_of(result, name, scale)
    ax.plot(
        scale.value(density.x), density.y, color=style.colour, linestyle=style.line, label=label
    )
    for percent, pieces in ((95, marginal.hdi95), (68, marginal.hdi68)):
        for x in (np.linspace(*piece, 100) for piece in pieces):
            area = ax.fill_between(scale.value(x), density(x), color=style.colour, alpha=0.2, lw=0)
            named(f"{label}, {percent}% interval", area)


def _draw_curve(ax: Axes, x: Floats, y: Floats, style: Look, label: str) -> None:
    if 0 < (height := y.max() / ax.dataLim.y1) < LOWEST:
        power = math.ceil(math.log10(LOWEST / height))
        y, label = y * 10.0**power, rf"{label} $\times\,10{f'^{{{power}}}' * (power > 1)}$"
    ax.plot(x, y, color=style.ink, linestyle=style.line, label=label)
