"""ln B against the width of the new-physics priors.

Each point is a new integral. Reweighting a fit's draws could narrow a prior, but knows nothing of
the mass, or the further modes, beyond its bounds.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ewfit.analyses.compare.result import WidthPoint
from ewfit.errors import InputError
from ewfit.fit.density.many_parameters import has_many_parameters
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.result import Result
from ewfit.fit.statements.decoupling import MASS_UNITS
from ewfit.fit.summary.values import EvidenceSummary
from ewfit.fit.toys.experiments import ToyModel
from ewfit.inputs.problem import Problem
from ewfit.physics.quantity import Parameter
from ewfit.physics.standard_model.parameters import is_new_physics
from ewfit.stats.chains import Seeds
from ewfit.stats.evidence.bridge import Evidence
from ewfit.stats.evidence.decisions import Estimate
from ewfit.stats.priors.base import Prior
from ewfit.stats.priors.correlated import CorrelatedGaussian
from ewfit.stats.priors.joint import Key, names_of
from ewfit.stats.priors.placeholders import JointJeffreys, Placeholder

WIDTHS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0)
HINTS = 4


def own_new_physics(problem: Problem, other: Problem) -> list[Key]:
    """The priors on parameters beyond the Standard Model, but for those that both fits share."""
    return [
        key
        for key, prior in problem.priors.items()
        if all(map(is_new_physics, names_of(key))) and str(other.priors.get(key)) != str(prior)
    ]


def stretched_prior(problem: Problem, key: Key, factor: float) -> Any:
    """The prior, stretched about the SM value.

    Where the SM value is outside its range, the middle of that range takes its place.
    """
    prior, parameters = problem.priors[key], [problem.model.parameters[n] for n in names_of(key)]
    about = [
        each.default if low <= each.default <= high else middle(prior, k)
        for k, (each, (low, high)) in enumerate(zip(parameters, prior.ranges, strict=True))
    ]
    return prior.widened(factor, about[0] if isinstance(prior, Prior | Placeholder) else about)


def lowest(parameter: Parameter, own_low: float) -> float:
    """A new particle is made no lighter than in the fit.

    A model does not say below which mass it fails, as when the Higgs boson can decay to it.
    """
    is_mass = parameter.unit in MASS_UNITS and parameter.default > 0 and own_low > 0
    return own_low if is_mass else parameter.low


def widened(problem: Problem, key: Key, factor: float) -> Any:
    """The stretched prior, cut to the model's range."""
    prior, own = stretched_prior(problem, key, factor), problem.priors[key]
    parameters = [problem.model.parameters[name] for name in names_of(key)]
    ranges = tuple(
        (max(low, lowest(each, own_low)), min(high, each.high))
        for each, (low, high), (own_low, _) in zip(
            parameters, prior.ranges, own.ranges, strict=True
        )
    )
    if ranges == tuple(prior.ranges):
        return prior
    if isinstance(prior, Prior | Placeholder):
        return prior.truncated(*ranges[0])
    low, high = np.transpose(ranges)
    if isinstance(prior, JointJeffreys):
        return JointJeffreys(low, high)
    return CorrelatedGaussian(prior.mu, prior.sigma, prior.correlation, low, high)


def middle(prior: Any, k: int) -> float:
    if isinstance(prior, Placeholder | JointJeffreys):
        return sum(prior.ranges[k]) / 2
    return float((prior if isinstance(prior, Prior) else prior.marginal(k)).ppf(0.5))


class Side(NamedTuple):
    """One of the two models at one width."""

    evidence: EvidenceSummary
    priors: dict[str, str]
    cut: tuple[str, ...] = ()
    allowed_share: float | None = None


def evidence_of(posterior: Posterior, result: Result) -> Evidence:
    """Of a posterior that differs from the result's only in its priors."""
    seeds = Seeds(result.seed)
    if has_many_parameters(posterior):
        from ewfit.fit.density.linearisation import (
            evidence_without_fit,  # others are spared its import
        )

        return evidence_without_fit(posterior, seeds)
    hints = result.points(at_most=HINTS)
    return ToyModel(posterior.problem).observed_evidence(seeds.evidence(), hints)


def side(result: Result, keys: list[Key], factor: float) -> Side:
    """ln Z with these priors widened."""
    problem, titles = result.problem, {key: ", ".join(names_of(key)) for key in keys}
    if not keys or factor == 1:
        return Side(result.summary.ln_evidence, {titles[k]: str(problem.priors[k]) for k in keys})
    changed = {key: widened(problem, key, factor) for key in keys}
    cut = [
        key for key in keys if changed[key].ranges != stretched_prior(problem, key, factor).ranges
    ]
    posterior = Posterior(problem.replace(priors={**problem.priors, **changed}))
    found = evidence_of(posterior, result)
    if not math.isfinite(found.value):
        raise InputError("no point in these priors has a prediction for the data")
    return Side(
        EvidenceSummary(found.value, found.error, found.reliable),
        {titles[key]: str(prior) for key, prior in changed.items()},
        tuple(titles[key] for key in cut),
        math.exp(posterior.log_prior_norm),
    )


def width_point(factor: float, above: Side, below: Side) -> WidthPoint:
    ours, theirs = above.evidence, below.evidence
    shares = [each.allowed_share for each in (above, below) if each.allowed_share is not None]
    return WidthPoint(
        factor,
        Estimate(ours.value - theirs.value, math.hypot(ours.error, theirs.error)),
        ours.reliable and theirs.reliable,
        above.priors,
        below.priors,
        above.cut + below.cut,
        min(shares, default=None),
    )


def width_curve(
    result: Result, reference: Result, widths: Sequence[float], vary: Sequence[str] = ()
) -> tuple[tuple[WidthPoint, ...], list[str]]:
    """The curve, which is empty if there is no prior to widen, and what is wrong with it."""
    sides = [
        (one, [key for key in keys if not vary or names_of(key)[0] in vary])
        for one, other in ((result, reference), (reference, result))
        for keys in [own_new_physics(one.problem, other.problem)]
    ]
    if not (len(result.problem.data) and any(keys for _, keys in sides)):
        return (), []
    if any(factor != 1 for factor in widths):
        for source in (source for one, keys in sides if keys for source in one.problem.models):
            source.travelling()  # a plug-in that may not run is a refusal, and no failed width
    points: list[WidthPoint] = []
    failures: dict[str, list[str]] = {}
    for factor in widths:
        try:
            points.append(width_point(factor, *(side(*each, factor) for each in sides)))
        except InputError as error:
            failures.setdefault(str(error), []).append(f"{factor:g}")
        else:
            if factor != 1 and not points[-1].reliable:
                failures.setdefault("its weights are too uneven", []).append(f"{factor:g}")
    return tuple(points), [
        f"has no reliable ln B for priors {', '.join(factors)} times as wide: {reason}"
        for reason, factors in failures.items()
    ]
