"""Bounds on Wilson coefficients, and on the scale of new physics."""

from collections.abc import Callable

from ewfit.analyses.bounds.result import Bound, Bounds, CoefficientBounds
from ewfit.analyses.cautions import fit_warnings, issued, notable
from ewfit.errors import InputError
from ewfit.fit.result import Result, ResultOrFile, opened
from ewfit.fit.run import run, run_unchecked
from ewfit.inputs.problem import Problem
from ewfit.physics.scenario import shipped_scenario


def wilson_coefficients(problem: Problem) -> list[str]:
    """The SMEFT coefficients that a problem samples. This runs no plug-in."""
    if all(source.name != "smeft" for source in problem.models):
        return []
    names = shipped_scenario("smeft").own_names
    return [name for name in problem.sampled if name in names]


def bound(result: Result, name: str) -> Bound:
    found = result.summary.quantities[name]
    low, high = result.bounds(name)
    is_cut = found.hdi95[0][0] <= low or found.hdi95[-1][1] >= high
    return Bound(
        found.mean,
        found.sd,
        found.central68,
        found.central95,
        max(map(abs, found.central95)) ** -0.5,
        found.prior_driven or is_cut,
        result.summary.converged,
        notable(result.summary.outside_range),
    )


def bounds(
    joint: ResultOrFile | Problem, *, progress: Callable[[float], None] | None = None
) -> Bounds:
    """Each coefficient of a SMEFT fit as it is there, and refitted with the others at zero."""
    joint = joint if isinstance(joint, Problem) else opened(joint)
    problem = joint.problem if isinstance(joint, Result) else joint
    names = wilson_coefficients(problem)
    if not names:
        raise InputError(
            f"{problem.name} samples no Wilson coefficient; set model = smeft and give some a "
            "prior, as configs/smeft.cfg does"
        )
    together = joint if isinstance(joint, Result) else run(problem)
    problem = together.problem
    active = names + [
        name for name in shipped_scenario("smeft").own_names if problem.fixed.get(name)
    ]
    found, warnings = [], fit_warnings(together)
    for done, name in enumerate(names, 1):
        single = problem.replace(seed=together.seed, observables=())
        for other in active:
            single = single if other == name else single.with_prior(other, 0.0)
        alone = run_unchecked(single) if len(active) > 1 else together
        if alone is not together:
            warnings += fit_warnings(alone, f"the fit of {name} alone")
        label = together.quantity(name)
        found.append(
            CoefficientBounds(
                name, label.tex, label.unit, bound(alone, name), bound(together, name)
            )
        )
        if progress:
            progress(done / len(names))
    converged = all(each.alone.converged and each.together.converged for each in found)
    return Bounds(problem.title or problem.name, tuple(found), converged, issued(warnings))
