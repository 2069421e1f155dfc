"""A short trial fit, and what a check finds with it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ewfit.arrays import Floats
from ewfit.errors import InputError, collected_warnings
from ewfit.fit.result import Result
from ewfit.inputs.problem import Problem
from ewfit.stats.chains import Lengths

Fit = Callable[[Problem], Result]
# Enough to know a spread to a few percent, and to see a share of 1 % at an edge.
LENGTHS = Lengths(chains=4, draws=500, burn_in=300)


class Objection(NamedTuple):
    """Measurements that the model cannot be fitted to. `reason` ends a sentence on them."""

    names: list[str]
    reason: str
    refusal: InputError


def trial_draws(problem: Problem, names: Sequence[str], fit: Fit) -> Floats:
    """As (draw, name). The seed is fixed, so that a config is refused always or never."""
    short = problem.replace(method="auto", lengths=LENGTHS, seed=0, observables=tuple(names))
    with collected_warnings():  # the fit itself will give them
        return fit(short).points(names)
