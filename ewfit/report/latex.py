"""A table as a booktabs ``tabular``."""

from ewfit.report.escaping import latex_text
from ewfit.report.table import Section, Table

# A column of text with more characters than this is set as a paragraph.
LONG_TEXT = 45


def tabular(table: Table) -> str:
    count = len(table.columns)
    lines = [
        rf"\begin{{tabular}}{{{''.join(_alignment(table, index) for index in range(count))}}}",
        r"\toprule",
        " & ".join(heading.latex() for heading in table.headings) + r" \\",
        r"\midrule",
    ]
    for index, row in enumerate(table.body):
        if isinstance(row, Section):
            lines += [r"\addlinespace"] * (index > 0)
            lines.append(rf"\multicolumn{{{count}}}{{l}}{{\emph{{{latex_text(row.title)}}}}} \\")
        else:
            lines.append(" & ".join(cell.latex() for cell in row) + r" \\")
    lines += [r"\bottomrule", r"\end{tabular}"]
    if remarks := remarks_latex(table):
        lines.append(rf"\par\smallskip{{\footnotesize {remarks}\par}}")
    return "\n".join(lines) + "\n"


def remarks_latex(table: Table) -> str:
    warnings = [rf"\textbf{{{latex_text(warning)}}}" for warning in table.warnings]
    return "\n".join([*warnings, *map(latex_text, table.notes)])


def _alignment(table: Table, index: int) -> str:
    if table.is_numeric(index):
        return "c" if any("±" in cell.text() for cell in table.column(index)) else "r"
    is_long = any(len(cell.text()) > LONG_TEXT for cell in table.column(index))
    return "p{6cm}" if is_long else "l"
