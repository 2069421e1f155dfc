"""Repeats a fit with the errors of each collider, under each theory scenario."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ewfit.analyses.common.cautions import issued
from ewfit.analyses.common.refit import quick_fit
from ewfit.analyses.indirect.outcomes import outcome_of
from ewfit.analyses.projection.discovery import discovery
from ewfit.analyses.projection.limiting import limiting_errors
from ewfit.analyses.projection.result import Outlook, Projection
from ewfit.errors import InputError, collected_warnings, unknown_name
from ewfit.fit.checks.acceptance import accepted
from ewfit.fit.result import ResultOrFile, opened
from ewfit.fit.run import run_unchecked
from ewfit.inputs.input_priors import FLAT_RANGES, priors_as_measurements
from ewfit.inputs.problem import Problem
from ewfit.inputs.projections.collider_theory import (
    off_peak_widths,
    prediction_widths,
    with_extraction,
)
from ewfit.inputs.projections.colliders import TODAY, Collider, find_collider
from ewfit.inputs.projections.future_data import (
    at_predictions,
    checked_centre,
    inputs_to_free,
    unpredicted,
    warn_of_fixed_inputs,
    with_collider,
    with_todays_inputs,
)
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.physics.standard_model.theory_errors import THEORY_SCENARIOS
from ewfit.stats.priors.flat import Flat
from ewfit.stats.priors.gaussian import Gaussian
from ewfit.stats.priors.joint import names_of

USUAL_COLLIDERS = ("hl_lhc", "fcc_ee", "fcc_ee_2025", "cepc", "ilc")
ALWAYS_SHOWN = ("mW", "sin2_l")


class ColliderCase(NamedTuple):
    """A collider under a theory scenario, which today's fit does not take."""

    title: str
    collider: Collider
    theory: str | None


def projected(
    problem: Problem,
    collider: Collider,
    at: Mapping[str, float],
    theory: str | None = None,
    *,
    centre: str = "model",
    extraction: bool = True,
) -> Problem:
    """The problem at that collider, with the inputs sampled, by default with its theory errors."""
    problem = priors_as_measurements(problem)
    freed = inputs_to_free(problem.fixed, {each.observable for each in problem.data})
    if not collider.data:
        # Today's fit stays as it is, with those inputs fixed at their true values.
        fixed = {**problem.fixed, **{name: at[name] for name in freed if name in at}}
        return at_predictions(problem.replace(fixed=fixed), at, centre=centre)
    at = {name: problem.fixed[name] for name in freed} | dict(at)
    level = theory or collider.theory
    collider = with_extraction(collider, level) if extraction else collider
    data = with_collider(problem.data, collider, problem.model, problem.excluded)
    predicted = {*problem.observables, *(each.quantity for each in data)}
    widths = prediction_widths(collider, level)
    widths |= off_peak_widths(collider, level, predicted - problem.model.own_observables.keys())
    priors = {
        key: prior
        for key, prior in problem.priors.items()
        if not THEORY_PARAMETERS.keys() >= set(names_of(key))
    }
    kept = {name for key in priors for name in names_of(key)}
    priors |= {name: Flat(*FLAT_RANGES[name]) for name in freed}
    priors |= {name: Gaussian(0.0, width) for name, width in widths.items() if name not in kept}
    zeros = [name for name in problem.model.parameters if name in THEORY_PARAMETERS]
    fixed = {**problem.fixed, **dict.fromkeys(zeros, 0.0)}
    problem = problem.replace(
        priors=priors,
        fixed={name: value for name, value in fixed.items() if name not in {*priors, *kept}},
        data=data,
        theory=THEORY_SCENARIOS[level].suited(problem.theory),
    )
    warn_of_fixed_inputs(problem)
    wanted = [name for name in freed if name not in problem.excluded]
    return at_predictions(with_todays_inputs(problem, wanted), at, centre=centre)


