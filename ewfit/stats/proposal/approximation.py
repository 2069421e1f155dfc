"""Fits a mixture to a density, starting from its peaks.

The method is population Monte Carlo (Cappé et al., arXiv:0710.4242): draw from the mixture, weigh
the draws by the density, and refit by expectation-maximisation. Components split as the sample
allows. A nearly Gaussian posterior passes the first round unchanged.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.stats.chains import Tuning
from ewfit.stats.density import Density
from ewfit.stats.proposal.mixture import Mixture
from ewfit.stats.proposal.peaks import Peak, find_peaks, mixture_of
from ewfit.stats.proposal.refitting import patched, refitted, split

# A mixture this efficient has found a nearly Gaussian density, and is left as it is.
GAUSSIAN_EFFICIENCY = 0.8
# Any other density is likely to have more surprises in its tails, so more draws go there.
WARY_TAIL_SHARE = 0.2
# Beyond this, more components cost a draw more than they gain, as long as no weight is too large.
GOOD_EFFICIENCY, TOLERABLE_WEIGHT = 0.45, 24
# A point with this many times the mean weight marks a region in which a chain would stick.
LARGE_WEIGHT = 12
# Enough to measure an efficiency to a few per cent, which is all that a Gaussian density needs.
FIRST_DRAWS = 4096
# The most in a round: 64 for each entry of a covariance, within these limits.
MOST_DRAWS = (16384, 32768)
# These bound the time of tuning. The chains are exact with any mixture: a poor one slows them down,
# which their diagnostics show.
MOST_ROUNDS, MOST_PATCHES = 24, 12
# The fit has stalled if so many rounds gain less than this factor, which is the noise of a round.
PATIENCE, LEAST_GAIN = 4, 1.05
# The components settle before any is split, and the halves before a gap counts as real.
ROUNDS_BEFORE_SPLITS, ROUNDS_BEFORE_PATCHES = 2, 4
# More steps on one sample would fit its noise.
EM_ITERATIONS = 2
# With fewer points of non-zero density for each parameter, the mixture is far too wide to refit.
FEWEST_POINTS, SHRINKAGE = 10, 3


@dataclass(frozen=True, eq=False)
class Approximation:
    """What every method learns about a density before its chains start."""

    modes: Floats
    """The local maxima that matter, highest first, as (maximum, parameter)."""
    mixture: Mixture
    efficiency: float
    """The effective share of the mixture's draws, as an importance sample of the density."""
    log_mean_weight: float
    """Of density over mixture in that sample, which is a rough ln Z."""

    def to_tuning(self) -> Tuning:
        return {
            "modes": self.modes,
            "weights": self.mixture.weights,
            "means": self.mixture.means,
            "factors": self.mixture.factors,
            "tail_share": np.array(self.mixture.tail_share),
            "efficiency": np.array(self.efficiency),
            "log_mean_weight": np.array(self.log_mean_weight),
        }

    @classmethod
    def from_tuning(cls, tuning: Tuning) -> "Approximation":
        mixture = Mixture(
            tuning["weights"], tuning["means"], tuning["factors"], tuning["tail_share"].item()
        )
        numbers = (float(tuning[name].item()) for name in ("efficiency", "log_mean_weight"))
        return cls(tuning["modes"], mixture, *numbers)


def normalised(log_weights: Floats) -> Floats:
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()


def effective_size(log_weights: Floats) -> float:
    """Kish's effective sample size."""
    return float(1 / (normalised(log_weights) ** 2).sum()) if len(log_weights) else 0.0


def flattened(log_weights: Floats, wanted: float) -> Floats:
    """Weights, raised to a power that leaves enough points for a refit to move the right way."""
    while effective_size(log_weights) < min(wanted, len(log_weights) / 2):
        log_weights = log_weights * 0.7
    return normalised(log_weights)


