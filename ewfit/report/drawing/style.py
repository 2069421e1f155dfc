"""How every figure looks: its size, fonts, colours and legend, and how it is saved."""

import io
import math
import os
import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D

from ewfit.errors import InputError, warn
from ewfit.files.kinds import FIGURES
from ewfit.files.writing import write_file
from ewfit.report.drawing.appearance import AXES, COLUMN, appearance
from ewfit.report.drawing.lettering import (
    MISSING_CHARACTERS,
    TRUE_TYPE,
    figure_text,
    keep_true_type,
    lacks_characters,
    user_label,
)
from ewfit.report.drawing.remarks import add_remarks, remarks_of
from ewfit.report.drawing.ticks import plain_ticks, set_range

# The characters that fit above axes of a column's width.
LINE_LENGTH = 52
# In inches: the padding on both sides, and half of the last tick's label.
MARGINS = 0.2

SETTINGS: dict[Any, Any] = {
    # These fonts come with Matplotlib.
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "mathtext.fontset": "stix",
    "text.usetex": False,
    "font.size": 9,
    "figure.constrained_layout.w_pad": 0.05,
    "figure.constrained_layout.h_pad": 0.05,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "axes.linewidth": 0.6,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "patch.linewidth": 0.7,
    "hatch.linewidth": 0.4,
    "legend.fontsize": 8,
    "legend.title_fontsize": 8,
    "xtick.top": True,
    "ytick.right": True,
    **{
        f"{axis}tick.{key}": value
        for axis in "xy"
        for key, value in {
            "direction": "in",
            "minor.visible": True,
            "major.width": 0.6,
            "minor.width": 0.4,
            "minor.size": 1.8,
        }.items()
    },
    **TRUE_TYPE,
    "svg.hashsalt": "ewfit",
}


def journal_style() -> AbstractContextManager[None]:
    """The style of ewfit's figures, for axes that you make yourself."""
    return matplotlib.rc_context(SETTINGS)


@contextmanager
def drawing(
    ax: Axes | None,
    height: float = 2.7,
    width: float = COLUMN,
    note: str = "",
    unconverged: Sequence[str] = (),
    warnings: Sequence[str] = (),
) -> Iterator[Axes]:
    """Axes to draw on: the user's, or new ones in the journal style.

    Afterwards the numeric axes get plain ticks, and whatever has a label goes in a legend above
    the axes, where it hides nothing. The legend's title names the `unconverged`, and gives the
    `warnings` and the `note`.
    """
    if ax is not None:
        yield ax
        _finish(ax, legend_title(note, unconverged, warnings))
        sign_off(figure_of(ax), unconverged, warnings)
        return
    with new_figure(width, height) as figure:
        ax = figure.add_subplot()
        yield ax
        line = round(LINE_LENGTH * figure.get_figwidth() / COLUMN)
        apply_choices(figure)
        if legend := _finish(ax, legend_title(note, unconverged, warnings, line), is_own=True):
            figure.set_figheight(
                figure.get_figheight() + legend.get_window_extent().height / figure.dpi
            )
        sign_off(figure, unconverged, warnings)


@contextmanager
def new_figure(width: float, height: float) -> Iterator[Figure]:
    """The size is for the usual column. For another, the figure keeps its shape and its fonts."""
    chosen = appearance()
    size = chosen.width(width), height * chosen.column / COLUMN
    with journal_style():
        figure = plt.figure(figsize=size, layout="constrained")
        try:
            yield figure
        except BaseException:
            plt.close(figure)
            raise


def apply_choices(figure: Figure) -> None:
    """Gives the axes the user's ranges and labels."""
    chosen = appearance()
    for ax in figure.axes:
        if ax.get_label() == "<colorbar>":
            continue
        for which, axis in zip(AXES, (ax.xaxis, ax.yaxis), strict=True):
            name = chosen.quantities.get(axis.get_label_text(), "")
            if ends := chosen.range_of(name, which):
                set_range(axis, *ends)
            if which in chosen.axis_labels and axis.get_label_text():
                axis.set_label_text(user_label(chosen.axis_labels[which]))


