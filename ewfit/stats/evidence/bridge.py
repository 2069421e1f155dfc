"""The evidence, with its Monte Carlo error, by importance or bridge sampling, in logarithms."""

import math
from dataclasses import dataclass

import numpy as np

from ewfit.arrays import Floats
from ewfit.stats.density import Density
from ewfit.stats.proposal.approximation import effective_size
from ewfit.stats.proposal.mixture import Mixture

BATCH = 16384
MOST_BATCHES = 16
WANTED_ERROR = 0.004
MOST_POSTERIOR_DRAWS = 65536
STRETCHES_PER_CHAIN = 16
# With fewer effective points than this, the error is itself too uncertain to mean much.
FEWEST_EFFECTIVE = 200
LARGEST_ERROR = 0.2
# A bridge between samples that overlap settles in under ten.
MOST_ITERATIONS = 200


@dataclass(frozen=True)
class Evidence:
    """ln Z and its standard error. It is not `reliable` if a few weights dominate it."""

    value: float
    error: float
    reliable: bool
    method: str
    effective_size: float


def log_mean_exp(values: Floats) -> float:
    largest = values.max()
    return float(largest + np.log(np.exp(values - largest).mean()))


def relative_variance(log_terms: Floats) -> float:
    """The squared relative error of the mean of independent terms."""
    return max(0.0, 1 / effective_size(log_terms) - 1 / len(log_terms))


def chain_variance(log_terms: Floats) -> float:
    """The same for terms given as (chain, draw), from the means of long stretches."""
    terms = np.exp(log_terms - log_terms.max())
    stretches = np.array_split(terms, min(STRETCHES_PER_CHAIN, terms.shape[1]), axis=1)
    means = np.array([stretch.mean(axis=1) for stretch in stretches])
    return float(means.var(ddof=1) / means.size / terms.mean() ** 2)


def importance_evidence(log_weights: Floats) -> Evidence:
    """From ln(density / proposal) at independent draws of a normalised proposal."""
    if log_weights.max() == -np.inf:
        return Evidence(-math.inf, math.inf, False, "importance", 0.0)
    size, error = effective_size(log_weights), math.sqrt(relative_variance(log_weights))
    return Evidence(log_mean_exp(log_weights), error, size >= FEWEST_EFFECTIVE, "importance", size)


def bridge_evidence(at_proposal: Floats, at_posterior: Floats) -> Evidence:
    """From ln(density / proposal) at draws of the proposal, and at the chains' (chain, draw).

    The optimal bridge of Meng and Wong, Statist. Sinica 6 (1996) 831, with the error of
    Frühwirth-Schnatter, Econom. J. 7 (2004) 143. Unlike importance sampling, it stays right where
    the proposal misses part of the posterior.
    """
    value, posterior_size = float(np.median(at_posterior)), float(at_posterior.size)
    for _ in range(MOST_ITERATIONS):
        offset = math.log(posterior_size / len(at_proposal)) - value
        above = at_proposal - np.logaddexp(0, at_proposal + offset)
        below = -np.logaddexp(0, at_posterior + offset)
        value, previous = log_mean_exp(above) - log_mean_exp(below), value
        if has_settled := abs(value - previous) < 1e-6:
            break
        # Correlated draws count for less, in the bridge as in the error.
        independent = relative_variance(below.ravel()) + 1e-300
        posterior_size = below.size / max(1.0, chain_variance(below) / independent)
    error = math.sqrt(relative_variance(above) + chain_variance(below))
    size = min(effective_size(above), effective_size(below.ravel()))
    is_reliable = has_settled and size >= FEWEST_EFFECTIVE and error < LARGEST_ERROR
    return Evidence(value, error, is_reliable, "bridge", size)


def estimate_evidence(
    density: Density, mixture: Mixture, rng: np.random.Generator, draws: Floats | None = None
) -> Evidence:
    """The logarithm of the integral of `density`, from draws of a `mixture` that resembles it.

    Given the chains' `draws` as (chain, draw, parameter), it bridges between the two.
    """
    at_posterior = None
    if draws is not None and draws.shape[1] >= STRETCHES_PER_CHAIN:
        thinned = draws[:, :: math.ceil(draws[..., 0].size / MOST_POSTERIOR_DRAWS)]
        points = thinned.reshape(-1, density.dimension)
        at_posterior = (density(points) - mixture.log_density(points)).reshape(len(draws), -1)
    log_weights = np.empty(0)
    for _ in range(MOST_BATCHES if density.pipeline.is_compiled else 2):
        points, log_proposal = mixture.sample(rng, BATCH)
        log_weights = np.append(log_weights, density(points) - log_proposal)
        evidence = importance_evidence(log_weights)
        if evidence.error < WANTED_ERROR:
            break
    if at_posterior is None or evidence.value == -math.inf:
        return evidence
    return bridge_evidence(log_weights, at_posterior)
