"""How far apart the posteriors of two fits are."""

import math
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from ewfit.analyses.common.cautions import evidence_warnings, fit_warnings, issued
from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.result import Result, ResultOrFile, opened
from ewfit.physics.quantity import Quantity
from ewfit.serialise import jsonable
from ewfit.stats.summaries.divergences import (
    JointDivergences,
    MarginalDivergences,
    joint_divergences,
    marginal_divergences,
)

MOST_DRAWS = 200_000


@dataclass(frozen=True)
class QuantityDivergences(MarginalDivergences):
    """`shift` is the move of the mean, in standard deviations of the first fit."""

    shift: float
    sd_ratio: float
    prior_driven: bool
    """It lies on a flat direction of either fit."""
    quantity: Quantity = field(repr=False)


@dataclass(frozen=True)
class Divergences:
    """What `ewfit information RESULT RESULT` shows."""

    first: str
    second: str
    converged: bool
    """Both fits, and the evidences behind `joint`."""
    warnings: tuple[str, ...]
    joint: JointDivergences | None
    """Of all parameters together. None unless both fits sample the same ones."""
    quantities: dict[str, QuantityDivergences]

    def to_json(self) -> dict[str, Any]:
        document = jsonable(self)
        for each in document["quantities"].values():
            del each["quantity"]
        return document


def log_posterior(result: Result, posterior: Posterior, draws_of: Result) -> Floats:
    """One result's normalised log-density at the draws of another."""
    points = draws_of.points(posterior.names, MOST_DRAWS)
    return posterior.density(points) - result.summary.ln_evidence.value


def joint(first: Result, second: Result) -> JointDivergences:
    sides = [(result, Posterior(result.problem)) for result in (first, second)]
    at_first, at_second = (
        log_posterior(*sides[1], result) - log_posterior(*sides[0], result)
        for result in (first, second)
    )
    error = math.hypot(first.summary.ln_evidence.error, second.summary.ln_evidence.error)
    return joint_divergences(at_first, at_second, error)


def varies(draws: Floats) -> bool:
    return bool(np.isfinite(draws).all() and np.ptp(draws) > 1e-12 * np.abs(draws).max())


def is_prior_driven(result: Result, name: str) -> bool:
    return result.summary.quantities[name].prior_driven


def divergences(first: ResultOrFile, second: ResultOrFile) -> Divergences:
    """The Kullback-Leibler and Jensen-Shannon divergences, jointly and for each quantity."""
    first, second = opened(first), opened(second)
    quantities = {}
    for name in (name for name in first.names if name in second.names):
        before, after = first.draws(name), second.draws(name)
        if varies(before) and varies(after):
            found = marginal_divergences(before, after, first.bounds(name), second.bounds(name))
            quantities[name] = QuantityDivergences(
                **asdict(found),
                shift=float((after.mean() - before.mean()) / before.std()),
                sd_ratio=float(after.std() / before.std()),
                prior_driven=any(is_prior_driven(result, name) for result in (first, second)),
                quantity=first.quantity(name),
            )
    labels = [str(result.path or result.problem.name) for result in (first, second)]
    if not quantities:
        raise InputError(
            f"no quantity varies in both {labels[0]} and {labels[1]}; "
            "list some under [output] observables in both configs"
        )
    is_same_space = set(first.problem.sampled) == set(second.problem.sampled)
    converged = first.summary.converged and second.summary.converged
    warnings, together = fit_warnings(first) + fit_warnings(second), None
    if is_same_space:
        together = joint(first, second)
        warnings += evidence_warnings(first) + evidence_warnings(second)
        converged &= first.summary.ln_evidence.reliable and second.summary.ln_evidence.reliable
    return Divergences(labels[0], labels[1], converged, issued(warnings), together, quantities)
