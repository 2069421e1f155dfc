"""The variance factors of errors on errors, as variables of a Gibbs sampler."""

import math
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.compiled.formula import log1p, sqrt
from ewfit.compiled.pipeline import Pipeline, stage
from ewfit.compiled.table import LOG_LIKELIHOOD
from ewfit.compiled.updates import BoundUpdate, update
from ewfit.fit.density.likelihood import standardise
from ewfit.fit.density.posterior import Posterior
from ewfit.stats.density import Density
from ewfit.stats.errors_on_errors import student_dof
from ewfit.stats.gibbs.conjugate import draw_variance
from ewfit.stats.gibbs.density_block import DensityBlock, Window, evaluate, spread
from ewfit.stats.gibbs.engine import Workspace

# The columns of the rows that each such measurement has in the table.
PULL, FACTOR, RESIDUAL = range(3)


@stage
def condition_on_factors(table: Floats, n: int, rows: Integers, dofs: Floats) -> None:
    """Turn Student-t terms, and their residuals, into Gaussian ones with the variance factors."""
    log_likelihood = table[LOG_LIKELIHOOD]
    for k in range(len(rows)):
        pull, factor = table[rows[k, PULL]], table[rows[k, FACTOR]]
        residual, dof = table[rows[k, RESIDUAL]], dofs[0, k]
        for lane in range(n):
            residual[lane] = pull[lane] / sqrt(factor[lane])
            change = ((dof + 1) * log1p(pull[lane] ** 2 / dof) - residual[lane] ** 2) / 2
            log_likelihood[lane] += 0.0 if log_likelihood[lane] == -math.inf else change


class FactorArrays(NamedTuple):
    window: Window
    rows: Integers
    dofs: Floats


@update
def update_factors(rng: np.random.Generator, state: Floats, block: FactorArrays) -> float:
    window = block.window
    spread(window, state, 1)
    if not evaluate(window, state, 1):
        return math.nan
    for k in range(len(block.dofs)):
        half, square = block.dofs[k] / 2, window.target.table[block.rows[k, PULL], 0] ** 2
        state[window.positions[window.own[k]]] = draw_variance(rng, half, half, 1, square)
    return 1.0


class VarianceFactorBlock(DensityBlock):
    """Draws every variance factor from its Inverse-Gamma conditional.

    Its `density` is that of the parameters given the factors, for other blocks to use.
    """

    def __init__(self, posterior: Posterior, marginal: Density) -> None:
        indices = [k for k, each in enumerate(posterior.problem.data) if each.error_on_error]
        chosen = [posterior.problem.data.measurements[k] for k in indices]
        names = tuple(f"variance_factor.{each.name}" for each in chosen)
        pulls, factors = marginal.pipeline.rows + np.arange(2 * len(names)).reshape(2, -1)
        self.rows = np.column_stack([pulls, factors, posterior.residual_rows[indices]])
        self.dofs = np.array([student_dof(each.error_on_error) for each in chosen])
        predictions = [posterior.predictor.rows[each.quantity] for each in chosen]
        stages = [
            *marginal.pipeline.stages,
            standardise(
                np.column_stack([predictions, pulls]),
                [(each.value, 1 / each.error) for each in chosen],
            ),
            condition_on_factors(self.rows, self.dofs),
        ]

        def explain(point: dict[str, float]) -> None:
            marginal([point[name] for name in marginal.names])

        conditional = Density(
            (*marginal.names, *names),
            Pipeline(stages, factors[-1] + 1, marginal.pipeline.constants),
            np.append(marginal.rows, factors),
            np.append(marginal.lower, np.zeros(len(names))),
            np.append(marginal.upper, np.full(len(names), np.inf)),
            explain=explain,
        )
        super().__init__(names, conditional)

    def bind(self, workspace: Workspace) -> BoundUpdate:
        arrays = FactorArrays(self.window(workspace), self.rows, self.dofs)
        return update_factors(workspace.state, arrays)
