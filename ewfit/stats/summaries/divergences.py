"""Kullback-Leibler and Jensen-Shannon divergences from draws, in nats.

Draws, and values at draws, are arrays of (chain, draw).
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr, expit, rel_entr

from ewfit.arrays import Floats
from ewfit.stats.priors.base import Prior
from ewfit.stats.summaries.diagnostics import diagnose
from ewfit.stats.summaries.marginal_density import marginal_density

BATCHES = 16
# A density is resolved between its draws of this rank from either end. A marginal divergence needs
# all but the share `UNRESOLVED` of the other distribution to lie there.
RESOLVED_RANK = 30
UNRESOLVED = 0.03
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
    values = np.asarray(estimates, float)
    with np.errstate(invalid="ignore"):
        return values.std(axis=0, ddof=1) / math.sqrt(len(values))


def information_gain(log_likelihood: Floats, ln_evidence: float, error: float) -> Divergence:
    """KL(posterior ‖ prior): the posterior mean of ln L, less ln Z, whose error is `error`."""
    scatter = standard_error([batch.mean() for batch in batches(log_likelihood)])
    return Divergence(float(log_likelihood.mean()) - ln_evidence, math.hypot(scatter, error))


class Smoothed:
    """A kernel estimate of a density, with exponential tails where the draws run out."""

    def __init__(self, draws: Floats, low: float, high: float) -> None:
        self.draws, self.low, self.high = draws, low, high
        self.density = marginal_density(draws, low, high, diagnose(draws).ess)
        rank = max(1, min(RESOLVED_RANK, draws.size // 100))
        ordered = np.sort(draws, axis=None)
        self.start, self.end = ordered[rank], ordered[-1 - rank]
        self.floor = 1 / (draws.size * np.ptp(draws))
        excesses = self.start - ordered[:rank].mean(), ordered[-rank:].mean() - self.end
        self.decay_lengths = np.maximum(excesses, np.ptp(draws) / draws.size)

    def masses(self, edges: Floats) -> Floats:
        masses = self.density((edges[:-1] + edges[1:]) / 2) * np.diff(edges)
        return masses / masses.sum()

    def log_density(self, x: Floats) -> Floats:
        inside = x.clip(self.start, self.end)
        fall = np.abs(x - inside) / np.where(x < inside, *self.decay_lengths)
        return np.log(self.density(inside).clip(min=self.floor)) - fall

    def divergence_from(self, other: "Smoothed") -> float:
        """KL(self ‖ other). Averaging over the estimate, not the draws, cancels the smoothing."""
        if self.draws.min() < other.low or self.draws.max() > other.high:
            return math.inf
        edges = self.density.x.clip(self.draws.min(), self.draws.max())
        x, masses = (edges[:-1] + edges[1:]) / 2, self.masses(edges)
        unresolved = (x < other.start) | (x > other.end) | (other.density(x) < other.floor)
        if masses @ unresolved > UNRESOLVED:
            return math.nan
        return max(0.0, float(masses @ (self.log_density(x) - other.log_density(x))))


def marginal_gain(draws: Floats, prior: Prior, allowed: Floats | None = None) -> float:
    """KL(posterior ‖ prior) of one parameter. Draws of `allowed` stand for a prior with cuts."""
    # The divergence is the same in any variable, so take one in which the prior is smooth.
    if prior.is_constraint:
        ends, log_prior = (prior.low, prior.high), prior.log_density(draws)
    else:
        ends, log_prior, draws = (0.0, 1.0), np.zeros(draws.shape), prior.cdf(draws)
        allowed = None if allowed is None else prior.cdf(allowed)
    if allowed is not None:
        log_prior = Smoothed(allowed.reshape(1, -1), *ends).log_density(draws)
    return max(0.0, float((Smoothed(draws, *ends).log_density(draws) - log_prior).mean()))


def marginal_divergences(
    first: Floats,
    second: Floats,
    first_bounds: tuple[float, float] = (-math.inf, math.inf),
    second_bounds: tuple[float, float] = (-math.inf, math.inf),
) -> MarginalDivergences:
    """Between the distributions of one quantity, from kernel estimates of both densities."""
    one, other = Smoothed(first, *first_bounds), Smoothed(second, *second_bounds)
    edges = np.union1d(one.density.x, other.density.x)
    p, q = one.masses(edges), other.masses(edges)
    shared = float((rel_entr(p, (p + q) / 2) + rel_entr(q, (p + q) / 2)).sum() / 2)
    return MarginalDivergences(other.divergence_from(one), one.divergence_from(other), shared)


def balance(at_first: Floats, at_second: Floats) -> float:
    """The constant that normalises the log-ratios (Bennett, J. Comput. Phys. 22 (1976) 245)."""
    shift = 0.0
    for _ in range(100):
        there, back = expit(at_first - shift).mean(), expit(shift - at_second).mean()
        if not there or not back:
            break
        # The logarithm's slope is between 1 and 2, and at 2 a whole step would never settle.
        shift += (step := math.log(there / back) * 2 / 3)
        if abs(step) < 1e-9:
            break
    return shift


def joint_divergences(at_first: Floats, at_second: Floats, error: float) -> JointDivergences:
    """From ln(second / first), of the normalised densities, at the draws of each.

    `error` is that of the normalisations. Where the two overlap, their draws fix it far better.
    """

    def estimates(first: Floats, second: Floats, shift: float) -> Floats:
        # Averages over the even mixture of both, of terms that are never negative, vary least.
        means = []
        for log_ratio in (first - shift, second - shift):
            p, q = expit(-log_ratio), expit(log_ratio)
            kl = q * np.where(q > 0, log_ratio, 0) + p - q
            reverse_kl = q - p - p * np.where(p > 0, log_ratio, 0)
            shared = math.log(2) - entr(p) - entr(q)
            means.append([kl.mean(), reverse_kl.mean(), shared.mean() / 2])
        return np.sum(means, axis=0)

    def with_errors(shift_of: Callable[[Floats, Floats], float]) -> tuple[Floats, Floats]:
        pairs = zip(batches(at_first), batches(at_second), strict=False)
        parts = [estimates(*pair, shift_of(*pair)) for pair in pairs]
        return estimates(at_first, at_second, shift_of(at_first, at_second)), standard_error(parts)

    values, errors = with_errors(lambda *_: 0.0)
    with np.errstate(invalid="ignore"):
        errors = np.hypot(errors, estimates(at_first, at_second, error) - values)
    if min(expit(at_first).sum(), expit(-at_second).sum()) > LEAST_OVERLAP:
        balanced, balanced_errors = with_errors(balance)
        is_better = ~(errors <= balanced_errors)
        values = np.where(is_better, balanced, values)
        errors = np.where(is_better, balanced_errors, errors)
    return JointDivergences(*map(Divergence, values.clip(min=0).tolist(), errors.tolist()))
