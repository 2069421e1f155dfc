"""What one round of population Monte Carlo does to a mixture, and the proposal made from it."""

import numpy as np

from ewfit.arrays import Floats
from ewfit.stats.density import Density
from ewfit.stats.proposal.frame import Frame, moments, near_walls
from ewfit.stats.proposal.mixture import Mixture
from ewfit.stats.proposal.refitting import patched, pruned, refitted, split, sums_over

# Every component adds to the cost of every draw.
MOST_SPLIT_COMPONENTS, MOST_COMPONENTS, PATCHES_IN_A_ROUND = 96, 128, 4
# More steps on one sample would fit its noise.
EM_ITERATIONS = 3
# A density that is not Gaussian has surprises in its tails, so more draws go there. A component
# that is too narrow costs far more than one that is too wide.
WARY_TAIL_SHARE, WIDENING = 0.15, 1.05
# The weight of a component that spreads over the whole range of each parameter that meets a wall.
# A thin spike that runs from the bulk to a far wall is found by its draws.
BLANKET_WEIGHT = 0.04
# The fewest and the most draws of a round.
ROUND_DRAWS = (8192, 32768)


def improved(
    mixture: Mixture, points: Floats, weights: Floats, gaps: Floats, splits: int
) -> Mixture:
    """The mixture after one round. `gaps` are the points that it covers worst."""
    mixture = pruned(mixture, MOST_SPLIT_COMPONENTS)
    patches = min(PATCHES_IN_A_ROUND, MOST_COMPONENTS - len(mixture.weights))
    for iteration in range(EM_ITERATIONS):
        # The variance of the weights is what costs efficiency.
        sums = sums_over(mixture, points, weights, weights * (weights - weights.min()))
        mixture, count = refitted(mixture, sums), len(mixture.weights)
        if splits and iteration == 0:
            mixture = split(mixture, sums, min(splits, MOST_SPLIT_COMPONENTS - count))
    return patched(mixture, gaps, patches)


def blanketed(
    density: Density, frame: Frame, mixture: Mixture, points: Floats, weights: Floats
) -> Mixture:
    """The proposal for a mixture in a frame: with wary tails, and a blanket over all the points."""
    mean, factor = moments(points, weights)
    ranges = density.upper - density.lower
    spread = np.where(near_walls(density, mean, factor) & np.isfinite(ranges), ranges / 3, 0)
    blanket = frame.reduced(
        Mixture(np.ones(1), mean[None], np.hstack([1.5 * factor, np.diag(spread)])[None])
    )
    return frame.expanded(
        Mixture(
            np.append((1 - BLANKET_WEIGHT) * mixture.weights, BLANKET_WEIGHT),
            np.vstack([mixture.means, blanket.means]),
            np.concatenate([WIDENING * mixture.factors, blanket.factors]),
            WARY_TAIL_SHARE,
        )
    )


def draws_for_refit(mixture: Mixture, efficiency: float) -> int:
    """Enough for two effective points on each entry of each covariance."""
    wanted = len(mixture.weights) * mixture.dimension**2 / max(efficiency, 0.01)
    return int(np.clip(wanted, *ROUND_DRAWS))
