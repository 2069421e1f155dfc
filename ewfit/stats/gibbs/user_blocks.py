"""Blocks made of users' plain functions: compiled if Numba can, and otherwise run in Python."""

import logging
import math
import threading
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats, Integers
from ewfit.compiled.updates import BoundUpdate, UpdateBody, python_update, update
from ewfit.errors import InputError
from ewfit.stats.density import Density, log_density_at
from ewfit.stats.gibbs.density_block import DensityBlock, Window, evaluate, spread, take
from ewfit.stats.gibbs.engine import Block, Workspace, name_tuple
from ewfit.stats.samplers.metropolis import accepts

logger = logging.getLogger(__name__)

Draw = Callable[[Floats, np.random.Generator], ArrayLike]

# Bound by `specialise`.
draw: Draw
log_proposal: Callable[[Floats, Floats], float]
body: UpdateBody


def update_conditional(rng: np.random.Generator, state: Floats, own: Integers) -> float:
    values = np.asarray(draw(state.copy(), rng)).ravel()  # noqa: F821
    if len(values) != len(own) or not np.isfinite(values).all():
        return math.nan
    for k in range(len(own)):
        state[own[k]] = values[k]
    return 1.0


def update_hastings(rng: np.random.Generator, state: Floats, window: Window) -> float:
    table, proposed = window.target.table, state.copy()
    values = np.asarray(draw(proposed, rng)).ravel()  # noqa: F821
    if len(values) != len(window.own) or not np.isfinite(values).all():
        return math.nan
    spread(window, state, 2)
    for k in range(len(values)):
        table[window.target.rows[window.own[k]], 1] = values[k]
    if not evaluate(window, state, 2):
        return math.nan
    log_ratio = log_density_at(table, 1) - log_density_at(table, 0)
    if log_ratio > -math.inf:
        proposed = state.copy()
        take(window, 1, proposed)
        log_ratio += log_proposal(state, proposed) - log_proposal(proposed, state)  # noqa: F821
    if math.isnan(log_ratio):
        return math.nan
    accepted = int(accepts(log_ratio, rng))
    take(window, accepted, state)
    return float(accepted)


def guarded(rng: np.random.Generator, state: Floats, block: Any) -> float:
    try:
        return body(rng, state, block)  # noqa: F821
    except Exception:
        return math.nan


class UserUpdate:
    """An update around users' functions, which is compiled when it is first bound."""

    def __init__(self, template: UpdateBody, **functions: Callable[..., Any]) -> None:
        self.template, self.functions = template, functions
        self.compiled: update | None = None
        self.is_compilable = True
        self.lock = threading.Lock()

    def bind(self, workspace: Workspace, block: Any) -> BoundUpdate:
        from ewfit.compiled.compiler import compile_kernel, specialise
        from ewfit.compiled.user_code import NotCompilable, compiling, jit_with_helpers

        with self.lock:
            try:
                if self.is_compilable:
                    with compiling():
                        if self.compiled is None:
                            jitted = {k: jit_with_helpers(f) for k, f in self.functions.items()}
                            inner = compile_kernel(specialise(self.template, "", **jitted), False)
                            self.compiled = update(specialise(guarded, "", body=inner), False)
                        return self.compiled(workspace.state, block)
            except NotCompilable:
                self.is_compilable = False
                logger.info("Numba cannot compile a block, so it runs in Python, more slowly.")
        return python_update(self.in_python(workspace, block))

    def in_python(self, workspace: Workspace, block: Any) -> Callable[[], float]:
        from ewfit.compiled.compiler import specialise

        function = specialise(self.template, "", **self.functions)
        return lambda: function(workspace.rng, workspace.state, block)

    def fail(self, workspace: Workspace, block: Any, names: tuple[str, ...]) -> NoReturn:
        """Compiled code turns an exception into a NaN. In Python it is raised again."""
        where = f"the block of {', '.join(names)} at {workspace}"
        try:
            with np.errstate(all="ignore"):
                self.in_python(workspace, block)()
        except Exception as error:
            error.add_note(f"raised by {where}")
            raise
        raise InputError(
            f"{where} failed; its draw must be {len(names)} finite number(s), "
            "and no function of it may give NaN"
        )


class ConditionalBlock(Block):
    """An exact draw from the full conditional of `names`: ``draw(state, rng)`` returns it.

    `state` is an array of all the variables, in the order of the sampler's `start`.
    """

    def __init__(self, names: str | Iterable[str], draw: Draw) -> None:
        self.names = name_tuple(names)
        self.update = UserUpdate(update_conditional, draw=draw)

    def bind(self, workspace: Workspace) -> BoundUpdate:
        return self.update.bind(workspace, workspace.positions(self.names))

    def fail(self, workspace: Workspace) -> NoReturn:
        self.update.fail(workspace, workspace.positions(self.names), self.names)


class HastingsBlock(DensityBlock):
    """A Metropolis-Hastings step to the values of `names` that ``propose(state, rng)`` returns.

    ``log_proposal(y, x)`` is the log-density of proposing the state y from the state x.
    """

    def __init__(
        self,
        names: str | Iterable[str],
        density: Density,
        propose: Draw,
        log_proposal: Callable[[Floats, Floats], float],
    ) -> None:
        super().__init__(names, density)
        self.update = UserUpdate(update_hastings, draw=propose, log_proposal=log_proposal)

    def bind(self, workspace: Workspace) -> BoundUpdate:
        return self.update.bind(workspace, self.window(workspace))

    def fail(self, workspace: Workspace) -> NoReturn:
        if self.density(workspace.values(self.density.names)) == -np.inf:
            super().fail(workspace)
        self.update.fail(workspace, self.window(workspace), self.names)
