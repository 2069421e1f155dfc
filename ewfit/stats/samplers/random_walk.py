"""The classic Gaussian random walk, with a fixed step or one that adapts during burn-in.

The adaptive one learns its covariance and its scale as in algorithm 4 of Andrieu and Thoms, Stat.
Comput. 18 (2008) 343, starting from the shape of the mode that the chain starts in.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats
from ewfit.compiled.pipeline import kernel
from ewfit.compiled.table import BLOCK
from ewfit.errors import InputError
from ewfit.stats.chains import Tuning
from ewfit.stats.density import Density, Target
from ewfit.stats.proposal.approximation import Approximation
from ewfit.stats.proposal.frame import FramedMixture, triangular
from ewfit.stats.proposal.mixture import Mixture
from ewfit.stats.proposal.search import searched
from ewfit.stats.samplers.metropolis import (
    NOT_A_NUMBER,
    OPTIMAL_SCALE,
    adapted,
    metropolis_step,
    propose_walk,
    record,
    starting_state,
    state_at,
)

# After the position, log-prior and log-likelihood, a state holds the running mean, the Cholesky
# factor of the running covariance, and these two.
LOG_SCALE, ADAPTATIONS = -2, -1
# In standard deviations. Components whose centres are this close in both lie on one mode.
OVERLAP = 5


@kernel
def advance_walk(
    target: Target,
    factor: Floats,
    state: Floats,
    rng: np.random.Generator,
    draws: Floats,
    thin: int,
    adapt: bool,
) -> bool:
    for column in range(draws.shape[1]):
        accepted = 0
        for _ in range(thin):
            propose_walk(target, 0, state, factor, math.exp(state[LOG_SCALE]), rng)
            outcome = metropolis_step(target, state, 0.0, rng)
            if outcome == NOT_A_NUMBER:
                return False
            accepted += outcome
            if adapt:
                state[ADAPTATIONS] += 1
                state[LOG_SCALE] = adapted(
                    state[LOG_SCALE], outcome, len(factor), state[ADAPTATIONS]
                )
        record(state, accepted / thin, draws, column)
    return True


def shape_around(mixture: Mixture, point: Floats) -> tuple[Floats, Floats]:
    """The mean and the Cholesky factor of the mode that a point is in."""
    affinities = mixture.log_affinities(point[None])[:, 0]
    if not isinstance(mixture, FramedMixture):
        return mixture.means[affinities.argmax()], mixture.factors[affinities.argmax()]
    # A refitted mode has many small components. The last is the blanket over all the modes.
    inner = mixture.inner
    squares = 2 * (inner.log_heights[:, None] - inner.log_affinities(inner.means))[:-1, :-1]
    is_near = np.maximum(squares, squares.T) < OVERLAP**2
    is_own = is_near[affinities[:-1].argmax()]
    for _ in is_near:
        is_own = is_near[is_own].any(axis=0)
    own = np.flatnonzero(is_own)
    weights = mixture.weights[own] / mixture.weights[own].sum()
    mean = weights @ mixture.means[own]
    roots = np.concatenate([mixture.factors[own], (mixture.means[own] - mean)[..., None]], axis=2)
    return mean, triangular(np.hstack([*(roots * np.sqrt(weights)[:, None, None])]))


def learn_shape(mean: Floats, factor: Floats, points: Floats, steps: float) -> None:
    """Fold points, given as (parameter, point), into the running mean and covariance, in place."""
    dimension, count = points.shape
    # A walk needs about 3 d steps for each independent point, and a covariance many times d points.
    share = count / (steps + 100 * dimension**2)
    white = np.linalg.solve(factor, points - mean[:, None])
    mean += share * (points.mean(axis=1) - mean)
    factor @= np.linalg.cholesky((1 - share) * np.eye(dimension) + share * white @ white.T / count)


@dataclass(frozen=True)
class RandomWalkKernel:
    """Adapts if it has an `approximation`, and otherwise takes steps of the fixed size `step`."""

    density: Density
    approximation: Approximation | None
    step: Floats | None

    @property
    def names(self) -> tuple[str, ...]:
        return self.density.names

    def initial_state(self, rng: np.random.Generator, chain: int) -> Floats:
        dimension = self.density.dimension
        if self.approximation is None:
            start, factor = np.asarray(self.density.start), np.diag(np.asarray(self.step))
            return np.hstack([state_at(self.density, start), start, factor.ravel(), 0, 0])
        state = starting_state(self.density, self.approximation, rng, chain)
        mean, factor = shape_around(self.approximation.mixture, state[:dimension])
        log_scale = math.log(OPTIMAL_SCALE / math.sqrt(dimension))
        return np.hstack([state, mean, factor.ravel(), log_scale, 0])

    def advance(
        self, state: Floats, rng: np.random.Generator, draws: Floats, thin: int, adapt: bool
    ) -> None:
        dimension, target = self.density.dimension, self.density.target()
        mean = state[dimension + 2 : 2 * dimension + 2]
        factor = state[2 * dimension + 2 : LOG_SCALE].reshape(dimension, dimension)
        adapt = adapt and self.approximation is not None
        stretch = BLOCK if adapt else draws.shape[1]
        for first in range(0, draws.shape[1], stretch):
            part = np.empty_like(draws[:, first : first + stretch], order="C")
            if not advance_walk(target, factor, state, rng, part, thin, adapt):
                self.density.fail_at(state[:dimension])
            draws[:, first : first + stretch] = part
            if adapt:
                learn_shape(mean, factor, part[:dimension], state[ADAPTATIONS])


@dataclass(frozen=True)
class RandomWalk:
    """Gaussian random-walk Metropolis.

    It tunes itself, unless `step` fixes the standard deviation of its steps (one number, or one for
    each parameter). Every chain then begins at the density's `start`.
    """

    step: ArrayLike | None = None

    def tune(self, density: Density, rng: np.random.Generator) -> Tuning:
        return searched(density, rng) if self.step is None else {}

    def kernel(self, density: Density, tuning: Tuning) -> RandomWalkKernel:
        if self.step is None:
            return RandomWalkKernel(density, Approximation.from_tuning(tuning), None)
        step = np.broadcast_to(np.asarray(self.step, float), density.dimension)
        if density.start is None or not np.all((step > 0) & np.isfinite(step)):
            raise InputError("a random walk with a fixed step needs a start, and a positive step")
        return RandomWalkKernel(density, None, step)
