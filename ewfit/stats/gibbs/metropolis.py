"""Metropolis-Hastings blocks: a random walk that tunes itself, and independence steps."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats
from ewfit.compiled.formula import routine
from ewfit.compiled.table import BLOCK, new_table
from ewfit.compiled.updates import BoundUpdate, update
from ewfit.errors import InputError
from ewfit.stats.density import Density, log_density_at
from ewfit.stats.gibbs.conjugate import whitening
from ewfit.stats.gibbs.density_block import DensityBlock, Window, evaluate, spread, take
from ewfit.stats.gibbs.engine import Workspace, name_tuple
from ewfit.stats.proposal.mixture import Mixture, Proposal, proposal_density, propose_block
from ewfit.stats.samplers.metropolis import OPTIMAL_SCALE, accepts, adapted, optimal_acceptance

# Enough for the default burn-in to learn widths that differ ten thousandfold.
SHAPE_GAIN = 8.0
# With the current point, these fill one vector of four lanes.
DEFAULT_TRIES = 3


class WalkArrays(NamedTuple):
    window: Window
    factor: Floats
    adaptations: Floats
    adapt: bool
    shape_gain: float
    normal: Floats
    step: Floats


@routine
def learn_step(block: WalkArrays, accepted: int) -> None:
    """Stretch the proposal after an acceptance, and shrink it after a rejection.

    That happens once overall and once along the step (Vihola, arXiv:1011.4381), which learns the
    shape of the conditional. The draws themselves would show that of the wider marginal.
    """
    d, square = len(block.normal), 0.0
    block.adaptations[0] += 1
    gain = min(1.0, block.shape_gain / math.sqrt(block.adaptations[0]))
    along = math.exp(gain * (accepted - optimal_acceptance(d))) - 1
    overall = math.exp(adapted(0.0, accepted, d, block.adaptations[0]))
    for j in range(d):
        square += block.normal[j] ** 2
    for i in range(d):
        for j in range(d):
            change = along * block.step[i] * block.normal[j] / square
            block.factor[i, j] = overall * (block.factor[i, j] + change)


@update
def update_walk(rng: np.random.Generator, state: Floats, block: WalkArrays) -> float:
    window, table, d = block.window, block.window.target.table, len(block.normal)
    spread(window, state, 2)
    for j in range(d):
        block.normal[j] = rng.standard_normal()
    for i in range(d):
        step = 0.0
        for j in range(d):
            step += block.factor[i, j] * block.normal[j]
        block.step[i] = step
        table[window.target.rows[window.own[i]], 1] += step
    if not evaluate(window, state, 2):
        return math.nan
    accepted = int(accepts(log_density_at(table, 1) - log_density_at(table, 0), rng))
    take(window, accepted, state)
    if block.adapt:
        learn_step(block, accepted)
    return float(accepted)


class RandomWalkBlock(DensityBlock):
    """A Gaussian random-walk step, which learns its size during burn-in.

    It learns its shape too, unless `covariance` gives that of the conditional. Give it for a block
    of more than a few variables, where learning takes long.
    """

    def __init__(
        self, names: str | Iterable[str], density: Density, covariance: ArrayLike | None = None
    ) -> None:
        super().__init__(names, density)
        d = len(self.names)
        self.shape_gain = SHAPE_GAIN if covariance is None else 0.0
        guess = np.eye(d) if covariance is None else np.atleast_2d(covariance)
        self.factor = OPTIMAL_SCALE / math.sqrt(d) * np.linalg.inv(whitening(guess, d))

    def initial_memory(self) -> Floats:
        return np.append(self.factor, 0.0)

    def bind(self, workspace: Workspace) -> BoundUpdate:
        d, memory = len(self.names), workspace.memory
        factor, scratch = memory[:-1].reshape(d, d), np.zeros((2, d))
        arrays = WalkArrays(
            self.window(workspace), factor, memory[-1:], workspace.adapt, self.shape_gain, *scratch
        )
        return update_walk(workspace.state, arrays)


class IndependenceArrays(NamedTuple):
    window: Window
    proposal: Proposal
    slopes: Floats
    tries: int
    offers: Floats


@update
def update_independent(rng: np.random.Generator, state: Floats, block: IndependenceArrays) -> float:
    window, offers, table = block.window, block.offers, block.window.target.table
    d, n = len(offers) - 1, block.tries + 1
    spread(window, state, n)
    propose_block(block.proposal, rng, offers, n - 1)
    for i in range(d):
        row = window.target.rows[window.own[i]]
        for lane in range(n - 1, 0, -1):
            offers[i, lane] = table[row, lane] = offers[i, lane - 1]
        offers[i, 0] = table[row, 0]
    for k in range(len(block.slopes)):
        for lane in range(1, n):
            shift = 0.0
            for i in range(d):
                shift += block.slopes[k, i] * (offers[i, lane] - offers[i, 0])
            table[window.target.rows[window.own[d + k]], lane] += shift
    if not evaluate(window, state, n):
        return math.nan
    log_weights = offers[d]
    proposal_density(block.proposal, offers, n, log_weights)
    current = accepted = 0
    for lane in range(n):
        log_weights[lane] = log_density_at(table, lane) - log_weights[lane]
        if lane > 0 and accepts(log_weights[lane] - log_weights[current], rng):
            current, accepted = lane, accepted + 1
    take(window, current, state)
    return accepted / block.tries


class IndependenceBlock(DensityBlock):
    """Steps to draws from the marginal of `mixture`, which approximates the whole density.

    The `tries` proposals are evaluated together, and accepted or rejected in turn. The variables
    `carried` follow each step along their regression on `names`. That shear has a unit Jacobian,
    and lets the block cross its marginal where its conditional is much narrower.
    """

    def __init__(
        self,
        names: str | Iterable[str],
        density: Density,
        mixture: Mixture,
        carried: Iterable[str] = (),
        tries: int = DEFAULT_TRIES,
    ) -> None:
        d = len(names := name_tuple(names))
        super().__init__((*names, *carried), density)
        if not 0 < tries < BLOCK or mixture.dimension != density.dimension:
            raise InputError(
                f"give 1 to {BLOCK - 1} tries, and a mixture over {', '.join(density.names)}"
            )
        self.tries = int(tries)
        drawn = self.own[:d]
        self.mixture = Mixture.from_covariances(
            mixture.weights, mixture.means[:, drawn], mixture.covariances[:, drawn][..., drawn]
        )
        # The regression within the components: the distance between modes says nothing of slopes.
        pooled = np.tensordot(mixture.weights, mixture.covariances, 1)[np.ix_(self.own, drawn)]
        self.slopes = np.ascontiguousarray(np.linalg.solve(pooled[:d], pooled[d:].T).T)

    def bind(self, workspace: Workspace) -> BoundUpdate:
        offers = new_table(self.mixture.dimension + 1)
        arrays = IndependenceArrays(
            self.window(workspace), self.mixture.proposal(), self.slopes, self.tries, offers
        )
        return update_independent(workspace.state, arrays)
