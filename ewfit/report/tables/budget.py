"""The table of an error budget."""

from ewfit.analyses.budget import ErrorBudget, Source
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.report.tables.marks import FLAT_NOTE, LIMITED, marked, warning_notes
from ewfit.report.typesetting.cells import Content, Label, Number, WithError
from ewfit.report.typesetting.table import Table

ORIGINS = {
    "measurement": "From their measurements",
    "posterior": "From the fit, since not every input is measured",
}


def budget_table(found: ErrorBudget) -> Table:
    """Each prediction with its error from each input, and from all theory errors together."""
    inputs = {name: each for name, each in found.sources.items() if name not in THEORY_PARAMETERS}
    rows: list[list[Content]] = []
    for entry in found.budget.values():
        errors = [*(abs(entry.contributions[name]) for name in inputs), entry.theory]
        cells = [Number(error, ".1e") if error else 0 for error in errors]
        total = marked(WithError(entry.value, entry.total), LIMITED * entry.prior_driven)
        rows.append([Label.of(entry.quantity), total, *cells])
    pairs = (rho for a, row in found.correlation.items() for b, rho in row.items() if a != b)
    notes = [
        "The sources are correlated, so the total is not their sum in quadrature."
        if any(pairs)
        else "Errors add in quadrature.",
        "Any new physics that the fit samples is switched off.",
        *[FLAT_NOTE] * any(entry.prior_driven for entry in found.budget.values()),
    ]
    for origin, words in ORIGINS.items():
        listed = [
            f"{name} = {_source_cell(source)}"
            for name, source in inputs.items()
            if source.origin == origin
        ]
        notes += [f"{words}: {', '.join(listed)}."] if listed else []
    headings = [Label(name, source.quantity.tex) for name, source in inputs.items()]
    return Table(
        "budget",
        f"Error budget: {found.title or found.name}",
        ["Quantity", "Prediction", *headings, "Theory"],
        rows,
        notes,
        warning_notes(found),
    )


def _source_cell(source: Source) -> WithError:
    if source.last_place is None:
        return WithError(source.value, source.error)
    return WithError.measured(source.value, source.error, source.error, source.last_place)
