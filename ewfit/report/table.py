"""One table, written for a terminal, CSV, LaTeX or HTML."""

import csv
import html
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass

from ewfit.report.cells import Cell, Content, as_cell
from ewfit.report.escaping import csv_text, latex_text, printable


@dataclass(frozen=True)
class Section:
    """A heading among the rows. CSV leaves it out."""

    title: str


@dataclass(frozen=True)
class Table:
    """`name` selects it on the command line, and names its files in a report.

    `warnings`, such as that a fit has not converged, appear in every format.
    """

    name: str
    title: str
    columns: Sequence[Content]
    rows: Sequence[Sequence[Content] | Section]
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()

    def __post_init__(self) -> None:
        for row in self.rows:
            if not isinstance(row, Section) and len(row) != len(self.columns):
                raise ValueError(f"table {self.name!r} has {len(self.columns)} columns: {row}")

    @property
    def headings(self) -> list[Cell]:
        return [as_cell(column) for column in self.columns]

    @property
    def body(self) -> list[list[Cell] | Section]:
        return [row if isinstance(row, Section) else list(map(as_cell, row)) for row in self.rows]

    def column(self, index: int) -> list[Cell]:
        return [as_cell(row[index]) for row in self.rows if not isinstance(row, Section)]

    def is_numeric(self, index: int) -> bool:
        return any(cell.is_numeric for cell in self.column(index))

    def to_text(self, width: int | None = None) -> str:
        """Plain text, by default as wide as the terminal. Columns that do not fit move below."""
        from ewfit.report.terminal import table_text

        return table_text(self, width)

    def to_csv(self) -> str:
        """Unrounded numbers, with errors and the ends of intervals in columns of their own."""
        columns: list[list[str | float]] = []
        for index, heading in enumerate(self.headings):
            cells = [cell.fields() for cell in self.column(index)]
            for key in dict.fromkeys(key for cell in cells for key in cell) or [""]:
                name = f"{heading.text()} {key}".strip()
                columns.append([name, *(cell.get(key, "") for cell in cells)])
        if self.warnings:
            columns.append(["warning", *[" ".join(self.warnings)] * len(self.column(0))])
        text = io.StringIO()
        rows = ([_csv_field(field) for field in row] for row in zip(*columns, strict=True))
        csv.writer(text, lineterminator="\n").writerows(rows)
        return text.getvalue()

    def to_latex(self) -> str:
        """A ``tabular`` with its notes, which needs only the booktabs package."""
        from ewfit.report.latex import tabular

        return f"% {latex_text(self.title)}\n{tabular(self)}"

    def to_html(self) -> str:
        classes = [' class="number"' * self.is_numeric(i) for i in range(len(self.columns))]

        def row_html(row: list[Cell] | Section, tag: str) -> str:
            if isinstance(row, Section):
                heading = html.escape(row.title)
                return f'<tr class="section"><th colspan="{len(classes)}">{heading}</th></tr>'
            cells = zip(classes, row, strict=True)
            return f"<tr>{''.join(f'<{tag}{c}>{cell.html()}</{tag}>' for c, cell in cells)}</tr>"

        return "\n".join(
            [
                f"<table>\n<caption>{html.escape(printable(self.title))}</caption>",
                f"<thead>{row_html(self.headings, 'th')}</thead>\n<tbody>",
                *(row_html(row, "td") for row in self.body),
                "</tbody>\n</table>",
                *(f'<p class="warning">{html.escape(text)}</p>' for text in self.warnings),
                *(f'<p class="note">{html.escape(text)}</p>' for text in self.notes),
            ]
        )

    def __str__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return self.to_html()


def _csv_field(field: str | float) -> str:
    if isinstance(field, str):
        return csv_text(field)
    return "" if math.isnan(field) else f"{field:.12g}"
