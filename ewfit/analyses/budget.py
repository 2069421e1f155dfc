"""How much each input and each theory error adds to the error of a prediction."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ewfit.analyses.common.cautions import fit_warnings, issued
from ewfit.analyses.common.direct import DirectData, direct
from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.fit.density.posterior import predictor_for
from ewfit.fit.result import Result, ResultOrFile, opened
from ewfit.inputs.problem import Problem
from ewfit.physics.quantity import Quantity
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.physics.standard_model.scheme import inputs_of
from ewfit.serialise import jsonable
from ewfit.stats.priors.base import Prior

# A prior's range that lies this many errors from the measurement adds nothing to it.
UNCUT = 3
MOST_DRAWS = 200_000


@dataclass(frozen=True)
class Source:
    """A parameter whose error is propagated."""

    quantity: Quantity
    value: float
    error: float
    origin: str
    """``measurement``, or ``prior`` for a theory error. If one lacks it, all are ``posterior``."""
    last_place: int | None = None
    """Of its only measurement: the power of ten of the last digit that was written."""


@dataclass(frozen=True)
class BudgetEntry:
    """A prediction, and its change when each source rises by its error."""

    quantity: Quantity
    value: float
    contributions: dict[str, float]
    parametric: float
    """The error from all the inputs, with their correlations."""
    theory: float
    total: float
    prior_driven: bool
    """Most of the error comes from sources on a flat direction."""


@dataclass(frozen=True)
class ErrorBudget:
    """Predictions from the inputs alone, with any sampled new physics switched off."""

    name: str
    title: str
    sources: dict[str, Source]
    correlation: dict[str, dict[str, float]]
    """Of the sources."""
    budget: dict[str, BudgetEntry]
    converged: bool
    warnings: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return jsonable(self)


def known_sources(result: Result, names: list[str]) -> tuple[dict[str, Source], Floats] | None:
    """The sources and their correlation, if measurements and the theory errors' priors give all."""
    problem, inputs = result.problem, [name for name in names if name not in THEORY_PARAMETERS]
    moments, correlation = {}, np.eye(len(names))
    if inputs:
        measured = DirectData(problem, inputs)
        if not measured.are_measured or any(each.is_limit for each in measured.data):
            return None
        means, covariance = measured.least_squares()
        errors, places = np.sqrt(np.diagonal(covariance)), [names.index(name) for name in inputs]
        correlation[np.ix_(places, places)] = covariance / np.outer(errors, errors)
        for name, mean, error in zip(inputs, means.tolist(), errors.tolist(), strict=True):
            value, error = (not measured.is_gaussian and direct(problem, name)) or (mean, error)
            low, high = result.bounds(name)
            if not low < value - UNCUT * error < value + UNCUT * error < high:
                return None
            moments[name] = value, error, "measurement"
    for name in set(names) - set(inputs):
        if not isinstance(prior := problem.priors.get(name), Prior):
            return None
        moments[name] = prior.mean, prior.sd, "prior"

    def source(name: str) -> Source:
        own = [each.last_place for each in problem.data if each.quantity == name]
        return Source(
            problem.model.quantity(name), *moments[name], own[0] if len(own) == 1 else None
        )

    return {name: source(name) for name in names}, correlation


def fitted_sources(result: Result, names: list[str]) -> tuple[dict[str, Source], Floats]:
    """An input that only the fit determines is correlated with all the other sources."""
    draws = result.points(names, MOST_DRAWS).T
    sources = {
        name: Source(result.quantity(name), float(row.mean()), float(row.std()), "posterior")
        for name, row in zip(names, draws, strict=True)
    }
    return sources, np.atleast_2d(np.corrcoef(draws))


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
    standard = (*inputs_of(problem.theory), *THEORY_PARAMETERS)
    varied = [name for name in standard if name in problem.sampled]
    if not varied:
        raise InputError("every input and theory error is fixed in this fit, so none has a budget")
    sources, correlation = known_sources(result, varied) or fitted_sources(result, varied)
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

    is_input = np.array([name not in THEORY_PARAMETERS for name in varied])
    is_flat = np.array([result.summary.quantities[name].prior_driven for name in varied])

    def combined(changes: Floats) -> float:
        return math.sqrt(max(float(changes @ correlation @ changes), 0))

    budget = {}
    for name, found in predicted.items():
        above, below = np.split(found[1:], 2)
        # What is left of a change that should vanish is rounding.
        changes = np.where(np.abs(above - below) < 1e-13 * abs(found[0]), 0.0, (above - below) / 2)
        if names or changes.any():
            budget[name] = BudgetEntry(
                problem.model.quantity(name),
                float(found[0]),
                dict(zip(varied, changes.tolist(), strict=True)),
                parametric=combined(changes * is_input),
                theory=combined(changes * ~is_input),
                total=combined(changes),
                prior_driven=combined(changes * is_flat) > combined(changes * ~is_flat),
            )
    rows = (dict(zip(varied, row, strict=True)) for row in correlation.tolist())
    return ErrorBudget(
        problem.name,
        problem.title,
        sources,
        dict(zip(varied, rows, strict=True)),
        budget,
        result.summary.converged,
        issued(fit_warnings(result)),
    )
