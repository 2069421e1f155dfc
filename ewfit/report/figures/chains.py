"""How the chains moved: traces and autocorrelation."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from ewfit.report.drawing.labels import (
    axis_label,
    default_names,
    legend_text,
    showing,
    symbol,
    unconverged,
)
from ewfit.report.drawing.numbers import named
from ewfit.report.drawing.palette import GREY, LIGHT_GREY, Palette
from ewfit.report.drawing.style import drawing
from ewfit.report.labelled import Results, labelled
from ewfit.stats.summaries.diagnostics import autocorrelation, diagnose

# A trace is thinned to about this many points.
TRACE_POINTS = 400
MOST_CHAINS = 4


def plot_trace(results: Results, name: str | None = None, *, ax: Axes | None = None) -> Axes:
    """A quantity against the step, with the burn-in shaded.

    One result shows its first four chains; several show one chain each.
    """
    fits = labelled(results)
    name = name or default_names(fits)[0]
    fits = showing(fits, [name])
    first = next(iter(fits.values()))
    if len(fits) == 1:
        count = min(first.summary.chains, MOST_CHAINS)
        series = [(f"Chain {chain + 1}", first, chain) for chain in range(count)]
    else:
        series = [(legend_text(label), result, 0) for label, result in fits.items()]
    looks = Palette(fits)
    with drawing(ax, 2.0, unconverged=unconverged(fits)) as ax:
        for index, (label, result, chain) in enumerate(series):
            early, kept = result.burn_in(name)[chain], result.draws(name)[chain]
            burn_in, thin = result.summary.burn_in, result.summary.thin
            every = max(1, (burn_in + thin * len(kept)) // TRACE_POINTS)
            early_steps = np.arange(0, len(early), every)
            shown = np.arange(0, len(kept), max(1, every // thin))
            line = {"color": looks[index].colour, "linestyle": looks[index].line, "linewidth": 0.4}
            named(f"{label}, burn-in", *ax.plot(early_steps, early[early_steps], **line))
            ax.plot(burn_in + thin * shown, kept[shown], label=label, **line)
        if burn_in := max(result.summary.burn_in for result in fits.values()):
            ax.axvspan(0, burn_in, facecolor=LIGHT_GREY, edgecolor=GREY, zorder=0, label="Burn-in")
        ax.margins(x=0)
        ax.set(xlabel="Step", ylabel=axis_label(first.quantity(name)))
    return ax


def plot_autocorrelation(
    results: Results, names: Sequence[str] | None = None, *, ax: Axes | None = None
) -> Axes:
    """The autocorrelation of the kept draws, out to five autocorrelation times."""
    fits = labelled(results)
    names = names or default_names(fits)[: 6 if len(fits) == 1 else 1]
    fits = showing(fits, names)
    series = [
        (f"{legend_text(label)}: " * (len(fits) > 1) + symbol(result.quantity(name)), result, name)
        for label, result in fits.items()
        for name in names
    ]
    times = [diagnose(result.draws(name)).autocorrelation_time for _, result, name in series]
    looks = Palette(fits if len(names) == 1 or len(fits) == 1 else None)
    lags = int(np.nanmax([10, *(5 * time for time in times)]))
    with drawing(ax, 2.0, unconverged=unconverged(fits)) as ax:
        ax.axhline(0, color=GREY, linewidth=0.5)
        for index, (label, result, name) in enumerate(series):
            values = autocorrelation(result.draws(name), min(lags, result.summary.draws // 2))
            ax.plot(values, color=looks[index].colour, linestyle=looks[index].line, label=label)
        ax.margins(x=0)
        ax.set(xlabel="Lag [kept draws]", ylabel="Autocorrelation")
    return ax
