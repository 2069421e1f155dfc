"""The table of a goodness of fit."""

from ewfit.analyses.goodness import Goodness
from ewfit.report.tables import marks
from ewfit.report.typesetting.cells import Content, Interval, Label, Number, WithError
from ewfit.report.typesetting.table import Table


def goodness_table(found: Goodness) -> Table:
    """The p-value by pseudo-experiments, beside the asymptotic one."""
    limit = found.upper_limit
    share = WithError(*found.p_value) if limit is None else Interval([(None, limit)], limit / 3)
    rows: list[list[Content]] = [
        [
            f"{found.toys:,} pseudo-experiments",
            marks.marked(share, marks.UNCONVERGED * (not found.converged)),
            Number(found.mean_chi2, ".1f"),
        ],
        ["Asymptotic", Number(found.asymptotic_p_value, ".3g"), Number(found.dof, ".1f")],
    ]
    notes = [
        f"The observed chi2_min is {found.chi2_min:.2f}. Pseudo-experiments are drawn at the best "
        "fit, and also fluctuate the centres of Gaussian priors."
    ]
    notes += ["None reached it, so the p-value is a limit at 95 % confidence."] * (
        limit is not None
    )
    if found.conventions:
        notes.append(found.conventions.sentence)
    notes += [marks.UNCONVERGED_NOTE] * (not found.converged)
    columns: list[Content] = [
        "Method",
        "p-value",
        Label("Mean chi2_min", r"\langle\chi^2_\mathrm{min}\rangle"),
    ]
    title = f"Goodness of fit: {found.title or found.name}"
    return Table("goodness", title, columns, rows, notes, marks.warning_notes(found))
