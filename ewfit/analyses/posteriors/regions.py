"""The credible regions behind the figures of two quantities, such as mW against mt."""

from dataclasses import dataclass

from ewfit.analyses.refit import FOR_SHAPES, Direct, direct, measuring, refit
from ewfit.errors import InputError
from ewfit.fit.result import Result
from ewfit.stats.summaries.regions import CredibleRegion, credible_regions

Regions = tuple[CredibleRegion, ...]
# More draws than this no longer change an outline visibly.
MOST_DRAWS = 200_000


@dataclass(frozen=True)
class Constraints:
    """Two quantities as measured, and as the rest of the data predict them."""

    direct_x: Direct | None
    direct_y: Direct | None
    indirect: Regions
    indirect_without_mH: Regions | None
    """None unless mH is sampled and measured."""
    converged: bool


def result_regions(result: Result, x: str, y: str) -> Regions:
    """The 68 % and 95 % regions of two quantities that a result holds."""
    first, second = result.points([x, y], at_most=MOST_DRAWS).T
    return credible_regions(first, second, [result.bounds(x), result.bounds(y)])


def constraints(result: Result, x: str, y: str) -> Constraints:
    problem = result.problem
    own, masses = (*measuring(problem, x), *measuring(problem, y)), measuring(problem, "mH")
    if not own:
        raise InputError(
            f"{problem.name} has no measurement of {x} or {y}, so there is no direct region to "
            "compare with; draw the figure 'plane' instead"
        )
    frees_mH = bool(masses) and "mH" in problem.sampled and "mH" not in (x, y)
    omissions = [own, (*own, *masses)] if frees_mH else [own]
    refits = [refit(result, without, [x, y], FOR_SHAPES) for without in omissions]
    regions = [result_regions(each.result, x, y) for each in refits]
    return Constraints(
        direct(problem, x),
        direct(problem, y),
        regions[0],
        regions[1] if frees_mH else None,
        all(each.converged for each in refits),
    )
