"""What must be said beside the numbers of a fit or a refit."""

from collections.abc import Iterable, Mapping

from ewfit.errors import warn
from ewfit.fit.result import Result
from ewfit.fit.summary.marks import NOTABLE_SHARE

Shares = dict[str, float]
"""The share of a posterior outside each range of validity, such as ``160 < mt < 185``."""


def notable(shares: Mapping[str, float]) -> Shares:
    return {limits: share for limits, share in shares.items() if share > NOTABLE_SHARE}


def refit_warnings(subject: str, converged: bool, shares: Mapping[str, float]) -> list[str]:
    """`subject` names the fit, as in 'the fit without mt'."""
    found = [] if converged else [f"{subject} has not converged; raise [sampler] draws"]
    if outside := [f"{share:.0%} outside {limits}" for limits, share in notable(shares).items()]:
        found.append(f"{subject} leaves the range of the formulas: {', '.join(outside)}")
    return found


def file_name_of(result: Result) -> str:
    """Without its folder, since tables are passed on."""
    return result.path.name if result.path else result.problem.name


def fit_warnings(result: Result, name: str = "") -> list[str]:
    """What any analysis of a result inherits from it."""
    summary, name = result.summary, name or file_name_of(result)
    faults = [] if summary.converged else [f"{name} has not converged: {summary.warnings[0]}"]
    return [*faults, *refit_warnings(name, True, summary.outside_range), *result.problem.warnings]


def evidence_warnings(result: Result, name: str = "") -> list[str]:
    """For an analysis that uses ln Z. An unconverged fit has its warning already."""
    if result.summary.ln_evidence.reliable or not result.summary.converged:
        return []
    name = name or file_name_of(result)
    return [f"the evidence of {name} rests on too few points to trust; raise [sampler] draws"]


def issued(messages: Iterable[str]) -> tuple[str, ...]:
    """Warn of each message once, and give them for an analysis to keep."""
    distinct = tuple(dict.fromkeys(messages))
    for message in distinct:
        warn(message)
    return distinct
