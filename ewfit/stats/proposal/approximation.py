"""Fits a mixture to a density, starting from its peaks.

The method is population Monte Carlo (Cappé et al., arXiv:0710.4242): draw from the mixture, weigh
the draws by the density, and refit by expectation-maximisation, in the few coordinates in which the
density is not Gaussian. Components split where the weights are largest. A nearly Gaussian posterior
passes the first round unchanged.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.stats.chains import Tuning
from ewfit.stats.density import Density
from ewfit.stats.proposal.frame import Frame, FramedMixture, find_frame
from ewfit.stats.proposal.mixture import Mixture
from ewfit.stats.proposal.peaks import Peak, find_peaks, mixture_of
from ewfit.stats.proposal.refitting import pruned
from ewfit.stats.proposal.rounds import ROUND_DRAWS, blanketed, draws_for_refit, improved
from ewfit.stats.proposal.walls import within

# A mixture this efficient has found a nearly Gaussian density, and is left as it is.
GAUSSIAN_EFFICIENCY = 0.8
# Any other is refitted until it is this efficient and has no gap, in so many rounds running.
WANTED_EFFICIENCY, CLEAN_ROUNDS = 0.6, 2
# The draws need so many rounds to creep to the end of a thin spike.
FEWEST_ROUNDS = 6
# More components cost more than they gain an efficient mixture. Then few are split, to close gaps.
CHEAP_COMPONENTS, FEW_SPLITS = 16, 4
# Below this, the summary says that the tuning fell short.
GOOD_EFFICIENCY = 0.45
# A point with this many times the mean weight marks a gap, in which a chain would stick.
LARGE_WEIGHT = 12
# After so many rounds, no whole region is left to find, and only a larger weight counts as a gap.
STRICT_ROUNDS, TOLERABLE_WEIGHT = 8, 30
# Among a million draws, a few such weights would set the error of a limit.
DEEP_WEIGHT = 60
# Enough to measure an efficiency to a few per cent, which is all that a Gaussian density needs.
FIRST_DRAWS = 4096
# This bounds the time of tuning. The chains are exact with any mixture: a poor one slows them down,
# which their diagnostics show.
MOST_ROUNDS = 32
# The fit has stalled if so many rounds gain less than this factor, which is the noise of a round.
PATIENCE, LEAST_GAIN = 5, 1.05
# The components settle before any is split, and the halves before a gap counts as real.
ROUNDS_BEFORE_SPLITS, ROUNDS_BEFORE_PATCHES = 1, 2
# The frame is found again once the points have spread.
FRAMING_ROUNDS = (1, 4)
# And again while the fit is poor: a direction can be Gaussian near the peak, and not far from it.
LATE_FRAMING_ROUNDS = (6, 8, 12, 16)
# A ridge has a peak for each climb, and most of those are alike.
MOST_PEAK_COMPONENTS = 16
# With fewer points of non-zero density for each parameter, the mixture is far too wide to refit.
FEWEST_POINTS, SHRINKAGE, MOST_SHRINKINGS = 10, 3, 12
# A refit uses the draws of so many rounds. Those under this share of the mean weight are thinned.
POOLED_ROUNDS, THINNED_WEIGHT = 3, 0.5
# More points than so many for each entry of each covariance cost time, and hardly steady a refit.
POINTS_PER_ENTRY = 8
# Kept draws for each independent one that the repeats of a step aim at, and the most repeats.
WANTED_CORRELATION_TIME, MOST_REPEATS = 1.5, 32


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
    repeats: int = 1
    """The independence steps after which a chain has nearly forgotten where it was."""

    def to_tuning(self) -> Tuning:
        mixture, framing = self.mixture, {}
        if isinstance(mixture, FramedMixture):
            framing = {"frame_centre": mixture.frame.centre, "frame": mixture.frame.matrix}
            mixture = mixture.inner
        return framing | {
            "modes": self.modes,
            "weights": mixture.weights,
            "means": mixture.means,
            "factors": mixture.factors,
            "tail_share": np.array(mixture.tail_share),
            "efficiency": np.array(self.efficiency),
            "log_mean_weight": np.array(self.log_mean_weight),
            "repeats": np.array(float(self.repeats)),
        }

    @classmethod
    def from_tuning(cls, tuning: Tuning) -> "Approximation":
        mixture = Mixture(
            tuning["weights"], tuning["means"], tuning["factors"], tuning["tail_share"].item()
        )
        if "frame" in tuning:
            frame = Frame(tuning["frame_centre"], tuning["frame"], mixture.dimension)
            mixture = frame.expanded(mixture)
        efficiency, log_mean = (tuning[name].item() for name in ("efficiency", "log_mean_weight"))
        repeats = int(tuning["repeats"].item()) if "repeats" in tuning else 1
        return cls(tuning["modes"], mixture, efficiency, log_mean, repeats)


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
    def spans_space(self) -> bool:
        """There are enough points for a covariance."""
        return len(self.points) > 2 * self.points.shape[1] + 2

    @property
    def weights(self) -> Floats:
        """Over their mean among the points that are kept."""
        return normalised(self.log_weights) * len(self.points)

    @property
    def largest_weight(self) -> float:
        return float(self.weights.max())

    @property
    def repeats(self) -> int:
        """A chain leaves a point of weight w with the probability E min(1, w'/w) at each step."""
        weights = np.sort(self.weights).clip(min=1e-300)
        leaving = (np.cumsum(weights) / weights + np.arange(len(weights))[::-1]) / self.size
        for repeats in range(1, MOST_REPEATS):
            staying = (1 - leaving) ** repeats
            if np.mean(weights * (1 + staying) / (1 - staying)) < WANTED_CORRELATION_TIME:
                return repeats
        return MOST_REPEATS


def has_stalled(efficiencies: list[float]) -> bool:
    earlier, recent = efficiencies[:-PATIENCE], efficiencies[-PATIENCE:]
    return len(earlier) > PATIENCE and max(recent) < LEAST_GAIN * max(earlier)


def pooled(
    trials: list[Trial], wanted: float, most: float, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The trials' points, with weights that leave a `wanted` effective number.

    The light ones are thinned, so that at `most` so many are left.
    """
    weights = np.concatenate(
        [flattened(each.log_weights, wanted) * each.efficiency * each.size for each in trials]
    )
    least = max(THINNED_WEIGHT * weights.mean(), weights.sum() / most)
    least *= len(weights) > FIRST_DRAWS / 4  # few points are all needed, to span the space
    is_kept = weights > least * rng.random(len(weights))
    weights = np.maximum(weights[is_kept], least)
    return np.vstack([each.points for each in trials])[is_kept], weights / weights.sum()


def overlapping(
    density: Density, mixture: Mixture, modes: Floats, rng: np.random.Generator
) -> tuple[Mixture, Trial]:
    """The mixture of some peaks, drawn in until enough of its draws have a density, and those."""
    best = mixture = within(mixture, density.lower, density.upper)
    fullest = Trial.of(density, mixture, rng, FIRST_DRAWS)
    for _ in range(MOST_SHRINKINGS):
        if len(fullest.points) >= FEWEST_POINTS * density.dimension:
            break
        means = modes + (mixture.means - modes) / SHRINKAGE
        mixture = replace(mixture, means=means, factors=mixture.factors / SHRINKAGE)
        trial = Trial.of(density, mixture, rng, FIRST_DRAWS)
        # At the tip of a cone, shrinking gains nothing, and would go on to a point.
        if len(trial.points) > 2 * len(fullest.points) + 4:
            best, fullest = mixture, trial
    if len(fullest.points) < FEWEST_POINTS * density.dimension:
        fullest = Trial.of(density, best, rng, 4 * ROUND_DRAWS[1])
    return best, fullest


def refits(
    density: Density, mixture: Mixture, trial: Trial, rng: np.random.Generator
) -> Iterator[tuple[Mixture, Trial]]:
    """Ever better proposals, each with an importance sample, for as long as those have points."""
    whole, trials = mixture, [trial]
    frame = Frame(mixture.means[0], mixture.inverse_factors[0], 0)
    for rounds in range(1, MOST_ROUNDS):
        is_misled = frame.varied < density.dimension and trial.efficiency < GOOD_EFFICIENCY
        if rounds in FRAMING_ROUNDS or (is_misled and rounds in LATE_FRAMING_ROUNDS):
            points, weights = pooled(trials, 20 * density.dimension + 100, np.inf, rng)
            found = find_frame(density, whole, points, weights, rng)
            # A sharp edge shows only in the slopes beyond it, which a better sample no longer has.
            frame = found if found.varied >= frame.varied else frame
            mixture = frame.reduced(whole)
            mixture = pruned(mixture, MOST_PEAK_COMPONENTS) if rounds == 1 else mixture
        # A refit needs some fifty effective points for each coordinate.
        most = FIRST_DRAWS + POINTS_PER_ENTRY * mixture.factors.size
        points, weights = pooled(trials, 50 * frame.varied + 100, most, rng)
        count = (trial.weights > LARGE_WEIGHT).sum() * (rounds > ROUNDS_BEFORE_PATCHES)
        gaps = frame.coordinates(trial.points[np.argsort(-trial.log_weights)[:count]])
        is_cheap = len(mixture.weights) < CHEAP_COMPONENTS
        is_ample = trial.efficiency > (GAUSSIAN_EFFICIENCY if is_cheap else WANTED_EFFICIENCY)
        splits = min(count, FEW_SPLITS) if is_ample else max(len(mixture.weights) // 2, 2)
        splits *= rounds > ROUNDS_BEFORE_SPLITS
        mixture = improved(mixture, frame.coordinates(points), weights, gaps, splits)
        whole = frame.expanded(mixture)
        proposal = blanketed(density, frame, mixture, points, weights)
        trial = Trial.of(density, proposal, rng, draws_for_refit(mixture, trial.efficiency))
        if not trial.spans_space:
            return
        trials = [*trials, trial][-POOLED_ROUNDS:]
        yield proposal, trial


def fitted(density: Density, peaks: list[Peak], rng: np.random.Generator) -> Approximation:
    """The mixture of the peaks, after as many refits as help."""
    modes, first = np.array([peak.point for peak in peaks]), mixture_of(peaks)
    trial = Trial.of(density, first, rng, FIRST_DRAWS)
    if trial.efficiency > GAUSSIAN_EFFICIENCY and trial.largest_weight <= LARGE_WEIGHT:
        return Approximation(modes, first, trial.efficiency, trial.log_mean_weight)
    proposal, trial = overlapping(density, first, modes, rng)
    if not trial.spans_space:
        return Approximation(modes, proposal, trial.efficiency, trial.log_mean_weight, MOST_REPEATS)

    efficiencies, repeats, clean = [trial.efficiency], [trial.repeats], 0
    for rounds, refit in enumerate(refits(density, proposal, trial, rng), 1):
        proposal, trial = refit
        efficiencies.append(trial.efficiency)
        repeats.append(trial.repeats)
        is_strict = rounds < STRICT_ROUNDS
        has_gap = trial.largest_weight > (LARGE_WEIGHT if is_strict else TOLERABLE_WEIGHT)
        clean = clean + 1 if trial.efficiency > WANTED_EFFICIENCY and not has_gap else 0
        is_done = clean >= CLEAN_ROUNDS and rounds >= FEWEST_ROUNDS
        if is_done or (has_stalled(efficiencies) and not has_gap):
            break
    # One large weight can spoil a single round.
    efficiency, repeat = float(np.median(efficiencies[-3:])), int(np.median(repeats[-3:]))
    return Approximation(modes, proposal, efficiency, trial.log_mean_weight, repeat)


def mended(density: Density, mixture: Mixture, trial: Trial, rng: np.random.Generator) -> Mixture:
    """A refitted mixture after one more round, if a large sample of it has shown a deep gap."""
    if not isinstance(mixture, FramedMixture) or trial.largest_weight < DEEP_WEIGHT:
        return mixture
    frame, inner = mixture.frame, mixture.inner
    points, weights = pooled([trial], 0, ROUND_DRAWS[1], rng)
    worst = np.argsort(-trial.log_weights)[: (trial.weights > TOLERABLE_WEIGHT).sum()]
    gaps = frame.coordinates(trial.points[worst])
    bare = Mixture(inner.weights[:-1], inner.means[:-1], inner.factors[:-1])  # less the blanket
    refit = improved(bare, frame.coordinates(points), weights, gaps, FEW_SPLITS)
    return blanketed(density, frame, refit, points, weights)


def approximate(
    density: Density, rng: np.random.Generator, hints: Floats | None = None
) -> Approximation:
    """Find a density's peaks, also from the points `hints`, and fit a mixture to it.

    Chains need more than this: see `search.searched`.
    """
    return fitted(density, find_peaks(density, rng, hints), rng)
