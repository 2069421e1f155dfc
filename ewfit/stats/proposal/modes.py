"""Groups a density's peaks into separate modes, and says which mode a point belongs to.

Two peaks are one mode if a path joins them without crossing a valley. Paths are straight, or go by
way of posterior draws, so a curved ridge with many peaks on it is one mode.
"""

from dataclasses import dataclass

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.stats.density import Density
from ewfit.stats.proposal.approximation import Approximation
from ewfit.stats.proposal.mixture import Mixture

# How far the log-density may dip below the lower end of a straight path.
VALLEY_DEPTH = 1.0
STEPPING_STONES = 160
# The lowest draws lie in the valleys, and would join what is separate.
LOWEST_SHARE = 0.1
PATH_FRACTIONS = (1 / 2, 1 / 4, 3 / 4, 1 / 8, 3 / 8, 5 / 8, 7 / 8, 1 / 16, 15 / 16)
LABELLED_AT_ONCE = 16384


@dataclass(frozen=True, eq=False)
class Modes:
    """A density's separate modes, highest first."""

    peaks: Floats
    """The highest point of each, as (mode, parameter)."""
    mixture: Mixture
    mode_of_component: Integers

    @property
    def expected_weights(self) -> Floats:
        """Each mode's share of the mixture. Chains that never visit a heavy one have missed it."""
        belongs = self.mode_of_component == np.arange(len(self.peaks))[:, None]
        return belongs @ self.mixture.weights

    def labels(self, points: Floats) -> Integers:
        """The mode of each point; the last axis of `points` runs over the parameters."""
        flat = points.reshape(-1, points.shape[-1])
        labels = np.zeros(len(flat), np.int64)
        if len(self.peaks) > 1:
            for first in range(0, len(flat), LABELLED_AT_ONCE):
                part = slice(first, first + LABELLED_AT_ONCE)
                nearest = self.mixture.log_affinities(flat[part]).argmax(axis=0)
                labels[part] = self.mode_of_component[nearest]
        return labels.reshape(points.shape[:-1])


def connected_groups(density: Density, points: Floats) -> Integers:
    """A label for each point, equal for those that a chain of straight paths joins."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    values = density(points)
    i, j = np.triu_indices(len(points), 1)
    for fraction in PATH_FRACTIONS:
        between = density(points[i] + fraction * (points[j] - points[i]))
        is_open = between > np.minimum(values[i], values[j]) - VALLEY_DEPTH
        i, j = i[is_open], j[is_open]
    graph = coo_array((np.ones(len(i)), (i, j)), shape=(len(points),) * 2)
    return connected_components(graph, directed=False)[1]


def find_modes(density: Density, approximation: Approximation, draws: Floats) -> Modes:
    """The separate modes, given posterior draws whose last axis runs over the parameters."""
    peaks, mixture = approximation.modes, approximation.mixture
    if len(peaks) == 1:
        return Modes(peaks, mixture, np.zeros(len(mixture.weights), np.int64))
    draws = draws.reshape(-1, density.dimension)
    stones = draws[:: max(1, len(draws) // STEPPING_STONES)]
    heights = density(stones)
    stones = stones[heights >= np.quantile(heights, LOWEST_SHARE)]
    groups = connected_groups(density, np.vstack([peaks, stones]))[: len(peaks)]
    highest = np.sort(np.unique(groups, return_index=True)[1])
    mode_of_peak = (groups[:, None] == groups[highest]).argmax(axis=1)

    # A component belongs with the peak to which its centre has the highest straight path.
    fractions = np.array(PATH_FRACTIONS)[:, None, None]
    nearest_peak = []
    for k, mean in enumerate(mixture.means):
        lowest_on_path = density(mean + fractions * (peaks - mean)).min(axis=0)
        distance = (mixture.whitened(k, peaks) ** 2).sum(axis=1)
        is_open = lowest_on_path > np.minimum(density(mean), density(peaks)) - VALLEY_DEPTH
        nearest_peak.append(np.lexsort([distance, ~is_open])[0])
    return Modes(peaks[highest], mixture, mode_of_peak[nearest_peak])
