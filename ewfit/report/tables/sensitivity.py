"""The tables of a fit's sensitivity to one prior."""

import math
import textwrap

from ewfit.analyses.sensitivity import Sensitivity, UnderPrior
from ewfit.report.cells import Content, Estimate, Interval, Label, Marked, Number
from ewfit.report.table import Table

LONGEST_PRIOR = 48


def prior_label(row: UnderPrior) -> Content:
    text = textwrap.shorten(row.prior, LONGEST_PRIOR, placeholder=" ...")
    return text if row.converged else Marked(text, "!")


def warnings(found: Sensitivity) -> list[str]:
    return [] if found.converged else ["! This fit has not converged; raise [sampler] draws."]


def sensitivity_table(found: Sensitivity) -> Table:
    """The parameter's posterior under each prior."""
    rows: list[list[Content]] = []
    for row in found.priors:
        evidence = Estimate(row.ln_evidence.value, row.ln_evidence.error)
        rows.append(
            [
                prior_label(row),
                Estimate(row.mean, row.sd),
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
        warnings(found),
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
        ["Of each mean, in standard deviations under the fit's own prior."],
        warnings(found),
    )
