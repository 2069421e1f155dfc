"""A problem with a future collider's data, which lie on the Standard Model."""

import dataclasses
from collections.abc import Sequence

from ewfit.analyses.projection import projected
from ewfit.errors import InputError, warn
from ewfit.fit.chi2.standard_model import is_standard, standard_problem
from ewfit.inputs.problem import Problem
from ewfit.inputs.projections.future_data import find_collider


def future_problems(problem: Problem, colliders: Sequence[str]) -> dict[str, Problem]:
    """By the collider's title. The scenario's own parameters keep their priors and values."""
    found = {}
    own = [each.name for each in problem.data if not is_standard(problem, each.quantity)]
    if own:
        warn(f"the future limits leave out {', '.join(own)}, which the SM does not predict")
    standard = standard_problem(problem.replace(data=problem.data.dropping(own)))
    if standard is None:
        raise InputError(
            "one prior covers both an input of the Standard Model and a new parameter, so it "
            "cannot be projected; give them priors of their own"
        )
    for name in [colliders] if isinstance(colliders, str) else colliders:
        collider = find_collider(name)
        future = projected(standard, collider, {})
        refused = [each.name for each in future.data if problem.model.refusal(each.quantity)]
        priors = {key: each for key, each in problem.priors.items() if key not in standard.priors}
        fixed = {key: each for key, each in problem.fixed.items() if key not in standard.fixed}
        found[collider.title] = dataclasses.replace(
            future,
            models=problem.models,
            options=problem.options,
            priors={**future.priors, **priors},
            fixed={**future.fixed, **fixed},
            data=future.data.dropping(refused),
        )
    return found
