"""Three ways to an evidence or a Bayes factor that share nothing with bridge sampling."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.stats.density import Density
from ewfit.stats.evidence.bridge import (
    FEWEST_EFFECTIVE,
    MOST_POSTERIOR_DRAWS,
    STRETCHES_PER_CHAIN,
    chain_variance,
    importance_evidence,
    log_mean_exp,
)
from ewfit.stats.optimise import maximise
from ewfit.stats.proposal.approximation import effective_size
from ewfit.stats.proposal.mixture import Mixture
from ewfit.stats.proposal.peaks import MOST_PEAKS, find_peaks

# Laplace's approximation needs the log-density to fall as a Gaussian's does, so many standard
# deviations out, to within this share.
GAUSSIAN_REACH, GAUSSIAN_TOLERANCE = 2.5, 0.25
NOTABLE_SHARE = 0.01
PRIOR_BATCH, MOST_PRIOR_BATCHES, WANTED_ERROR = 2**14, 64, 0.01
NESTING_POINTS, NESTING_TOLERANCE = 256, 1e-4
# Where the posterior is this far below its Gaussian, in ln, its draws are too rare to count on.
TRIMMED_DEPTH = 3.0
MOST_TRIALS = 4096


@dataclass(frozen=True)
class CrossCheck:
    """A logarithm with its Monte Carlo error. Either is NaN if there is none."""

    value: float
    error: float
    reliable: bool
    remark: str = ""
    """Why it is not reliable."""

    @classmethod
    def judged(cls, value: float, error: float, doubt: str) -> "CrossCheck":
        return cls(float(value), float(error), not doubt, doubt)


def too_few(size: float, points: str) -> str:
    enough = size >= FEWEST_EFFECTIVE
    return (
        ""
        if enough
        else f"the effective number of {points} is {size:.0f}, not the {FEWEST_EFFECTIVE} needed"
    )


def laplace(density: Density, seed: int = 0) -> CrossCheck:
    """ln Z from the height and the curvature of each peak."""
    starts = [peak.point for peak in find_peaks(density, np.random.default_rng(seed), None)]
    if len(starts) == MOST_PEAKS:
        return CrossCheck.judged(math.nan, math.nan, f"there are {MOST_PEAKS} peaks or more")
    maxima = maximise(lambda x, _: density(x), starts, density.lower, density.upper)
    log_masses, is_gaussian = [], []
    for point, height, curvature in zip(
        maxima.points, maxima.values, maxima.curvatures, strict=True
    ):
        try:
            factor = np.linalg.cholesky(curvature)
        except np.linalg.LinAlgError:
            return CrossCheck.judged(math.nan, math.nan, "a peak is flat or against a bound")
        log_volume = density.dimension / 2 * math.log(2 * math.pi) - np.log(factor.diagonal()).sum()
        log_masses.append(height + log_volume)
        # Along independent directions, and to the extremes of each parameter.
        axes = np.linalg.inv(factor)
        covariance = axes.T @ axes
        steps = GAUSSIAN_REACH * np.vstack(
            [axes, covariance / np.sqrt(covariance.diagonal())[:, None]]
        )
        falls = height - (density(point + steps) + density(point - steps)) / 2
        is_gaussian.append(np.abs(2 * falls / GAUSSIAN_REACH**2 - 1).max() < GAUSSIAN_TOLERANCE)
    total = float(np.logaddexp.reduce(log_masses))
    doubtful = np.exp(np.array(log_masses) - total) @ ~np.array(is_gaussian)
    doubt = "a peak is not Gaussian, or is cut by a bound" if doubtful > NOTABLE_SHARE else ""
    return CrossCheck.judged(total, math.nan, doubt)


def prior_monte_carlo(density: Density, seed: int = 0) -> CrossCheck:
    """ln Z as the mean of the likelihood over draws of the prior."""
    if density.prior is None:
        raise InputError("this density has no prior to draw from; use density_from_likelihood")
    rng, values = np.random.default_rng(seed), np.empty(0)
    for batch in range(1, 1 + (MOST_PRIOR_BATCHES if density.pipeline.is_compiled else 4)):
        log_prior, log_likelihood = density.parts(density.prior.sample(rng, PRIOR_BATCH))
        values = np.append(values, log_likelihood[log_prior > -np.inf])
        if batch.bit_count() == 1 and len(values):
            evidence = importance_evidence(values)
            if evidence.error < WANTED_ERROR:
                break
    if not len(values) or evidence.value == -math.inf:
        return CrossCheck.judged(math.nan, math.nan, "no draw of the prior reaches the posterior")
    doubt = too_few(evidence.effective_size, "draws of the prior")
    return CrossCheck.judged(evidence.value, evidence.error, doubt)


def log_ordinate(
    density: Density,
    draws: Floats,
    guide: Floats,
    point: Mapping[str, float],
    rng: np.random.Generator,
) -> Floats:
    """Terms, as (chain, draw), whose mean is the marginal posterior density at `point`.

    Chen, J. Am. Stat. Assoc. 89 (1994) 818, which unlike a histogram also serves in the tails. Its
    weight function is the conditional Gaussian of other draws, the `guide`, without the region that
    the posterior avoids. The number of trials until one misses that region makes up the
    normalisation. If that takes too many for some draw, the terms are NaN.
    """
    points, guide = (each.reshape(-1, density.dimension) for each in (draws, guide))
    own = [density.names.index(name) for name in point]
    order = [k for k in range(density.dimension) if k not in own] + own
    ordered, last = points[:, order], slice(density.dimension - len(own), None)
    mean, covariance = guide[:, order].mean(axis=0), np.atleast_2d(np.cov(guide[:, order].T))
    gaussian = Mixture.from_covariances(np.ones(1), mean[None], covariance[None])
    factor, white = gaussian.factors[0][last, last], gaussian.whitened(0, ordered)[:, last]
    centres = points[:, own] - white @ factor.T
    others = (gaussian.whitened(0, ordered) ** 2).sum(axis=1) - (white**2).sum(axis=1)

    def with_own(which: np.ndarray, values: Floats) -> Floats:
        moved = points[which]
        moved[:, own] = values
        return density(moved)

    heights = density(points)
    excess = heights + (others + (white**2).sum(axis=1)) / 2
    floor = np.median(excess) - TRIMMED_DEPTH
    trials, waiting = np.zeros(len(points)), np.flatnonzero(excess > floor)
    for _ in range(MOST_TRIALS):
        trials[waiting] += 1
        z = rng.standard_normal((len(waiting), len(own)))
        tried = with_own(waiting, centres[waiting] + z @ factor.T)
        waiting = waiting[tried + (others[waiting] + (z**2).sum(axis=1)) / 2 <= floor]
        if not len(waiting):
            break
    trials[waiting] = math.nan
    log_norm = np.log(math.sqrt(2 * math.pi) * factor.diagonal()).sum()
    at_point = with_own(np.arange(len(points)), np.array(list(point.values())))
    with np.errstate(divide="ignore"):
        terms = at_point - heights - (white**2).sum(axis=1) / 2 - log_norm + np.log(trials)
    return terms.reshape(draws.shape[:2])


def savage_dickey(
    larger: Density, smaller: Density, point: Mapping[str, float], draws: Floats, seed: int = 0
) -> CrossCheck:
    """ln B of `larger` against `smaller`, which is the same with some parameters at `point`.

    It is the prior over the posterior density there (Dickey, Ann. Math. Stat. 42 (1971) 204).
    `draws` are of `larger`, as (chain, draw, parameter).
    """

    def refused(reason: str) -> CrossCheck:
        return CrossCheck.judged(math.nan, math.nan, reason)

    if not point or sorted(larger.names) != sorted([*smaller.names, *point]):
        return refused("the models are not nested")
    draws = draws[:, :: math.ceil(draws[..., 0].size / MOST_POSTERIOR_DRAWS)]
    if draws.shape[1] < max(STRETCHES_PER_CHAIN, 4 * larger.dimension):
        return refused("the chains are too short")
    nested = draws.reshape(-1, larger.dimension)
    nested = nested[:: math.ceil(len(nested) / NESTING_POINTS)].copy()
    nested[:, [larger.names.index(name) for name in point]] = list(point.values())
    shared = [larger.names.index(name) for name in smaller.names]
    parts = np.array(larger.parts(nested))
    if np.isneginf(parts).any(axis=0).all():
        return refused("the smaller model is outside the prior of the larger")
    with np.errstate(invalid="ignore"):
        log_priors, mismatch = parts - smaller.parts(nested[:, shared])
    same_ranges = (larger.lower[shared] == smaller.lower) & (larger.upper[shared] == smaller.upper)
    if not (same_ranges.all() and np.abs(log_priors - log_priors[0]).max() < NESTING_TOLERANCE):
        return refused("the shared parameters have different priors")
    if not np.abs(mismatch).max() < NESTING_TOLERANCE:
        return refused("the models are not nested")
    # A Gaussian fitted to the very draws that it weighs would bias ln B by dimension² / draws.
    rng, halves = np.random.default_rng(seed), np.array_split(draws, 2, axis=1)
    terms = np.hstack([log_ordinate(larger, halves[k], halves[1 - k], point, rng) for k in (0, 1)])
    if np.isnan(terms).any():
        return refused(f"the posterior is too far from a Gaussian for {MOST_TRIALS:,} trials")
    return CrossCheck.judged(
        log_priors[0] - log_mean_exp(terms),
        math.sqrt(chain_variance(terms)),
        too_few(effective_size(terms.ravel()), "posterior draws"),
    )
