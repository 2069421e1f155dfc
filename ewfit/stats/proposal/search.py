"""The search for a density's modes, checked against fresh starts.

A first search gives peaks, and a mixture is fitted to them. Then fresh, independent starts are
climbed. Where they end at a peak whose mass the mixture does not cover, that peak is added, and
the check is made again. The search is complete once a whole round of fresh starts adds nothing.

Counting peaks would not do: on a flat ridge every climb ends at a new one, and none is missed.
"""

import math
from dataclasses import dataclass

import numpy as np

from ewfit.arrays import Booleans, Floats
from ewfit.stats.chains import Tuning
from ewfit.stats.density import Density
from ewfit.stats.optimise import Maxima
from ewfit.stats.proposal.approximation import Approximation, Trial, fitted
from ewfit.stats.proposal.mixture import Mixture
from ewfit.stats.proposal.peaks import (
    NEWTON_STEPS,
    Peak,
    arrivals_by_hill,
    climb,
    distances_from,
    find_peaks,
    gaussian_at,
    lowest_that_matters,
    scattered_starts,
)

# The points that one Newton step of all the fresh starts may evaluate. For a familiar density that
# is a hundredth of a default fit. One that runs in Python is far slower to evaluate.
FAMILIAR_BUDGET, COMPILED_BUDGET, PYTHON_BUDGET = 15_000, 120_000, 4_000
# With the first search, the fewest miss a basin of a sixteenth of the prior one time in 500.
FEWEST_STARTS, MOST_FRESH_STARTS = 64, 1024
# One of many equal modes escapes this many starts for each of them one time in 3,000.
STARTS_PER_PEAK = 8
# Equal modes are all found in three rounds. Past these limits, tuning would take minutes.
MOST_CHECKS, MOST_MODES = 4, 512
# Where density over mixture is this many times its mean, chains arrive too seldom to be trusted.
UNCOVERED_WEIGHT = 100
# A smaller share of the mass moves ln Z by less than its usual error.
MISSED_SHARE = 1e-3
# These measure a peak's mass to about a tenth.
DRAWS_PER_PEAK, MOST_PROBES = 256, 2**16
# If a larger share of the climbs is still under way, they get so many more Newton steps.
RESTLESS_SHARE, MORE_STEPS = 0.25, 3 * NEWTON_STEPS
# Fewer finished climbs than this could miss a sixth of the prior, which is no check at all.
FEWEST_FINISHED = 16
CONFIDENCE = 0.95


@dataclass(frozen=True)
class ModeSearch:
    """What the fresh starts showed."""

    starts: int
    finished: int
    """The climbs that reached a peak within the limit on Newton steps."""
    peaks: int
    missed: float
    """The mass that the last round found beside the mixture, over the mass that it covers."""

    def to_tuning(self) -> Tuning:
        return {"search": np.array([self.starts, self.finished, self.peaks, self.missed], float)}

    @classmethod
    def from_tuning(cls, tuning: Tuning) -> "ModeSearch | None":
        """None for a method that does not search."""
        if "search" not in tuning:
            return None
        starts, finished, peaks, missed = tuning["search"].tolist()
        return cls(int(starts), int(finished), int(peaks), missed)

    @property
    def smallest_basin(self) -> float:
        """A basin with this share of the starts escapes all the finished climbs one time in 20."""
        return 1 - math.pow(1 - CONFIDENCE, 1 / self.finished) if self.finished else 1.0

    @property
    def faults(self) -> tuple[str, ...]:
        """Why the search may have missed part of the density."""
        if self.missed > MISSED_SHARE:
            return (
                f"the search for modes stopped at its limit with {self.peaks} peaks, and fresh "
                f"starts still found others, with at least {self.missed / (1 + self.missed):.1%} "
                "of the posterior; narrow the priors, or fix signs and phases, to leave fewer",
            )
        if self.starts < FEWEST_FINISHED:
            return (
                "the posterior is zero over nearly all of the prior, so the search for modes found "
                f"only {self.starts} points to start from; narrow the priors",
            )
        if self.finished < FEWEST_FINISHED:
            return (
                f"only {self.finished} of {self.starts} climbs of the search for modes reached a "
                f"peak in {NEWTON_STEPS + MORE_STEPS} steps; narrow the priors, or choose "
                "parameters in which the posterior is less curved",
            )
        return ()


