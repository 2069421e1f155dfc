"""The table of a model's own S, T, U and vertex terms."""

from ewfit.analyses.model_shifts import ModelShifts
from ewfit.physics.new_physics.shift_quantities import OBLIQUE_NAMES
from ewfit.report.tables import marks
from ewfit.report.typesetting.cells import Content, Interval, Label, Number, WithError
from ewfit.report.typesetting.table import Table


def shifts_table(found: ModelShifts) -> Table:
    oblique = [name for name in OBLIQUE_NAMES if name in found.shifts]
    oblique = oblique if len(oblique) > 1 else []
    rows: list[list[Content]] = []
    for name, each in found.shifts.items():
        mark = marks.UNCONVERGED * (not found.converged) + marks.LIMITED * each.prior_driven
        cells = WithError(each.mean, each.sd), Interval(each.hdi95, each.sd)
        correlations = (Number(found.correlation[name][other]) for other in oblique)
        rows.append(
            [Label.of(each.quantity), *(marks.marked(c, mark) for c in cells), *correlations]
        )
    notes = ["Intervals are those of highest density. The shifts that are not listed are zero."]
    notes += [marks.FLAT_NOTE] * any(each.prior_driven for each in found.shifts.values())
    notes += [marks.UNCONVERGED_NOTE] * (not found.converged)
    columns: list[Content] = [
        "Shift",
        "Posterior",
        "95 % interval",
        *(Label(n, n) for n in oblique),
    ]
    title = f"The model's shifts{', and their correlations' * bool(oblique)}"
    title += f": {found.title or found.name}"
    return Table("shifts", title, columns, rows, notes, marks.warning_notes(found))
