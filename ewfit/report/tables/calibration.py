"""The tables of a calibration."""

from ewfit.analyses.calibrate.result import Calibration
from ewfit.report.tables.comparison import LN_B, TableRows, estimate
from ewfit.report.tables.marks import warning_notes
from ewfit.report.typesetting.cells import Content, Number
from ewfit.report.typesetting.table import Table
from ewfit.stats.evidence.decisions import Rate


def rate_row(what: str, rate: Rate) -> list[Content]:
    return [what, estimate(rate), rate.count, Number(rate.upper_limit, "#.3g")]


def calibration_tables(found: Calibration) -> list[Table]:
    """The error rates of the decision, and the thresholds that would give other rates."""
    h0, h1, rule, warnings = found.h0.label, found.h1.label, found.rule, warning_notes(found)
    rows: TableRows = [
        rate_row("Type I error rate", found.type_1_error),
        rate_row("Type II error rate", found.type_2_error),
        ["Expected cost", estimate(found.expected_cost), None, None],
        ["ln B of the real data", estimate(found.observed), None, None],
        rate_row("Its global p-value", found.p_value),
    ]
    notes = [
        f"Type I: {h1} is chosen when {h0} is true. Type II: the reverse.",
        f"{h1} is chosen if ln B > {rule.threshold:z.3g}, from prior odds of {rule.prior_odds:g}, "
        f"C10 = {rule.cost_10:g} and C01 = {rule.cost_01:g}.",
        f"{found.toys:,} toys under each model, with true parameters drawn from its priors; "
        f"seed {found.seed}.",
    ]
    thresholds: TableRows = [
        [Number(each.type_1_rate, "g"), estimate(each.ln_bayes_factor), estimate(each.type_2_error)]
        if each.ln_bayes_factor and each.type_2_error
        else [Number(each.type_1_rate, "g"), None, None]
        for each in found.thresholds
    ]
    is_short = any(each.ln_bayes_factor is None for each in found.thresholds)
    return [
        Table(
            "calibration",
            f"Pseudo-experiments: H0 = {h0}, H1 = {h1}",
            ["Quantity", "Value", "Toys", "95 % upper limit"],
            rows,
            notes,
            warnings,
        ),
        Table(
            "thresholds",
            "Thresholds for a wanted Type I rate",
            ["Type I rate", LN_B, "Type II rate"],
            thresholds,
            ["A blank row needs more toys."] * is_short,
            warnings,
        ),
    ]


def roc_table(found: Calibration) -> Table:
    roc = found.roc
    columns = roc.thresholds.tolist(), roc.type_1_error.tolist(), roc.type_2_error.tolist()
    return Table(
        "roc",
        "Error rates at each threshold",
        [LN_B, "Type I rate", "Type II rate"],
        list(zip(*columns, strict=True)),
        [f"The area under the ROC curve is {roc.area:.4f}."],
        warning_notes(found),
    )
