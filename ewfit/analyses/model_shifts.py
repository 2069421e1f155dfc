"""The S, T, U, vertex terms and direct shifts that a model gives, over its own posterior."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ewfit.analyses.common.cautions import fit_warnings, issued
from ewfit.arrays import Floats
from ewfit.errors import InputError, unknown_name
from ewfit.fit.density.posterior import Posterior, predictor_for
from ewfit.fit.result import Result, ResultOrFile, opened
from ewfit.fit.summary.flat_directions import flat_directions
from ewfit.physics.new_physics.shift_quantities import DIRECT_QUANTITIES, SHIFT_QUANTITIES
from ewfit.physics.quantity import Quantity
from ewfit.serialise import jsonable
from ewfit.stats.summaries.intervals import Marginal, describe

FEW_DRAWS, MOST_DRAWS = 64, 100_000
# A shift that is smaller than this at every draw is zero but for rounding.
ZERO = 1e-14
CURVE_POINTS = 4001


@dataclass(frozen=True)
class ShiftSummary(Marginal):
    quantity: Quantity
    prior_driven: bool
    """It moves along a direction that the data leave free."""


@dataclass(frozen=True)
class ModelShifts:
    """Those shifts that are not zero."""

    name: str
    title: str
    shifts: dict[str, ShiftSummary]
    correlation: dict[str, dict[str, float]]
    converged: bool
    warnings: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return jsonable(self)


def values_at(result: Result, names: Sequence[str], points: Floats) -> Floats:
    """As (name, point). NaN where the model rules the point out."""
    return predictor_for(result.problem, names).at(result.problem.sampled, points.T)


def signed_range(draws: Floats) -> tuple[float, float]:
    """A shift that has one sign ends at zero, as the square of a coupling does."""
    return -np.inf if draws.min() < 0 else 0.0, np.inf if draws.max() > 0 else 0.0


def shifts_in_use(result: Result) -> list[str]:
    model = result.problem.model
    known = (*SHIFT_QUANTITIES, *DIRECT_QUANTITIES)
    names = [name for name in known if name in model.own_shifts or name in model.parameters]
    if not names:
        return []
    sizes = np.abs(values_at(result, names, result.points(at_most=FEW_DRAWS))).max(axis=1)
    return [name for name, size in zip(names, sizes, strict=True) if size > ZERO]


def along_parameter(result: Result, name: str, shifts: Sequence[str]) -> tuple[Floats, Floats]:
    """Values over a parameter's prior, and the shifts there, with the rest at their best fit."""
    sampled = result.problem.sampled
    if name not in sampled:
        raise unknown_name(f"sampled parameter of {result.problem.name}", name, sampled)
    prior = Posterior(result.problem).prior.marginal(name)
    shares = np.linspace(0, 1, CURVE_POINTS)
    # The posterior may fill a sliver of the prior, and that sliver is what a figure shows.
    near = np.quantile(result.points([name], MOST_DRAWS), [0, 1])
    near += np.array([-3, 3]) * np.ptp(near)
    values = np.union1d(
        prior.ppf(shares), np.linspace(near[0], near[1], CURVE_POINTS).clip(*result.bounds(name))
    )
    values = values[np.isfinite(values)]
    points = np.tile([result.summary.ml_point[each] for each in sampled], (len(values), 1))
    points[:, sampled.index(name)] = values
    return values, values_at(result, shifts, points)


def model_shifts(result: ResultOrFile) -> ModelShifts:
    """The posterior of the S, T, U, vertex terms and direct shifts that a model gives."""
    result = opened(result)
    problem = result.problem
    if not (names := shifts_in_use(result)):
        raise InputError(f"the model of {problem.name} has no S, T, U, vertex term or direct shift")
    points = result.points(at_most=MOST_DRAWS)
    values = values_at(result, names, points)
    flat = flat_directions(Posterior(problem.replace(observables=tuple(names))), points)
    ess = min((result.summary.quantities[name].ess for name in problem.sampled), default=None)
    shifts = {
        name: ShiftSummary(
            **vars(describe(row, *result.ranges.get(name, signed_range(row)), ess)),
            quantity=problem.model.quantity(name),
            prior_driven=name in flat.prior_driven,
        )
        for name, row in zip(names, values, strict=True)
    }
    offsets = values - values.mean(axis=1, keepdims=True)
    with np.errstate(invalid="ignore", divide="ignore"):
        offsets /= np.array([[each.sd or np.nan] for each in shifts.values()])
    rows = (offsets @ offsets.T / len(points)).clip(-1, 1).tolist()
    correlation = {
        n: dict(zip(names, row, strict=True)) for n, row in zip(names, rows, strict=True)
    }
    converged, warnings = result.summary.converged, issued(fit_warnings(result))
    return ModelShifts(problem.name, problem.title, shifts, correlation, converged, warnings)
