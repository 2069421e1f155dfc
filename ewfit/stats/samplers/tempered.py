"""Parallel tempering: copies of the chain at higher temperatures carry it between modes.

Rung k samples base^(1 - beta_k) density^beta_k. The base is the prior or, for a density without
one, a wide Gaussian. Each rung takes a random-walk step, all in one block, and neighbours swap in
alternating even and odd pairs (Syed et al., arXiv:1905.02939). The coldest rung also takes the
independence steps of `auto`.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.compiled.formula import routine
from ewfit.compiled.pipeline import kernel, run_stages
from ewfit.compiled.table import BLOCK, LOG_LIKELIHOOD, LOG_PRIOR, new_table
from ewfit.stats.chains import STATISTICS, Tuning
from ewfit.stats.density import Density, Target, log_density_at
from ewfit.stats.proposal.approximation import Approximation, approximate
from ewfit.stats.proposal.mixture import Proposal
from ewfit.stats.proposal.search import searched
from ewfit.stats.samplers.auto import log_weight_of, offer_block, take_offer
from ewfit.stats.samplers.metropolis import (
    OPTIMAL_SCALE,
    accepts,
    adapted,
    propose_walk,
    record,
    starting_state,
)

FEWEST_RUNGS, MOST_RUNGS = 8, 32
PILOT_STRETCHES = 64
# Without a prior, the base is this many times wider than the density's known extent.
BASE_WIDTH = 30.0

# Each rung's state is its position, log-prior and log-likelihood, then the log-scale of its walk
# and the steps that this has adapted for, which stay with the rung when positions swap.
LOG_SCALE, ADAPTATIONS = -2, -1


class Ladder(NamedTuple):
    """Inverse temperatures from 1 down to 0, each rung's step, and the Gaussian of the base."""

    betas: Floats
    step_factors: Floats
    base_centre: Floats
    base_precision: Floats


def ladder_for(density: Density, approximation: Approximation, rng: np.random.Generator) -> Ladder:
    """Rungs with equal swap rates, were the base and the heaviest component exactly Gaussian."""
    mixture = approximation.mixture
    centre = mixture.weights @ mixture.means
    if density.prior is not None:
        base_precision = np.zeros(density.dimension)
        widths = density.prior.sample(rng, 1024).std(axis=0)
    else:
        spread = np.diagonal(mixture.covariances, axis1=1, axis2=2) + (mixture.means - centre) ** 2
        widths = BASE_WIDTH * np.sqrt(mixture.weights @ spread)
        widths = np.where(np.isfinite(extent := density.upper - density.lower), extent, widths)
        base_precision = widths**-2.0
    # In units of the base's widths, rung beta has precision 1 + beta * gain along each axis.
    axes, sizes, _ = np.linalg.svd(mixture.factors[mixture.weights.argmax()] / widths[:, None])
    gains = np.maximum(sizes**-2.0 - 1, 1e-3)
    grid = np.append(np.geomspace(1, 0.01 / max(gains.max(), 1), 400), 0)
    # The standard deviation of the log-likelihood, which sets the spacing that swaps can bridge.
    speed = np.sqrt(((gains / (1 + grid[:, None] * gains)) ** 2).sum(axis=1) / 2)
    length = np.append(0, np.cumsum(-np.diff(grid) * (speed[1:] + speed[:-1]) / 2))
    rungs = int(np.clip(length[-1] + 1, FEWEST_RUNGS, MOST_RUNGS))
    betas = np.interp(np.linspace(0, length[-1], rungs), length, grid)
    roots = widths[:, None] * axes / np.sqrt(1 + betas[:, None, None] * gains)
    factors = np.array(np.linalg.qr(roots.mT).R.mT, order="C")
    return Ladder(betas, factors, centre, base_precision)


@routine
def log_ratio_to_base(ladder: Ladder, state: Floats) -> float:
    """ln(density / base) at a state: the quantity that beta multiplies."""
    dimension = len(ladder.base_centre)
    total = state[dimension + 1]
    for i in range(dimension):
        total += ladder.base_precision[i] * (state[i] - ladder.base_centre[i]) ** 2 / 2
    return total


@routine
def walk_rungs(
    target: Target,
    ladder: Ladder,
    rungs: Floats,
    trial: Floats,
    rng: np.random.Generator,
    adapt: bool,
) -> int:
    """One step on every rung. Returns the coldest rung's outcome, or -1 with a NaN at `trial`."""
    table, dimension = target.table, len(target.rows)
    for k in range(len(rungs)):
        scale = math.exp(rungs[k, LOG_SCALE])
        propose_walk(target, k, rungs[k], ladder.step_factors[k], scale, rng)
    run_stages(target.program, table, len(rungs))
    accepted = 0
    for k in range(len(rungs) - 1, -1, -1):
        state = rungs[k]
        for i in range(dimension):
            trial[i] = table[target.rows[i], k]
        trial[dimension], trial[dimension + 1] = table[LOG_PRIOR, k], table[LOG_LIKELIHOOD, k]
        proposed = log_density_at(table, k)
        if not proposed < np.inf:
            return -1
        accepted = 0
        if proposed > -np.inf:
            heat = log_ratio_to_base(ladder, trial) - log_ratio_to_base(ladder, state)
            cold = proposed - state[dimension] - state[dimension + 1]
            if accepts(cold - (1 - ladder.betas[k]) * heat, rng):
                accepted = 1
                for i in range(dimension + 2):
                    state[i] = trial[i]
        if adapt:
            state[ADAPTATIONS] += 1
            state[LOG_SCALE] = adapted(state[LOG_SCALE], accepted, dimension, state[ADAPTATIONS])
    return accepted


