"""How precisely a fit would determine its parameters with the data of future colliders."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ewfit.analyses.indirect.pulls import outcome_of
from ewfit.analyses.refit import measuring, quick_fit
from ewfit.errors import collected_warnings, warn
from ewfit.fit.posterior import Posterior
from ewfit.fit.result import ResultOrFile, opened
from ewfit.fit.summary.physics_warnings import higgs_range_warnings
from ewfit.inputs.input_priors import priors_as_measurements
from ewfit.inputs.problem import Problem
from ewfit.inputs.projections.colliders import COLLIDERS, Collider
from ewfit.inputs.projections.future_data import (
    at_predictions,
    find_collider,
    warn_of_fixed_inputs,
    with_collider,
)
from ewfit.physics.quantity import Quantity
from ewfit.physics.standard_model.parameters import THEORY_ERRORS, THEORY_PARAMETERS
from ewfit.serialise import jsonable
from ewfit.stats.priors.gaussian import Gaussian

ALWAYS_SHOWN = ("mW", "sin2_l")


@dataclass(frozen=True)
class Outlook:
    """The posterior of each quantity with one collider's errors."""

    title: str
    mean: dict[str, float]
    sd: dict[str, float]
    prior_limited: tuple[str, ...]
    """The quantities whose errors depend on the range of a prior, or of the Higgs tables."""
    converged: bool


@dataclass(frozen=True)
class Projection:
    """Fits to data that lie exactly on the model's predictions at one point."""

    name: str
    title: str
    at: dict[str, float]
    quantities: dict[str, Quantity]
    colliders: dict[str, Outlook]
    warnings: tuple[str, ...]
    converged: bool

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return jsonable(self)


def projected(problem: Problem, collider: Collider, at: Mapping[str, float]) -> Problem:
    """The problem at that collider. Theory errors that it samples shrink as expected by then."""
    if collider.theory != "present":
        widths = THEORY_ERRORS[collider.theory]
        for name in [name for name in THEORY_PARAMETERS if name in problem.priors]:
            problem = problem.with_prior(name, Gaussian(0.0, widths[name]) if name in widths else 0)
    problem = priors_as_measurements(problem)
    problem = problem.replace(data=with_collider(problem.data, collider))
    return at_predictions(problem, at)


def project(
    result: ResultOrFile,
    colliders: Sequence[str] = (),
    *,
    at: Mapping[str, float] | None = None,
    progress: Callable[[float], None] | None = None,
) -> Projection:
    """Repeat a fit with today's errors and with each collider's; by default with all of them.

    `at` has the true parameters. Those that it does not name have their defaults.
    """
    result = opened(result)
    problem, at = result.problem, dict(at or {})
    colliders = [colliders] if isinstance(colliders, str) else colliders
    chosen = {name.lower(): find_collider(name) for name in ("today", *(colliders or COLLIDERS))}
    parameters = [name for name in problem.sampled if name not in THEORY_PARAMETERS]
    names = tuple(dict.fromkeys([*parameters, *ALWAYS_SHOWN, *problem.observables]))
    problem = problem.replace(observables=names, seed=result.seed)
    problems = {name: projected(problem, collider, at) for name, collider in chosen.items()}
    with collected_warnings() as warnings:
        warn_of_fixed_inputs(problem)
    for text in warnings:
        warn(text)
    outlooks = {}
    for key, future in problems.items():
        fitted, converged = quick_fit(future)
        if not measuring(future, "mH"):
            for text in higgs_range_warnings(Posterior(future), fitted.points()):
                warn(f"at {chosen[key].title}, {text}")
        found = outcome_of(fitted, names, converged).determinations
        outlooks[key] = Outlook(
            chosen[key].title,
            {name: each.mean for name, each in found.items()},
            {name: each.sd for name, each in found.items()},
            tuple(name for name, each in found.items() if each.prior_limited),
            converged,
        )
        if progress:
            progress(len(outlooks) / len(problems))
    quantities = {name: problem.model.quantity(name) for name in names}
    converged = all(outlook.converged for outlook in outlooks.values())
    return Projection(
        problem.name, problem.title, at, quantities, outlooks, tuple(warnings), converged
    )
