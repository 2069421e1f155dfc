"""The evidence of every member of a family, each with as little work as its posterior allows.

Every way is importance sampling of the exact density, and the next is tried if its weights are
too uneven. The proposals are the linearised posterior, the prior of the curved parameters,
Gaussians at the peaks, and last the mixture that a fit would use.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.errors import InputError
from ewfit.stats.evidence.bridge import (
    FEWEST_EFFECTIVE,
    Evidence,
    estimate_evidence,
    importance_evidence,
)
from ewfit.stats.family.members import Family, Survey, inverse, slopes_at, with_tails
from ewfit.stats.family.peaks import peak_evidence, peaks_of
from ewfit.stats.proposal.approximation import approximate
from ewfit.stats.proposal.mixture import Mixture


class Effort(NamedTuple):
    error: float
    """Sampling stops when ln Z is this precise."""
    linear_draws: int
    starts: int
    """Climbs for each curved parameter, and as many again."""
    fewest: int
    """The effective points that suffice once `MOST_DRAWS` of the prior have covered it."""


# An error in ln B widens its distribution, and so moves an error rate by about error² / 2 of it.
QUICK = Effort(0.07, 256, 4, 40)
PRECISE = Effort(0.01, 16384, 12, FEWEST_EFFECTIVE)

NEWTON_STEPS = 3
GRADIENT_STEP = 1e-3  # in units of the posterior's standard deviation
PILOTS, PILOT_DRAWS = 3, 256
FIRST_DRAWS, BATCH, MOST_DRAWS = 1536, 8192, 2**17
# If a smaller share of the prior's draws count, climbing is the quicker way.
LEAST_EFFICIENCY = 0.002
UNKNOWN = Evidence(-math.inf, math.inf, False, "importance", 0.0)


def centred(covariance: Floats, slopes: Floats, survey: Survey) -> Mixture:
    core = Mixture.from_covariances(np.ones(1), np.zeros((1, len(covariance))), covariance[None])
    return with_tails(core, slopes, survey.stretches)


def linear_posteriors(family: Family, survey: Survey) -> tuple[Floats, Floats]:
    """Each member's mean, by Newton steps with fixed slopes, and the covariance of all."""
    prior_precision = inverse(survey.covariance)
    covariance = inverse(survey.slopes @ survey.slopes.T + prior_precision)
    means = np.tile(survey.mean, (len(family), 1))
    for _ in range(NEWTON_STEPS):
        misfit = np.nan_to_num(family.values - survey.predict(means))
        means += (misfit @ survey.slopes.T + (survey.mean - means) @ prior_precision) @ covariance
        means = np.clip(means, family.density.lower, family.density.upper)
    return means, covariance


def uphill(family: Family, members: Integers, points: Floats, covariance: Floats) -> Floats:
    """Newton steps with the true gradient, which data far from the model need."""
    axes, density = np.linalg.cholesky(covariance).T, family.density
    stencil = GRADIENT_STEP * np.vstack([axes, -axes])
    for _ in range(NEWTON_STEPS):
        around = (points[:, None] + stencil).reshape(-1, density.dimension)
        values = family(around, np.repeat(members, len(stencil))).reshape(-1, 2, len(axes))
        with np.errstate(invalid="ignore"):
            gradient = np.nan_to_num(values[:, 0] - values[:, 1], posinf=0, neginf=0)
        moved = points + gradient @ axes / (2 * GRADIENT_STEP)
        moved = np.clip(moved, density.lower, density.upper)
        points = np.where(
            (family(moved, members) > family(points, members))[:, None], moved, points
        )
    return points


def linear_evidences(
    family: Family,
    members: Integers,
    means: Floats,
    proposal: Mixture,
    effort: Effort,
    rng: np.random.Generator,
) -> Iterator[tuple[int, Evidence]]:
    n = effort.linear_draws
    points, log_proposal = proposal.sample(rng, len(members) * n)
    points += np.repeat(means.T, n, axis=1).T
    log_weights = (family(points, np.repeat(members, n)) - log_proposal).reshape(-1, n)
    with np.errstate(invalid="ignore"):
        largest = log_weights.max(axis=1)
        weights = np.exp(log_weights - largest[:, None])
    totals = weights.sum(axis=1)
    sizes = totals**2 / (weights**2).sum(axis=1)
    errors = np.sqrt(np.maximum(1 / sizes - 1 / n, 0))
    found = np.column_stack([largest + np.log(totals / n), errors, sizes]).tolist()
    for member, (value, error, size) in zip(members.tolist(), found, strict=True):
        if math.isfinite(value):
            yield member, Evidence(value, error, error < effort.error, "linear", size)


