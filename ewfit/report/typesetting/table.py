"""One table, written for a terminal, CSV, LaTeX or HTML."""

import csv
import html
import io
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ewfit.report.typesetting.cells import Cited, Content, as_cell
from ewfit.report.typesetting.escaping import csv_text, latex_text, printable
from ewfit.report.typesetting.grid import CellGrid, GridRow
from ewfit.report.typesetting.latex import tabular
from ewfit.report.typesetting.references import Paper, papers_in


@dataclass(frozen=True)
class Section:
    """A heading among the rows. CSV leaves it out."""

    title: str


@dataclass(frozen=True)
class Table:
    """`name` selects it on the command line, and names its files in a report.

    `warnings`, such as that a fit has not converged, appear in every format.
    LaTeX cites the papers of `sources` in the notes, after their headings.
    """

    name: str
    title: str
    columns: Sequence[Content]
    rows: Sequence[Sequence[Content] | Section]
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()
    sources: Mapping[str, Sequence[Paper]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for row in self.rows:
            if not isinstance(row, Section) and len(row) != len(self.columns):
                raise ValueError(f"table {self.name!r} has {len(self.columns)} columns: {row}")

    @property
    def grid(self) -> CellGrid:
        rows = [r.title if isinstance(r, Section) else list(map(as_cell, r)) for r in self.rows]
        return CellGrid([as_cell(column) for column in self.columns], rows)

    def to_text(self, width: int | None = None) -> str:
        """Plain text, by default as wide as the terminal. Columns that do not fit move below."""
        from ewfit.report.typesetting.terminal import table_text  # JSON and LaTeX are spared rich

        return table_text(self.title, self.grid, [*self.warnings, *self.notes], width)

    def to_csv(self) -> str:
        """Unrounded numbers, with errors and the ends of intervals in columns of their own."""
        columns: list[list[str | float]] = []
        grid = self.grid
        for index, heading in enumerate(grid.headings):
            cells = [cell.fields() for cell in grid.column(index)]
            for key in dict.fromkeys(key for cell in cells for key in cell) or [""]:
                name = f"{heading.text()} {key}".strip()
                columns.append([name, *(cell.get(key, "") for cell in cells)])
        if self.warnings:
            columns.append(["warning", *[" ".join(self.warnings)] * max(len(grid.column(0)), 1)])
        text = io.StringIO()
        # A table without rows gets one for its warnings.
        rows = (map(csv_field, row) for row in itertools.zip_longest(*columns, fillvalue=""))
        csv.writer(text, lineterminator="\n").writerows(rows)
        return text.getvalue()

    def to_latex(self) -> str:
        """A ``tabular`` with its notes, which needs only the booktabs package."""
        body = tabular(self.grid, self.warnings, self.notes, self.sources)
        return f"% {latex_text(self.title)}\n{body}"

    @property
    def papers(self) -> list[Paper]:
        """All that its LaTeX cites."""
        cells = (cell for row in self.rows if not isinstance(row, Section) for cell in row)
        in_cells = papers_in(*(cell.words for cell in cells if isinstance(cell, Cited)))
        return [*in_cells, *itertools.chain(*self.sources.values())]

    def to_html(self) -> str:
        grid = self.grid
        classes = [' class="number"' * grid.is_numeric(i) for i in range(len(self.columns))]

        def row_html(row: GridRow, tag: str) -> str:
            if isinstance(row, str):
                heading = html.escape(row)
                return f'<tr class="section"><th colspan="{len(classes)}">{heading}</th></tr>'
            cells = zip(classes, row, strict=True)
            return f"<tr>{''.join(f'<{tag}{c}>{cell.html()}</{tag}>' for c, cell in cells)}</tr>"

        return "\n".join(
            [
                f"<table>\n<caption>{html.escape(printable(self.title))}</caption>",
                f"<thead>{row_html(grid.headings, 'th')}</thead>\n<tbody>",
                *(row_html(row, "td") for row in grid.rows),
                "</tbody>\n</table>",
                *(f'<p class="warning">{html.escape(text)}</p>' for text in self.warnings),
                *(f'<p class="note">{html.escape(text)}</p>' for text in self.notes),
            ]
        )

    def __str__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return self.to_html()


def csv_field(content: str | float) -> str:
    if isinstance(content, str):
        return csv_text(content)
    return "" if math.isnan(content) else f"{content:.12g}"