@routine
def swap_rungs(ladder: Ladder, rungs: Floats, first: int, rng: np.random.Generator) -> None:
    """Offer a swap to the pairs (first, first + 1), (first + 2, first + 3) and so on."""
    for k in range(first, len(rungs) - 1, 2):
        gain = log_ratio_to_base(ladder, rungs[k + 1]) - log_ratio_to_base(ladder, rungs[k])
        if accepts((ladder.betas[k] - ladder.betas[k + 1]) * gain, rng):
            for i in range(len(ladder.base_centre) + 2):
                rungs[k, i], rungs[k + 1, i] = rungs[k + 1, i], rungs[k, i]


@kernel
def advance_tempered(
    target: Target,
    proposal: Proposal,
    ladder: Ladder,
    offers: Floats,
    spare: Floats,
    rungs: Floats,
    rng: np.random.Generator,
    draws: Floats,
    thin: int,
    adapt: bool,
) -> bool:
    dimension, coldest = len(target.rows), rungs[0]
    trial = np.empty(dimension + 2)
    steps, accepted = draws.shape[1] * thin, 0
    for step in range(steps):
        lane = step % BLOCK
        if lane == 0:
            faulty = offer_block(target, proposal, rng, offers, min(BLOCK, steps - step))
            if faulty >= 0:
                take_offer(offers, faulty, coldest)
                return False
        outcome = walk_rungs(target, ladder, rungs, trial, rng, adapt)
        if outcome < 0:
            for i in range(dimension):
                coldest[i] = trial[i]
            return False
        accepted += outcome
        swap_rungs(ladder, rungs, step % 2, rng)
        if accepts(offers[dimension + 2, lane] - log_weight_of(proposal, coldest, spare), rng):
            take_offer(offers, lane, coldest)
            accepted += 1
        if (step + 1) % thin == 0:
            record(coldest, accepted / (2 * thin), draws, step // thin)
            accepted = 0
    return True


@dataclass(frozen=True)
class TemperedKernel:
    """Each chain has a ladder of its own, so chains stay independent."""

    density: Density
    approximation: Approximation
    ladder: Ladder

    @property
    def names(self) -> tuple[str, ...]:
        return self.density.names

    def initial_state(self, rng: np.random.Generator, chain: int) -> Floats:
        start = starting_state(self.density, self.approximation, rng, chain)
        log_scale = math.log(OPTIMAL_SCALE / math.sqrt(self.density.dimension))
        return np.tile(np.hstack([start, log_scale, 0]), len(self.ladder.betas))

    def advance(
        self, state: Floats, rng: np.random.Generator, draws: Floats, thin: int, adapt: bool
    ) -> None:
        dimension = self.density.dimension
        target, proposal = self.density.target(), self.approximation.mixture.proposal()
        offers, spare = new_table(dimension + 3), new_table(dimension + 1)
        rungs = state.reshape(len(self.ladder.betas), -1)
        if not advance_tempered(
            target, proposal, self.ladder, offers, spare, rungs, rng, draws, thin, adapt
        ):
            self.density.fail_at(state[:dimension])


@dataclass(frozen=True)
class Tempered:
    """Parallel tempering, for modes that the climbs of `auto` may miss."""

    def tune(self, density: Density, rng: np.random.Generator) -> Tuning:
        """A pilot run's colder rungs give the search for peaks a second set of starts."""
        first = approximate(density, rng)
        pilot = TemperedKernel(density, first, ladder_for(density, first, rng))
        state = pilot.initial_state(rng, 0)
        rungs = state.reshape(len(pilot.ladder.betas), -1)
        discarded = np.empty((density.dimension + len(STATISTICS), BLOCK))
        hints = [*first.modes]
        for stretch in range(PILOT_STRETCHES):
            pilot.advance(state, rng, discarded, 1, adapt=True)
            hints += [*rungs[[0, 1 + stretch % (len(rungs) - 2)], : density.dimension]]
        tuning = searched(density, rng, np.array(hints))
        return tuning | ladder_for(density, Approximation.from_tuning(tuning), rng)._asdict()

    def kernel(self, density: Density, tuning: Tuning) -> TemperedKernel:
        ladder = Ladder(*(np.array(tuning[name], order="C") for name in Ladder._fields))
        return TemperedKernel(density, Approximation.from_tuning(tuning), ladder)
