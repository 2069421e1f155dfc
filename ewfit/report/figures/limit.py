"""The exclusion plot: observed, expected with its bands, future, and a user's own curves."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from textwrap import wrap

import numpy as np
from matplotlib.axes import Axes

from ewfit.analyses.limit.result import BANDS, LimitAt, Limits
from ewfit.analyses.posteriors.scales import AxisScale
from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.inputs.points.curve_table import read_curve
from ewfit.report.drawing.labels import axis_label, legend_text
from ewfit.report.drawing.lettering import figure_text
from ewfit.report.drawing.numbers import named
from ewfit.report.drawing.palette import GREY, Palette
from ewfit.report.drawing.style import LINE_LENGTH, apply_choices, drawing, figure_of
from ewfit.report.drawing.ticks import set_view

CurveFile = str | os.PathLike[str]
# The bands as the LHC's experiments draw them, in shades that differ in grey too.
INNER_BAND, OUTER_BAND = "#4DBB8A", "#F7E35B"
MARGIN = 0.12


def broken(curve: Sequence[LimitAt], gaps: Sequence[tuple[float, float]]) -> list[LimitAt]:
    """In order, with an empty point in each gap, so that no line is drawn across it."""
    places = [each.at or 0.0 for each in curve]
    inner = [(low + high) / 2 for low, high in gaps if min(places) <= low < high <= max(places)]
    return sorted([*curve, *(LimitAt(at, gap="a gap") for at in inner)], key=lambda x: x.at or 0.0)


def hatch_gaps(ax: Axes, x: Floats, curve: Sequence[LimitAt]) -> None:
    """A blank would read as allowed."""
    steps = np.diff([int(bool(each.gap)) for each in curve], prepend=0, append=0)
    spans = zip(np.flatnonzero(steps > 0) - 1, np.flatnonzero(steps < 0), strict=True)
    for k, span in enumerate(spans):
        low, high = x[np.clip(span, 0, len(x) - 1)]
        label = None if k else "No prediction"
        ax.axvspan(low, high, fill=False, hatch="////", color=GREY, linewidth=0, label=label)


def branches(curve: Sequence[LimitAt]) -> dict[tuple[int, int], Floats]:
    """The limits as lines, NaN where one has no point, by their place among the allowed pieces.

    Pieces are counted from the one nearest to the SM, so that a mirror solution has its own lines.
    """
    found: dict[tuple[int, int], Floats] = {}
    for k, each in enumerate(curve):
        pieces = [piece for piece in each.pieces if any(end.limit is not None for end in piece)]
        away = [max(low.value - each.standard, each.standard - high.value) for low, high in pieces]
        for index, piece in enumerate(pieces):
            for side, end in enumerate(piece):
                if end.limit is not None:
                    key = (index - int(np.argmin(away)), side)
                    found.setdefault(key, np.full(len(curve), np.nan))[k] = end.limit
    return found


def draw_line(
    ax: Axes, x: Floats, y: Floats, label: str, is_first: bool = True, **style: object
) -> None:
    """A point that has no neighbour is marked, or it would not show."""
    has_value = np.pad(np.isfinite(x + y), 1)
    alone = has_value[1:-1] & ~has_value[:-2] & ~has_value[2:]
    marker = {"marker": "o", "markevery": alone.tolist(), "markersize": 2} if alone.any() else {}
    named(label, *ax.plot(x, y, label=label * is_first, **marker, **style))  # type: ignore[arg-type]


def shade_excluded(ax: Axes, x: Floats, curve: Sequence[LimitAt]) -> None:
    """From each limit to the next, or to the frame."""
    lines, (bottom, top) = branches(curve), ax.get_ylim()
    none = np.full(len(x), np.nan)
    for (index, side), y in lines.items():
        facing = lines.get((index + (1 if side else -1), 1 - side), none)
        other = np.where(np.isfinite(facing), facing, top if side else bottom)
        # Hatched, as a shade would merge with the outer band in a grey print.
        ax.fill_between(x, y, other, fc="none", ec=GREY, hatch="///", linewidth=0, zorder=1.1)


def scale_of(values: Floats, least_ratio: float) -> str:
    values = values[np.isfinite(values)]
    return "log" if len(values) and 0 < least_ratio * values.min() < values.max() else "linear"


def draw_expected(ax: Axes, x: Floats, curve: Sequence[LimitAt]) -> list[Floats]:
    shown: list[Floats] = []
    for side in ("upper", "lower"):
        none = (np.nan,) * len(BANDS)
        bands = np.transpose([getattr(each.expected, side, none) for each in curve])
        if np.isfinite(bands[2]).any():
            labels = ["Expected", r"$\pm 1\sigma$", r"$\pm 2\sigma$"]
            draw_line(
                ax,
                x,
                bands[2],
                labels[0],
                not shown,
                color="black",
                linestyle=(0, (3, 2)),
                linewidth=0.9,
            )
            for k, colour in ((1, INNER_BAND), (2, OUTER_BAND)):
                style = {"color": colour, "linewidth": 0, "zorder": 1 - k / 10}
                low, high, label = bands[2 - k], bands[2 + k], labels[k] * (not shown)
                band = ax.fill_between(x, low, high, label=label, **style)  # type: ignore[arg-type]
                named(f"Expected ±{k}σ", band)
            shown += list(bands)
    return shown


def plot_limits(
    limits: Limits,
    curves: Iterable[CurveFile] | Mapping[str, CurveFile] = (),
    *,
    ax: Axes | None = None,
) -> Axes:
    """The limits against the other parameter, with the excluded side hatched.

    `curves` are CSV files with a column for each of the two parameters, optionally by label.
    """
    if limits.against is None or len({each.at for each in limits.limits}) < 2:
        raise InputError("a figure needs limits at two or more values; give them with --against")
    files = curves if isinstance(curves, Mapping) else {Path(each).stem: each for each in curves}
    own = {k: read_curve(Path(file), limits.against, limits.parameter) for k, file in files.items()}
    ordered = {title: broken(curve, limits.gaps) for title, curve in limits.curves.items()}
    (first, observed), *future = ordered.items()
    x = np.array([each.at for each in observed], float)

    warnings = ["With warnings, which its table gives"] * bool(limits.warnings)
    if any(each.prior_limited and any(branches([each])) for each in observed):
        warnings.append("Depends on the range of the prior")
    titles = [title for title, _ in future]
    looks = Palette(dict.fromkeys([*titles, *own]), {title: title for title in titles})
    unconverged = [title for title, curve in ordered.items() if not all(c.converged for c in curve)]
    stated = [limits.conventions.sentence] if limits.conventions else []
    lines = [line for text in (*stated, limits.description) for line in wrap(text, LINE_LENGTH)]
    note = "\n".join(map(figure_text, lines))
    with drawing(ax, note=note, unconverged=unconverged, warnings=warnings) as ax:
        shown = list(branches(observed).values())
        for k, y in enumerate(shown):
            draw_line(ax, x, y, first, not k, color="black", linewidth=1.4, zorder=3)
        shown += draw_expected(ax, x, observed)
        for index, (title, curve) in enumerate(future):
            look = looks[index]
            for k, y in enumerate(branches(curve).values()):
                draw_line(ax, x, y, legend_text(title), not k, color=look.ink, linestyle=look.line)
                shown.append(y)
        for index, (label, (own_x, own_y)) in enumerate(own.items(), len(future)):
            look = looks[index]
            draw_line(ax, own_x, own_y, legend_text(label), color=look.ink, linestyle=look.line)
            shown.append(own_y[(own_x >= x[0]) & (own_x <= x[-1])])

        heights = np.concatenate([np.empty(0), *shown])
        ax.set(xscale=scale_of(x, 9.9), yscale=scale_of(heights, 9.9), xlim=(x[0], x[-1]))
        ax.set(xlabel=axis_label(limits.against), ylabel=axis_label(limits.parameter))
        if len(heights := heights[np.isfinite(heights)]):
            frame(ax, heights, observed)
        else:
            ax.text(0.5, 0.5, "Nothing is excluded", ha="center", transform=ax.transAxes, c=GREY)
        apply_choices(figure_of(ax))
        shade_excluded(ax, x, observed)
        hatch_gaps(ax, x, observed)
        for axis in (ax.xaxis, ax.yaxis):
            if axis.get_scale() == "log":
                set_view(axis, AxisScale(is_log=True), *np.log10(axis.get_view_interval()))
    return ax


def frame(ax: Axes, heights: Floats, observed: Sequence[LimitAt]) -> None:
    """Around the curves, and on a linear axis down to an SM value that bounds the range."""
    is_log = ax.get_yscale() == "log"
    ends = np.array([heights.min(), heights.max()])
    ends = np.log(ends) if is_log else ends
    ends += np.array([-1, 1]) * MARGIN * (np.ptp(ends) or abs(ends[0]) or 1)
    low, high = np.exp(ends) if is_log else ends
    starts = [
        each.standard
        for each in observed
        if each.pieces and each.pieces[0][0].value == each.standard
    ]
    ax.set_ylim(starts[0] if starts and not is_log else low, high)