def columns_of(colliders: Sequence[str | Path], theories: Sequence[str]) -> dict[str, ColliderCase]:
    for name in theories:
        if name.lower() not in THEORY_SCENARIOS:
            raise unknown_name("theory scenario", name, THEORY_SCENARIOS)
    found: dict[str, Collider] = {}
    for each in map(find_collider, colliders or USUAL_COLLIDERS):
        if (first := found.setdefault(each.name, each)) != each:
            raise InputError(f"{first.path} and {each.path} have one name; rename one of them")
    titles = [each.title for each in found.values()]
    columns = {TODAY.name: ColliderCase(TODAY.title, TODAY, None)}
    for name, collider in found.items():
        # An edited copy tends to keep the title of its original.
        title = collider.title if titles.count(collider.title) == 1 else name
        if collider is TODAY:
            continue
        if name == TODAY.name:
            raise InputError(f"'today' is the name of today's fit; rename {collider.path}")
        if not theories:
            columns[name] = ColliderCase(title, collider, collider.theory)
        for level in map(str.lower, theories):
            columns[f"{name}/{level}"] = ColliderCase(f"{title}, {level}", collider, level)
    return columns


def is_signal(problem: Problem, at: Mapping[str, float]) -> bool:
    """Whether the model at this point may differ from the Standard Model."""
    point = {**problem.fixed, **at}
    return any(
        not each.has_sm_value or point.get(each.name, each.default) != each.default
        for scenario in problem.model.scenarios
        for each in scenario.parameters
        if each.name in problem.model.parameters
    )


def outlook_of(future: Problem, column: ColliderCase, has_signal: bool) -> Outlook:
    collider, names = column.collider, future.observables
    suitable = accepted(future, run_unchecked)
    fitted, converged = quick_fit(suitable)
    found = outcome_of(fitted, names, converged).determinations
    determined = [name for name, each in found.items() if each.sd and not each.prior_driven]
    unsuited = [name for name in future.data.names if name not in suitable.data.names]
    return Outlook(
        title=column.title,
        collider=collider.name,
        theory=column.theory,
        mean={name: each.mean for name, each in found.items()},
        sd={name: each.sd for name, each in found.items()},
        prior_limited=tuple(name for name, each in found.items() if each.prior_limited),
        limited_by=limiting_errors(fitted, determined, collider.data.names),
        discovery=discovery(suitable) if has_signal else None,
        converged=converged,
        left_out=(*unpredicted(collider, future.model), *unsuited),
        recalled=tuple(name for name in collider.recalled if name in suitable.data.names),
    )


def project(
    result: ResultOrFile,
    colliders: str | Path | Sequence[str | Path] = (),
    *,
    at: Mapping[str, float] | None = None,
    theory: str | Sequence[str] = (),
    centre: str = "model",
    extraction: bool = True,
    progress: Callable[[float], None] | None = None,
) -> Projection:
    """Repeat a fit with today's errors, and with those of each collider or collider file.

    `at` has the true parameters; those that it does not name have their defaults. With `centre`
    ``"sm"`` the data are the Standard Model's instead. Each collider is taken with each `theory`
    scenario, or else with its own. Without `extraction`, its errors are only the experimental ones.
    """
    result = opened(result)
    problem, at, centre = result.problem, dict(at or {}), checked_centre(centre)
    columns = columns_of(
        [colliders] if isinstance(colliders, str | Path) else colliders,
        [theory] if isinstance(theory, str) else theory,
    )
    parameters = [name for name in problem.sampled if name not in THEORY_PARAMETERS]
    usual = [name for name in ALWAYS_SHOWN if not problem.model.refusal(name)]
    names = tuple(dict.fromkeys([*parameters, *usual, *problem.observables]))
    problem = problem.replace(observables=names, seed=result.seed)
    with collected_warnings() as messages:
        problems = {
            key: projected(
                problem, each.collider, at, each.theory, centre=centre, extraction=extraction
            )
            for key, each in columns.items()
        }
    outlooks, has_signal = {}, centre == "model" and is_signal(problem, at)
    for key, future in problems.items():
        with collected_warnings() as own:
            outlooks[key] = outlook_of(future, columns[key], has_signal)
        messages += [f"{columns[key].title}: {text}" for text in own]
        if progress:
            progress(len(outlooks) / len(problems))
    quantities = {name: problem.model.quantity(name) for name in names}
    converged = all(outlook.converged for outlook in outlooks.values())
    return Projection(
        problem.name, problem.title, at, centre, quantities, outlooks, issued(messages), converged
    )
