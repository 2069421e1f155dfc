"""How much each input and each theory error adds to the error of a prediction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ewfit.analyses.refit import direct
from ewfit.errors import InputError
from ewfit.fit.posterior import predictor_for
from ewfit.fit.result import Result, ResultOrFile, opened
from ewfit.inputs.problem import Problem
from ewfit.physics.quantity import Quantity
from ewfit.physics.standard_model.parameters import INPUTS, THEORY_PARAMETERS
from ewfit.serialise import jsonable
from ewfit.stats.priors.base import Prior


@dataclass(frozen=True)
class Source:
    """A parameter whose error is propagated."""

    quantity: Quantity
    value: float
    error: float
    origin: str
    """``measurement``; ``prior``, for a theory error; or ``posterior``, if it has neither."""


@dataclass(frozen=True)
class BudgetEntry:
    """A prediction, and its change when each source rises by its error."""

    quantity: Quantity
    value: float
    contributions: dict[str, float]
    parametric: float
    """The inputs' contributions in quadrature."""
    theory: float
    total: float


@dataclass(frozen=True)
class ErrorBudget:
    """Predictions from the inputs alone, with any sampled new physics switched off."""

    name: str
    title: str
    sources: dict[str, Source]
    budget: dict[str, BudgetEntry]
    converged: bool

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return jsonable(self)


def source(result: Result, name: str) -> Source:
    problem = result.problem
    quantity, prior = problem.model.quantity(name), problem.priors.get(name)
    if name in THEORY_PARAMETERS and isinstance(prior, Prior):
        return Source(quantity, prior.mean, prior.sd, "prior")
    if measured := direct(problem, name):
        return Source(quantity, measured.value, measured.error, "measurement")
    draws = result.draws(name)
    return Source(quantity, float(draws.mean()), float(draws.std()), "posterior")


def switched_off(problem: Problem) -> dict[str, float]:
    """The Standard Model point of each scenario that has a sampled parameter.

    Its fixed parameters move too: a fermion doublet acts at any masses, unless `N_c` is zero.
    """
    return {
        each.name: each.default
        for scenario in problem.model.scenarios
        if not scenario.own_names.isdisjoint(problem.sampled)
        for each in scenario.parameters
        if each.name in problem.model.parameters
    }


def error_budget(result: ResultOrFile, names: Sequence[str] = ()) -> ErrorBudget:
    """The budget of the named observables; by default, of all that the result holds."""
    result = opened(result)
    problem = result.problem
    varied = [name for name in (*INPUTS, *THEORY_PARAMETERS) if name in problem.sampled]
    if not varied:
        raise InputError("every input and theory error is fixed in this fit, so none has a budget")
    result.warn_if_not_converged()
    sources = {name: source(result, name) for name in varied}
    values, errors = np.array([(each.value, each.error) for each in sources.values()]).T
    points = values + np.vstack([np.zeros(len(values)), np.diag(errors), -np.diag(errors)])
    names = [names] if isinstance(names, str) else names
    chosen = names or [name for name in result.names if name not in problem.model.parameters]
    parameters = switched_off(problem) | dict(zip(varied, points.T, strict=True))
    predicted = predictor_for(problem, chosen).evaluate(parameters)
    if predicted and all(np.isnan(found[0]) for found in predicted.values()):
        raise InputError(
            f"{problem.name} has no prediction at its measured inputs and its model's defaults; "
            "take the budget from a fit of the Standard Model"
        )

    is_input = np.array([name in INPUTS for name in varied])
    budget = {}
    for name, found in predicted.items():
        above, below = np.split(found[1:], 2)
        # What is left of a change that should vanish is rounding.
        changes = np.where(np.abs(above - below) < 1e-13 * abs(found[0]), 0.0, (above - below) / 2)
        if names or changes.any():
            parts = (changes[is_input], changes[~is_input], changes)
            budget[name] = BudgetEntry(
                problem.model.quantity(name),
                float(found[0]),
                dict(zip(varied, changes.tolist(), strict=True)),
                *(float(np.linalg.norm(part)) for part in parts),
            )
    return ErrorBudget(problem.name, problem.title, sources, budget, result.summary.converged)
