"""ln B against the width of the prior, and the ROC curve of a decision."""

import math
import os
from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, NullFormatter

from ewfit.analyses.calibrate.error_rates import calibrate
from ewfit.analyses.calibrate.result import Calibration, is_calibration
from ewfit.analyses.compare.bayes_factors import compare
from ewfit.analyses.compare.comparable import distinct
from ewfit.analyses.compare.result import Comparison
from ewfit.errors import InputError
from ewfit.fit.result import Result, ResultOrFile
from ewfit.report.drawing.labels import legend_text, unconverged, warnings_of
from ewfit.report.drawing.numbers import named
from ewfit.report.drawing.palette import GREY, LIGHT_GREY, Palette
from ewfit.report.drawing.style import drawing
from ewfit.report.labelled import Results, labelled

Calibrations = Calibration | ResultOrFile | Sequence[Calibration | ResultOrFile] | Mapping[str, Any]
"""Calibrations or their files. Or results: each is then calibrated against the first."""


def plot_prior_width(results: Results | Comparison, *, ax: Axes | None = None) -> Axes:
    """ln B of each result against the first, as its new-physics priors are widened."""
    found = results if isinstance(results, Comparison) else compare(labelled(results))
    first, models = found.models[0], [model for model in found.models if model.prior_width]
    if not models:
        raise InputError(
            "no new-physics prior can be widened in these fits; give the Standard Model's result "
            "first, and then those of other models"
        )
    doubtful = [
        model.label
        for model in found.models
        if not (model.converged and model.reliable and all(p.reliable for p in model.prior_width))
    ]
    with drawing(ax, unconverged=doubtful, warnings=found.warnings) as ax:
        unreliable, cut, looks = [], [], Palette({model.label: model for model in models})
        for index, model in enumerate(models):
            style, curve = looks[index], model.prior_width
            x, y = np.transpose([(point.factor, point.ln_bayes_factor.value) for point in curve])
            errors = [point.ln_bayes_factor.error for point in curve]
            bars = ax.vlines(x, y - errors, y + errors, color=style.colour, linewidth=0.8)
            named(f"{model.label}, error", bars)
            line = {"color": style.colour, "linestyle": style.line, "marker": style.marker}
            ax.plot(x, y, label=legend_text(model.label), **line)
            unreliable += [(a, b) for a, b, p in zip(x, y, curve, strict=True) if not p.reliable]
            cut += [(a, b) for a, b, p in zip(x, y, curve, strict=True) if p.cut]
        if cut:
            ring: Any = {"markersize": 8, "markerfacecolor": "none", "markeredgewidth": 0.6}
            ax.plot(*np.transpose(cut), "ko", label="Cut to the model's range", **ring)
        if unreliable:
            ax.plot(*np.transpose(unreliable), "kx", markersize=7, label="Unreliable")
        limit = math.log(10)
        ax.axhspan(-limit, limit, color=LIGHT_GREY, linewidth=0, zorder=0, label="$0.1 < B < 10$")
        ax.axhline(0, color=GREY, linewidth=0.6, zorder=1)
        ax.axvline(1, color=GREY, linewidth=0.6, linestyle=":", zorder=1)
        ax.set(xscale="log", xlabel="Width of the new-physics prior, relative to the fit's")
        ax.xaxis.set(major_formatter="{x:g}", minor_formatter=NullFormatter())
        ax.set_ylabel(rf"$\ln B$ against {legend_text(first.label, 24, 1)}")
    return ax


def labelled_calibrations(sources: Calibrations) -> dict[str, Calibration]:
    if isinstance(sources, Calibration | Result | str | os.PathLike):
        sources = [sources]
    given = list(sources.values() if isinstance(sources, Mapping) else sources)
    is_result = [
        isinstance(each, Result) or not (isinstance(each, Calibration) or is_calibration(each))
        for each in given
    ]
    if all(is_result):
        (_, first), *rivals = labelled(cast(Results, sources)).items()
        if not rivals:
            raise InputError("a ROC curve needs a file of ewfit calibrate, or two or more results")
        return {label: calibrate(first, rival, seed=first.seed) for label, rival in rivals}
    if any(is_result):
        raise InputError("give either files of ewfit calibrate or results, not a mixture")
    found = [
        each if isinstance(each, Calibration) else Calibration.open(cast(str, each))
        for each in given
    ]
    names = distinct([f"{each.h1.label} against {each.h0.label}" for each in found])
    return dict(zip(sources if isinstance(sources, Mapping) else names, found, strict=True))


def plot_roc(calibrations: Calibrations, *, ax: Axes | None = None) -> Axes:
    """The Type II against the Type I error rate, as the threshold on ln B varies.

    Both axes are logarithmic, and linear below the rate of one toy so that they reach zero.
    """
    found = labelled_calibrations(calibrations)
    least = 10.0 ** -max(1, math.ceil(math.log10(max(each.toys for each in found.values()))))
    with drawing(ax, 3.0, unconverged=unconverged(found), warnings=warnings_of(found)) as ax:
        for index, (label, each) in enumerate(found.items()):
            style, roc, one, two = (
                Palette(found)[index],
                each.roc,
                each.type_1_error,
                each.type_2_error,
            )
            line = {"color": style.colour, "linestyle": style.line}
            ax.plot(roc.type_1_error, roc.type_2_error, label=legend_text(label), **line)
            decision = ax.errorbar(
                one.value,
                two.value,
                xerr=[[min(one.error, one.value)], [one.error]],
                yerr=[[min(two.error, two.value)], [two.error]],
                marker="o",
                color=style.colour,
                markeredgecolor="black",
                markersize=4.5,
                elinewidth=0.8,
                zorder=3,
            )
            named(f"{label}, the decision", decision)
        ax.plot([], [], "o", color="white", markeredgecolor="black", label="The decision")
        rates = np.concatenate([[0], np.geomspace(least, 0.5, 60)])
        guess = np.concatenate([rates, 1 - rates[::-1]])
        ax.plot(guess, 1 - guess, color=GREY, linewidth=0.6, linestyle=":", label="Guessing")
        decades = 10.0 ** np.arange(round(math.log10(least)), 1)
        ax.set_xscale("symlog", linthresh=least, linscale=0.5)
        ax.set_yscale("symlog", linthresh=least, linscale=0.5)
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_ticks([0, *decades])
            axis.set_ticks(np.outer(decades[:-1], range(2, 10)).ravel(), minor=True)
            axis.set(major_formatter=FuncFormatter(rate_text), minor_formatter=NullFormatter())
        ax.set(xlim=(-least / 3, 1.4), ylim=(-least / 3, 1.4))
        ax.set_xlabel("Type I rate: $H_1$ chosen, $H_0$ true")
        ax.set_ylabel("Type II rate: $H_0$ chosen, $H_1$ true")
    return ax


def rate_text(rate: float, _: int) -> str:
    return f"$10^{{{round(math.log10(rate))}}}$" if 0 < rate < 0.5 else f"{rate:g}"
