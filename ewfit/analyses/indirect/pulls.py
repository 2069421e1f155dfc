"""Each measurement against its prediction from a refit without it."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from ewfit.analyses.indirect.result import (
    PULL_DEFINITIONS,
    BlockPull,
    Determination,
    Indirect,
    IndirectEntry,
    PullConvention,
)
from ewfit.analyses.refit import dropped_with, refit
from ewfit.arrays import Floats
from ewfit.errors import InputError, unknown_name
from ewfit.fit.result import Result, ResultOrFile, opened
from ewfit.inputs.data import Data
from ewfit.inputs.input_priors import priors_as_measurements
from ewfit.inputs.measurement import Measurement
from ewfit.physics.standard_model.parameters import INPUTS
from ewfit.stats.summaries.intervals import LEVEL_68

Names = tuple[str, ...]

# A bound cuts a posterior off if this share of the draws is within a tenth of a standard deviation
# of it, as for a Gaussian cut at 2.5 sigma. That shows in what is this strongly correlated with it.
SHARE_AT_BOUND = 0.002
LINKED = 0.3
MOST_DRAWS = 200_000


class Outcome(NamedTuple):
    """What is kept of a fit, so that its draws can be dropped."""

    determinations: dict[str, Determination]
    covariance: Floats
    """Of the quantities, in their order."""


def is_cut_off(draws: Floats, low: float, high: float) -> bool:
    margin = 0.1 * draws.std()
    return bool(np.mean((draws < low + margin) | (draws > high - margin)) > SHARE_AT_BOUND)


def outcome_of(result: Result, quantities: Sequence[str], converged: bool) -> Outcome:
    sampled = zip(result.ranges.values(), result.points(at_most=MOST_DRAWS).T, strict=True)
    cut = [draws for bounds, draws in sampled if is_cut_off(draws, *bounds)]
    draws = np.vstack([result.points(quantities, MOST_DRAWS).T, *cut])
    # Taking off the first draw makes the variance of a constant exactly zero.
    covariance = np.atleast_2d(np.cov(draws - draws[:, :1]))
    sd, n = np.sqrt(np.diagonal(covariance)), len(quantities)
    limited = (np.abs(covariance[:n, n:]) > LINKED * np.outer(sd[:n], sd[n:])).any(axis=1)
    low, high = np.quantile(draws[:n], [(1 - LEVEL_68) / 2, (1 + LEVEL_68) / 2], axis=1).tolist()
    determinations = {
        name: Determination(
            float(draws[k].mean()), float(sd[k]), (low[k], high[k]), converged, bool(limited[k])
        )
        for k, name in enumerate(quantities)
    }
    return Outcome(determinations, covariance[:n, :n])


def error_towards(measurement: Measurement, value: float) -> float:
    """The measurement's error on the side of `value`, with any flat error."""
    if not measurement.is_asymmetric:
        return measurement.total_error
    return measurement.error_up if value > measurement.value else measurement.error_down


def block_pull(data: Data, names: Names, outcome: Outcome) -> BlockPull:
    """chi2 of the differences, with the covariance of the measurements plus the predictions'."""
    indices = [data.index(name) for name in names]
    measurements = [data.measurements[k] for k in indices]
    predicted = [outcome.determinations[each.quantity] for each in measurements]
    places = [list(outcome.determinations).index(each.quantity) for each in measurements]
    errors = [error_towards(m, p.mean) for m, p in zip(measurements, predicted, strict=True)]
    covariance = data.correlation[np.ix_(indices, indices)] * np.outer(errors, errors)
    covariance += outcome.covariance[np.ix_(places, places)]
    differences = data.values[indices] - [each.mean for each in predicted]
    chi2 = float(differences @ np.linalg.solve(covariance, differences))
    p_value = float(special.chdtrc(len(names), chi2))
    sigmas = abs(float(special.ndtri(p_value / 2)))
    return BlockPull(names, chi2, len(names), p_value, sigmas, predicted[0].converged)


def correlated_blocks(data: Data) -> list[Names]:
    """The correlated groups, less the measurements of inputs in them."""
    groups = [[data.measurements[k] for k in block] for block in data.blocks()]
    blocks = [tuple(m.name for m in group if m.quantity not in INPUTS) for group in groups]
    return [block for block in blocks if len(block) > 1]


def indirect(
    result: ResultOrFile,
    *,
    blocks: bool = False,
    pulls: PullConvention = "indirect",
    full: bool = False,
    progress: Callable[[float], None] | None = None,
) -> Indirect:
    """Refit without each measurement or, with `blocks`, without its whole correlated block.

    Inputs are always left out singly, and a Gaussian prior on one counts as its measurement.
    `pulls` chooses which of the two conventions is reported as the pull. `full` adds the fit
    without any measurement of an input, and the fit with those alone.
    """
    result = opened(result)
    if pulls not in PULL_DEFINITIONS:
        raise unknown_name("pull convention", pulls, PULL_DEFINITIONS)
    problem = result.problem
    data = priors_as_measurements(problem).data
    if not data:
        raise InputError("this fit has no measurements to leave out; add some under [data]")
    result.warn_if_not_converged()
    inputs = tuple(each.name for name in INPUTS for each in data if each.quantity == name)
    others = tuple(name for name in data.names if name not in inputs)
    groups = correlated_blocks(data)
    left_out: dict[str, Names] = {name: (name,) for name in (*inputs, *others)}
    if blocks:
        left_out |= {name: group for group in groups for name in group}

    def quantities(names: Names) -> list[str]:
        return list(dict.fromkeys(data.find(name).quantity for name in names))

    everything = quantities(data.names)
    wanted = {names: quantities(names) for names in (*left_out.values(), *groups)}
    if full:
        wanted |= {inputs: everything, others: everything}
    outcomes: dict[Names, Outcome] = {(): outcome_of(result, everything, result.summary.converged)}
    for done, (names, predicted) in enumerate(wanted.items(), 1):
        if names:
            refitted, converged = refit(result, names, predicted)
            outcomes[names] = outcome_of(refitted, predicted, converged)
        if progress:
            progress(done / len(wanted))

    def entry(measurement: Measurement) -> IndirectEntry:
        name, omitted = measurement.quantity, left_out[measurement.name]
        alone, fit = (outcomes[names].determinations[name] for names in (omitted, ()))
        spread = math.hypot(error_towards(measurement, alone.mean), alone.sd)
        both = {
            "indirect": (measurement.value - alone.mean) / spread,
            "fit": (fit.mean - measurement.value) / error_towards(measurement, fit.mean),
        }
        return IndirectEntry(
            **vars(alone),
            quantity=problem.model.quantity(name),
            label=measurement.label,
            value=measurement.value,
            error_up=error_towards(measurement, math.inf),
            error_down=error_towards(measurement, -math.inf),
            is_input=measurement.name in inputs,
            left_out=dropped_with(problem, omitted),
            fit=fit,
            full_indirect=outcomes[inputs].determinations[name] if full else None,
            full_prediction=outcomes[others].determinations[name] if full else None,
            pull=both[pulls],
            pull_indirect=both["indirect"],
            pull_fit=both["fit"],
        )

    fits = [each for outcome in outcomes.values() for each in outcome.determinations.values()]
    return Indirect(
        name=problem.name,
        title=problem.title,
        by_block=blocks,
        pull_convention=pulls,
        pull_definition=PULL_DEFINITIONS[pulls],
        indirect={name: entry(data.find(name)) for name in left_out},
        blocks=tuple(block_pull(data, group, outcomes[group]) for group in groups),
        converged=all(each.converged for each in fits),
    )
