"""The peaks of a family's members, and an evidence from draws around them."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.stats.density import Density
from ewfit.stats.evidence.bridge import Evidence, importance_evidence
from ewfit.stats.family.members import Family, Survey, with_tails
from ewfit.stats.optimise import maximise
from ewfit.stats.proposal.approximation import effective_size, normalised
from ewfit.stats.proposal.mixture import Mixture
from ewfit.stats.proposal.peaks import NEGLIGIBLE, Peak, gaussian_at, merged, mixture_of

ITERATIONS = 30
DRAWS = (512, 2048, 8192, 16384)
# A peak of this share that only one climb reached suggests others that none did.
NOTABLE_SHARE = 0.01
# With this many effective points, a proposal as wide as the prior has seen what matters.
FEWEST_WIDE_POINTS = 10


def peaks_of(family: Family, members: Integers, starts: Floats) -> Iterator[list[Peak]]:
    """The distinct peaks of these members, above `starts` given as (member, start, parameter)."""
    density, each = family.density, starts.shape[1]

    def log_density(points: Floats, which: Integers) -> Floats:
        values = family(points, members[which // each])
        return np.where(values < np.inf, values, -np.inf)

    flat = starts.reshape(-1, density.dimension)
    maxima = maximise(log_density, flat, density.lower, density.upper, ITERATIONS)
    for first in range(0, len(flat), each):
        heights = maxima.values[first : first + each]
        lowest = heights.max() - NEGLIGIBLE - 25 * density.dimension
        high = np.flatnonzero(heights > lowest).tolist()
        yield merged([gaussian_at(density, maxima, first + k) for k in high]) if high else []


def widened(near: Mixture, shares: Floats, survey: Survey) -> Mixture:
    """One Gaussian over all the peaks, and as wide as the prior in the curved parameters."""
    mean = shares @ near.means
    offsets = near.means - mean
    covariance = np.tensordot(shares, near.covariances, 1) + (offsets.T * shares) @ offsets
    covariance[survey.curved] = covariance[:, survey.curved] = 0
    covariance += survey.covariance * np.outer(survey.curved, survey.curved)
    mean = np.where(survey.curved, survey.mean, mean)
    return Mixture.from_covariances(np.ones(1), mean[None], covariance[None])


def peak_evidence(
    density: Density, peaks: list[Peak], survey: Survey, error: float, rng: np.random.Generator
) -> Evidence:
    """Half of the draws are near the peaks. The other half find the ridges between them."""
    shares = normalised(np.array([peak.log_mass for peak in peaks]))
    lone = any(p.arrivals == 1 and s > NOTABLE_SHARE for p, s in zip(peaks, shares, strict=True))
    near = mixture_of(peaks)
    wide = with_tails(widened(near, shares, survey), survey.slopes, survey.stretches)
    log_weights = wide_weights = np.empty(0)
    for n in DRAWS:
        points = np.vstack([near.sample(rng, n)[0], wide.sample(rng, n)[0]])
        values, at_wide = density(points), wide.log_density(points)
        log_proposal = np.logaddexp(near.log_density(points), at_wide) - math.log(2)
        log_weights = np.append(log_weights, values - log_proposal)
        wide_weights = np.append(wide_weights, (values - at_wide)[n:])
        evidence = importance_evidence(log_weights)
        seen = effective_size(wide_weights[wide_weights > -np.inf])
        is_complete = survey.is_linear or not lone or seen >= FEWEST_WIDE_POINTS
        if evidence.reliable and is_complete and evidence.error < error:
            break
    return replace(evidence, reliable=evidence.reliable and is_complete, method="peaks")
