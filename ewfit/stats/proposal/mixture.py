"""The proposal of independence steps and of the evidence: Gaussians with heavy tails added.

Each component is a Gaussian, except that a small share of its draws follow Student's t with two
degrees of freedom. That share bounds the importance weights where the target's tails are heavier
than a Gaussian's (Hesterberg, Technometrics 37 (1995) 185).
"""

import functools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.compiled.formula import exp, formula, log, routine, sqrt
from ewfit.compiled.pipeline import copy_lanes, kernel
from ewfit.compiled.table import BLOCK, new_table
from ewfit.stats.deviates import fill_exponential, fill_normal, fill_uniform

TAIL_SHARE = 0.04
# So many numbers stay in the processor's cache.
CACHED_FLOATS = 2**15


class Proposal(NamedTuple):
    """A mixture as compiled code sees it, with scratch space for one thread."""

    cumulative_weights: Floats
    means: Floats
    factors: Floats
    inverse_factors: Floats
    heights: Floats
    """Each component's weight over its determinant, relative to the largest."""
    log_height: float
    tail_share: float
    tail_height: float
    work: Floats


@dataclass(frozen=True, eq=False)
class Mixture:
    """Components with `weights` that sum to one, `means`, and lower Cholesky `factors`."""

    weights: Floats
    means: Floats
    factors: Floats
    tail_share: float = TAIL_SHARE

    @classmethod
    def from_covariances(cls, weights: Floats, means: Floats, covariances: Floats) -> "Mixture":
        # The ridge keeps a direction that is flat to rounding from breaking the factorisation.
        ridged = covariances * (1 + 1e-13 * np.eye(means.shape[1]))
        factors = np.asarray(np.linalg.cholesky(ridged), float)
        return cls(weights / weights.sum(), np.array(means, order="C"), factors)

    @property
    def dimension(self) -> int:
        return self.means.shape[1]

    @property
    def covariances(self) -> Floats:
        return self.factors @ self.factors.mT

    @functools.cached_property
    def inverse_factors(self) -> Floats:
        return np.tril(np.linalg.inv(self.factors))

    @functools.cached_property
    def log_heights(self) -> Floats:
        """The logarithm of each weighted Gaussian at its centre."""
        log_volumes = np.log(np.diagonal(self.factors, axis1=1, axis2=2)).sum(axis=1)
        return np.log(self.weights) - log_volumes - self.dimension / 2 * math.log(2 * math.pi)

    def proposal(self) -> Proposal:
        """The argument of `propose_block` and `proposal_density`."""
        return Proposal(
            np.cumsum(self.weights),
            np.array(self.means, order="C"),
            np.array(self.factors, order="C"),
            np.array(self.inverse_factors, order="C"),
            np.exp(self.log_heights - self.log_heights.max()),
            float(self.log_heights.max()),
            self.tail_share,
            self.tail_share * math.gamma(self.dimension / 2 + 1),
            new_table(2 * self.dimension + 3),
        )

    def sample(self, rng: np.random.Generator, n: int) -> tuple[Floats, Floats]:
        """Draws as (point, parameter), and their log-densities."""
        points, log_densities = np.empty((self.dimension, n)), np.empty(n)
        run_mixture(self.proposal(), rng, True, points, log_densities)
        return points.T, log_densities

    def log_density(self, points: Floats) -> Floats:
        """The normalised log-density at points given as (point, parameter)."""
        log_densities = np.empty(len(points))
        unused = np.random.default_rng(0)
        run_mixture(self.proposal(), unused, False, np.array(points.T, order="C"), log_densities)
        return log_densities

    def whitened(self, component: int, points: Floats) -> Floats:
        """Points in the coordinates in which a component is a unit Gaussian."""
        return (points - self.means[component]) @ self.inverse_factors[component].T

    def log_affinities(self, points: Floats) -> Floats:
        """The logarithm of each weighted Gaussian at each point, as (component, point)."""
        stacked = self.inverse_factors.reshape(-1, self.dimension)
        shifts = (self.inverse_factors @ (self.means - self.means[0])[:, :, None]).reshape(-1, 1)
        squares = np.empty((len(self.weights), len(points)))
        size = max(BLOCK, CACHED_FLOATS // len(stacked))
        for first in range(0, len(points), size):
            white = stacked @ (points[first : first + size] - self.means[0]).T
            white -= shifts
            white = white.reshape(*self.means.shape, -1)
            squares[:, first : first + size] = np.einsum("kip,kip->kp", white, white)
        return self.log_heights[:, None] - squares / 2


@formula
def pick_component(proposal: Proposal, uniform: float) -> int:
    """The component that a uniform deviate selects."""
    k = 0
    while k < len(proposal.means) - 1 and uniform >= proposal.cumulative_weights[k]:
        k += 1
    return k


@routine
def add_product(factor: Floats, source: Floats, target: Floats, n: int) -> None:
    """Add (lower triangular) factor times source to target, in each of the first n lanes."""
    for i in range(len(factor)):
        # Four terms at a time spare most loads and stores of the target.
        in_fours = (i + 1) // 4 * 4
        for j in range(0, in_fours, 4):
            a, b, c, d = factor[i, j], factor[i, j + 1], factor[i, j + 2], factor[i, j + 3]
            w, x, y, z = source[j], source[j + 1], source[j + 2], source[j + 3]
            for lane in range(n):
                total = target[i, lane] + a * w[lane] + b * x[lane]
                target[i, lane] = total + c * y[lane] + d * z[lane]
        for j in range(in_fours, i + 1):
            entry = factor[i, j]
            for lane in range(n):
                target[i, lane] += entry * source[j, lane]


@routine
def propose_block(proposal: Proposal, rng: np.random.Generator, points: Floats, n: int) -> None:
    """Draw the first n columns of `points`, which is (parameter, lane)."""
    components, dimension = proposal.means.shape
    work = proposal.work
    normal, own = work[:dimension], work[dimension : 2 * dimension]
    choice, scale, mixing = work[2 * dimension], work[2 * dimension + 1], work[2 * dimension + 2]
    for i in range(0, dimension, 2):
        fill_normal(rng, work[i], work[i + 1], n)  # an odd dimension spills into `own`
    fill_uniform(rng, choice, n)
    fill_uniform(rng, scale, n)
    fill_exponential(rng, mixing, n)
    tail_share = proposal.tail_share
    for lane in range(n):
        scale[lane] = 1 / sqrt(mixing[lane] if scale[lane] < tail_share else 1.0)
    for i in range(dimension):
        for lane in range(n):
            points[i, lane] = 0.0
    # Masking, unlike looking up each lane's factor, keeps the products vectorised.
    high = 0.0
    for k in range(components):
        low, high = high, proposal.cumulative_weights[k] if k < components - 1 else 1.0
        for i in range(dimension):
            mean = proposal.means[k, i]
            for lane in range(n):
                is_own = (low <= choice[lane]) & (choice[lane] < high)
                own[i, lane] = normal[i, lane] * scale[lane] * is_own
                points[i, lane] += mean * is_own
        add_product(proposal.factors[k], own, points, n)


@routine
def proposal_density(proposal: Proposal, points: Floats, n: int, result: Floats) -> None:
    """Write the log-density of the first n columns of `points` to `result`."""
    components, dimension = proposal.means.shape
    work = proposal.work
    centred, white = work[:dimension], work[dimension : 2 * dimension]
    square, total = work[2 * dimension + 1], work[2 * dimension + 2]
    for lane in range(n):
        total[lane] = 0.0
    for k in range(components):
        for i in range(dimension):
            mean = proposal.means[k, i]
            for lane in range(n):
                centred[i, lane] = points[i, lane] - mean
                white[i, lane] = 0.0
        add_product(proposal.inverse_factors[k], centred, white, n)
        for lane in range(n):
            square[lane] = 0.0
        for i in range(dimension):
            for lane in range(n):
                square[lane] += white[i, lane] ** 2
        height = proposal.heights[k]
        for lane in range(n):
            core = (1 - proposal.tail_share) * exp(-square[lane] / 2)
            tail = proposal.tail_height * exp(-(dimension / 2 + 1) * log(1 + square[lane] / 2))
            total[lane] += height * (core + tail)
    for lane in range(n):
        result[lane] = proposal.log_height + log(total[lane])


@kernel
def run_mixture(
    proposal: Proposal, rng: np.random.Generator, draw: bool, points: Floats, result: Floats
) -> None:
    block = np.empty((len(points), BLOCK))
    for start in range(0, len(result), BLOCK):
        n = min(BLOCK, len(result) - start)
        if draw:
            propose_block(proposal, rng, block, n)
        for i in range(len(points)):
            if draw:
                copy_lanes(block[i], points[i, start:], n)
            else:
                copy_lanes(points[i, start:], block[i], n)
        proposal_density(proposal, block, n, result[start:])