def fresh_start_count(density: Density, peaks: int) -> int:
    """As many as the budget allows, and more if there are many peaks."""
    budget = FAMILIAR_BUDGET if density.is_familiar else COMPILED_BUDGET
    budget = budget if density.pipeline.is_compiled else PYTHON_BUDGET
    points_in_a_step = density.dimension * (density.dimension + 1) + 17
    affordable = min(max(budget // points_in_a_step, FEWEST_STARTS), MOST_FRESH_STARTS)
    return max(affordable, STARTS_PER_PEAK * peaks)


def climb_to_rest(density: Density, starts: Floats) -> Maxima:
    maxima = climb(density, starts)
    restless = ~maxima.converged
    if restless.mean() > RESTLESS_SHARE:
        later = climb(density, maxima.points[restless], MORE_STEPS)
        for whole, part in zip(maxima, later, strict=True):
            whole[restless] = part
    return maxima


def ended_at(peak: Peak, maxima: Maxima) -> Booleans:
    """The climbs that ended within one standard deviation of a peak, at about its height."""
    return (distances_from(peak, maxima.points) < 1) & (np.abs(maxima.values - peak.value) < 1)


def new_peaks(density: Density, maxima: Maxima, known: list[Peak]) -> tuple[list[Peak], int]:
    """The distinct peaks among the maxima that are not known, and how many climbs finished."""
    is_known = np.any([ended_at(peak, maxima) for peak in known], axis=0)
    highest = max(maxima.values.max(), known[0].value)
    is_new = ~is_known & (maxima.values > lowest_that_matters(highest, density.dimension))
    found = []
    for k in np.argsort(-maxima.values).tolist():
        if is_new[k]:
            found.append(gaussian_at(density, maxima, k))
            is_new &= ~ended_at(found[-1], maxima)
    return found, int((is_known | maxima.converged).sum())


def uncovered_masses(
    density: Density, approximation: Approximation, peaks: list[Peak], rng: np.random.Generator
) -> Floats:
    """Around each peak, the mass that the mixture leaves out, over the mass that it has."""
    masses = np.zeros(len(peaks))
    draws = min(DRAWS_PER_PEAK, MOST_PROBES // max(len(peaks), 1))
    trials = [
        Trial.of(density, Mixture.from_covariances(np.ones(1), *gaussian), rng, draws)
        for gaussian in ((peak.mean[None], peak.covariance[None]) for peak in peaks)
    ]
    if not any(len(trial.points) for trial in trials):
        return masses
    points, log_z = np.vstack([trial.points for trial in trials]), approximation.log_mean_weight
    owners = np.repeat(np.arange(len(peaks)), [len(trial.points) for trial in trials])
    heights = density(points) - log_z
    is_uncovered = heights - approximation.mixture.log_density(points) > math.log(UNCOVERED_WEIGHT)
    # Weighed against all the Gaussians together, mass that several of them reach counts once.
    together = Mixture.from_covariances(
        np.ones(len(peaks)),
        np.array([peak.mean for peak in peaks]),
        np.array([peak.covariance for peak in peaks]),
    )
    log_weights = heights[is_uncovered] - together.log_density(points[is_uncovered])
    np.add.at(masses, owners[is_uncovered], np.exp(np.minimum(log_weights, 100)))
    return masses / (draws * len(peaks))


def missed_peaks(peaks: list[Peak], masses: Floats) -> list[Peak]:
    """All but the lightest, which together hold a tenth of the share that may be missed."""
    order = np.argsort(masses)
    return [peaks[k] for k in order[np.cumsum(masses[order]) > MISSED_SHARE / 10]]


def searched(density: Density, rng: np.random.Generator, hints: Floats | None = None) -> Tuning:
    """An `Approximation` that has been checked against fresh starts, and its `ModeSearch`."""
    peaks = find_peaks(density, rng, hints)
    approximation = fitted(density, peaks, rng)
    # A stream of its own, so that a check that finds nothing changes no draw.
    (fresh,) = rng.spawn(1)
    starts, finished, missed = 0, 0, 0.0
    for check in range(1, MOST_CHECKS + 1):
        hills = len(arrivals_by_hill(density, peaks))
        points = scattered_starts(density, fresh, fresh_start_count(density, hills))
        if not len(points):
            break
        found, at_rest = new_peaks(density, climb_to_rest(density, points), peaks)
        starts, finished = starts + len(points), finished + at_rest
        masses = uncovered_masses(density, approximation, found, fresh)
        missed, added = float(masses.sum()), missed_peaks(found, masses)
        if missed <= MISSED_SHARE or check == MOST_CHECKS or len(peaks + added) > MOST_MODES:
            break
        peaks = sorted(peaks + added, key=lambda peak: -peak.value)
        approximation = fitted(density, peaks, fresh)
    return approximation.to_tuning() | ModeSearch(starts, finished, len(peaks), missed).to_tuning()
