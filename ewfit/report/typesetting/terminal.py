"""A table as plain text. Words wrap and columns move below; a number is never cut."""

import io
import re
import shutil
import textwrap
from collections.abc import Sequence

import rich.box
import rich.console
import rich.table
from rich.cells import cell_len

from ewfit.report.typesetting.cells import Cell, Text
from ewfit.report.typesetting.escaping import printable
from ewfit.report.typesetting.grid import CellGrid

GAP = 2
PIPED_WIDTH = 120
PROSE_WIDTH = 80
NARROWEST_WORDS = 24
RULES = rich.box.Box(" ── \n    \n ── \n    \n    \n    \n    \n ── \n")


class TextColumn:
    """A column's texts, and the least and the most width that it can use."""

    def __init__(self, grid: CellGrid, index: int) -> None:
        cells = grid.column(index)
        self.heading, self.is_numeric = grid.headings[index].text(), grid.is_numeric(index)
        texts = iter(_aligned(cells) if self.is_numeric else [cell.text() for cell in cells])
        self.texts = [
            printable(row) * (index == 0) if isinstance(row, str) else next(texts)
            for row in grid.rows
        ]
        content = max(map(cell_len, self.texts), default=0)
        self.most = max(content, cell_len(self.heading), 1)
        if all(isinstance(cell, Text) for cell in cells):
            words = " ".join(self.texts).split()
            content = min(content, max([NARROWEST_WORDS, *map(cell_len, words)]))
        self.least = max([1, content, *map(cell_len, self.heading.split())])


def table_text(title: str, grid: CellGrid, remarks: Sequence[str], width: int | None) -> str:
    width = width or shutil.get_terminal_size((PIPED_WIDTH, 0)).columns
    first, *others = (TextColumn(grid, index) for index in range(len(grid.headings)))
    groups = [[first]]
    for column in others:
        if len(groups[-1]) > 1 and _span([each.least for each in (*groups[-1], column)]) > width:
            groups.append([first])
        groups[-1].append(column)

    def wrapped(text: str) -> list[str]:
        prose = min(width, PROSE_WIDTH)
        return textwrap.wrap(printable(text), prose, break_long_words=False, break_on_hyphens=False)

    lines = wrapped(title)
    for group in groups:
        lines += _lines(grid, group, width)
    for remark in remarks:
        lines += wrapped(remark)
    return "\n".join(lines) + "\n"


def _lines(grid: CellGrid, columns: Sequence[TextColumn], width: int) -> list[str]:
    # Left to itself, rich would shorten numbers to fit.
    widths = [column.most for column in columns]
    while _span(widths) > width:
        slack = [now - column.least for now, column in zip(widths, columns, strict=True)]
        if max(slack) <= 0:
            break
        widths[slack.index(max(slack))] -= 1

    table = rich.table.Table(box=RULES, padding=(0, GAP - 1, 0, 0), pad_edge=False)
    for column, column_width in zip(columns, widths, strict=True):
        table.add_column(column.heading.rjust(column_width * column.is_numeric), width=column_width)
    for index, row in enumerate(grid.rows):
        if isinstance(row, str) and index > 0:
            table.add_row()
        cells = zip(columns, widths, strict=True)
        table.add_row(*(c.texts[index].rjust(w * c.is_numeric) for c, w in cells))

    text = io.StringIO()
    console = rich.console.Console(
        file=text,
        width=_span(widths) + 2 * GAP,
        color_system=None,
        markup=False,
        emoji=False,
        force_jupyter=False,
    )
    console.print(table)
    # The box has an empty left edge.
    return [line[1:].rstrip() for line in text.getvalue().splitlines()]


def _aligned(cells: Sequence[Cell]) -> list[str]:
    """Texts of one width, lined up at their errors, or else at the ends of their numbers."""
    parts = []
    for cell in cells:
        text = cell.text()
        split = re.search(r" ±| \+\d", text) or re.search(r"( [*†‡!?]+)?$", text)
        parts.append((text[: split.start()], text[split.start() :]) if split else (text, ""))
    left, right = (max((len(part[side]) for part in parts), default=0) for side in (0, 1))
    return [before.rjust(left) + after.ljust(right) for before, after in parts]


def _span(widths: Sequence[int]) -> int:
    return sum(widths) + GAP * (len(widths) - 1)
