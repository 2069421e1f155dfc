"""The table of bounds on Wilson coefficients."""

from ewfit.analyses.bounds.result import Bound, Bounds
from ewfit.report.tables.marks import OUTSIDE, OUTSIDE_NOTE, marked, warning_notes
from ewfit.report.typesetting.cells import Content, Interval, Label, Number
from ewfit.report.typesetting.table import Table

LIFTED = "†"


def cells(bound: Bound) -> list[Content]:
    if bound.scale is None:
        return ["expansion fails", None]
    plain: list[Content] = [Interval([bound.interval95], bound.sd), Number(bound.scale, "#.3g")]
    marks = "*" if bound.prior_driven else LIFTED * bound.lifted_by_loops
    marks += "!" * (not bound.converged)
    return [marked(cell, marks + OUTSIDE * bool(bound.outside_range)) for cell in plain]


def bounds_table(found: Bounds) -> Table:
    """Each coefficient's 95 % interval and bound on Lambda, alone and with the others free."""
    rows: list[list[Content]] = [
        [Label.of(each), *cells(each.alone), *cells(each.together)] for each in found.coefficients
    ]
    notes = [
        "Central 95 % intervals. Alone: the other coefficients are 0. Together: they are free.",
        "The scale bounds Lambda/sqrt|c|, for C = c/Lambda^2, by the interval's far end.",
        f"{found.conventions.sentence}.",
    ]
    every = [bound for each in found.coefficients for bound in (each.alone, each.together)]
    failures = dict.fromkeys(bound.failure for bound in every if bound.failure)
    notes += [f"No bound is quoted where it is so weak that {' or '.join(failures)}."] * bool(
        failures
    )
    every = [bound for bound in every if not bound.failure]
    if any(bound.lifted_by_loops and not bound.prior_driven for bound in every):
        notes.append(f"{LIFTED} Rests on a flat direction that only running and loops lift.")
    if any(bound.prior_driven for bound in every):
        notes.append("* Set or cut by the prior, so not a bound from the data.")
    notes += ["! Not converged, so not to be trusted."] * (not found.converged)
    notes += [OUTSIDE_NOTE] * any(bound.outside_range for bound in every)
    return Table(
        "bounds",
        f"Bounds: {found.title}",
        [
            "Coefficient",
            "Alone",
            Label("Lambda alone", r"\Lambda_\mathrm{alone}", "TeV"),
            "Together",
            Label("Lambda together", r"\Lambda_\mathrm{together}", "TeV"),
        ],
        rows,
        notes,
        warning_notes(found),
    )
