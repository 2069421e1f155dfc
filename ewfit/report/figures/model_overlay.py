"""A model's own S and T, over the regions of another fit."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator

from ewfit.analyses.model_shifts import along_parameter, shifts_in_use, values_at
from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.fit.result import Result
from ewfit.report.drawing.contours import OUTLINES
from ewfit.report.drawing.labels import axis_label, legend_text
from ewfit.report.drawing.palette import Look

PLANE = ("S", "T")
DRAWS = 1500
MOST_NAMED = 3
# The least distance between two marks on a curve, as a share of the frame.
MARK_SPACING = 0.11


class ModelOverlay(NamedTuple):
    """`draws` and `curve` are (quantity, point). A curve runs along `values` of a parameter."""

    label: str
    draws: Floats
    cautions: list[str]
    curve: Floats | None = None
    values: Floats | None = None


def model_overlay(label: str, result: Result, along: str | None) -> ModelOverlay:
    used = shifts_in_use(result)
    if set(PLANE).isdisjoint(used):
        raise InputError(f"the model of {label} gives no S and no T; leave it out")
    others = [name for name in used if name not in PLANE]
    named = ", ".join(others[:MOST_NAMED]) + " and more" * (len(others) > MOST_NAMED)
    cautions = [f"{label} also gives {named}, which this plane leaves out"] * bool(others)
    draws = values_at(result, PLANE, result.points(at_most=DRAWS))
    if along is None:
        return ModelOverlay(legend_text(label), draws, cautions)
    values, curve = along_parameter(result, along, PLANE)
    text = f"{legend_text(label, 24)}, along {axis_label(result.quantity(along))}"
    return ModelOverlay(text, draws, cautions, curve, values)


def draw_overlay(ax: Axes, model: ModelOverlay, style: Look) -> None:
    """Within the frame as it stands."""
    shown = {"color": style.colour, "zorder": OUTLINES + 1, "label": model.label}
    if model.curve is None or model.values is None:
        ax.scatter(model.draws[0], model.draws[1], 1.5, marker=style.marker, lw=0, **shown)  # type: ignore[arg-type]
        return
    ax.plot(*model.curve, lw=1.1, ls=style.line, scalex=False, scaley=False, **shown)  # type: ignore[arg-type]
    in_view = (np.abs(ax.transLimits.transform(model.curve.T) - 0.5) < 0.45).all(axis=1)
    if not in_view.any():
        return
    low, high = model.values[in_view][[0, -1]]
    locator = (
        LogLocator(subs=(1, 2, 5)) if 0 < 30 * low < high else MaxNLocator(20, steps=[1, 2, 5, 10])
    )
    taken: list[Floats] = []
    for value in (each for each in locator.tick_values(low, high) if low <= each <= high):
        point = [float(np.interp(value, model.values, row)) for row in model.curve]
        place = ax.transLimits.transform(point)
        is_clear = all(np.hypot(*(place - other)) > MARK_SPACING for other in taken)
        if is_clear and (np.abs(place - 0.5) < 0.45).all():
            taken.append(place)
            ax.plot(*point, "o", color=style.colour, markersize=2.5, zorder=OUTLINES + 1)
            text = f"{value:.6g}".replace("-", "−")
            ax.annotate(text, (point[0], point[1]), (3, -2), textcoords="offset points", size=6)
