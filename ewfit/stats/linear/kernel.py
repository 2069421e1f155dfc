"""The kernel for densities that are close to a boxed Gaussian.

A run of exact draws from the stand-in is in detailed balance with it. So the run is one proposal,
and passes with the ratio of density over stand-in, after to before (Liu, Monte Carlo Strategies in
Scientific Computing, section 9.4). A curved parameter stays fixed meanwhile. It has Metropolis
steps of its own, in which the others move to make up for it: a shear, whose Jacobian is 1.
"""

import functools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.compiled.formula import routine
from ewfit.compiled.pipeline import copy_lanes, kernel, run_stages
from ewfit.stats.density import Density, Target, log_density_at
from ewfit.stats.linear.boxed import Sites
from ewfit.stats.linear.lines import Lines, Sweeper, add_multiple, run_lines
from ewfit.stats.linear.sequential import Sequential
from ewfit.stats.linear.stand_in import StandIn
from ewfit.stats.proposal.approximation import normalised
from ewfit.stats.samplers.metropolis import (
    ACCEPTED,
    NOT_A_NUMBER,
    OPTIMAL_SCALE,
    metropolis_step,
    record,
    state_at,
)

# The share of runs that a random-walk step follows, for tails that the stand-in lacks.
WALK_SHARE = 0.25
# A curved parameter's steps range over this many e-folds below its best scale in a Gaussian.
SCALE_RANGE = 3.0
MOST_CURVED_STEPS = 16
STARTING_DRAWS = 256


class Runs(NamedTuple):
    lines: Lines
    middle: Floats
    half: Floats
    length: int
    repeats: int
    """So many runs of that length make a step."""


class Curves(NamedTuple):
    """What the steps of the curved parameters need. A matrix's rows are its causes."""

    positions: Integers
    sds: Floats
    landmarks: Floats
    """Their values where the search ended. A difference of two is a jump between modes."""
    prediction_rows: Integers
    centre: Floats
    central: Floats
    slopes: Floats
    carried: Floats
    made_up: Floats
    slopes_by_parameter: Floats
    slopes_by_bend: Floats
    repeats: int


@routine
def try_run(
    target: Target, runs: Runs, state: Floats, rng: np.random.Generator, work: Floats
) -> int:
    d, n = len(target.rows), len(runs.lines.roots)
    before, point, slopes = work[0, :d], work[1, :d], work[2, :n]
    for i in range(d):
        before[i] = point[i] = (state[i] - runs.middle[i]) / runs.half[i]
    copy_lanes(state[d + 2 :], slopes, n)
    rise = run_lines(runs.lines, rng, point, slopes, runs.length)
    for i in range(d):
        target.table[target.rows[i], 0] = state[i] + runs.half[i] * (point[i] - before[i])
    outcome = metropolis_step(target, state, rise, rng)
    if outcome == ACCEPTED:
        copy_lanes(slopes, state[d + 2 :], n)
    return outcome


@routine
def try_walk(target: Target, runs: Runs, state: Floats, rng: np.random.Generator) -> int:
    d, n = len(target.rows), len(runs.lines.roots)
    k, step = int(rng.random() * n), OPTIMAL_SCALE * rng.standard_normal()
    for i in range(d):
        shift = step * runs.half[i] * runs.lines.directions[k, i]
        target.table[target.rows[i], 0] = state[i] + shift
    outcome = metropolis_step(target, state, 0.0, rng)
    if outcome == ACCEPTED:
        add_multiple(state[d + 2 : d + 2 + n], step, runs.lines.couplings[k])
    return outcome


@routine
def propose_curved(curves: Curves, rng: np.random.Generator, steps: Floats) -> None:
    """A symmetric step of one curved parameter or of all: random, or between two landmarks."""
    w, marks = len(steps), curves.landmarks
    only = int(rng.random() * 2 * w)
    first, second = int(rng.random() * len(marks)), int(rng.random() * len(marks))
    is_jump = rng.random() < 0.5
    depth = SCALE_RANGE * (1.0 if is_jump else rng.random() ** 2)
    scale = OPTIMAL_SCALE * math.exp(-depth) / math.sqrt(1 if only < w else w)
    for j in range(w):
        step = scale * curves.sds[j] * rng.standard_normal()
        step += marks[first, j] - marks[second, j] if is_jump else 0.0
        steps[j] = step if only == j or only >= w else 0.0


