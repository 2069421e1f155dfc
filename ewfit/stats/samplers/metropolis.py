"""What all Metropolis-Hastings kernels share: the accept rule, one step, and a chain's state.

A state begins with the position, its log-prior and its log-likelihood. A kernel that meets a NaN
leaves the offending point as the position, and returns False.
"""

import math

import numpy as np

from ewfit.arrays import Floats
from ewfit.compiled.formula import formula, routine
from ewfit.compiled.pipeline import run_stages
from ewfit.compiled.table import LOG_LIKELIHOOD, LOG_PRIOR
from ewfit.errors import InputError
from ewfit.stats.density import Density, Target, log_density_at
from ewfit.stats.proposal.approximation import Approximation, normalised

# What a step returns.
REJECTED, ACCEPTED, NOT_A_NUMBER = 0, 1, -1

# The best scale and acceptance of a random walk on a Gaussian (Roberts and Rosenthal, Statist. Sci.
# 16 (2001) 351). The scale is divided by the root of the dimension.
OPTIMAL_SCALE = 2.38


@formula
def optimal_acceptance(dimension: int) -> float:
    """0.44 in one dimension, falling to 0.234."""
    return 0.234 + 0.206 / dimension


@formula
def accepts(log_ratio: float, rng: np.random.Generator) -> bool:
    """True with probability min(1, ratio). The ratio includes the Hastings factor."""
    return log_ratio > -rng.standard_exponential()


@formula
def adapted(log_scale: float, accepted: int, dimension: int, steps: float) -> float:
    """Robbins-Monro update of a random walk's log-scale, after so many steps of burn-in."""
    return log_scale + (accepted - optimal_acceptance(dimension)) / math.sqrt(steps + 10)


@routine
def metropolis_step(
    target: Target, state: Floats, log_hastings: float, rng: np.random.Generator
) -> int:
    """Decide on the proposal y in lane 0 of the table. `log_hastings` is ln q(x|y) - ln q(y|x)."""
    table, dimension = target.table, len(target.rows)
    run_stages(target.program, table, 1)
    proposed = log_density_at(table, 0)
    outcome = NOT_A_NUMBER
    if proposed < np.inf:
        current = state[dimension] + state[dimension + 1]
        outcome = ACCEPTED if accepts(proposed - current + log_hastings, rng) else REJECTED
    if outcome != REJECTED:
        for i in range(dimension):
            state[i] = table[target.rows[i], 0]
        state[dimension], state[dimension + 1] = table[LOG_PRIOR, 0], table[LOG_LIKELIHOOD, 0]
    return outcome


@routine
def propose_walk(
    target: Target,
    lane: int,
    origin: Floats,
    factor: Floats,
    scale: float,
    rng: np.random.Generator,
) -> None:
    """Put origin + scale * factor * (unit normal) in a lane; `factor` is lower triangular."""
    table, rows = target.table, target.rows
    for i in range(len(rows)):
        table[rows[i], lane] = scale * rng.standard_normal()
    for i in range(len(rows) - 1, -1, -1):
        step = 0.0
        for j in range(i + 1):
            step += factor[i, j] * table[rows[j], lane]
        table[rows[i], lane] = origin[i] + step


@routine
def record(state: Floats, acceptance: float, draws: Floats, column: int) -> None:
    """Keep the start of a state as a draw."""
    for i in range(len(draws) - 1):
        draws[i, column] = state[i]
    draws[len(draws) - 1, column] = acceptance


def state_at(density: Density, point: Floats) -> Floats:
    """A point, followed by its log-prior and log-likelihood."""
    state = np.hstack([point, *density.parts(point)])
    if state[-1] == -np.inf:
        raise InputError(f"the density is zero at the starting point {point.tolist()}")
    return state


def starting_state(
    density: Density, approximation: Approximation, rng: np.random.Generator, chain: int
) -> Floats:
    """A state that is close to a draw from the density, by importance resampling.

    Chains take turns among the components. If they cannot cross between modes, they then disagree.
    """
    mixture = approximation.mixture
    points, log_proposal = mixture.sample(rng, 256)
    log_weights = density(points) - log_proposal
    if log_weights.max() == -np.inf:
        return state_at(density, approximation.modes[0])
    weights = normalised(log_weights)
    nearest = mixture.log_affinities(points).argmax(axis=0)
    component_weights = np.bincount(nearest, weights)
    ranked = np.argsort(-component_weights)[: max(1, (component_weights > 0.02).sum())]
    weights *= nearest == ranked[chain % len(ranked)]
    return state_at(density, rng.choice(points, p=weights / weights.sum()))
