"""Ways to bring a mixture closer to weighted points: refit, split, patch and prune it."""

from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.compiled.formula import exp
from ewfit.compiled.pipeline import copy_lanes, kernel
from ewfit.compiled.table import BLOCK, new_table
from ewfit.stats.proposal.mixture import TRIANGULAR, Mixture, add_product, centre_lanes

# Shared among the components, so that each is still tried after a round in which it had no points.
# It also makes the light ones, which lie in the tails, heavier than the density asks for.
LEAST_WEIGHT = 0.25
# A smaller share of a point costs time, and hardly moves a component.
SLIGHT_SHARE = 0.01
# In standard deviations. The halves keep half of the variance along the cut, and still overlap.
SPLIT_SHIFT = 0.7
# Enough for some forty points in the next round, from which the patch learns its shape.
PATCH_WEIGHT = 0.005


class Sums(NamedTuple):
    """Over each component's share of the weighted points, in its whitened coordinates u."""

    weights: Floats
    squared_weights: Floats
    needs: Floats
    first: Floats
    second: Floats
    fourth: Floats
    """Of |u|^2 u u^T. Both matrices are lower triangles."""


@kernel
def add_sums(
    means: Floats,
    inverse_factors: Floats,
    log_heights: Floats,
    points: Floats,
    weights: Floats,
    needs: Floats,
    work: Floats,
    sums: Sums,
) -> None:
    components, dimension = means.shape
    block, centred = work[:dimension], work[dimension : 2 * dimension]
    top, total = work[2 * dimension], work[2 * dimension + 1]
    shares, whites = work[2 * dimension + 2 :], work[2 * dimension + 2 + components :]
    lanes, u = np.empty(BLOCK + 1, np.int64), np.empty(dimension)
    for start in range(0, len(weights), BLOCK):
        n = min(BLOCK, len(weights) - start)
        for i in range(dimension):
            copy_lanes(points[i, start:], block[i], n)
        for lane in range(n):
            top[lane], total[lane] = -np.inf, 0.0
        for k in range(components):
            white, share = whites[k * dimension :], shares[k]
            centre_lanes(block, means[k], centred, white, n)
            add_product(inverse_factors[k], centred, white, n, TRIANGULAR)
            height = log_heights[k]
            for lane in range(n):
                share[lane] = height
            for i in range(dimension):
                for lane in range(n):
                    share[lane] -= white[i, lane] ** 2 / 2
            for lane in range(n):
                top[lane] = share[lane] if share[lane] > top[lane] else top[lane]
        for k in range(components):
            share = shares[k]
            for lane in range(n):
                share[lane] = exp(max(share[lane] - top[lane], -50.0))
                total[lane] += share[lane]
        for k in range(components):
            white, share = whites[k * dimension :], shares[k]
            first, second, fourth = sums.first[k], sums.second[k], sums.fourth[k]
            # Listed without a branch, which would be mispredicted at most of these lanes.
            count = 0
            for lane in range(n):
                lanes[count] = lane
                count += share[lane] > SLIGHT_SHARE * total[lane]
            own = squared = need = 0.0
            for lane in lanes[:count]:
                part = share[lane] / total[lane]
                weight, square = part * weights[start + lane], 0.0
                own += weight
                squared += weight**2
                need += part * needs[start + lane]
                for i in range(dimension):
                    u[i] = white[i, lane]
                    square += u[i] ** 2
                for i in range(dimension):
                    weighted = weight * u[i]
                    first[i] += weighted
                    for j in range(i + 1):
                        second[i, j] += weighted * u[j]
                        fourth[i, j] += weighted * u[j] * square
            sums.weights[k] += own
            sums.squared_weights[k] += squared
            sums.needs[k] += need


def sums_over(mixture: Mixture, points: Floats, weights: Floats, needs: Floats) -> Sums:
    """`needs` says for each point how much a better fit there would gain."""
    components, dimension = mixture.means.shape
    vector, matrix = (components, dimension), (components, dimension, dimension)
    sums = Sums(*map(np.zeros, [components] * 3 + [vector, matrix, matrix]))
    means, inverses, columns = map(
        np.ascontiguousarray, (mixture.means, mixture.inverse_factors, points.T)
    )
    work = new_table((components + 2) * (dimension + 1))
    add_sums(means, inverses, mixture.log_heights, columns, weights, needs, work, sums)
    return sums


