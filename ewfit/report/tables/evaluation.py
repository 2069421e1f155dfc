"""A user's table of points, with chi2 added."""

import csv
import io
import math
import re

from ewfit.analyses.likelihood.table import Evaluation
from ewfit.arrays import Floats
from ewfit.inputs.points.number_table import SPACES, is_numeric
from ewfit.report.tables import marks
from ewfit.report.typesetting.cells import Content, Number
from ewfit.report.typesetting.table import Table

_FORMULA = re.compile(r"\s*[-=+@]")


def added_columns(found: Evaluation) -> dict[str, Floats]:
    columns = {"chi2": found.chi2, "delta_chi2": found.chi2 - found.chi2_min}
    if found.log_likelihood is not None:
        columns["log_likelihood"] = found.log_likelihood
    return columns


def headings(found: Evaluation) -> list[str]:
    """The table's own, and then ours, which give way to those."""
    titles = list(found.table.titles)
    for name in (*added_columns(found), "status"):
        titles.append(
            next(x for k in range(len(titles) + 1) if (x := "ewfit_" * k + name) not in titles)
        )
    return titles


def evaluation_table(found: Evaluation, most: int | None = None) -> Table:
    """The first `most` rows, by default all."""
    count = min(len(found.table), most or len(found.table))
    rows: list[list[Content]] = [
        [
            *(column[row].strip() for column in found.table.columns),
            *(
                Number(x[row] if math.isfinite(x[row]) else math.nan)
                for x in added_columns(found).values()
            ),
            str(found.status[row]),
        ]
        for row in range(count)
    ]
    notes = [
        f"delta_chi2 is from chi2_min = {found.chi2_min:.2f}. The Standard Model has chi2 = "
        f"{found.chi2_sm:.2f}. Given: {', '.join(found.given)}; {len(found.profiled)} other "
        "parameters are profiled."
    ]
    if found.conventions:
        notes.append(found.conventions.sentence)
    if kept := list(filter(None, found.kept)):
        notes.append(f"Not parameters, and only passed through: {', '.join(kept)}.")
    if count < len(found.table):
        notes.append(f"The first {count} of {len(found.table):,} rows; -o and --csv give all.")
    title = f"chi2 of each point: {found.title or found.name}"
    return Table("points", title, headings(found), rows, notes, marks.warning_notes(found))


def as_text(cell: str) -> str:
    """A spreadsheet must not take a user's text for a formula."""
    return "'" + cell if _FORMULA.match(cell) and not is_numeric(cell) and cell != "-inf" else cell


def evaluation_csv(found: Evaluation) -> str:
    """Every cell as the user wrote it, and our columns in the same dialect."""
    table = found.table
    delimiter = "," if table.delimiter == SPACES else table.delimiter
    cells = (cell for column in table.columns for cell in column[:1000])
    has_commas = delimiter != "," and any("," in cell and is_numeric(cell) for cell in cells)

    def written(value: float) -> str:
        text = f"{value:.10g}" if math.isfinite(value) else ""
        return text.replace(".", ",") if has_commas else text

    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerow(map(as_text, headings(found)))
    own = [
        map(as_text, column) if title in found.kept else iter(column)
        for title, column in zip(table.titles, table.columns, strict=True)
    ]
    ours = [map(written, column.tolist()) for column in added_columns(found).values()]
    writer.writerows(zip(*own, *ours, found.status, strict=True))
    return text.getvalue()
