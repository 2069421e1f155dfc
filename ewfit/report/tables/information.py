"""The tables of a fit's information, and of the divergences between two fits."""

import math
from pathlib import PurePath

from ewfit.analyses.compare.comparable import distinct
from ewfit.analyses.information.divergence import Divergences
from ewfit.analyses.information.gain import Information
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.report.tables.marks import FLAT_NOTE, LIMITED, marked, warning_notes
from ewfit.report.typesetting.cells import Content, Label, Number, Rounded, WithError
from ewfit.report.typesetting.table import Table
from ewfit.stats.summaries.divergences import Divergence


def with_error(found: Divergence) -> Content:
    return WithError(found.value, found.error) if math.isfinite(found.value) else Number(math.inf)


def gain_table(found: Information) -> Table:
    """Each parameter's error beside its Cramér-Rao bound, and its gain over the prior."""
    rows: list[list[Content]] = [
        [
            Label.of(each.quantity),
            marked(Rounded(each.best, each.sd), LIMITED * each.prior_driven),
            marked(Number(each.sd, "#.3g"), LIMITED * each.prior_driven),
            Number(each.cramer_rao, "#.3g"),
            Number(each.kl),
        ]
        for each in found.parameters.values()
    ]
    return Table(
        "information",
        f"Information: {found.name}",
        ["Parameter", "Best fit", "Posterior sd", "Cramér-Rao", "KL"],
        [*rows, ["All together", None, None, None, with_error(found.kl)]],
        [
            "KL: the Kullback-Leibler divergence from prior to posterior, in nats.",
            "Cramér-Rao: the least error that the Fisher matrix at the best fit allows.",
            *[FLAT_NOTE] * any(each.prior_driven for each in found.parameters.values()),
        ],
        warning_notes(found),
    )


def shares_table(found: Information) -> Table:
    """Each measurement's share of the information on each parameter but the theory errors."""
    shown = [name for name in found.parameters if name not in THEORY_PARAMETERS]
    shown = shown or list(found.parameters)
    rows: list[list[Content]] = [
        [term, *(Number(shares[name], ".1%") if shares[name] else None for name in shown)]
        for term, shares in found.shares.items()
        if any(shares[name] for name in shown)
    ]
    headings = [Label(name, found.parameters[name].quantity.tex) for name in shown]
    return Table(
        "shares",
        f"Shares of the information on each parameter if all others were fixed: {found.name}",
        ["Measurement (other parameters fixed)", *headings],
        rows,
        [
            "This is not what sets a parameter's error in the fit, where the others are free: a "
            "small share may be all that tells two parameters apart.",
            "Each column adds up to 100 %.",
            "A measurement that is correlated with others can have a negative share.",
        ],
        warning_notes(found),
    )


def fisher_table(found: Information) -> Table:
    """The Fisher matrix at the best fit."""
    labels = [Label(name, each.quantity.tex) for name, each in found.parameters.items()]
    rows: list[list[Content]] = [
        [label, *(Number(value, ".3g") for value in row)]
        for label, row in zip(labels, found.fisher.tolist(), strict=True)
    ]
    return Table(
        "fisher",
        f"Fisher matrix: {found.name}",
        ["Parameter", *labels],
        rows,
        ["At the best fit, in the inverse units of both parameters. Gaussian priors count."],
        warning_notes(found),
    )


def divergence_table(found: Divergences) -> Table:
    """How far each quantity, and the whole posterior, moves from the first fit to the second."""
    rows: list[list[Content]] = [
        [
            Label(name, each.quantity.tex),
            marked(Number(each.shift, "+.2f"), LIMITED * each.prior_driven),
            Number(each.sd_ratio),
            *map(Number, (each.kl, each.reverse_kl)),
            Number(each.jensen_shannon, ".3f"),
        ]
        for name, each in found.quantities.items()
    ]
    notes = [
        "Shift: of the mean, in standard deviations of the first fit.",
        "KL(second || first) is in nats. Jensen-Shannon is ln 2 = 0.693 for no overlap.",
    ]
    if any(math.isnan(each.kl + each.reverse_kl) for each in found.quantities.values()):
        notes.append("n/a: it rests on a tail that the other fit's draws do not reach.")
    notes += [FLAT_NOTE] * any(each.prior_driven for each in found.quantities.values())
    if joint := found.joint:
        together = map(with_error, (joint.kl, joint.reverse_kl, joint.jensen_shannon))
        rows.insert(0, ["All parameters", None, None, *together])
    else:
        notes.append("The fits sample different parameters, so there is no joint divergence.")
    paths = [found.first, found.second]
    first, second = distinct([PurePath(path).name for path in paths])
    return Table(
        "divergences",
        f"From {first} to {second}",
        ["Quantity", "Shift", "sd ratio", "KL", "Reverse KL", "Jensen-Shannon"],
        rows,
        notes,
        warning_notes(found),
    )
