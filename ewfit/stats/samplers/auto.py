"""The default sampler: independence steps from a fitted mixture, with random-walk steps between.

Independence proposals do not depend on the state, so a whole block of them is evaluated at once, in
vector instructions. The random walk explores what the mixture covers badly. Each kind of step
leaves the density invariant, and so does any fixed sequence of them (Tierney, Ann. Statist. 22
(1994) 1701).
"""

import functools
import math
from dataclasses import dataclass

import numpy as np

from ewfit.arrays import Floats
from ewfit.compiled.formula import routine
from ewfit.compiled.pipeline import copy_lanes, kernel
from ewfit.compiled.table import BLOCK, LOG_LIKELIHOOD, LOG_PRIOR, new_table
from ewfit.stats.chains import Tuning
from ewfit.stats.density import Density, Target, evaluate_block, log_density_at
from ewfit.stats.deviates import fill_exponential
from ewfit.stats.proposal.approximation import Approximation
from ewfit.stats.proposal.mixture import Proposal, pick_component, proposal_density, propose_block
from ewfit.stats.proposal.search import searched
from ewfit.stats.samplers.metropolis import (
    NOT_A_NUMBER,
    OPTIMAL_SCALE,
    adapted,
    metropolis_step,
    propose_walk,
    starting_state,
)

# (Least efficiency of the mixture, independence steps between walks, random-walk steps in a walk).
# A random-walk step is not vectorised, and so costs as much as five to ten independence steps.
SCHEDULES = ((0.9, BLOCK, 1), (0.3, 64, 1), (0.1, 16, 2), (0.03, 4, 4), (0.01, 1, 4), (0.0, 1, 16))
# For each draw, a compiled density is evaluated at most about so often, and one in Python.
MOST_EVALUATIONS, MOST_PYTHON_EVALUATIONS = 32, 4

# Where density over mixture is this many times its mean, independence steps alone would stick.
GAP_WEIGHT = 6
GAP_STEPS = 4

# A state ends with the random walk's log-scale, and the number of its steps during burn-in.
LOG_SCALE, ADAPTATIONS = -2, -1


@routine
def offer_block(
    target: Target, proposal: Proposal, rng: np.random.Generator, offers: Floats, n: int
) -> int:
    """Fill n columns with a proposal, its log-prior, log-likelihood and log-weight.

    Returns a lane whose density is not a number, or -1.
    """
    dimension = len(target.rows)
    log_weights = offers[dimension + 2]
    propose_block(proposal, rng, offers, n)
    proposal_density(proposal, offers, n, log_weights)
    evaluate_block(target, offers, n)
    copy_lanes(target.table[LOG_PRIOR], offers[dimension], n)
    copy_lanes(target.table[LOG_LIKELIHOOD], offers[dimension + 1], n)
    for lane in range(n):
        log_density = log_density_at(target.table, lane)
        if not log_density < np.inf:
            return lane
        log_weights[lane] = log_density - log_weights[lane]
    return -1


@routine
def take_offer(offers: Floats, lane: int, state: Floats) -> None:
    """Move to a proposal."""
    for i in range(len(offers) - 1):
        state[i] = offers[i, lane]


@routine
def log_weight_of(proposal: Proposal, state: Floats, spare: Floats) -> float:
    """ln(density / proposal) at a state. Differences of it are the full Hastings ratio."""
    dimension = len(spare) - 1
    for i in range(dimension):
        spare[i, 0] = state[i]
    proposal_density(proposal, spare, 1, spare[dimension])
    return state[dimension] + state[dimension + 1] - spare[dimension, 0]


@routine
def offer_state(proposal: Proposal, state: Floats, spare: Floats, offers: Floats, at: int) -> None:
    """Put a state, with its log-weight, in a column of the offers."""
    for i in range(len(offers) - 1):
        offers[i, at] = state[i]
    offers[len(offers) - 1, at] = log_weight_of(proposal, state, spare)


@routine
def walk(
    target: Target,
    proposal: Proposal,
    state: Floats,
    steps: int,
    rng: np.random.Generator,
    adapt: bool,
) -> int:
    """Take random-walk steps. Returns how many were accepted, or `NOT_A_NUMBER`."""
    accepted = 0
    for _ in range(steps):
        # The component is chosen blind to the state, so the proposal is symmetric.
        factor = proposal.step_factors[pick_component(proposal, rng.random())]
        propose_walk(target, 0, state, factor, math.exp(state[LOG_SCALE]), rng)
        outcome = metropolis_step(target, state, 0.0, rng)
        if outcome == NOT_A_NUMBER:
            return NOT_A_NUMBER
        accepted += outcome
        if adapt:
            state[ADAPTATIONS] += 1
            state[LOG_SCALE] = adapted(state[LOG_SCALE], outcome, len(factor), state[ADAPTATIONS])
    return accepted


