"""Kullback-Leibler and Jensen-Shannon divergences from draws, in nats.

Draws, and values at draws, are arrays of (chain, draw).
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log_expit, rel_entr

from ewfit.arrays import Floats
from ewfit.stats.diagnostics import diagnose
from ewfit.stats.marginal_density import MarginalDensity, marginal_density
from ewfit.stats.priors.base import Prior

BATCHES = 16
# A density is resolved between its draws of this rank from either end. A marginal divergence needs
# all but the share `UNRESOLVED` of the other distribution to lie there.
RESOLVED_RANK = 5
UNRESOLVED = 0.01
# The posteriors' own draws give the ratio of the evidences if at least this many of them overlap.
LEAST_OVERLAP = 200


@dataclass(frozen=True)
class Divergence:
    """In nats, with its Monte Carlo error."""

    value: float
    error: float


@dataclass(frozen=True)
class JointDivergences:
    """`kl` is the divergence of the second from the first, KL(second ‖ first)."""

    kl: Divergence
    reverse_kl: Divergence
    jensen_shannon: Divergence


@dataclass(frozen=True)
class MarginalDivergences:
    """As `JointDivergences`. A `kl` is NaN if it rests on a tail that the draws do not reach."""

    kl: float
    reverse_kl: float
    jensen_shannon: float


def batches(values: Floats) -> list[Floats]:
    """Long stretches, which are as good as independent."""
    return np.array_split(values.ravel(), min(BATCHES, values.size))


def standard_error(estimates: ArrayLike) -> Floats:
    """Of the mean of independent estimates, along the first axis."""
    with np.errstate(invalid="ignore"):
        return np.std(estimates, axis=0, ddof=1) / math.sqrt(len(np.asarray(estimates)))


def information_gain(log_likelihood: Floats, ln_evidence: float, error: float) -> Divergence:
    """KL(posterior ‖ prior): the posterior mean of ln L, less ln Z, whose error is `error`."""
    scatter = standard_error([batch.mean() for batch in batches(log_likelihood)])
    return Divergence(float(log_likelihood.mean()) - ln_evidence, math.hypot(scatter, error))


def smoothed(draws: Floats, low: float, high: float) -> MarginalDensity:
    return marginal_density(draws, low, high, diagnose(draws).ess)


def marginal_gain(draws: Floats, prior: Prior, allowed: Floats | None = None) -> float:
    """KL(posterior ‖ prior) of one parameter. Draws of `allowed` stand for a prior with cuts."""
    # The divergence is the same in any variable, so take one in which the prior is smooth.
    if prior.is_constraint:
        ends, log_prior = (prior.low, prior.high), prior.log_density(draws)
    else:
        ends, log_prior, draws = (0.0, 1.0), np.zeros(draws.shape), prior.cdf(draws)
        allowed = None if allowed is None else prior.cdf(allowed)
    if allowed is not None:
        log_prior = log_height(marginal_density(allowed, *ends), allowed, draws)
    return max(0.0, float((log_height(smoothed(draws, *ends), draws, draws) - log_prior).mean()))


def resolved_range(draws: Floats) -> Floats:
    rank = min(RESOLVED_RANK, draws.size // 2)
    return np.partition(draws.ravel(), [rank, -1 - rank])[[rank, -1 - rank]]


def log_height(density: MarginalDensity, own: Floats, at: Floats) -> Floats:
    """ln of the density of the draws `own`, held level beyond the range that they resolve."""
    return np.log(density(at.clip(*resolved_range(own))).clip(min=1 / (own.size * np.ptp(own))))


def marginal_divergences(
    first: Floats,
    second: Floats,
    first_bounds: tuple[float, float] = (-math.inf, math.inf),
    second_bounds: tuple[float, float] = (-math.inf, math.inf),
) -> MarginalDivergences:
    """Between the distributions of one quantity, from kernel estimates of both densities."""
    sides = [
        (draws, bounds, smoothed(draws, *bounds))
        for draws, bounds in ((first, first_bounds), (second, second_bounds))
    ]
    kl = []
    for (draws, _, density), (others, (low, high), other_density) in (sides[::-1], sides):
        start, end = resolved_range(others)
        floor = 1 / (others.size * np.ptp(others))
        unresolved = (draws < start) | (draws > end) | (other_density(draws) < floor)
        ratio = log_height(density, draws, draws) - log_height(other_density, others, draws)
        if draws.min() < low or draws.max() > high:
            kl.append(math.inf)
        else:
            kl.append(max(0.0, float(ratio.mean())) if unresolved.mean() < UNRESOLVED else math.nan)
    x = np.union1d(sides[0][2].x, sides[1][2].x)
    p, q = (density((x[:-1] + x[1:]) / 2) * np.diff(x) for _, _, density in sides)
    p, q = p / p.sum(), q / q.sum()
    shared = (rel_entr(p, (p + q) / 2) + rel_entr(q, (p + q) / 2)).sum() / 2
    return MarginalDivergences(kl[0], kl[1], float(shared))


def balance(at_first: Floats, at_second: Floats) -> float:
    """The constant that normalises the log-ratios (Bennett, J. Comput. Phys. 22 (1976) 245)."""
    shift = 0.0
    for _ in range(100):
        there, back = expit(at_first - shift).mean(), expit(shift - at_second).mean()
        if not there or not back:
            break
        shift += (step := math.log(there / back))
        if abs(step) < 1e-9:
            break
    return shift


def joint_divergences(at_first: Floats, at_second: Floats, error: float) -> JointDivergences:
    """From ln(second / first), of the normalised densities, at the draws of each.

    `error` is that of the normalisations. Where the two overlap, their draws fix it far better.
    """

    def estimates(first: Floats, second: Floats, shift: float) -> Floats:
        halves = log_expit(shift - first).mean() + log_expit(second - shift).mean()
        return np.array([second.mean() - shift, shift - first.mean(), math.log(2) + halves / 2])

    def with_errors(shift_of: Callable[[Floats, Floats], float]) -> tuple[Floats, Floats]:
        pairs = zip(batches(at_first), batches(at_second), strict=False)
        parts = [estimates(*pair, shift_of(*pair)) for pair in pairs]
        return estimates(at_first, at_second, shift_of(at_first, at_second)), standard_error(parts)

    values, errors = with_errors(lambda *_: 0.0)
    errors = np.hypot(errors, [error, error, 0])  # Jensen-Shannon is stationary in the constant
    if min(expit(at_first).sum(), expit(-at_second).sum()) > LEAST_OVERLAP:
        balanced, balanced_errors = with_errors(balance)
        is_better = ~(errors <= balanced_errors)
        values = np.where(is_better, balanced, values)
        errors = np.where(is_better, balanced_errors, errors)
    return JointDivergences(*map(Divergence, values.clip(min=0).tolist(), errors.tolist()))
