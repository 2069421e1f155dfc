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
# Of the coordinates of a `Frame` in which the density was found to be Gaussian.
REST_TAIL_SHARE = 0.02
LEAST_EXPONENT = -600.0
# As a plain 0, Numba would compile `add_product` a second time for it.
TRIANGULAR = np.int64(0)
# So many numbers stay in the processor's cache.
CACHED_FLOATS = 2**15
# Up to this many components, all are applied to every lane, which keeps the products vectorised.
MOST_MASKED = 3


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
    step_factors: Floats
    """The components' factors in the parameters themselves, which shape random-walk steps."""
    centre: Floats
    into_frame: Floats
    out_of_frame: Floats
    """Empty, or the components are in the first coordinates of a `Frame`."""
    rest_tail_height: float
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
            np.array(self.factors, order="C"),
            np.zeros(self.dimension),
            np.zeros((0, 0)),
            np.zeros((0, 0)),
            0.0,
            new_table(3 * self.dimension + 4),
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
    for i in range(len(proposal.means) - 1):
        k += uniform >= proposal.cumulative_weights[i]
    return k


@routine
def add_product(factor: Floats, source: Floats, target: Floats, n: int, above: np.int64) -> None:
    """Add factor times source to target, in the first n lanes.

    The factor has `above` diagonals above the main one.
    """
    for i in range(len(factor)):
        terms = min(i + 1 + int(above), len(factor))
        # Four terms at a time spare most loads and stores of the target.
        in_fours = terms // 4 * 4
        for j in range(0, in_fours, 4):
            a, b, c, d = factor[i, j], factor[i, j + 1], factor[i, j + 2], factor[i, j + 3]
            w, x, y, z = source[j], source[j + 1], source[j + 2], source[j + 3]
            for lane in range(n):
                total = target[i, lane] + a * w[lane] + b * x[lane]
                target[i, lane] = total + c * y[lane] + d * z[lane]
        for j in range(in_fours, terms):
            entry = factor[i, j]
            for lane in range(n):
                target[i, lane] += entry * source[j, lane]


@routine
def draw_components(proposal: Proposal, points: Floats, n: int) -> None:
    """Turn the work table's deviates into draws of the components that its `choice` selects."""
    (components, varied), dimension = proposal.means.shape, len(proposal.centre)
    work = proposal.work
    own, choice = work[dimension : 2 * dimension], work[3 * dimension]
    if components > MOST_MASKED:
        for lane in range(n):
            k = pick_component(proposal, choice[lane])
            for i in range(varied):
                total = proposal.means[k, i]
                for j in range(i + 1):
                    total += proposal.factors[k, i, j] * work[j, lane]
                points[i, lane] = total
        return
    for i in range(varied):
        for lane in range(n):
            points[i, lane] = 0.0
    high = 0.0
    for k in range(components):
        low, high = high, proposal.cumulative_weights[k] if k < components - 1 else 1.0
        for i in range(varied):
            mean = proposal.means[k, i]
            for lane in range(n):
                is_own = (low <= choice[lane]) & (choice[lane] < high)
                own[i, lane] = work[i, lane] * is_own
                points[i, lane] += mean * is_own
        add_product(proposal.factors[k], own, points, n, TRIANGULAR)


@routine
def add_tails(
    rng: np.random.Generator, share: float, normal: Floats, spare: Floats, n: int
) -> None:
    """Stretch a share of the lanes of some unit normals, so that those follow Student's t."""
    scale, mixing = spare[0], spare[1]
    fill_uniform(rng, scale, n)
    fill_exponential(rng, mixing, n)
    for lane in range(n):
        scale[lane] = 1 / sqrt(mixing[lane] if scale[lane] < share else 1.0)
    for i in range(len(normal)):
        for lane in range(n):
            normal[i, lane] *= scale[lane]


@routine
def propose_block(proposal: Proposal, rng: np.random.Generator, points: Floats, n: int) -> None:
    """Draw the first n columns of `points`, which is (parameter, lane)."""
    varied, dimension, work = proposal.means.shape[1], len(proposal.centre), proposal.work
    for i in range(0, dimension, 2):
        fill_normal(rng, work[i], work[i + 1], n)  # an odd dimension spills into a spare row
    fill_uniform(rng, work[3 * dimension], n)
    spare = work[3 * dimension + 1 :]
    add_tails(rng, proposal.tail_share, work[:varied], spare, n)
    draw_components(proposal, points, n)
    if len(proposal.out_of_frame):
        add_tails(rng, REST_TAIL_SHARE, work[varied:dimension], spare, n)
        for i in range(varied):
            copy_lanes(points[i], work[i], n)
        for i in range(dimension):
            for lane in range(n):
                points[i, lane] = proposal.centre[i]
        add_product(proposal.out_of_frame, work, points, n, np.int64(dimension))


@routine
def add_shape(white: Floats, core: float, tail: float, spare: Floats, n: int) -> None:
    """Add a Gaussian and a t of these heights at whitened points to the first spare row."""
    total, square, base, power = spare[0], spare[1], spare[2], spare[3]
    for lane in range(n):
        square[lane] = 0.0
    for i in range(len(white)):
        for lane in range(n):
            square[lane] += white[i, lane] ** 2
    # The t is base^(d/2 + 1). Squaring gives that several times as fast as a logarithm does.
    for lane in range(n):
        base[lane], power[lane] = 1 / (1 + square[lane] / 2), tail
    if len(white) % 2:
        for lane in range(n):
            power[lane] *= sqrt(base[lane])
    exponent = len(white) // 2 + 1
    while exponent:
        is_odd, exponent = exponent % 2 == 1, exponent // 2
        for lane in range(n):
            power[lane] *= base[lane] if is_odd else 1.0
            base[lane] *= base[lane]
    for lane in range(n):
        # Far below the t, the Gaussian is kept from underflowing, which takes a slow path.
        total[lane] += core * exp(max(-square[lane] / 2, LEAST_EXPONENT)) + power[lane]


@routine
def centre_lanes(points: Floats, centre: Floats, centred: Floats, zeroed: Floats, n: int) -> None:
    for i in range(len(centre)):
        value = centre[i]
        for lane in range(n):
            centred[i, lane] = points[i, lane] - value
            zeroed[i, lane] = 0.0


@routine
def proposal_density(proposal: Proposal, points: Floats, n: int, result: Floats) -> None:
    """Write the log-density of the first n columns of `points` to `result`."""
    (components, varied), dimension = proposal.means.shape, len(proposal.centre)
    work = proposal.work
    centred, white = work[:dimension], work[dimension : dimension + varied]
    framed, spare = work[2 * dimension : 3 * dimension], work[3 * dimension :]
    total = spare[0]
    for lane in range(n):
        result[lane], total[lane] = proposal.log_height, 0.0
    if len(proposal.into_frame):
        centre_lanes(points, proposal.centre, centred, framed, n)
        add_product(proposal.into_frame, centred, framed, n, np.int64(dimension))
        add_shape(framed[varied:], 1 - REST_TAIL_SHARE, proposal.rest_tail_height, spare, n)
        for lane in range(n):
            result[lane], total[lane] = result[lane] + log(total[lane]), 0.0
        points = framed
    for k in range(components):
        centre_lanes(points, proposal.means[k], centred, white, n)
        add_product(proposal.inverse_factors[k], centred, white, n, TRIANGULAR)
        height = proposal.heights[k]
        core, tail = height * (1 - proposal.tail_share), height * proposal.tail_height
        add_shape(white, core, tail, spare, n)
    for lane in range(n):
        result[lane] += log(total[lane])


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
