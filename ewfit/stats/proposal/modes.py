"""Groups a density's peaks into separate modes, and says which mode a point belongs to.

Two peaks are one mode if a path joins them without crossing a valley. Paths are straight, or go by
way of posterior draws, so a curved ridge with many peaks on it is one mode.
"""

from dataclasses import dataclass

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.stats.density import Density
from ewfit.stats.proposal.approximation import Approximation, Trial, normalised
from ewfit.stats.proposal.mixture import Mixture
from ewfit.stats.proposal.peaks import PATH_FRACTIONS, VALLEY_DEPTH, are_joined
from ewfit.stats.proposal.search import MISSED_SHARE

# The paths between all pairs of these draws cost about as much as a default run.
STEPPING_STONES = 160
# The lowest draws lie in the valleys, and would join what is separate.
LOWEST_SHARE = 0.1
LABELLED_AT_ONCE = 16384
# These put sixteen points on a share of a thousandth.
WEIGHING_DRAWS = 16384
# Chains that could reach a mode would not all miss it, if they owed it so many draws.
EXPECTED_VISITS = 20


@dataclass(frozen=True, eq=False)
class Modes:
    """A density's separate modes, highest first."""

    peaks: Floats
    """The highest point of each, as (mode, parameter)."""
    mixture: Mixture
    mode_of_component: Integers

    def weights(self, density: Density, rng: np.random.Generator) -> Floats:
        """Each mode's share of the density, by importance sampling, which needs no chain."""
        trial = Trial.of(density, self.mixture, rng, WEIGHING_DRAWS)
        if not len(trial.points):
            return np.zeros(len(self.peaks))
        weights = normalised(trial.log_weights)
        return np.asarray(np.bincount(self.labels(trial.points), weights, len(self.peaks)), float)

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

    i, j = np.triu_indices(len(points), 1)
    is_open = are_joined(density, points, i, j)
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


@dataclass(frozen=True, eq=False)
class Visits:
    """How chains moved among the separate modes."""

    peaks: Floats
    shares: Floats
    """Of each chain's draws, as (mode, chain)."""
    jumps: int
    is_complete: bool
    """The jumps join all the modes that were visited, and the others hold next to nothing."""


def visits_of(
    density: Density, approximation: Approximation, chains: Floats, rng: np.random.Generator
) -> Visits:
    """For chains given as (chain, draw, parameter)."""
    modes = find_modes(density, approximation, chains)
    if len(modes.peaks) == 1:
        return Visits(modes.peaks, np.ones((1, len(chains))), 0, True)
    from ewfit.stats.summaries.markov import mode_jumps  # most fits are spared SciPy's graphs

    labels = modes.labels(chains)
    counts = np.array([np.bincount(each, minlength=len(modes.peaks)) for each in labels]).T
    unvisited = modes.weights(density, rng)[~counts.any(axis=1)].sum()
    jumps = mode_jumps(labels)
    is_complete = jumps.communicate and unvisited < max(MISSED_SHARE, EXPECTED_VISITS / labels.size)
    return Visits(modes.peaks, counts / labels.shape[1], jumps.total, bool(is_complete))
