"""Three ways to bring a mixture closer to weighted points: refit, split and patch it."""

import numpy as np

from ewfit.arrays import Floats
from ewfit.stats.proposal.mixture import Mixture

# Every component adds to the cost of every draw.
MOST_SPLIT_COMPONENTS = 12
# Shared among the components, so that each is still tried after a round in which it had no points.
LEAST_WEIGHT = 0.05
# Points with less than this share of the mean weight cost time, and hardly move a component.
SLIGHT_SHARE = 0.01
# In standard deviations. The halves keep half of the variance along the cut, and still overlap.
SPLIT_SHIFT = 0.7
# Enough for some eighty points in the next round, from which the patch learns its shape.
PATCH_WEIGHT = 0.01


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
        near = np.flatnonzero(share > SLIGHT_SHARE * share.mean())
        share = share[near] / share[near].sum()
        # The old shape counts as much as two points for each parameter.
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
        # Each half needs enough effective points for a covariance of its own.
        if 1 / (share**2).sum() < 100 + 2 * dimension**2:
            continue
        white = mixture.whitened(k, points)
        moments, directions = np.linalg.eigh((white.T * share * (white**2).sum(axis=1)) @ white)
        extreme = np.abs(moments - (dimension + 2)).argmax()
        shift = SPLIT_SHIFT * mixture.factors[k] @ directions[:, extreme]
        weight, mean, covariance = components[k]
        narrowed = covariance - np.outer(shift, shift)
        components[k] = (weight / 2, mean + shift, narrowed)
        components.append((weight / 2, mean - shift, narrowed))
    return Mixture.from_covariances(*map(np.array, zip(*components, strict=True)))


def patched(mixture: Mixture, point: Floats) -> Mixture:
    """Add a component at a badly covered point (Raftery and Bao, Biometrics 66 (2010) 1162)."""
    nearest = mixture.log_affinities(point[None]).argmax()
    return Mixture.from_covariances(
        np.append(mixture.weights, PATCH_WEIGHT),
        np.vstack([mixture.means, point]),
        mixture.covariances[[*range(len(mixture.weights)), nearest]],
    )