def prior_evidence(
    family: Family,
    member: int,
    start: Floats,
    survey: Survey,
    effort: Effort,
    rng: np.random.Generator,
    persist: bool,
) -> Evidence:
    """Draws the curved parameters from their prior, and the others from the posterior given those.

    This sees every ridge and mode that fills a fair share of the prior, whatever its shape.
    Unless told to `persist`, it gives up early where they do not.
    """
    density, curved, straight = family.member(member), survey.curved, ~survey.curved
    prior_precision = inverse(survey.covariance[straight][:, straight])
    sd = np.sqrt(np.diagonal(survey.covariance))

    def draw(n: int, scatter: bool) -> tuple[Floats, Floats]:
        points = np.tile(start, (n, 1))
        points[:, curved] = own = survey.curved_prior.sample(rng, n)
        log_proposal = survey.curved_prior.log_density(own)
        if straight.any():
            slopes = np.nan_to_num(slopes_at(survey.predict, start[None], survey.mean, sd))
            slopes = slopes[0, straight]
            covariance = inverse(slopes @ slopes.T + prior_precision)
            misfit = np.nan_to_num(family.values[member] - survey.predict(points))
            pull = (survey.mean - start)[straight] @ prior_precision
            points[:, straight] += (misfit @ slopes.T + pull) @ covariance
            points = np.clip(points, density.lower, density.upper)
            if scatter:
                offsets, log_density = centred(covariance, slopes, survey).sample(rng, n)
                points[:, straight] += offsets
                log_proposal += log_density
        return points, log_proposal

    for _ in range(PILOTS * bool(straight.any())):
        points = np.vstack([start, draw(PILOT_DRAWS, scatter=False)[0]])
        start = points[density(points).argmax()]
    log_weights, n = np.empty(0), FIRST_DRAWS
    while len(log_weights) < MOST_DRAWS:
        points, log_proposal = draw(n, scatter=True)
        log_weights = np.append(log_weights, density(points) - log_proposal)
        evidence = importance_evidence(log_weights)
        size = evidence.effective_size
        is_hopeless = not persist and size < 2 + LEAST_EFFICIENCY * len(log_weights)
        if is_hopeless or (evidence.reliable and evidence.error < effort.error):
            return replace(evidence, method="prior")
        n = min(BATCH, len(log_weights))
    return replace(evidence, method="prior", reliable=size >= effort.fewest)


def family_evidences(
    family: Family,
    survey: Survey,
    effort: Effort,
    rng: np.random.Generator,
    hints: Floats | None = None,
) -> list[Evidence]:
    """ln Z of each member. `hints`, as (member, hint, parameter), are points near their peaks."""
    evidences = [UNKNOWN] * len(family)
    means, covariance = linear_posteriors(family, survey)
    can_draw_prior = survey.curved.any() and not survey.has_outliers
    # Data far from a model can drive it to where it has no formula. The last estimate then
    # stands, marked as unreliable.
    failure = suppress(InputError, np.linalg.LinAlgError)

    def left() -> Integers:
        return np.flatnonzero([not evidence.reliable for evidence in evidences])

    def offer(member: int, evidence: Evidence) -> None:
        if survey.has_spike and evidence.method != "prior":
            evidence = replace(evidence, reliable=False)
        # Importance sampling that fails does so by missing mass.
        if evidence.reliable or evidence.value > evidences[member].value:
            evidences[member] = evidence

    if survey.is_linear:
        proposal = centred(covariance, survey.slopes, survey)
        for is_retry in (False, True):
            members = left()
            if is_retry:
                means[members] = uphill(family, members, means[members], covariance)
            for found in linear_evidences(family, members, means[members], proposal, effort, rng):
                offer(*found)
        starts = means[:, None]
    else:
        for member in range(len(family) if can_draw_prior else 0):
            with failure:
                start, persist = means[member], survey.has_spike
                offer(member, prior_evidence(family, member, start, survey, effort, rng, persist))
        count = effort.starts * (1 + max(1, survey.curved.sum()))
        starts = np.tile(survey.starts[:count], (len(family), 1, 1))
        starts = starts if hints is None else np.concatenate([starts, hints], axis=1)

    members = left()
    for member, peaks in zip(members, peaks_of(family, members, starts[members]), strict=True):
        density, tops = family.member(member), np.array([peak.point for peak in peaks])
        with failure:
            if peaks:
                offer(member, peak_evidence(density, peaks, survey, effort.error, rng))
            if peaks and can_draw_prior and not evidences[member].reliable:
                offer(member, prior_evidence(family, member, tops[0], survey, effort, rng, True))
            if not evidences[member].reliable:
                mixture = approximate(density, rng, tops if peaks else None).mixture
                offer(member, estimate_evidence(density, mixture, rng))
    return evidences
