"""The table of constrained directions, and the groups in which many coefficients are shown."""

from collections.abc import Sequence

from ewfit.fit.summary.constraints import CONSTRAINED, Constraints, Direction
from ewfit.fit.summary.values import Summary
from ewfit.report.typesetting.cells import Content, Number, WithError
from ewfit.report.typesetting.table import Table

MOST_COMPONENTS, SMALLEST_SHOWN = 3, 0.1
# A coefficient whose posterior has over this share of its prior's width is left to the prior.
NARROWED = 0.8


def directions_table(constraints: Constraints, warnings: Sequence[str]) -> Table:
    rows: list[list[Content]] = [
        [_largest_terms(each), WithError(each.mean, each.sd), Number(each.prior_sd, ".2g")]
        for each in constraints.directions
    ]
    notes = [
        f"Of {len(constraints.narrowing)} directions, the data narrow these {len(rows)} to under "
        f"{CONSTRAINED:g} of the prior's width. Each has unit length; --json has all its terms."
    ]
    columns = ["Largest terms", "Posterior", "Prior width"]
    return Table("directions", "Constrained directions", columns, rows, notes, warnings)


def coefficient_groups(summary: Summary, constraints: Constraints) -> dict[str, list[str]]:
    """Under their headings, the coefficients on which the data have something to say."""
    driven = {name for name in constraints.narrowing if summary.quantities[name].prior_driven}
    return {
        "Bounded by the data": [name for name in constraints.narrowing if name not in driven],
        "Narrowed, given the other priors": [
            name
            for name, share in constraints.narrowing.items()
            if name in driven and share < NARROWED
        ],
    }


def left_to_prior(summary: Summary, shown: Sequence[str]) -> list[str]:
    """A note that names the other coefficients, if there are any."""
    narrowing = summary.constraints.narrowing if summary.constraints else {}
    names = [name for name in summary.parameters if name in narrowing and name not in shown]
    note = f"Only the prior bounds these {len(names)}, which --table priors shows: "
    return [f"{note}{', '.join(names)}."] * bool(names)


def _largest_terms(direction: Direction) -> str:
    terms = list(direction.components.items())
    shown = terms[:1] + [term for term in terms[1:MOST_COMPONENTS] if abs(term[1]) > SMALLEST_SHOWN]
    text = " ".join(f"{'+' if size > 0 else '-'} {abs(size):.2f} {name}" for name, size in shown)
    return text.removeprefix("+ ") + " + ..." * (len(shown) < len(terms))
