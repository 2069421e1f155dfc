"""The tables of a fit's sensitivity to one prior."""

import math
import textwrap

from ewfit.analyses.sensitivity import Sensitivity, UnderPrior
from ewfit.report.tables.marks import (
    FLAT_NOTE,
    LIMITED,
    OUTSIDE,
    OUTSIDE_NOTE,
    marked,
    warning_notes,
)
from ewfit.report.typesetting.cells import Content, Interval, Label, Marked, Number, WithError
from ewfit.report.typesetting.table import Table

LONGEST_PRIOR = 48


def prior_label(row: UnderPrior) -> Content:
    text = textwrap.shorten(row.prior, LONGEST_PRIOR, placeholder=" ...")
    if row.cut_to:
        text += " within {:g} to {:g}".format(*row.cut_to)
    marks = "!" * (not row.converged) + LIMITED * row.prior_driven
    return marked(text, marks + OUTSIDE * bool(row.outside_range))


def prior_notes(found: Sensitivity) -> list[str]:
    """What the labels of the priors leave unsaid."""
    rows = found.priors
    notes = [f"In full: {row.prior}." for row in rows if LONGEST_PRIOR < len(row.prior) < 400]
    if found.kept_as_measurement:
        notes.append(f"The Gaussian prior of {found.parameter} stays in, as a measurement.")
    if any(row.cut_to for row in rows):
        notes.append("Within: the measured quantities have predictions only in that range.")
    if any(row.allowed_share < 1 for row in rows):
        notes.append("The priors are normalised over what the model allows.")
    notes += ["! Not converged, so not to be trusted."] * any(not row.converged for row in rows)
    notes += [FLAT_NOTE] * any(row.prior_driven for row in rows)
    return notes + [OUTSIDE_NOTE] * any(row.outside_range for row in rows)


def sensitivity_table(found: Sensitivity) -> Table:
    """The parameter's posterior under each prior."""
    rows: list[list[Content]] = []
    for row in found.priors:
        evidence = WithError(row.ln_evidence.value, row.ln_evidence.error)
        rows.append(
            [
                prior_label(row),
                WithError(row.mean, row.sd),
                Interval([row.central95], row.sd),
                Number(row.shifts[found.parameter], "+.2f"),
                evidence if row.ln_evidence.reliable else Marked(evidence, "?"),
                Number(row.kl),
                Number(row.expected_kl),
            ]
        )
    notes = [
        "Shift: of the mean, in standard deviations under the first prior, the fit's own.",
        "KL: from this parameter's prior to its posterior, in nats; found and expected.",
        *prior_notes(found),
    ]
    if not all(row.ln_evidence.reliable for row in found.priors):
        notes.append("? A few weights dominate this evidence, so do not trust it.")
    if any(math.isnan(row.expected_kl) for row in found.priors):
        notes.append("n/a: other parameters mimic this one, or the model cuts into the prior.")
    quantity = Label.of(found.quantities[found.parameter])
    return Table(
        "sensitivity",
        f"Sensitivity to the prior of {found.parameter}: {found.name}",
        ["Prior", quantity, "Central 95 %", "Shift", "ln Z", "KL", "Expected KL"],
        rows,
        notes,
        warning_notes(found),
    )


def shifts_table(found: Sensitivity) -> Table:
    """How far every quantity moves under each of the other priors."""
    others = found.priors[1:]
    rows: list[list[Content]] = [
        [Label(name, quantity.tex), *(Number(row.shifts[name], "+.2f") for row in others)]
        for name, quantity in found.quantities.items()
    ]
    return Table(
        "shifts",
        f"Shifts from the prior of {found.parameter}: {found.name}",
        ["Quantity", *map(prior_label, others)],
        rows,
        ["Of each mean, in standard deviations under the fit's own prior.", *prior_notes(found)],
        warning_notes(found),
    )
