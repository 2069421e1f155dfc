"""The evidence of every member of a family, each with as little work as its posterior allows.

All three ways are importance sampling of the exact density. They differ in the proposal: the
linearised posterior, then Gaussians at the peaks, then the mixture that a fit would use.
"""

import math
from collections.abc import Iterator

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.errors import InputError
from ewfit.stats.approximation import approximate, effective_size, normalised
from ewfit.stats.density import Density
from ewfit.stats.evidence import Evidence, estimate_evidence, importance_evidence
from ewfit.stats.family import Family, Survey, inverse
from ewfit.stats.mixture import Mixture
from ewfit.stats.optimise import maximise
from ewfit.stats.peaks import NEGLIGIBLE, Peak, gaussian_at, merged, mixture_of

# An error in ln B widens its distribution, and so moves an error rate by about error² / 2 of it.
WANTED_ERROR = 0.07
LINEAR_DRAWS = 256
LINEAR_ITERATIONS = 3
PEAK_DRAWS = (1024, 4096, 16384, 32768)
# A peak of this share that only one climb reached suggests others that none did.
NOTABLE_SHARE = 0.01
# With this many effective points, a proposal as wide as the prior has seen what matters.
FEWEST_WIDE_POINTS = 10
UNKNOWN = Evidence(-math.inf, math.inf, False, "importance", 0.0)


def linear_posteriors(family: Family, survey: Survey) -> tuple[Floats, Floats]:
    """Each member's mean, by Newton steps with fixed slopes, and the covariance of all."""
    prior_precision = inverse(survey.covariance)
    covariance = inverse(survey.slopes @ survey.slopes.T + prior_precision)
    means = np.tile(survey.mean, (len(family), 1))
    for _ in range(LINEAR_ITERATIONS):
        misfit = np.nan_to_num(family.values - survey.predict(means))
        means += (misfit @ survey.slopes.T + (survey.mean - means) @ prior_precision) @ covariance
        means = np.clip(means, family.density.lower, family.density.upper)
    return means, covariance


def linear_evidences(
    family: Family, means: Floats, covariance: Floats, rng: np.random.Generator
) -> Iterator[Evidence]:
    count, dimension = means.shape
    centred = Mixture.from_covariances(np.ones(1), np.zeros((1, dimension)), covariance[None])
    points, log_proposal = centred.sample(rng, count * LINEAR_DRAWS)
    points += np.repeat(means.T, LINEAR_DRAWS, axis=1).T
    log_weights = family(points, np.repeat(np.arange(count), LINEAR_DRAWS)) - log_proposal
    log_weights = log_weights.reshape(count, LINEAR_DRAWS)
    with np.errstate(invalid="ignore"):
        largest = log_weights.max(axis=1)
        weights = np.exp(log_weights - largest[:, None])
    totals = weights.sum(axis=1)
    sizes = totals**2 / (weights**2).sum(axis=1)
    errors = np.sqrt(np.maximum(1 / sizes - 1 / LINEAR_DRAWS, 0))
    values = largest + np.log(totals / LINEAR_DRAWS)
    for value, error, size in zip(values.tolist(), errors.tolist(), sizes.tolist(), strict=True):
        is_known = math.isfinite(value)
        yield Evidence(value, error, error < WANTED_ERROR, "linear", size) if is_known else UNKNOWN


def peaks_of(family: Family, members: Integers, starts: Floats) -> Iterator[list[Peak]]:
    """The distinct peaks of these members, above `starts` given as (member, start, parameter)."""
    density, each = family.density, starts.shape[1]

    def log_density(points: Floats, which: Integers) -> Floats:
        values = family(points, members[which // each])
        return np.where(values < np.inf, values, -np.inf)

    flat = starts.reshape(-1, density.dimension)
    maxima = maximise(log_density, flat, density.lower, density.upper, 50)
    for first in range(0, len(flat), each):
        heights = maxima.values[first : first + each]
        high = np.flatnonzero(heights > heights.max() - NEGLIGIBLE - 25 * density.dimension)
        yield merged([gaussian_at(density, maxima, first + k) for k in high]) if len(high) else []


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
    density: Density, peaks: list[Peak], survey: Survey, rng: np.random.Generator
) -> Evidence:
    """Half of the draws are near the peaks. The other half find the ridges between them."""
    shares = normalised(np.array([peak.log_mass for peak in peaks]))
    lone = any(p.arrivals == 1 and s > NOTABLE_SHARE for p, s in zip(peaks, shares, strict=True))
    near = mixture_of(peaks)
    wide = widened(near, shares, survey)
    log_weights = wide_weights = np.empty(0)
    for n in PEAK_DRAWS:
        points = np.vstack([near.sample(rng, n)[0], wide.sample(rng, n)[0]])
        values, at_wide = density(points), wide.log_density(points)
        log_proposal = np.logaddexp(near.log_density(points), at_wide) - math.log(2)
        log_weights = np.append(log_weights, values - log_proposal)
        wide_weights = np.append(wide_weights, (values - at_wide)[n:])
        evidence = importance_evidence(log_weights)
        seen = effective_size(wide_weights[wide_weights > -np.inf])
        is_complete = survey.is_linear or not lone or seen >= FEWEST_WIDE_POINTS
        if evidence.reliable and is_complete:
            break
    is_reliable = evidence.reliable and is_complete
    return Evidence(evidence.value, evidence.error, is_reliable, "peaks", evidence.effective_size)


def evidence_without_chains(
    density: Density, rng: np.random.Generator, hints: Floats | None = None
) -> Evidence:
    """Finds the peaks, also from the points `hints`, fits a mixture, and samples that."""
    return estimate_evidence(density, approximate(density, rng, hints).mixture, rng)


def family_evidences(
    family: Family, survey: Survey, rng: np.random.Generator, truths: Floats | None = None
) -> list[Evidence]:
    """ln Z of each member. `truths` are the points from which their data were drawn, if known."""
    means, covariance = linear_posteriors(family, survey)
    if survey.is_linear:
        evidences = list(linear_evidences(family, means, covariance, rng))
        starts = means[:, None]
    else:
        evidences = [UNKNOWN] * len(family)
        starts = np.tile(survey.starts, (len(family), 1, 1))
        if truths is not None:
            starts = np.concatenate([starts, truths[:, None]], axis=1)
    left = np.flatnonzero([not evidence.reliable for evidence in evidences])
    for member, peaks in zip(left.tolist(), peaks_of(family, left, starts[left]), strict=True):
        density = family.member(member)
        try:
            if peaks:
                evidences[member] = peak_evidence(density, peaks, survey, rng)
            if not evidences[member].reliable:
                hints = np.array([peak.point for peak in peaks]) if peaks else None
                evidences[member] = evidence_without_chains(density, rng, hints)
        except (InputError, np.linalg.LinAlgError):
            # Data far from a model can drive it to where it has no formula. The last estimate
            # stands, marked as unreliable.
            continue
    return evidences
