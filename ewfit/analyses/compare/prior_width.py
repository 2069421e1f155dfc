"""ln B against the width of the new-physics priors.

Each point is a new integral. Reweighting a fit's draws could narrow a prior, but knows nothing of
the mass, or the further modes, beyond its bounds.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ewfit.analyses.compare.result import WidthPoint
from ewfit.errors import InputError, warn
from ewfit.fit.result import Result
from ewfit.fit.summary.values import EvidenceSummary
from ewfit.fit.toys.experiments import ToyModel
from ewfit.inputs.problem import Problem
from ewfit.physics.standard_model.parameters import is_new_physics
from ewfit.stats.chains import Seeds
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


def widened(problem: Problem, key: Key, factor: float) -> Any:
    """The prior, stretched about the SM value and cut to what is physical.

    Where the SM value is outside its range, the middle of that range takes its place.
    """
    prior, parameters = problem.priors[key], [problem.model.parameters[n] for n in names_of(key)]
    about = [
        each.default if low <= each.default <= high else middle(prior, k)
        for k, (each, (low, high)) in enumerate(zip(parameters, prior.ranges, strict=True))
    ]
    prior = prior.widened(factor, about[0] if isinstance(prior, Prior | Placeholder) else about)
    ranges = tuple(
        (max(low, each.low), min(high, each.high))
        for each, (low, high) in zip(parameters, prior.ranges, strict=True)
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


def widened_evidence(
    result: Result, keys: list[Key], factor: float
) -> tuple[EvidenceSummary, dict[str, str]]:
    """ln Z with these priors widened, and the text of those priors."""
    problem = result.problem
    changed = {key: problem.priors[key] for key in keys}
    if not keys or factor == 1:
        evidence = result.summary.ln_evidence
    else:
        changed = {key: widened(problem, key, factor) for key in keys}
        model = ToyModel(problem.replace(priors={**problem.priors, **changed}))
        found = model.observed_evidence(Seeds(result.seed).evidence(), result.points(at_most=HINTS))
        if not math.isfinite(found.value):
            raise InputError("no point in these priors has a prediction for the data")
        evidence = EvidenceSummary(found.value, found.error, found.reliable)
    return evidence, {", ".join(names_of(key)): str(prior) for key, prior in changed.items()}


def width_point(result: Result, reference: Result, factor: float) -> WidthPoint:
    (above, priors), (below, reference_priors) = (
        widened_evidence(one, own_new_physics(one.problem, other.problem), factor)
        for one, other in ((result, reference), (reference, result))
    )
    ln_b = Estimate(above.value - below.value, math.hypot(above.error, below.error))
    return WidthPoint(factor, ln_b, above.reliable and below.reliable, priors, reference_priors)


def width_curve(
    result: Result, reference: Result, widths: Sequence[float], label: str
) -> tuple[WidthPoint, ...]:
    """Empty if the fits differ in no new-physics prior. A width that fails is left out."""
    pair = result.problem, reference.problem
    if not (len(pair[0].data) and (own_new_physics(*pair) or own_new_physics(*pair[::-1]))):
        return ()
    points: list[WidthPoint] = []
    failures: dict[str, list[str]] = {}
    for factor in widths:
        try:
            points.append(width_point(result, reference, factor))
        except InputError as error:
            failures.setdefault(str(error), []).append(f"{factor:g}")
    for reason, factors in failures.items():
        warn(f"{label} has no ln B for priors {', '.join(factors)} times as wide: {reason}")
    return tuple(points)
