"""The numbers that a figure shows, as CSV. They are read from what was drawn."""

import csv
import functools
import html
import io
import math
import re
import weakref
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import Collection, PathCollection, QuadMesh
from matplotlib.container import BarContainer, ErrorbarContainer
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.path import Path
from matplotlib.ticker import FixedLocator

from ewfit.report.drawing.appearance import appearance
from ewfit.report.typesetting.symbols import tex_html
from ewfit.report.typesetting.table import csv_field

COLUMNS = ("series", "panel", "piece", "x", "y", "x_low", "x_high", "y_low", "y_high", "value")
Row = dict[str, Any]

_names: weakref.WeakKeyDictionary[Artist, str] = weakref.WeakKeyDictionary()


def named(name: str, *drawn: Any) -> None:
    """Enters these in the figure's numbers, as is anything that has a label in the legend.

    For axes it is the name of the panel.
    """
    for each in drawn:
        for artist in each.get_children() if isinstance(each, ErrorbarContainer) else [each]:
            _names[artist] = name


def numbers_csv(figure: Figure) -> str:
    """A row for each point. A `piece` counts the separate lines or outlines of a series."""
    rows: list[Row] = []
    for ax in figure.axes:
        if ax.get_label() != "<colorbar>":
            rows += _rows_of(ax)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    # Most fields are names, and stand in thousands of rows.
    field = functools.cache(csv_field)
    writer.writerows([field(row[key]) if key in row else "" for key in COLUMNS] for row in rows)
    return text.getvalue()


def _rows_of(ax: Axes) -> Iterator[Row]:
    x, y = (_axis_name(axis) for axis in (ax.xaxis, ax.yaxis))
    panel = _names.get(ax) or " against ".join(filter(None, (y, x)))
    categories = {"x": _categories(ax.xaxis), "y": _categories(ax.yaxis)}
    pieces: dict[str, int] = {}
    for label, found in _series(ax):
        name = _plain(label)
        for piece in found:
            pieces[name] = pieces.get(name, 0) + 1
            for row in piece:
                if _placed(row, categories):
                    yield row | {"series": name, "panel": panel, "piece": pieces[name]}


def _placed(row: Row, categories: dict[str, dict[int, str]]) -> bool:
    """Puts the names of rows and columns in place of their numbers. False if it is not shown."""
    for which, names in categories.items():
        if names and which in row:
            if not math.isfinite(row[which]) or round(row[which]) not in names:
                return False
            row[which] = names[round(row[which])]
    return all(isinstance(each, str) or math.isfinite(each) for each in map(row.get, "xy", (0, 0)))


def _series(ax: Axes) -> Iterator[tuple[str, list[list[Row]]]]:
    in_containers = set()
    for container in ax.containers:
        children = container.get_children()
        in_containers.update(children)
        if not (name := children and _name(children[0], container.get_label())):
            continue
        if isinstance(container, BarContainer):
            yield name, [[_bar(each, container.orientation == "horizontal") for each in container]]
        elif isinstance(container, ErrorbarContainer):
            yield name, [_with_errors(container)]
    for artist in (*ax.lines, *ax.patches, *ax.collections):
        if isinstance(artist, QuadMesh):
            yield _names.get(artist, "Map"), [_cells(artist)]
        elif artist in in_containers or not (name := _name(artist, artist.get_label())):
            continue
        elif isinstance(artist, ContourSet):
            for level, path in zip(artist.levels, artist.get_paths(), strict=True):
                yield name, [[row | {"value": level} for row in each] for each in _outlines(path)]
        else:
            yield name, [piece for piece in _pieces(ax, artist) if piece]


def _name(artist: Artist, label: object) -> str:
    return _names.get(artist) or ("" if not label or str(label).startswith("_") else str(label))