@routine
def roam_gap(
    target: Target,
    proposal: Proposal,
    gap: float,
    spare: Floats,
    state: Floats,
    rng: np.random.Generator,
    offers: Floats,
    at: int,
) -> int:
    """Walk from a column, and in it, among the points whose log-weight is above `gap`.

    A step that would leave them is rejected, which keeps detailed balance. The walk brings the
    chain to their rim, where an independence step soon succeeds. Returns what `walk` does.
    """
    accepted = 0
    for _ in range(GAP_STEPS):
        take_offer(offers, at, state)
        moved = walk(target, proposal, state, 1, rng, False)
        if moved == NOT_A_NUMBER:
            return NOT_A_NUMBER
        if moved and log_weight_of(proposal, state, spare) > gap:
            offer_state(proposal, state, spare, offers, at)
            accepted += 1
    return accepted


@routine
def copy_offer(offers: Floats, source: int, target: int) -> int:
    for i in range(len(offers)):
        offers[i, target] = offers[i, source]
    return target


@kernel
def advance_auto(
    target: Target,
    proposal: Proposal,
    schedule: tuple[int, int],
    gap: float,
    spare: Floats,
    state: Floats,
    rng: np.random.Generator,
    draws: Floats,
    thin: int,
    adapt: bool,
) -> bool:
    """Within a block, the chain is only a column of `offers`: its draws are copied at the end.

    The columns after the proposals hold the state that enters the block, the end of each scheduled
    walk, and the end of each walk in a gap.
    """
    period, walk_length = schedule
    offers = np.empty((len(draws), 3 * BLOCK + 8))
    log_weights, acceptance = offers[len(offers) - 1], draws[len(draws) - 1]
    thresholds, kept = np.empty(BLOCK), np.empty(BLOCK, np.uint64)
    steps = draws.shape[1] * thin
    column = since_draw = tried = accepted = 0
    current = BLOCK
    offer_state(proposal, state, spare, offers, current)
    for first in range(0, steps, BLOCK):
        n = min(BLOCK, steps - first)
        faulty = offer_block(target, proposal, rng, offers, n)
        if faulty >= 0:
            take_offer(offers, faulty, state)
            return False
        fill_exponential(rng, thresholds, n)
        count = 0
        for start in range(0, n, period):
            take_offer(offers, current, state)
            moved = walk(target, proposal, state, walk_length, rng, adapt)
            if moved == NOT_A_NUMBER:
                return False
            if moved:
                current = BLOCK + 1 + start
                offer_state(proposal, state, spare, offers, current)
            tried += walk_length
            accepted += moved
            for lane in range(start, min(start + period, n)):
                is_taken = log_weights[lane] - log_weights[current] > -thresholds[lane]
                current = lane if is_taken else current
                tried += 1
                accepted += is_taken
                if log_weights[current] > gap:
                    current = copy_offer(offers, current, 2 * BLOCK + 1 + lane)
                    moved = roam_gap(target, proposal, gap, spare, state, rng, offers, current)
                    if moved == NOT_A_NUMBER:
                        return False
                    tried += GAP_STEPS
                    accepted += moved
                since_draw += 1
                if since_draw == thin:
                    kept[count], acceptance[column + count] = current, accepted / tried
                    count += 1
                    since_draw = tried = accepted = 0
        for i in range(len(draws) - 1):
            source, row = offers[i], draws[i, column:]
            for k in range(count):
                row[k] = source[kept[k]]
        column += count
        current = copy_offer(offers, current, BLOCK)
    take_offer(offers, current, state)
    return True


@dataclass(frozen=True)
class AutoKernel:
    """One step is as many independence steps as the mixture needs, and their turns' walks."""

    density: Density
    approximation: Approximation

    @property
    def names(self) -> tuple[str, ...]:
        return self.density.names

    @functools.cached_property
    def proposal(self) -> Proposal:
        """Threads share all of it but its work table."""
        return self.approximation.mixture.proposal()

    def initial_state(self, rng: np.random.Generator, chain: int) -> Floats:
        log_scale = math.log(OPTIMAL_SCALE / math.sqrt(self.density.dimension))
        return np.hstack(
            [starting_state(self.density, self.approximation, rng, chain), log_scale, 0]
        )

    def advance(
        self, state: Floats, rng: np.random.Generator, draws: Floats, thin: int, adapt: bool
    ) -> None:
        dimension, efficiency = self.density.dimension, self.approximation.efficiency
        schedule = next((period, walk) for least, period, walk in SCHEDULES if efficiency >= least)
        target, proposal = self.density.target(), self.proposal
        proposal = proposal._replace(work=new_table(len(proposal.work)))
        spare = new_table(dimension + 1)
        gap = self.approximation.log_mean_weight + math.log(GAP_WEIGHT)
        most = MOST_EVALUATIONS if self.density.pipeline.is_compiled else MOST_PYTHON_EVALUATIONS
        affordable = max(1, most // (1 + schedule[1] // schedule[0]))
        thin *= min(self.approximation.repeats, affordable)
        if not advance_auto(target, proposal, schedule, gap, spare, state, rng, draws, thin, adapt):
            self.density.fail_at(state[:dimension])


@dataclass(frozen=True)
class Auto:
    """Finds the modes, fits a proposal to the density, freezes it, and samples in blocks."""

    def tune(self, density: Density, rng: np.random.Generator) -> Tuning:
        return searched(density, rng)

    def kernel(self, density: Density, tuning: Tuning) -> AutoKernel:
        return AutoKernel(density, Approximation.from_tuning(tuning))
