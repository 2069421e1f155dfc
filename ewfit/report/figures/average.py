"""The measurements of one observable, with their averages and the fit's prediction."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from ewfit.analyses.average.combine import average
from ewfit.analyses.average.result import Average
from ewfit.analyses.posteriors.marginals import indirect_refit, marginal_of
from ewfit.inputs.data import Data
from ewfit.physics.catalogue import find_quantity
from ewfit.report.drawing.cautions import refit_cautions
from ewfit.report.drawing.labels import axis_label, legend_text, short_text
from ewfit.report.drawing.lettering import figure_text
from ewfit.report.drawing.numbers import named
from ewfit.report.drawing.palette import GREY, Palette
from ewfit.report.drawing.rows import label_rows, rows_height
from ewfit.report.drawing.style import drawing
from ewfit.report.labelled import Results, labelled
from ewfit.report.typesetting.experiments import printed_label


def plot_average(
    results: Results,
    name: str = "mW",
    *,
    data: Average | Data | str | Path | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Measurements, their four averages, and each result's prediction without them.

    The measurements are those of `data`, which may already be averaged, or else the first result's.
    """
    fits = labelled(results)
    data = next(iter(fits.values())).problem.data if data is None else data
    averaged = data if isinstance(data, Average) else average(data, name)
    name, measurements = averaged.observable, averaged.measurements
    refits = {label: indirect_refit(result, name) for label, result in fits.items()}
    doubtful = ["the averages"] * (not averaged.converged)
    doubtful += [label for label, (_, converged) in refits.items() if not converged]
    warnings = [*averaged.warnings] + [
        caution
        for label, refit in refits.items()
        for caution in refit_cautions(label if len(fits) > 1 else "Prediction", refit, [name])
    ]
    averages = {
        "Weighted": averaged.weighted,
        "PDG scale factor": averaged.pdg,
        "Common scale": averaged.common_scale,
        "Hierarchical": averaged.hierarchical,
    }
    count, looks = len(measurements), Palette(fits)
    colour = looks[len(fits)].colour
    with drawing(
        ax, rows_height(count + len(averages)), unconverged=doubtful, warnings=warnings
    ) as ax:
        values, errors, inflations = np.transpose(
            [(each.value, each.error, each.inflation) for each in measurements]
        )
        rows = np.arange(count)
        ax.errorbar(values, rows, xerr=errors, fmt="ko", markersize=3, label="Measurement")
        thin: Any = {
            "fmt": "none",
            "linewidth": 0.5,
            "capsize": 1.5,
            "capthick": 0.5,
            "zorder": 1.5,
        }
        ax.errorbar(
            values, rows, xerr=errors * inflations, color=GREY, label="Inflated error", **thin
        )
        for row, estimate in enumerate(averages.values(), count):
            named("Average, 68%", *ax.plot(estimate.interval68, [row, row], color=colour))
            named("Average", *ax.plot(estimate.mean, row, "s", color=colour, markersize=3))
        ax.plot([], [], "s-", color=colour, markersize=3, label="Average, 68%")
        ax.axhline(count - 0.5, color="black", linewidth=0.4)
        for index, (label, (refit, _)) in enumerate(refits.items()):
            style = looks[index]
            shown = legend_text(label) if refit.problem.models or len(fits) > 1 else "SM"
            ax.axvspan(
                *marginal_of(refit, name).central68,
                facecolor=to_rgba(style.colour, 0.25),
                edgecolor=style.colour,
                linestyle=style.line,
                linewidth=0.5,
                zorder=0.7,
                label=f"{shown} prediction",
            )
        label_rows(
            ax, [*(short_text(printed_label(m.label) or m.name) for m in measurements), *averages]
        )
        quantity = find_quantity(name)
        ax.set_xlabel(axis_label(quantity) if quantity else figure_text(name))
    return ax
