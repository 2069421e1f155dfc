"""A table as a booktabs ``tabular``."""

from collections.abc import Mapping, Sequence

from ewfit.report.typesetting.cells import Cell
from ewfit.report.typesetting.escaping import latex_text
from ewfit.report.typesetting.grid import CellGrid, GridRow
from ewfit.report.typesetting.references import Paper, cite

# Text with more characters than this is set as a paragraph.
LONG_TEXT = 45
# A page holds this many lines. A longer table continues in another tabular.
PAGE_LINES = 46


def tabular(
    grid: CellGrid,
    warnings: Sequence[str],
    notes: Sequence[str],
    sources: Mapping[str, Sequence[Paper]],
) -> str:
    alignments = "".join(_alignment(grid, index) for index in range(len(grid.headings)))
    parts = [_part(grid, alignments, rows) for rows in _pages(grid.rows)]
    bold = [rf"\textbf{{{latex_text(warning)}}}" for warning in warnings]
    body = "\\par\\smallskip\n".join(f"{part}\n" for part in parts)
    cited = [f"{latex_text(heading)}{cite(each)}." for heading, each in sources.items() if each]
    if remarks := "\n".join([*bold, *map(latex_text, notes), *cited]):
        body += f"\\par\\nopagebreak\\smallskip\n{{\\footnotesize {remarks}\\par}}\n"
    return body


def _pages(body: Sequence[GridRow]) -> list[list[GridRow]]:
    pages: list[list[GridRow]] = [[]]
    lines = 0
    for row in body:
        texts = [] if isinstance(row, str) else [c.text() for c in row if not c.is_numeric]
        height = 1 + max(map(len, texts), default=0) // LONG_TEXT
        if pages[-1] and lines + height > PAGE_LINES:
            pages.append([])
            lines = 0
        pages[-1].append(row)
        lines += height
    return pages


def _part(grid: CellGrid, alignments: str, rows: Sequence[GridRow]) -> str:
    lines = [
        rf"\begin{{tabular}}{{{alignments}}}",
        r"\toprule",
        " & ".join(heading.latex() for heading in grid.headings) + r" \\",
        r"\midrule",
    ]
    for index, row in enumerate(rows):
        if isinstance(row, str):
            title = rf"\emph{{{latex_text(row)}}}"
            lines += [r"\addlinespace"] * (index > 0)
            lines.append(rf"\multicolumn{{{len(grid.headings)}}}{{l}}{{{title}}} \\")
        else:
            lines.append(" & ".join(map(_cell, row)) + r" \\")
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def _alignment(grid: CellGrid, index: int) -> str:
    if grid.is_numeric(index):
        return "c" if any("±" in cell.text() for cell in grid.column(index)) else "r"
    return "l"


def _cell(cell: Cell) -> str:
    is_long = not cell.is_numeric and len(cell.text()) > LONG_TEXT
    return rf"\parbox[t]{{8cm}}{{\raggedright {cell.latex()}\strut}}" if is_long else cell.latex()
