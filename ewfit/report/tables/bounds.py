"""The table of bounds on Wilson coefficients."""

from ewfit.analyses.bounds.result import Bound, Bounds
from ewfit.report.cells import Content, Interval, Label, Marked, Number
from ewfit.report.table import Table


def cells(bound: Bound) -> list[Content]:
    plain: list[Content] = [Interval([bound.interval95], bound.sd), Number(bound.scale, "#.3g")]
    return [Marked(cell, "*") for cell in plain] if bound.prior_driven else plain


def bounds_table(found: Bounds) -> Table:
    """Each coefficient's 95 % interval and bound on Lambda, alone and with the others free."""
    rows: list[list[Content]] = [
        [Label.of(each), *cells(each.alone), *cells(each.together)] for each in found.coefficients
    ]
    notes = [
        "Central 95 % intervals. Alone: the other coefficients are 0. Together: they are free.",
        "The scale is the lower bound on Lambda for C = ±1/Lambda^2, from the interval's far end.",
    ]
    if any(each.alone.prior_driven or each.together.prior_driven for each in found.coefficients):
        notes.append("* Set or cut by the prior, so not a bound from the data.")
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
        [] if found.converged else ["Not every fit has converged; raise [sampler] draws."],
    )
