"""What must be said beside the numbers of a fit or a refit."""

from collections.abc import Iterable, Mapping

from ewfit.errors import warn
from ewfit.fit.posterior import Posterior
from ewfit.fit.result import Result
from ewfit.fit.summary.flat_directions import flat_directions
from ewfit.physics.catalogue import exceeded_ranges

NOTABLE_SHARE = 0.01
# Enough to know a share of 1 % to a tenth of itself.
MOST_DRAWS = 10_000

Shares = dict[str, float]
"""The share of a posterior outside each range of validity, such as ``160 < mt < 185``."""


def notable(shares: Mapping[str, float]) -> Shares:
    return {limits: share for limits, share in shares.items() if share > NOTABLE_SHARE}


def outside_range(result: Result) -> Shares:
    """The ranges of the formulas that a notable share of a fit leaves. It needs no summary."""
    drawn = dict(zip(result.ranges, result.points(at_most=MOST_DRAWS).T, strict=True))
    found = exceeded_ranges(result.quantities.values(), {**result.problem.fixed, **drawn})
    return notable({f"{a:g} < {name} < {b:g}": float(out.mean()) for name, (a, b), out, _ in found})


def prior_driven(result: Result) -> frozenset[str]:
    """The quantities on a flat direction. It needs no summary."""
    points = result.points(at_most=MOST_DRAWS)
    return flat_directions(Posterior(result.problem), points).prior_driven


def range_warnings(subject: str, shares: Mapping[str, float]) -> list[str]:
    """`subject` names the fit, as in 'the fit without mt'."""
    outside = [f"{share:.0%} outside {limits}" for limits, share in notable(shares).items()]
    return [f"{subject} leaves the range of the formulas: {', '.join(outside)}"] * bool(outside)


def fit_warnings(result: Result) -> list[str]:
    """What any analysis of a result inherits from it. Only its file's name is given."""
    summary, name = result.summary, result.path.name if result.path else result.problem.name
    faults = [] if summary.converged else [f"{name} has not converged: {summary.warnings[0]}"]
    return faults + range_warnings(name, summary.outside_range)


def issued(messages: Iterable[str]) -> tuple[str, ...]:
    """Warn of each message once, and give them for an analysis to keep."""
    distinct = tuple(dict.fromkeys(messages))
    for message in distinct:
        warn(message)
    return distinct
