"""The Normal block for a density that computes its own residuals."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats, Integers
from ewfit.compiled.formula import routine
from ewfit.compiled.pipeline import run_stages
from ewfit.compiled.table import BLOCK
from ewfit.compiled.updates import BoundUpdate, update
from ewfit.stats.density import Density, log_density_at
from ewfit.stats.gibbs.conjugate import LinearTerm, NormalArrays, NormalBlock, load_terms
from ewfit.stats.gibbs.density_block import DensityBlock, Window, evaluate, spread, take
from ewfit.stats.gibbs.engine import Workspace
from ewfit.stats.gibbs.normal import FLAT_WIDTHS, draw_point, reduce, whiten
from ewfit.stats.samplers.metropolis import accepts

# One evaluation holds the centre and a step in each variable.
MOST_VARIABLES = BLOCK - 1
# In standard deviations: far above rounding, and short enough to stay clear of the density's edges.
STEP = 0.01


def slope_steps(centre: Floats, widths: Floats, lower: Floats, upper: Floats) -> Floats:
    """The steps that slopes are measured with, away from the nearer bound."""
    return STEP * np.where(upper - centre > centre - lower, widths, -widths)


class LinearisedArrays(NamedTuple):
    window: Window
    terms: NormalArrays
    residual_rows: Integers
    centre: Floats
    steps: Floats


@routine
def load_residuals(block: LinearisedArrays, state: Floats) -> bool:
    """Fill the last rows of the least-squares problem. False where the density has no slopes."""
    window, table, columns = block.window, block.window.target.table, block.terms.normal.columns
    d = len(block.centre)
    spread(window, state, d + 1)
    for k in range(d):
        row = window.target.rows[window.own[k]]
        for lane in range(d + 1):
            table[row, lane] = block.centre[k]
        table[row, k] += block.steps[k]
    run_stages(window.target.program, table, d + 1)
    for lane in range(d + 1):
        if not abs(log_density_at(table, lane)) < math.inf:
            return False
    first = len(block.terms.rows)
    for i in range(len(block.residual_rows)):
        residuals = table[block.residual_rows[i]]
        observed = -residuals[d]
        for k in range(d):
            slope = (residuals[k] - residuals[d]) / block.steps[k]
            columns[k, first + i] = slope
            observed += slope * block.centre[k]
        columns[d, first + i] = observed
    return True


@update
def update_linearised(rng: np.random.Generator, state: Floats, block: LinearisedArrays) -> float:
    window, table, normal = block.window, block.window.target.table, block.terms.normal
    load_terms(block.terms, state)
    if not (load_residuals(block, state) and reduce(normal)):
        return 0.0
    log_hastings = whiten(normal)
    draw_point(rng, normal)
    log_hastings -= whiten(normal)
    spread(window, state, 2)
    for k in range(len(normal.point)):
        table[window.target.rows[window.own[k]], 1] = normal.point[k]
    if not evaluate(window, state, 2):
        return math.nan
    accepted = int(accepts(log_density_at(table, 1) - log_density_at(table, 0) + log_hastings, rng))
    take(window, accepted, state)
    return float(accepted)


class LinearisedBlock(DensityBlock):
    """Draws variables in which a density's whitened residuals are linear, or nearly so.

    The residuals, in the table's `residual_rows`, are linearised at `centre`, with the other
    variables at their current values. With the `terms` of the prior they define a Normal, and a
    draw from it faces the Metropolis-Hastings test. If the Normal is the conditional, the draw
    always passes; if not, the test keeps the density invariant all the same. `widths` are rough
    standard deviations.
    """

    def __init__(
        self,
        names: Iterable[str],
        density: Density,
        residual_rows: ArrayLike,
        terms: Sequence[LinearTerm],
        centre: Floats,
        widths: Floats,
    ) -> None:
        super().__init__(names, density)
        lower, upper = density.lower[self.own], density.upper[self.own]
        vague = LinearTerm.prior(self.names, centre, (FLAT_WIDTHS * widths) ** 2)
        self.normal = NormalBlock(self.names, [*terms, vague], lower, upper)
        self.residual_rows = np.array(residual_rows, np.int64)
        self.centre = np.array(centre, float)
        self.steps = slope_steps(centre, widths, lower, upper)

    def bind(self, workspace: Workspace) -> BoundUpdate:
        terms = self.normal.arrays(workspace, len(self.residual_rows))
        arrays = LinearisedArrays(
            self.window(workspace), terms, self.residual_rows, self.centre, self.steps
        )
        return update_linearised(workspace.state, arrays)
