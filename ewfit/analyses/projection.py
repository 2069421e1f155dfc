"""How precisely a fit would determine its parameters with the data of future colliders."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ewfit.analyses.cautions import issued
from ewfit.analyses.indirect.outcomes import outcome_of
from ewfit.analyses.refit import quick_fit
from ewfit.errors import collected_warnings
from ewfit.fit.checks.acceptance import accepted
from ewfit.fit.result import ResultOrFile, opened
from ewfit.fit.run import run_unchecked
from ewfit.inputs.input_priors import FLAT_RANGES, priors_as_measurements
from ewfit.inputs.problem import Problem
from ewfit.inputs.projections.colliders import Collider, find_collider
from ewfit.inputs.projections.future_data import (
    at_predictions,
    inputs_to_free,
    warn_of_fixed_inputs,
    with_collider,
    with_todays_inputs,
)
from ewfit.physics.quantity import Quantity
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.physics.standard_model.theory_errors import THEORY_SCENARIOS
from ewfit.serialise import jsonable
from ewfit.stats.priors.flat import Flat
from ewfit.stats.priors.gaussian import Gaussian
from ewfit.stats.priors.joint import names_of

USUAL_COLLIDERS = ("hl_lhc", "fcc_ee", "cepc", "ilc")
ALWAYS_SHOWN = ("mW", "sin2_l")


@dataclass(frozen=True)
class Outlook:
    """The posterior of each quantity with one collider's errors."""

    title: str
    mean: dict[str, float]
    sd: dict[str, float]
    prior_limited: tuple[str, ...]
    """The quantities whose errors depend on the range of a prior."""
    converged: bool
    left_out: tuple[str, ...]
    """The measurements that the model cannot be fitted to."""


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
    """The problem at that collider, with its theory errors, and with the inputs sampled."""
    problem = priors_as_measurements(problem)
    freed = inputs_to_free(problem.fixed, {each.observable for each in problem.data})
    if not collider.errors:
        # Today's fit stays as it is, with those inputs fixed at their true values.
        fixed = {**problem.fixed, **{name: at[name] for name in freed if name in at}}
        return at_predictions(problem.replace(fixed=fixed), at)
    at = {name: problem.fixed[name] for name in freed} | dict(at)
    widths, _ = THEORY_SCENARIOS[collider.theory].widths()
    priors = {
        key: prior
        for key, prior in problem.priors.items()
        if not THEORY_PARAMETERS.keys() >= set(names_of(key))
    }
    kept = {name for key in priors for name in names_of(key)}
    priors |= {name: Flat(*FLAT_RANGES[name]) for name in freed}
    priors |= {name: Gaussian(0.0, width) for name, width in widths.items() if name not in kept}
    errors = [name for name in THEORY_PARAMETERS if name in problem.model.parameters]
    fixed = {**problem.fixed, **dict.fromkeys(errors, 0.0)}
    problem = problem.replace(
        priors=priors,
        fixed={name: value for name, value in fixed.items() if name not in {*priors, *kept}},
        data=with_collider(problem.data, collider, problem.model),
    )
    warn_of_fixed_inputs(problem)
    return at_predictions(with_todays_inputs(problem, freed), at)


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
    chosen = {name.lower(): find_collider(name) for name in ("today", *(colliders or USUAL_COLLIDERS))}
    parameters = [name for name in problem.sampled if name not in THEORY_PARAMETERS]
    names = tuple(dict.fromkeys([*parameters, *ALWAYS_SHOWN, *problem.observables]))
    problem = problem.replace(observables=names, seed=result.seed)
    outlooks = {}
    with collected_warnings() as messages:
        problems = {name: projected(problem, collider, at) for name, collider in chosen.items()}
    for key, future in problems.items():
        with collected_warnings() as own:
            suitable = accepted(future, run_unchecked)
            fitted, converged = quick_fit(suitable)
        messages += [f"{chosen[key].title}: {text}" for text in own]
        found = outcome_of(fitted, names, converged).determinations
        outlooks[key] = Outlook(
            chosen[key].title,
            {name: each.mean for name, each in found.items()},
            {name: each.sd for name, each in found.items()},
            tuple(name for name, each in found.items() if each.prior_limited),
            converged,
            tuple(name for name in future.data.names if name not in suitable.data.names),
        )
        if progress:
            progress(len(outlooks) / len(problems))
    quantities = {name: problem.model.quantity(name) for name in names}
    converged = all(outlook.converged for outlook in outlooks.values())
    return Projection(
        problem.name, problem.title, at, quantities, outlooks, issued(messages), converged
    )
