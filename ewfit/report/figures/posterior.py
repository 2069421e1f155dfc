"""The posterior of one quantity, with its prior and its direct and indirect determinations."""

import numpy as np
from matplotlib.axes import Axes

from ewfit.analyses.marginals import marginal_sources
from ewfit.report.figures.distributions import default_names, view_range
from ewfit.report.figures.labels import Results, axis_label, labelled, legend_text, unconverged
from ewfit.report.figures.style import GREY, drawing, look


def plot_posterior(results: Results, name: str | None = None, ax: Axes | None = None) -> Axes:
    """A marginal posterior, with its 68 % and 95 % highest-density intervals shaded.

    The prior and the direct and indirect determinations, where they exist, are the first result's.
    """
    fits = labelled(results)
    name = name or default_names(fits)[0]
    first = next(iter(fits.values()))
    low, high = view_range(fits, name)
    sources = marginal_sources(first, name)
    doubtful = unconverged(fits) + ["the refit"] * (not sources.converged)
    with drawing(ax, 2.3, note="Shaded: 68% and 95%", unconverged=doubtful) as ax:
        for index, (label, result) in enumerate(fits.items()):
            density, style = result.marginal_density(name), look(index)
            shown = legend_text(label) if len(fits) > 1 else "Posterior"
            ax.plot(density.x, density.y, color=style.colour, linestyle=style.line, label=shown)
            marginal = result.summary.quantities[name]
            for piece in (*marginal.hdi95, *marginal.hdi68):
                x = np.linspace(*piece, 100)
                ax.fill_between(x, density(x), color=style.colour, alpha=0.2, linewidth=0)

        curves = {"Direct": sources.direct, "Indirect": sources.indirect}
        for index, (label, curve) in enumerate(curves.items(), len(fits)):
            if curve is not None:
                style = look(index)
                ax.plot(curve.x, curve.y, color=style.colour, linestyle=style.line, label=label)
                # A far wider curve is shown only where the posterior is.
                left, right = curve.x[curve.y > 0.02 * curve.y.max()][[0, -1]]
                if right - left < 6 * (high - low):
                    low, high = min(low, left), max(high, right)
        ax.set(xlim=(low, high), ylim=(0, 1.06 * ax.dataLim.y1))
        if sources.prior is not None:
            x = np.linspace(low, high, 400)
            prior = np.exp(sources.prior.log_density(x))
            ax.plot(x, prior, color=GREY, linestyle=":", label="Prior")
        ax.set(xlabel=axis_label(first.quantity(name)), ylabel="Probability density")
    return ax
