"""The posterior of one quantity, with its prior and its direct and indirect determinations."""

import math

import numpy as np
from matplotlib.axes import Axes

from ewfit.analyses.posteriors.marginals import density_of, marginal_of, marginal_sources
from ewfit.arrays import Floats
from ewfit.report.figures.distributions import view_range
from ewfit.report.figures.labels import (
    Results,
    axis_label,
    default_names,
    labelled,
    legend_text,
    showing,
    unconverged,
)
from ewfit.report.figures.style import GREY, Look, drawing, look

PRIOR = Look(GREY, (0, (1, 1.5)), "", "")
# A curve that stays below this share of the height is magnified by a power of ten.
LOWEST = 0.05


def plot_posterior(results: Results, name: str | None = None, *, ax: Axes | None = None) -> Axes:
    """A marginal posterior, with its 68 % and 95 % highest-density intervals shaded.

    The prior and the direct and indirect determinations, where they exist, are the first result's.
    """
    fits = labelled(results)
    name = name or default_names(fits)[0]
    fits = showing(fits, [name])
    first = next(iter(fits.values()))
    low, high = view_range(fits, name)
    sources = marginal_sources(first, name)
    doubtful = unconverged(fits) + ["the refit"] * (not sources.converged)
    with drawing(ax, 2.3, note="Shaded: 68% and 95%", unconverged=doubtful) as ax:
        for index, (label, result) in enumerate(fits.items()):
            density, style = density_of(result, name), look(index)
            shown = legend_text(label) if len(fits) > 1 else "Posterior"
            ax.plot(density.x, density.y, color=style.colour, linestyle=style.line, label=shown)
            marginal = marginal_of(result, name)
            for piece in (*marginal.hdi95, *marginal.hdi68):
                x = np.linspace(*piece, 100)
                ax.fill_between(x, density(x), color=style.colour, alpha=0.2, linewidth=0)

        offered = {"Direct": sources.direct, "Indirect": sources.indirect}
        curves = {label: curve for label, curve in offered.items() if curve is not None}
        for curve in curves.values():
            left, right = curve.x[curve.y > 0.02 * curve.y.max()][[0, -1]]
            # A far wider curve is shown only where the posterior is.
            if right - left < 6 * (high - low):
                low, high = min(low, left), max(high, right)
        x = np.linspace(low, high, 600)
        for index, (label, curve) in enumerate(curves.items(), len(fits)):
            _draw_curve(ax, x, curve(x), look(index), label)
        if sources.prior is not None:
            _draw_curve(ax, x, np.exp(sources.prior.log_density(x)), PRIOR, "Prior")
        ax.set(xlim=(low, high), ylim=(0, 1.06 * ax.dataLim.y1))
        unit = first.quantity(name).unit
        ax.set_xlabel(axis_label(first.quantity(name)))
        ax.set_ylabel("Probability density" + " [GeV$^{-1}$]" * (unit == "GeV"))
    return ax


def _draw_curve(ax: Axes, x: Floats, y: Floats, style: Look, label: str) -> None:
    if 0 < (height := y.max() / ax.dataLim.y1) < LOWEST:
        power = math.ceil(math.log10(LOWEST / height))
        y, label = y * 10.0**power, rf"{label} $\times\,10{f'^{{{power}}}' * (power > 1)}$"
    ax.plot(x, y, color=style.colour, linestyle=style.line, label=label)