class Trial(NamedTuple):
    """An importance sample of `size` draws, of which those of non-zero density are kept."""

    points: Floats
    log_weights: Floats
    size: int

    @classmethod
    def of(cls, density: Density, mixture: Mixture, rng: np.random.Generator, size: int) -> "Trial":
        points, log_proposal = mixture.sample(rng, size)
        log_weights = density(points) - log_proposal
        inside = log_weights > -np.inf
        return cls(np.ascontiguousarray(points[inside]), log_weights[inside], size)

    @property
    def log_mean_weight(self) -> float:
        return float(np.logaddexp.reduce(self.log_weights, initial=-np.inf) - np.log(self.size))

    @property
    def efficiency(self) -> float:
        return effective_size(self.log_weights) / self.size

    @property
    def largest_weight(self) -> float:
        """Over the mean weight."""
        return float(normalised(self.log_weights).max() * len(self.points))


def has_stalled(efficiencies: list[float]) -> bool:
    earlier, recent = efficiencies[:-PATIENCE], efficiencies[-PATIENCE:]
    return len(earlier) > PATIENCE and max(recent) < LEAST_GAIN * max(earlier)


def improved(mixture: Mixture, trial: Trial, splits: bool, patches: bool) -> Mixture:
    """The mixture after one round."""
    # A refit needs some fifty effective points for each parameter.
    weights = flattened(trial.log_weights, 50 * mixture.dimension + 100)
    if splits:
        mixture = split(mixture, trial.points, weights)
    for _ in range(EM_ITERATIONS):
        mixture = refitted(mixture, trial.points, weights)
    if patches:
        mixture = patched(mixture, trial.points[weights.argmax()])
    return replace(mixture, tail_share=WARY_TAIL_SHARE)


def draws_for_refit(mixture: Mixture, efficiency: float) -> int:
    """Enough for eight effective points on each entry of each covariance, and 500 to spare."""
    entries = mixture.dimension**2
    wanted = len(mixture.weights) * (500 + 4 * entries) / max(efficiency, 0.01)
    return int(np.clip(wanted, 2 * FIRST_DRAWS, np.clip(64 * entries, *MOST_DRAWS)))


def fitted(density: Density, peaks: list[Peak], rng: np.random.Generator) -> Approximation:
    """The mixture of the peaks, after as many refits as help."""
    modes, mixture = np.array([peak.point for peak in peaks]), mixture_of(peaks)
    size, patches = FIRST_DRAWS, 0
    efficiencies: list[float] = []
    while True:
        trial = Trial.of(density, mixture, rng, size)
        efficiencies.append(efficiency := trial.efficiency)
        if (rounds := len(efficiencies)) == MOST_ROUNDS:
            break
        if len(trial.points) < FEWEST_POINTS * density.dimension:
            mixture = replace(mixture, factors=mixture.factors / SHRINKAGE)
            continue
        has_gap = trial.largest_weight > LARGE_WEIGHT
        if efficiency > GAUSSIAN_EFFICIENCY and not has_gap:
            return Approximation(modes, mixture, efficiency, trial.log_mean_weight)
        mixture = replace(mixture, tail_share=WARY_TAIL_SHARE)
        if efficiency > GOOD_EFFICIENCY and trial.largest_weight < TOLERABLE_WEIGHT:
            return Approximation(modes, mixture, efficiency, trial.log_mean_weight)
        can_patch = has_gap and patches < MOST_PATCHES
        if has_stalled(efficiencies) and not can_patch:
            break
        adds_patch = can_patch and rounds > ROUNDS_BEFORE_PATCHES
        mixture = improved(mixture, trial, rounds > ROUNDS_BEFORE_SPLITS, adds_patch)
        patches += adds_patch
        size = draws_for_refit(mixture, efficiency)
    # One large weight can spoil the efficiency of a single round.
    return Approximation(modes, mixture, float(np.median(efficiencies[-3:])), trial.log_mean_weight)


def approximate(
    density: Density, rng: np.random.Generator, hints: Floats | None = None
) -> Approximation:
    """Find a density's peaks, also from the points `hints`, and fit a mixture to it.

    Chains need more than this: see `search.searched`.
    """
    return fitted(density, find_peaks(density, rng, hints), rng)