def _pieces(ax: Axes, artist: Artist) -> list[list[Row]]:
    # A line or a band across the axes has a place along only one of them.
    transform = artist.get_data_transform() if isinstance(artist, Patch) else artist.get_transform()
    across = {"x": ax.get_xaxis_transform(), "y": ax.get_yaxis_transform()}
    for k, (which, blended) in enumerate(across.items()):
        if transform is blended and isinstance(artist, Line2D):
            return [[{which: np.asarray(artist.get_xydata())[0, k]}]]
        if transform is blended and isinstance(artist, Rectangle):
            low, high = artist.get_bbox().get_points()[:, k]
            return [[{f"{which}_low": low, f"{which}_high": high}]]
    if isinstance(artist, Line2D):
        return [_points(artist.get_xydata())]
    if isinstance(artist, PathCollection):
        return [_points(artist.get_offsets())]
    paths = artist.get_paths() if isinstance(artist, Collection) else [artist.get_path()]  # type: ignore[attr-defined]
    return [outline for path in paths for outline in _outlines(path)]


def _points(points: Any) -> list[Row]:
    return [{"x": x, "y": y} for x, y in np.asarray(points, float).reshape(-1, 2).tolist()]


def _outlines(path: Path) -> list[list[Row]]:
    vertices = np.asarray(path.vertices)
    if path.codes is None:
        return [_points(vertices)]
    starts = np.flatnonzero(np.asarray(path.codes) == Path.MOVETO)
    return [_points(each) for each in np.split(vertices, starts[1:])]


def _bar(bar: Rectangle, is_horizontal: bool) -> Row:
    """Its tip, and as `low` the place where it starts."""
    (left, bottom), width, height = bar.get_xy(), bar.get_width(), bar.get_height()
    if is_horizontal:
        return {"x": left + width, "y": bottom + height / 2, "x_low": left}
    return {"x": left + width / 2, "y": bottom + height, "y_low": bottom}


def _with_errors(container: ErrorbarContainer) -> list[Row]:
    points, _, bars = container.lines
    ends = [[np.asarray(path.vertices) for path in each.get_paths()] for each in bars]
    rows = _points(points.get_xydata() if points else [each.mean(axis=0) for each in ends[0]])
    sides = [0] * container.has_xerr + [1] * container.has_yerr
    for k, segments in zip(sides, ends, strict=True):
        for row, segment in zip(rows, segments, strict=True):
            if len(segment):
                row[f"{'xy'[k]}_low"], row[f"{'xy'[k]}_high"] = segment[:, k]
    return rows


def _cells(mesh: QuadMesh) -> list[Row]:
    corners = np.asarray(mesh.get_coordinates())
    low, high = corners[:-1, :-1].reshape(-1, 2), corners[1:, 1:].reshape(-1, 2)
    values: Any = np.ma.filled(np.ma.asarray(mesh.get_array(), float), np.nan).ravel()
    axes: Any = mesh.axes
    # The edges of a cell lie half way to the next, on the axis's own scale.
    scale = axes.transScale
    centres = scale.inverted().transform((scale.transform(low) + scale.transform(high)) / 2)
    return [row | {"value": value} for row, value in zip(_points(centres), values, strict=True)]


def _categories(axis: Axis) -> dict[int, str]:
    """The labels of an axis that has a name at each whole number."""
    locator = axis.get_major_locator()
    if not isinstance(locator, FixedLocator) or axis.get_scale() != "linear":
        return {}
    places = locator()
    labels = axis.get_major_formatter().format_ticks(list(places))
    return {round(place): _plain(label) for place, label in zip(places, labels, strict=True)}


def _axis_name(axis: Axis) -> str:
    return appearance().quantities.get(axis.get_label_text()) or _plain(axis.get_label_text())


def _plain(label: str) -> str:
    """A label on one line, with its mathematics in letters where that can be done."""

    def in_letters(match: re.Match[str]) -> str:
        written = (tex_html(match[1]) or match[1]).replace("<sub>", "_").replace("<sup>", "^")
        return html.unescape(re.sub(r"</?\w+>", "", written))

    return " ".join(re.sub(r"(?<!\\)\$(.+?)\$", in_letters, label).replace("\\$", "$").split())
