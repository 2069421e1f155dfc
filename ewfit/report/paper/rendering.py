"""Turns a figure into its files. A worker process imports only this."""

import gc

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ewfit.files.kinds import FIGURES
from ewfit.report.drawing.style import figure_bytes, fix_layout

PREVIEW_DPI = 200


def prepare_worker() -> None:
    """It makes its imports before the first figure is ready, and spends less on collecting."""
    gc.freeze()
    gc.set_threshold(100_000)


def render(figure: Figure, stem: str) -> dict[str, bytes]:
    # On one canvas, the layout and the PNG share the mathematics that has been set.
    if not isinstance(figure.canvas, FigureCanvasAgg):
        FigureCanvasAgg(figure)
    fix_layout(figure)
    contents = {"png": figure_bytes(figure, "png", PREVIEW_DPI), "pdf": figure_bytes(figure, "pdf")}
    return {f"{stem}.{kind}": FIGURES[kind].signed(each) for kind, each in contents.items()}