@routine
def try_curved(
    target: Target, curves: Curves, state: Floats, rng: np.random.Generator, work: Floats
) -> int:
    table, rows = target.table, target.rows
    d, m, w = len(rows), len(curves.central), len(curves.positions)
    slopes, bends = state[d + 2 : len(state) - m], state[len(state) - m :]
    steps, moves, changes = work[0, :w], work[1, :d], work[2, :m]
    propose_curved(curves, rng, steps)
    for i in range(d):
        table[rows[i], 0], moves[i] = curves.centre[i], 0.0
    copy_lanes(curves.central, changes, m)
    for j in range(w):
        i = curves.positions[j]
        table[rows[i], 0] = state[i] + steps[j]
        add_multiple(changes, state[i] + steps[j] - curves.centre[i], curves.slopes[j])
        add_multiple(moves, steps[j], curves.carried[j])
    run_stages(target.program, table, 1)
    has_bend = abs(log_density_at(table, 0)) < math.inf
    for k in range(m):
        bend = table[curves.prediction_rows[k], 0] - changes[k] if has_bend else 0.0
        changes[k] = bend - bends[k]
        add_multiple(moves, changes[k], curves.made_up[k])
    for i in range(d):
        table[rows[i], 0] = state[i] + moves[i]
    outcome = metropolis_step(target, state, 0.0, rng)
    if outcome == ACCEPTED:
        for i in range(d):
            add_multiple(slopes, moves[i], curves.slopes_by_parameter[i])
        for k in range(m):
            add_multiple(slopes, changes[k], curves.slopes_by_bend[k])
            bends[k] += changes[k]
    return outcome


@kernel
def advance_linear(
    target: Target,
    runs: Runs,
    curves: Curves,
    state: Floats,
    rng: np.random.Generator,
    draws: Floats,
    thin: int,
) -> bool:
    """After its point and log-densities, a state has the stand-in's slopes, then the bends."""
    work = np.empty((3, len(state)))
    for column in range(draws.shape[1]):
        accepted = 0
        for _ in range(thin):
            for _ in range(runs.repeats):
                outcome = try_run(target, runs, state, rng, work)
                if outcome == NOT_A_NUMBER:
                    return False
                accepted += outcome
                if rng.random() < WALK_SHARE and try_walk(target, runs, state, rng) == NOT_A_NUMBER:
                    return False
            for _ in range(curves.repeats):
                if try_curved(target, curves, state, rng, work) == NOT_A_NUMBER:
                    return False
        record(state, accepted / (thin * runs.repeats), draws, column)
    return True


@dataclass(frozen=True, eq=False)
class LinearKernel:
    """One step draws along every line, in `parts` runs, and then moves the curved parameters."""

    stand_in: StandIn
    sites: Sites
    sds: Floats
    landmarks: Floats
    """Where the search's descents ended, as (point, parameter)."""
    parts: int

    @property
    def density(self) -> Density:
        return self.stand_in.density

    @property
    def names(self) -> tuple[str, ...]:
        return self.density.names

    @functools.cached_property
    def sweeper(self) -> Sweeper:
        return Sweeper(self.stand_in.boxed, self.sites, ~self.stand_in.curved)

    @functools.cached_property
    def sequential(self) -> Sequential:
        return Sequential(self.stand_in.boxed, self.sites)

    @functools.cached_property
    def runs(self) -> Runs:
        sweeper = self.sweeper
        length = math.ceil(len(sweeper.steps) / self.parts)
        middle = self.stand_in.centre + sweeper.middle
        return Runs(sweeper.lines, middle, sweeper.half, length, self.parts)

    @functools.cached_property
    def curves(self) -> Curves:
        stand_in, rates, curved = self.stand_in, self.sweeper.rates, self.stand_in.curved
        arrays = (
            stand_in.centre,
            stand_in.central,
            stand_in.slopes[:, curved].T,
            *stand_in.responses(self.sites),
            (rates @ stand_in.boxed.design).T,
            (rates[:, : len(stand_in.central)] @ stand_in.form.whitening).T,
        )
        return Curves(
            np.flatnonzero(curved),
            self.sds[curved],
            np.array(self.landmarks[:, curved], order="C"),
            stand_in.form.rows,
            *(np.array(each, order="C") for each in arrays),  # type: ignore[call-arg, arg-type]
            min(2 * int(curved.sum()), MOST_CURVED_STEPS),
        )

    def bent(self, points: Floats, sign: float = 1.0) -> Floats:
        """The shear from points of the first order to those of the density; with -1, back."""
        if not self.stand_in.curved.any():
            return points
        return points + sign * self.stand_in.bends(points) @ self.curves.made_up

    def initial_state(self, rng: np.random.Generator, chain: int) -> Floats:
        """Close to a draw, but with the curved parameters of some landmark.

        Chains that cannot cross between modes then disagree.
        """
        stand_in, curves = self.stand_in, self.curves
        offsets, log_proposal = self.sequential.sample(rng, STARTING_DRAWS)
        points, landmark = stand_in.centre + offsets, rng.choice(self.landmarks)
        points = self.bent(points + (landmark - points)[:, stand_in.curved] @ curves.carried)
        log_weights = self.density(points) - log_proposal
        is_reached = log_weights.max() > -np.inf
        point = rng.choice(points, p=normalised(log_weights)) if is_reached else landmark
        bends = stand_in.bends(point[None])[0]
        residuals = stand_in.boxed.design @ (point - stand_in.centre) + stand_in.boxed.residuals
        slopes = self.sweeper.rates @ residuals + bends @ curves.slopes_by_bend
        return np.hstack([state_at(self.density, point), slopes, bends])

    def advance(
        self, state: Floats, rng: np.random.Generator, draws: Floats, thin: int, adapt: bool
    ) -> None:
        target = self.density.target()
        if not advance_linear(target, self.runs, self.curves, state, rng, draws, thin):
            self.density.fail_at(state[: self.density.dimension])