def effective_points(sums: Sums) -> Floats:
    return sums.weights**2 / np.maximum(sums.squared_weights, 1e-300)


def refitted(mixture: Mixture, sums: Sums) -> Mixture:
    """One step of expectation-maximisation. Components with few points keep their old shape."""
    count, eye = effective_points(sums), np.eye(mixture.dimension)
    # The old shape counts as much as two points for each parameter.
    trust = count / (count + 2 * mixture.dimension)
    scale = trust / np.maximum(sums.weights, 1e-300)
    shifts = scale[:, None] * sums.first
    second = sums.second + np.tril(sums.second, -1).mT
    spreads = scale[:, None, None] * second + (1 - trust)[:, None, None] * eye
    spreads -= shifts[:, None] * shifts[:, :, None]
    weights = sums.weights / sums.weights.sum() + LEAST_WEIGHT / len(count)
    return Mixture(
        weights / weights.sum(),
        mixture.means + np.matvec(mixture.factors, shifts),
        mixture.factors @ np.linalg.cholesky(spreads * (1 + 1e-10 * eye)),
    )


def split(mixture: Mixture, sums: Sums, most: int) -> Mixture:
    """Halve the neediest components that have points to spare, across their least Gaussian axes.

    That axis is the extreme one of the fourth-moment matrix (Cardoso, ICASSP 1989).
    """
    dimension = mixture.dimension
    # Each half needs enough effective points for a covariance of its own.
    able = np.flatnonzero(effective_points(sums) > 20 + dimension**2)
    chosen = able[np.argsort(-sums.needs[able])[: max(most, 0)]]
    moments, axes = np.linalg.eigh(sums.fourth[chosen] / sums.weights[chosen, None, None])
    axis = axes[np.arange(len(chosen)), :, np.abs(moments - (dimension + 2)).argmax(axis=1)]
    shifts = SPLIT_SHIFT * np.matvec(mixture.factors[chosen], axis)
    narrowed = np.eye(dimension) - SPLIT_SHIFT**2 * axis[:, None] * axis[:, :, None]
    weights, means, factors = mixture.weights.copy(), mixture.means.copy(), mixture.factors.copy()
    weights[chosen] /= 2
    means[chosen] += shifts
    factors[chosen] = factors[chosen] @ np.linalg.cholesky(narrowed)
    return Mixture(
        np.append(weights, weights[chosen]),
        np.vstack([means, means[chosen] - 2 * shifts]),
        np.concatenate([factors, factors[chosen]]),
    )


def patched(mixture: Mixture, points: Floats, most: int) -> Mixture:
    """Add components at badly covered points (Raftery and Bao, Biometrics 66 (2010) 1162).

    The worst point comes first. One that an earlier patch reaches gets none.
    """
    weights, means, factors = [*mixture.weights], [*mixture.means], [*mixture.factors]
    for _ in range(most):
        if not len(points):
            break
        nearest = int(mixture.log_affinities(points[:1]).argmax())
        weights.append(PATCH_WEIGHT)
        means.append(points[0])
        factors.append(mixture.factors[nearest])
        offsets = (points - points[0]) @ mixture.inverse_factors[nearest].T
        points = points[(offsets**2).sum(axis=1) > 2 * mixture.dimension + 2]
    return Mixture(np.array(weights) / sum(weights), np.array(means), np.array(factors))


def pruned(mixture: Mixture, most: int) -> Mixture:
    """Drop light components at whose centres others dominate, so never that of a separate mode."""
    if len(mixture.weights) <= most:
        return mixture
    affinities = mixture.log_affinities(mixture.means)
    is_kept = np.ones(len(affinities), bool)
    for k in np.argsort(mixture.weights):
        is_kept[k] = False
        others = np.logaddexp.reduce(affinities[is_kept, k], initial=-np.inf)
        is_kept[k] = others < affinities[k, k]
        if is_kept.sum() <= most:
            break
    weights = mixture.weights[is_kept]
    return Mixture(weights / weights.sum(), mixture.means[is_kept], mixture.factors[is_kept])
