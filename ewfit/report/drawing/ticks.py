"""Ticks that show each number in full, with no offset or common factor, and that never touch."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import (
    AutoLocator,
    Formatter,
    LogFormatterSciNotation,
    LogLocator,
    MaxNLocator,
    NullFormatter,
)

from ewfit.analyses.posteriors.scales import AxisScale
from ewfit.errors import InputError, Location

# In units of the font size.
DIGIT_WIDTH, LINE_HEIGHT, CLEARANCE = 0.52, 1.4, 1.0


def tick_labels(values: Sequence[float]) -> list[str]:
    """Evenly spaced values, each with the digits that tell it from its neighbours."""
    largest = max(map(abs, values), default=0.0)
    power = math.floor(math.log10(largest)) if largest and not 1e-4 < largest < 1e6 else 0
    scaled = np.array(values) / 10.0**power
    step = abs(scaled[1] - scaled[0]) if len(values) > 1 else 1e-10
    exact = (d for d in range(15) if abs(scaled.round(d) - scaled).max(initial=0) < step / 100)
    decimals = next(exact, 15)
    labels = [f"{x:z.{decimals}f}".replace("-", "−") for x in scaled]
    if not power:
        return labels
    return [rf"${x}\times10^{{{power}}}$" if x.strip("0.") else "0" for x in labels]


class PlainFormatter(Formatter):
    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:.10g}"

    def format_ticks(self, values: list[float]) -> list[str]:
        return tick_labels(values)


class RoomyLocator(MaxNLocator):
    """Takes as many ticks as leave room between their labels.

    None is within the share `inset` of either end, where it would meet the next panel's.
    """

    def __init__(self, inset: float = 0.0) -> None:
        super().__init__(steps=[1, 2, 5, 10], min_n_ticks=2)
        self.inset = inset

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        axis: Any = self.axis
        label = axis.majorTicks[0].label1
        is_horizontal = axis.axis_name == "x"
        box = axis.axes.bbox
        length = (box.width if is_horizontal else box.height) * 72 / axis.axes.figure.dpi
        low, high = sorted(vmin + (vmax - vmin) * np.array([self.inset, 1 - self.inset]))
        for bins in range(8, 0, -1):
            self.set_params(nbins=bins)
            ticks = super().tick_values(low, high)
            if len(ticks) < 2:
                break
            digits = max(len(text.replace(r"\times", "")) for text in tick_labels(ticks))
            is_lengthwise = is_horizontal and not label.get_rotation()
            needed = (digits * DIGIT_WIDTH if is_lengthwise else LINE_HEIGHT) + CLEARANCE
            if abs((ticks[1] - ticks[0]) / (vmax - vmin)) * length >= needed * label.get_size():
                break
        return [tick for tick in ticks if low <= tick <= high] if self.inset else ticks


def log_x_axis(ax: Axes, low: float, high: float) -> None:
    """A logarithmic axis, labelled with plain numbers."""
    ax.set(xscale="log", xlim=(low, high))
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 200 * low else (1,)))
    ax.xaxis.set(major_formatter="{x:g}", minor_formatter=NullFormatter())


def set_view(axis: Axis, scale: AxisScale, low: float, high: float) -> None:
    """Shows the places from `low` to `high` along a scale."""
    name = axis.axis_name  # type: ignore[attr-defined]
    if scale.is_log:
        axis.axes.set(**{f"{name}scale": "log"})
        axis.set_minor_formatter(NullFormatter())
        if high - low < 1:
            axis.set(major_locator=RoomyLocator(), major_formatter=PlainFormatter())
        elif high - low < 2.3:
            steps = (1, 2, 5) if high - low < 1.5 else (1, 3)
            axis.set(major_locator=LogLocator(subs=steps), major_formatter="{x:g}")
    axis.axes.set(**{f"{name}lim": scale.value([low, high])})


def set_range(axis: Axis, low: float, high: float) -> None:
    """Shows the range that a user has chosen."""
    name = axis.axis_name  # type: ignore[attr-defined]
    if axis.get_scale() != "log":
        axis.axes.set(**{f"{name}lim": (high, low) if axis.get_inverted() else (low, high)})
    else:
        axis.set(major_locator=LogLocator(), major_formatter=LogFormatterSciNotation())
        set_view(axis, AxisScale(True), *places_of(AxisScale(True), (low, high)))


def places_of(scale: AxisScale, ends: tuple[float, float]) -> tuple[float, float]:
    """Where the ends of a user's range lie along a scale."""
    if scale.is_log and ends[0] <= 0:
        raise InputError("the range of a logarithmic axis must start above 0", Location("--range"))
    low, high = scale.place(np.array(ends))
    return float(low), float(high)


def plain_ticks(ax: Axes) -> None:
    """Replaces Matplotlib's automatic ticks, and leaves those that were chosen."""
    for axis in (ax.xaxis, ax.yaxis):
        if axis.get_scale() == "linear" and type(axis.get_major_locator()) is AutoLocator:
            axis.set_major_locator(RoomyLocator())
            axis.set_major_formatter(PlainFormatter())
