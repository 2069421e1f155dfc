"""The tables of a projection: the errors, what limits them, and the significance of a signal."""

from ewfit.analyses.projection.result import ErrorShare, Outlook, Projection
from ewfit.report.tables.marks import LIMITED, LIMITED_NOTE, UNCONVERGED, unconverged_notes
from ewfit.report.typesetting.cells import Content, Label, Marked, Number
from ewfit.report.typesetting.table import Table

MOST_SOURCES = 3
LEAST_SHOWN = 0.05
DIRECT = 0.9
THEORY_KINDS = ("prediction", "extraction")


def projection_tables(found: Projection) -> list[Table]:
    has_signal = any(outlook.discovery for outlook in found.colliders.values())
    discovery = [discovery_table(found)] if has_signal else []
    return [projection_table(found), limits_table(found), *discovery]


def heading(outlook: Outlook) -> Content:
    return outlook.title if outlook.converged else Marked(outlook.title, UNCONVERGED)


def warnings_of(found: Projection) -> list[str]:
    return [
        *unconverged_notes(each.converged for each in found.colliders.values()),
        *found.warnings,
    ]


def error_cell(outlook: Outlook, name: str) -> Content:
    error = Number(outlook.sd[name], ".1e")
    return Marked(error, LIMITED) if name in outlook.prior_limited else error


def truth(found: Projection) -> str:
    point = ", ".join(f"{name} = {value:g}" for name, value in found.at.items())
    if found.centre == "sm":
        return "the Standard Model's predictions" + f" at {point}" * bool(point)
    return f"the predictions at {point or 'the default point'}"


def projection_table(found: Projection) -> Table:
    """The posterior's standard deviation of each quantity, at each collider."""
    outlooks = found.colliders.values()
    rows: list[list[Content]] = [
        [Label.of(quantity), *(error_cell(outlook, name) for outlook in outlooks)]
        for name, quantity in found.quantities.items()
    ]
    notes = [f"Standard deviations of fits to {truth(found)}."]
    unnamed = [each for key, each in found.colliders.items() if key == each.collider]
    if own := [f"{each.theory} for {each.title}" for each in unnamed if each.theory]:
        notes.append(f"Theory errors: {', '.join(own)}.")
    notes += [LIMITED_NOTE] * any(outlook.prior_limited for outlook in outlooks)
    return Table(
        "projection",
        f"Projected errors: {found.title or found.name}",
        ["Quantity", *map(heading, outlooks)],
        rows,
        notes,
        warnings_of(found),
    )


def source_text(each: ErrorShare, outlook: Outlook) -> str:
    remark = " (today)" * (each.kind == "today" and outlook.theory is not None)
    remark += " (prior)" * (each.kind == "prior") + " (recalled)" * (
        each.source in outlook.recalled
    )
    return f"{each.source}{remark} {each.share:.0%}"


def limits_table(found: Projection) -> Table:
    rows: list[list[Content]] = []
    for name, quantity in found.quantities.items():
        for outlook in found.colliders.values():
            shares = outlook.limited_by.get(name, ())
            is_direct = any(each.source == name and each.share > DIRECT for each in shares)
            if is_direct or not outlook.sd[name]:
                continue
            largest = [each for each in shares if each.share >= LEAST_SHOWN] or shares
            text = ", ".join(source_text(each, outlook) for each in largest[:MOST_SOURCES])
            theory = sum(each.share for each in shares if each.kind in THEORY_KINDS)
            rows.append(
                [
                    Label.of(quantity),
                    heading(outlook),
                    Number(theory, ".0%") if shares else None,
                    text or "the prior",
                ]
            )
    note = (
        "Shares of the variance, from each measurement's own error and from each shared or theory "
        "error. Theory is the sum for the errors of prediction and extraction that exceed 1 %. "
        f"A quantity is left out where its own measurement gives over {DIRECT:.0%}."
    )
    columns = ["Quantity", "Collider", "Theory", "Largest shares"]
    return Table("limits", "What limits the errors", columns, rows, [note], warnings_of(found))


def discovery_table(found: Projection) -> Table:
    rows: list[list[Content]] = [
        [
            heading(outlook),
            Number(each.delta_chi2, ".1f"),
            Number(each.dof, "d"),
            Number(each.sigmas, ".1f"),
        ]
        for outlook in found.colliders.values()
        if (each := outlook.discovery)
    ]
    note = (
        f"By how much the Standard Model's chi2 exceeds the model's, for data at {truth(found)}. "
        "Sigmas is the median significance, by Wilks' theorem for the model's free parameters."
    )
    columns = ["Collider", "Delta chi2", "Parameters", "Sigmas"]
    return Table(
        "discovery", "Significance of the signal", columns, rows, [note], warnings_of(found)
    )
