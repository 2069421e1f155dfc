"""A table with every entry made a cell, as the terminal and LaTeX take it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ewfit.report.typesetting.cells import Cell

GridRow = list[Cell] | str
"""Cells, or the title of a section."""


@dataclass(frozen=True)
class CellGrid:
    headings: list[Cell]
    rows: Sequence[GridRow]

    def column(self, index: int) -> list[Cell]:
        return [row[index] for row in self.rows if not isinstance(row, str)]

    def is_numeric(self, index: int) -> bool:
        return any(cell.is_numeric for cell in self.column(index))
