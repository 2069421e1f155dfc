"""The sentences on what a fit says of its new physics."""

import math

from ewfit.fit.summary.values import Summary
from ewfit.report.typesetting.cells import Number
from ewfit.stats.significance import Significance


def significance_note(found: Significance) -> str:
    gain = f"Against the SM: Delta chi2 = {Number(found.delta_chi2)}"
    if math.isnan(found.sigma):
        return f"{gain}. {found.assumption}."
    freedom = f"{found.dof} degree{'s' * (found.dof != 1)} of freedom"
    size = f"{'about ' * found.is_approximate}{Number(found.sigma, '.1f')} σ"
    return f"{gain} for {freedom}, which is {size} by {found.assumption}."


def statement_notes(summary: Summary) -> list[str]:
    notes = [significance_note(summary.significance)] if summary.significance else []
    notes += [f"{name} moves {', '.join(moved)}." for name, moved in summary.moves.items()]
    return notes + [
        f"{name} has no upper limit: the data allow the largest value of its prior."
        for name, quantity in summary.quantities.items()
        if quantity.decouples
    ]
