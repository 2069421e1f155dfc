"""The refits behind the figures of two quantities, such as mW against mt."""

from collections.abc import Callable, Sequence

from ewfit.analyses.refit import checked_refit, direct, measuring, require_varying
from ewfit.analyses.regions_result import Region, Regions
from ewfit.fit.result import Result


def regions(
    result: Result, x: str, y: str, progress: Callable[[float], None] | None = None
) -> Regions:
    """Two quantities as measured, as the rest of the data predict them, and in the full fit."""
    problem = result.problem
    require_varying(problem, [x, y])

    def region(without: Sequence[str], share_done: float) -> Region:
        if not without and {x, y} <= set(result.names):
            fitted, converged = result, result.summary.converged
        else:
            fitted, converged = checked_refit(result, without, [x, y])
        if progress:
            progress(share_done)
        bounds = (fitted.bounds(x), fitted.bounds(y))
        return Region(fitted.draws(x).ravel(), fitted.draws(y).ravel(), bounds, converged)

    own, masses = (*measuring(problem, x), *measuring(problem, y)), measuring(problem, "mH")
    frees_mH = masses and "mH" in problem.sampled and "mH" not in (x, y)
    return Regions(
        direct_x=direct(problem, x),
        direct_y=direct(problem, y),
        indirect=region(own, 1 / 3),
        indirect_without_mH=region((*own, *masses), 2 / 3) if frees_mH else None,
        full=region((), 1.0),
    )
