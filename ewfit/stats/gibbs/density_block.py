"""What the blocks share that evaluate a `Density`."""

from collections.abc import Iterable
from typing import NamedTuple, NoReturn

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.compiled.formula import routine
from ewfit.compiled.pipeline import run_stages
from ewfit.compiled.table import LOG_LIKELIHOOD, LOG_PRIOR
from ewfit.errors import InputError
from ewfit.stats.density import Density, Target, log_density_at
from ewfit.stats.gibbs.engine import Block, Workspace, name_tuple, positions


class Window(NamedTuple):
    """A density on some of a chain's variables, as compiled code sees it."""

    target: Target
    positions: Integers
    """Where each parameter of the density is in the state."""
    own: Integers
    """Which of those parameters the block updates."""


@routine
def spread(window: Window, state: Floats, n: int) -> None:
    """Put the current point in the first n lanes."""
    for i in range(len(window.positions)):
        row, value = window.target.rows[i], state[window.positions[i]]
        for lane in range(n):
            window.target.table[row, lane] = value


@routine
def take(window: Window, lane: int, state: Floats) -> None:
    """Move to the point in a lane."""
    for i in window.own:
        state[window.positions[i]] = window.target.table[window.target.rows[i], lane]


@routine
def evaluate(window: Window, state: Floats, n: int) -> bool:
    """Evaluate n lanes, the first of which holds the current point.

    False if the density is zero there or not a number anywhere. The state is then at that point.
    """
    table = window.target.table
    run_stages(window.target.program, table, n)
    if not abs(table[LOG_PRIOR, 0] + table[LOG_LIKELIHOOD, 0]) < np.inf:
        return False
    for lane in range(1, n):
        if not log_density_at(table, lane) < np.inf:
            take(window, lane, state)
            return False
    return True


class DensityBlock(Block):
    """A block whose conditional is read off a density, which may leave out terms without it."""

    def __init__(self, names: str | Iterable[str], density: Density) -> None:
        self.names, self.density = name_tuple(names), density
        self.own = positions(self.names, density.names)

    def window(self, workspace: Workspace) -> Window:
        return Window(self.density.target(), workspace.positions(self.density.names), self.own)

    def fail(self, workspace: Workspace) -> NoReturn:
        if self.density(workspace.values(self.density.names)) == -np.inf:
            raise InputError(
                f"the density is zero at {workspace}; start where it is positive, "
                "and keep the other blocks there"
            )
        super().fail(workspace)
