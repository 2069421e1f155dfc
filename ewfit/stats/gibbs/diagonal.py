"""A regression's coefficients, in coordinates in which they are independent at every variance.

With one unknown variance, the data's precision and the prior's can be made diagonal together: this
is the generalised singular value decomposition. A draw then needs no new factorisation.
"""

import math
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.compiled.updates import BoundUpdate, update
from ewfit.stats.gibbs.conjugate import LinearTerm, NormalArrays, NormalBlock, draw_coefficients
from ewfit.stats.gibbs.engine import Workspace

# Rounding leaves correlations of 1e-16 times the variance's factor from the typical one. Beyond
# this factor, the problem is factorised anew.
LARGEST_FACTOR = 1e6


class Diagonal(NamedTuple):
    """The coefficients are ``centre + axes @ u``. The data count at the `typical` variance."""

    typical: float
    centre: Floats
    axes: Floats
    precisions: Floats
    """Of each u, from the data and from the prior."""
    pulls: Floats
    """Each of these times the mean that it favours."""


class DiagonalArrays(NamedTuple):
    variance: int
    diagonal: Diagonal
    general: NormalArrays


def diagonalised(data: Floats, prior: Floats, typical: float) -> Diagonal:
    """For rows of the design, each with its observation."""
    rows = np.vstack([data / math.sqrt(typical), prior])
    basis, triangle = np.linalg.qr(rows[:, :-1])
    centre = np.linalg.solve(triangle, rows[:, -1] @ basis)
    residuals = rows[:, -1] - rows[:, :-1] @ centre
    rotation = np.linalg.svd(basis[: len(data)]).Vh.T
    columns, parts = basis @ rotation, (slice(len(data)), slice(len(data), None))
    return Diagonal(
        typical,
        centre,
        np.array(np.linalg.solve(triangle, rotation), order="C"),
        np.array([np.sum(columns[part] ** 2, axis=0) for part in parts]),
        np.array([residuals[part] @ columns[part] for part in parts]),
    )


@update
def update_diagonal(rng: np.random.Generator, state: Floats, block: DiagonalArrays) -> float:
    typical, centre, axes, precisions, pulls = block.diagonal
    weight, u = typical / state[block.variance], block.general.normal.whitened
    if not 1 / LARGEST_FACTOR < weight < LARGEST_FACTOR:
        return draw_coefficients(rng, state, block.general)
    for k in range(len(u)):
        sd = 1 / math.sqrt(weight * precisions[0, k] + precisions[1, k])
        u[k] = sd * (sd * (weight * pulls[0, k] + pulls[1, k]) + rng.standard_normal())
    for i in range(len(u)):
        offset = 0.0
        for k in range(len(u)):
            offset += axes[i, k] * u[k]
        state[block.general.coefficients[i]] = centre[i] + offset
    return 1.0


class DiagonalBlock(NormalBlock):
    """All the coefficients of `data`, whose variance is near `typical`, and of their `prior`."""

    def __init__(self, data: LinearTerm, prior: LinearTerm, typical: float) -> None:
        super().__init__(data.coefficients, [data, prior])
        self.variance = str(data.variance)
        self.diagonal = diagonalised(data.rows, prior.rows, float(typical))

    def bind(self, workspace: Workspace) -> BoundUpdate:
        variance = int(workspace.positions([self.variance])[0])
        arrays = DiagonalArrays(variance, self.diagonal, self.arrays(workspace))
        return update_diagonal(workspace.state, arrays)
