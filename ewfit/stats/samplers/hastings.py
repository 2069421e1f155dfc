"""Metropolis-Hastings with a user's own proposal, which need not be symmetric."""

import functools
import logging
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.stats.chains import Tuning
from ewfit.stats.density import Density, Target
from ewfit.stats.samplers.metropolis import NOT_A_NUMBER, metropolis_step, record, state_at

logger = logging.getLogger(__name__)

# Bound by `specialise`.
propose: Callable[[Floats, np.random.Generator], Floats]
log_proposal: Callable[[Floats, Floats], float]


def advance_hastings(
    target: Target, state: Floats, rng: np.random.Generator, draws: Floats, thin: int
) -> bool:
    dimension = len(target.rows)
    for column in range(draws.shape[1]):
        accepted = 0
        for _ in range(thin):
            x = state[:dimension]
            y = propose(x.copy(), rng)  # noqa: F821
            if len(y) != dimension:
                raise ValueError("the proposal must have one entry for each parameter")
            for i in range(dimension):
                target.table[target.rows[i], 0] = y[i]
            log_hastings = log_proposal(x, y) - log_proposal(y, x)  # noqa: F821
            if math.isnan(log_hastings):
                raise ValueError("the log-density of the proposal is NaN")
            outcome = metropolis_step(target, state, log_hastings, rng)
            if outcome == NOT_A_NUMBER:
                return False
            accepted += outcome
        record(state, accepted / thin, draws, column)
    return True


@dataclass(frozen=True)
class HastingsKernel:
    density: Density
    loop: Callable[..., bool]

    @property
    def names(self) -> tuple[str, ...]:
        return self.density.names

    def initial_state(self, rng: np.random.Generator, chain: int) -> Floats:
        if self.density.start is None:
            raise InputError("a chain with a proposal of your own needs a start")
        return state_at(self.density, self.density.start)

    def advance(
        self, state: Floats, rng: np.random.Generator, draws: Floats, thin: int, adapt: bool
    ) -> None:
        if not self.loop(self.density.target(), state, rng, draws, thin):
            self.density.fail_at(state[: self.density.dimension])


@dataclass(frozen=True)
class Hastings:
    """Steps to ``y = propose(x, rng)``, whose log-density given x is ``log_proposal(y, x)``.

    Points are one-dimensional arrays. Terms that are symmetric in x and y may be left out of
    `log_proposal`. Every chain begins at the density's `start`.
    """

    propose: Callable[[Floats, np.random.Generator], Floats]
    log_proposal: Callable[[Floats, Floats], float]

    @functools.cached_property
    def loop(self) -> Any:
        """The sampling loop around the two functions: compiled, if Numba can compile them."""
        from ewfit.compiled.compiler import compile_kernel, specialise
        from ewfit.compiled.user_code import NotCompilable, compiling, jit_with_helpers

        functions: dict[str, Any] = {"propose": self.propose, "log_proposal": self.log_proposal}
        try:
            with compiling():
                jitted = {name: jit_with_helpers(each) for name, each in functions.items()}
                loop = compile_kernel(specialise(advance_hastings, "", **jitted), cached=False)
                # A call for no draws compiles the loop, and runs none of the user's code.
                integers, reals = np.zeros((0, 0), np.int64), np.zeros((0, 0))
                empty = Target(integers, reals, integers.ravel())
                loop(empty, reals.ravel(), np.random.default_rng(0), reals, 1)
                return loop
        except NotCompilable:
            logger.info("Numba cannot compile the proposal, so it runs in Python, more slowly.")
            return specialise(advance_hastings, "", **functions)

    def tune(self, density: Density, rng: np.random.Generator) -> Tuning:
        return {}

    def kernel(self, density: Density, tuning: Tuning) -> HastingsKernel:
        return HastingsKernel(density, self.loop)
