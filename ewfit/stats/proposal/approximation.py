"""Fits a mixture to a density, starting from its peaks.

The method is population Monte Carlo (Cappé et al., arXiv:0710.4242): draw from the mixture, weigh
the draws by the density, and refit by expectation-maximisation. Components split as the sample
allows. A nearly Gaussian posterior passes the first round unchanged.
"""

from dataclasses import dataclass, replace

import numpy as np

from ewfit.arrays import Floats
from ewfit.stats.chains import Tuning
from ewfit.stats.density import Density
from ewfit.stats.proposal.mixture import Mixture
from ewfit.stats.proposal.peaks import find_peaks, mixture_of

# Beyond this, more components cost a draw more than they gain, as long as no weight is too large.
GOOD_EFFICIENCY, TOLERABLE_WEIGHT = 0.45, 24
FIRST_DRAWS = 4096
# The most in a round: 64 for each entry of a covariance, within these limits.
MOST_DRAWS = (16384, 32768)
MOST_ROUNDS = 24
PATIENCE = 4
MOST_SPLIT_COMPONENTS = 12
MOST_PATCHES = 12
# A point with this many times the mean weight marks a region in which a chain would stick.
LARGE_WEIGHT = 12
# A density that is not nearly Gaussian is likely to have more surprises in its tails.
GAUSSIAN_EFFICIENCY, WARY_TAIL_SHARE = 0.8, 0.2
EM_ITERATIONS = 2
LEAST_WEIGHT = 0.05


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


def shares(mixture: Mixture, points: Floats, weights: Floats) -> Floats:
    """Each point's weight, divided among the components, as (component, point)."""
    affinities = mixture.log_affinities(points)
    affinities = np.exp(affinities - affinities.max(axis=0))
    return affinities * (weights / affinities.sum(axis=0))


def refitted(mixture: Mixture, points: Floats, weights: Floats) -> Mixture:
    """One step of expectation-maximisation. Components with few points keep their old shape."""
    own = shares(mixture, points, weights) + 1e-100
    means, covariances = mixture.means.copy(), mixture.covariances
    for k, share in enumerate(own):
        near = np.flatnonzero(share > 1e-2 * share.mean())
        share = share[near] / share[near].sum()
        trust = 1 / (1 + 2 * mixture.dimension * (share**2).sum())
        offsets = points[near] - means[k]
        shift = trust * share @ offsets
        spread = (offsets.T * share) @ offsets
        covariances[k] += trust * (spread - covariances[k]) - np.outer(shift, shift)
        means[k] += shift
    return Mixture.from_covariances(own.sum(axis=1) + LEAST_WEIGHT / len(own), means, covariances)


def split(mixture: Mixture, points: Floats, weights: Floats) -> Mixture:
    """Halve each component that has points to spare, across its least Gaussian direction.

    That direction is the extreme one of the fourth-moment matrix (Cardoso, ICASSP 1989).
    """
    dimension = mixture.dimension
    components = list(zip(mixture.weights, mixture.means, mixture.covariances, strict=True))
    own = shares(mixture, points, weights) + 1e-100
    for k in np.argsort(-mixture.weights)[: max(0, MOST_SPLIT_COMPONENTS - len(components))]:
        share = own[k] / own[k].sum()
        if 1 / (share**2).sum() < 100 + 2 * dimension**2:
            continue
        white = mixture.whitened(k, points)
        moments, directions = np.linalg.eigh((white.T * share * (white**2).sum(axis=1)) @ white)
        extreme = np.abs(moments - (dimension + 2)).argmax()
        shift = 0.7 * mixture.factors[k] @ directions[:, extreme]
        weight, mean, covariance = components[k]
        narrowed = covariance - np.outer(shift, shift)
        components[k] = (weight / 2, mean + shift, narrowed)
        components.append((weight / 2, mean - shift, narrowed))
    return Mixture.from_covariances(*map(np.array, zip(*components, strict=True)))


def patched(mixture: Mixture, point: Floats, weight: float) -> Mixture:
    """Add a component at a badly covered point (Raftery and Bao, Biometrics 66 (2010) 1162)."""
    nearest = mixture.log_affinities(point[None]).argmax()
    return Mixture.from_covariances(
        np.append(mixture.weights, weight),
        np.vstack([mixture.means, point]),
        mixture.covariances[[*range(len(mixture.weights)), nearest]],
    )


def fitted(
    density: Density, mixture: Mixture, rng: np.random.Generator
) -> tuple[Mixture, float, float]:
    """The mixture after as many refits as help, its efficiency and its log mean weight."""
    size, dimension = FIRST_DRAWS, density.dimension
    efficiencies: list[float] = []
    patches = 0
    while True:
        points, log_proposal = mixture.sample(rng, size)
        log_weights = density(points) - log_proposal
        inside = log_weights > -np.inf
        points, log_weights = np.ascontiguousarray(points[inside]), log_weights[inside]
        log_mean = float(np.logaddexp.reduce(log_weights, initial=-np.inf) - np.log(size))
        efficiencies.append(effective_size(log_weights) / size)
        if len(efficiencies) == MOST_ROUNDS:
            break
        if len(points) < 10 * dimension:
            mixture = replace(mixture, factors=mixture.factors / 3)
            continue
        largest = normalised(log_weights).max() * len(points)
        has_gap = largest > LARGE_WEIGHT
        earlier, recent = efficiencies[:-PATIENCE], efficiencies[-PATIENCE:]
        if efficiencies[-1] > GAUSSIAN_EFFICIENCY and not has_gap:
            return mixture, efficiencies[-1], log_mean
        mixture = replace(mixture, tail_share=WARY_TAIL_SHARE)
        if efficiencies[-1] > GOOD_EFFICIENCY and largest < TOLERABLE_WEIGHT:
            return mixture, efficiencies[-1], log_mean
        is_stalled = len(earlier) > PATIENCE and max(recent) < 1.05 * max(earlier)
        if is_stalled and (patches == MOST_PATCHES or not has_gap):
            break
        weights = flattened(log_weights, 50 * dimension + 100)
        if len(efficiencies) > 2:
            mixture = split(mixture, points, weights)
        for _ in range(EM_ITERATIONS):
            mixture = refitted(mixture, points, weights)
        if len(efficiencies) > 4 and has_gap and patches < MOST_PATCHES:
            mixture = patched(mixture, points[weights.argmax()], 0.01)
            patches += 1
        mixture = replace(mixture, tail_share=WARY_TAIL_SHARE)
        wanted = len(mixture.weights) * (500 + 4 * dimension**2) / max(efficiencies[-1], 0.01)
        size = int(np.clip(wanted, 2 * FIRST_DRAWS, np.clip(64 * dimension**2, *MOST_DRAWS)))
    return mixture, float(np.median(efficiencies[-3:])), log_mean


def approximate(
    density: Density, rng: np.random.Generator, hints: Floats | None = None
) -> Approximation:
    """Find a density's peaks, also from the points `hints`, and fit a mixture to it."""
    peaks = find_peaks(density, rng, hints)
    modes = np.array([peak.point for peak in peaks])
    return Approximation(modes, *fitted(density, mixture_of(peaks), rng))
