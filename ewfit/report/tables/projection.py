"""The table of projected errors."""

from ewfit.analyses.projection import Projection
from ewfit.report.cells import Content, Label, Marked, Number
from ewfit.report.table import Table
from ewfit.report.tables.indirect import UNCONVERGED, unconverged


def projection_table(found: Projection) -> Table:
    """The posterior's standard deviation of each quantity, at each collider."""
    outlooks = found.colliders.values()
    rows: list[list[Content]] = [
        [Label.of(quantity), *(Number(outlook.sd[name], ".1e") for outlook in outlooks)]
        for name, quantity in found.quantities.items()
    ]
    headings = [o.title if o.converged else Marked(o.title, UNCONVERGED) for o in outlooks]
    point = ", ".join(f"{name} = {value:g}" for name, value in found.at.items())
    return Table(
        "projection",
        f"Projected errors: {found.title or found.name}",
        ["Quantity", *headings],
        rows,
        [f"Standard deviations of fits to the predictions at {point or 'the default point'}."],
        unconverged(outlook.converged for outlook in outlooks),
    )
