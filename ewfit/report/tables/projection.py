"""The table of projected errors."""

from ewfit.analyses.projection import Outlook, Projection
from ewfit.report.cells import Content, Label, Marked, Number
from ewfit.report.table import Table
from ewfit.report.tables.marks import LIMITED, LIMITED_NOTE, UNCONVERGED, unconverged


def error_cell(outlook: Outlook, name: str) -> Content:
    error = Number(outlook.sd[name], ".1e")
    return Marked(error, LIMITED) if name in outlook.prior_limited else error


def projection_table(found: Projection) -> Table:
    """The posterior's standard deviation of each quantity, at each collider."""
    outlooks = found.colliders.values()
    rows: list[list[Content]] = [
        [Label.of(quantity), *(error_cell(outlook, name) for outlook in outlooks)]
        for name, quantity in found.quantities.items()
    ]
    headings = [o.title if o.converged else Marked(o.title, UNCONVERGED) for o in outlooks]
    point = ", ".join(f"{name} = {value:g}" for name, value in found.at.items())
    notes = [f"Standard deviations of fits to the predictions at {point or 'the default point'}."]
    notes += [LIMITED_NOTE] * any(outlook.prior_limited for outlook in outlooks)
    return Table(
        "projection",
        f"Projected errors: {found.title or found.name}",
        ["Quantity", *headings],
        rows,
        notes,
        [*unconverged(outlook.converged for outlook in outlooks), *found.warnings],
    )
