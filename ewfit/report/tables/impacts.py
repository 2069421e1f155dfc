"""The table of each measurement's impact."""

from ewfit.analyses.impacts import Impacts
from ewfit.report.tables.indirect import estimate, footnote_marks, notes_on
from ewfit.report.tables.marks import warning_notes
from ewfit.report.typesetting.cells import Content, Label, Number
from ewfit.report.typesetting.table import Section, Table

MOST_ROWS = 8


def impacts_table(found: Impacts, is_whole: bool = False) -> Table:
    """For each quantity the largest impacts, or all of them."""
    rows: list[list[Content] | Section] = []
    marks, notes = "", []
    for name in found.shown:
        label, fit = Label.of(found.quantities[name]), found.fit[name]
        rows += [Section(name)] * (len(found.shown) > 1)
        rows.append([label, "nothing", estimate(fit), None, None])
        marks += footnote_marks(fit)
        for key, each in list(found.ranked(name).items())[: None if is_whole else MOST_ROWS]:
            omitted = found.measurements[key]
            measurement = Label(omitted.quantity.name, omitted.quantity.tex, tag=omitted.label)
            changes = Number(each.shift, "+.2f"), Number(each.widening)
            rows.append([label, measurement, estimate(each), *changes])
            marks += footnote_marks(each)
            if more := len(omitted.left_out) - 1:
                notes.append(f"Without {key}, {more} measurements that presuppose it go too.")
    notes = [
        "The shift of the mean is in standard deviations of the full fit, and the width is a ratio "
        "to its width. Changes below 0.03 may be Monte Carlo noise.",
        *dict.fromkeys(notes),
        *notes_on(marks),
    ]
    is_cut = not is_whole and len(found.impacts) > MOST_ROWS
    title = f"{'The largest impacts' if is_cut else 'Impacts'}: {found.title or found.name}"
    columns = ["Quantity", "Without", "Posterior", "Shift", "Width"]
    name = "every" if is_whole else "impacts"
    return Table(name, title, columns, rows, notes, warning_notes(found))