def legend_title(
    note: str, unconverged: Sequence[str], warnings: Sequence[str], width: int = LINE_LENGTH
) -> str:
    """A warning is shown without the remedy that follows its semicolon."""
    causes = dict.fromkeys(warning.partition("; ")[0] for warning in warnings)
    texts = [*_not_converged(unconverged), *causes]
    lines = [figure_text(line) for text in texts for line in textwrap.wrap(text, width)]
    # Our own notes are written for the usual column.
    if appearance().column < COLUMN:
        note = re.sub("([;.]) ", "\\1\n", note)
    return "\n".join(filter(None, [*lines, note]))


def _not_converged(labels: Sequence[str]) -> list[str]:
    return [f"NOT CONVERGED: {', '.join(labels)}"] if labels else []


def sign_off(figure: Figure, unconverged: Sequence[str], warnings: Sequence[str]) -> None:
    """The last step of any drawing: the figure keeps its remarks, and the type of its fonts."""
    keep_true_type(figure)
    add_remarks(figure, not unconverged, [*_not_converged(unconverged), *warnings])
    if lacks_characters(figure) and MISSING_CHARACTERS not in remarks_of(figure).warnings:
        add_remarks(figure, True, [MISSING_CHARACTERS])
        warn(MISSING_CHARACTERS)


def _final_width(ax: Axes, is_own: bool) -> float:
    """In pixels, once the labels have taken their room."""
    figure = figure_of(ax)
    if is_own and len(figure.axes) == 1 and not ax.texts:
        # A whole layout would take as long as drawing the figure.
        labels = ax.yaxis.get_tightbbox(for_layout_only=True)
        taken = ax.bbox.x0 - labels.x0 if labels else 0
        return float(figure.bbox.width - taken - MARGINS * figure.dpi)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    return float(ax.get_window_extent().width)


def _finish(ax: Axes, title: str, is_own: bool = False) -> Legend | None:
    plain_ticks(ax)
    handles, labels = ax.get_legend_handles_labels()
    if not handles and not title:
        return None
    if not handles:
        handles, labels = [Line2D([], [], visible=False)], [""]
    room = _final_width(ax, is_own) if len(handles) > 1 else math.inf
    # Columns of equal length look tidier than as many as fit.
    balanced = {math.ceil(len(handles) / rows) for rows in range(1, len(handles) + 1)}
    for columns in sorted(balanced, reverse=True):
        legend = ax.legend(
            handles,
            labels,
            title=title or None,
            ncols=columns,
            loc="lower left",
            bbox_to_anchor=(0, 1),
            alignment="left",
            frameon=False,
            borderpad=0,
            borderaxespad=0.5,
            labelspacing=0.25,
            columnspacing=1.0,
            handlelength=1.8,
            handletextpad=0.45,
        )
        if legend.get_window_extent().width <= room:
            break
    return legend


def figure_of(drawn: Any) -> Figure:
    """The figure of what a plotting function returns: axes, or an array of them."""
    ax: Any = drawn if isinstance(drawn, Axes) else drawn[0, 0]
    return ax.get_figure(root=True)


def fix_layout(figure: Figure) -> None:
    """Lay a figure out for good, which spares each save a layout and a trial drawing."""
    with journal_style():
        if engine := figure.get_layout_engine():
            engine.execute(figure)
        figure.set_layout_engine(None)


def figure_format(path: str | os.PathLike[str]) -> str:
    if (kind := Path(path).suffix.lower().removeprefix(".")) not in FIGURES:
        raise InputError(
            f"cannot tell a figure's format from {str(path)!r}; use .pdf, .png or .svg"
        )
    return kind


def figure_bytes(figure: Figure, kind: str, dpi: int = 300) -> bytes:
    """The content of a PDF, PNG or SVG file."""
    content = io.BytesIO()
    # Without a date, the same figure is the same file.
    metadata = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}.get(kind)
    with journal_style():
        figure.savefig(content, format=kind, dpi=dpi, metadata=metadata)
    return content.getvalue()


def save_figure(
    figure: Figure, path: str | os.PathLike[str], dpi: int = 300, *, force: bool = False
) -> None:
    """Write a PDF, PNG or SVG file. A figure that was edited is replaced only with `force`."""
    kind = figure_format(path)
    write_file(path, figure_bytes(figure, kind, dpi), FIGURES[kind], force=force)
