"""The measurements, ranked by their impact on one quantity."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes

from ewfit.analyses.impacts import Impacts, impacts
from ewfit.errors import InputError, unknown_name
from ewfit.report.drawing.labels import Analyses, analysed, axis_label, symbol, unconverged
from ewfit.report.drawing.palette import Palette, tint
from ewfit.report.drawing.rows import label_rows, rows_height
from ewfit.report.drawing.style import drawing
from ewfit.report.tables.indirect import footnote_marks
from ewfit.report.tables.marks import LIMITED, OUTSIDE, UNCONVERGED
from ewfit.report.typesetting.cells import WithError

MOST_ROWS = 15
# In standard deviations of the full fit. A wider bar would shrink all the others to nothing.
WIDEST_VIEW = 6
NOTES = {
    UNCONVERGED: "Not converged",
    LIMITED: "Depends on the range of a prior",
    OUTSIDE: "Partly outside the formulas' range",
}


def plot_impacts(
    results: Analyses[Impacts], name: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """The mean and standard deviation of a quantity without each measurement, largest change first.

    By default it is the first new-physics parameter.
    """
    analyses = analysed(results, Impacts, partial(impacts, names=[name] if name else []))
    if len(analyses) > 1:
        raise InputError("the impacts are drawn for one result at a time")
    (found,) = analyses.values()
    if (name := name or found.shown[0]) not in found.fit:
        raise unknown_name("quantity", name, found.fit)
    fit, rows = found.fit[name], dict(list(found.ranked(name).items())[:MOST_ROWS])
    means, sds = np.transpose([(each.mean, each.sd) for each in rows.values()])
    marks = [footnote_marks(each) for each in rows.values()]
    lines = [f"{mark} {words}" for mark, words in NOTES.items() if mark in "".join(marks)]
    if len(rows) < len(found.impacts):
        lines.append(f"The {len(rows)} largest of {len(found.impacts)} impacts")
    colour = Palette(analyses)[0].colour
    with drawing(
        ax, rows_height(len(rows)), note="\n".join(lines), unconverged=unconverged(analyses)
    ) as ax:
        ends = fit.mean - fit.sd, fit.mean + fit.sd
        ax.axvspan(*ends, facecolor=tint(colour, 0.25), linewidth=0, label="All measurements")
        ax.axvline(fit.mean, color=colour, linewidth=0.6)
        style = {"markersize": 3, "linewidth": 0.8, "capsize": 1.5}
        ax.errorbar(means, range(len(rows)), xerr=sds, fmt="ko", label="Without this one", **style)  # type: ignore[arg-type]
        low, high = min(ends[0], *(means - sds)), max(ends[1], *(means + sds))
        view = np.clip(
            [low, high], fit.mean - WIDEST_VIEW * fit.sd, fit.mean + WIDEST_VIEW * fit.sd
        )
        low, high = view + np.array([-0.05, 0.05]) * np.ptp(view)
        for row in np.flatnonzero((means - sds < low) | (means + sds > high)).tolist():
            text = str(WithError(means[row], sds[row])).replace("-", "−")
            box = {"facecolor": "white", "linewidth": 0, "pad": 0.5}
            ax.text(high, row, f"{text}  ", ha="right", va="center", size="x-small", bbox=box)
        ax.set(xlim=(low, high), xlabel=axis_label(found.quantities[name]))
        omitted = [found.measurements[key] for key in rows]
        labels = (symbol(each.quantity, each.label) for each in omitted)
        label_rows(ax, [f"{text} {mark}".strip() for text, mark in zip(labels, marks, strict=True)])
    return ax
