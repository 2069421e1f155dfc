"""Turns a figure into its files. A worker process imports only this."""

from matplotlib.figure import Figure

from ewfit.files.kinds import FIGURES
from ewfit.report.figures.style import figure_bytes, fix_layout

PREVIEW_DPI = 200


def load() -> None:
    """A worker that runs this has made its imports before the first figure is ready."""


def render(figure: Figure, stem: str) -> dict[str, bytes]:
    fix_layout(figure)
    contents = {"png": figure_bytes(figure, "png", PREVIEW_DPI), "pdf": figure_bytes(figure, "pdf")}
    return {f"{stem}.{kind}": FIGURES[kind].signed(each) for kind, each in contents.items()}
