"""Experiments, which say how data are distributed given the parameters, and their Fisher matrices.

Points are arrays of (point, parameter).
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.stats.quadrature import tanh_sinh_rule

QUANTILES = 41
MOST_COUNTS = 512
NEGLECTED_TAIL = 1e-12
# With the matrix scaled to a unit diagonal, less information than this is rounding noise.
SINGULAR = 1e-10


class Experiment(ABC):
    """A family of distributions of the data."""

    @abstractmethod
    def changes(self, points: Floats, below: Floats, above: Floats) -> Floats:
        """How the data's distribution changes from `below` to `above`, as (step, point, term).

        Both are given as (step, point, parameter), and are close to `points`. The sum of the
        squares of the terms is twice the Kullback-Leibler divergence across that step.
        """


class GaussianExperiment(Experiment):
    """Measurements with a fixed `covariance` matrix, or with a list of variances.

    `predict` takes an array for each parameter, and returns one for each measurement.
    """

    def __init__(self, predict: Callable[..., Any], covariance: ArrayLike) -> None:
        self.predict = predict
        matrix = np.array(covariance, float, ndmin=1)
        matrix = np.diag(matrix) if matrix.ndim == 1 else matrix
        if matrix.shape != (len(matrix),) * 2 or not np.allclose(matrix, matrix.T, atol=0):
            raise InputError("the covariance must be a symmetric matrix, or a list of variances")
        try:
            self.whitening = np.linalg.inv(np.linalg.cholesky(matrix))
        except np.linalg.LinAlgError:
            raise InputError("the covariance is not positive definite; check its entries") from None

    def predictions(self, points: Floats) -> Floats:
        """As (..., measurement)."""
        columns = points.reshape(-1, points.shape[-1]).T
        rows = self.predict(*columns)
        if isinstance(rows, np.ndarray) and rows.ndim == 1:
            rows = [rows]
        if len(rows) != len(self.whitening):
            raise InputError(
                f"there are {len(rows)} predictions, but {len(self.whitening)} in the covariance"
            )
        values = np.empty((len(rows), columns.shape[1]))
        for k, row in enumerate(rows):
            values[k] = row
        return values.T.reshape(*points.shape[:-1], len(rows))

    def changes(self, points: Floats, below: Floats, above: Floats) -> Floats:
        return (self.predictions(above) - self.predictions(below)) @ self.whitening.T


@dataclass(frozen=True)
class DistributionExperiment(Experiment):
    """Independent observations, continuous or counts, whose support the parameters do not move.

    `distribution` takes a column for each parameter and returns a frozen SciPy distribution, as
    ``scipy.stats.norm`` does. Its arguments may broadcast to (point, observation).
    """

    distribution: Callable[..., Any]

    def at(self, points: Floats) -> Any:
        return self.distribution(*points.T[:, :, None])

    def log_likelihood(self, points: Floats, outcomes: Floats) -> Floats:
        law = self.at(points)
        return law.logpmf(outcomes) if hasattr(law, "pmf") else law.logpdf(outcomes)

    def outcomes(self, points: Floats) -> tuple[Floats, Floats]:
        """Nodes and weights for an average over the data, as (node, point, observation)."""
        law = self.at(points)
        if not hasattr(law, "pmf"):
            quantiles, weights = tanh_sinh_rule(QUANTILES, NEGLECTED_TAIL)
            return law.ppf(quantiles[:, None, None]), weights[:, None, None]
        first, last = law.ppf(NEGLECTED_TAIL), law.ppf(1 - NEGLECTED_TAIL)
        # Over many counts, the middle one of each odd-sized group stands for it.
        stride = 2 * np.floor(((last - first) / MOST_COUNTS + 1) / 2) + 1
        count = int(np.nan_to_num((last - first) / stride).max()) + 1
        counts = first + (stride - 1) / 2 + stride * np.arange(count)[:, None, None]
        weights = law.pmf(counts)
        return counts, weights / weights.sum(axis=0)

    def changes(self, points: Floats, below: Floats, above: Floats) -> Floats:
        outcomes, weights = self.outcomes(points)
        rises = np.array(
            [
                self.log_likelihood(end, outcomes) - self.log_likelihood(start, outcomes)
                for start, end in zip(below, above, strict=True)
            ]
        )
        terms = np.where(weights == 0, 0, np.sqrt(weights) * rises)
        return np.moveaxis(terms, 2, 1).reshape(len(below), len(points), -1)


def unit_diagonal(matrices: Floats) -> tuple[Floats, Floats]:
    """The matrices scaled as correlations are, and the roots of their diagonals."""
    roots = np.sqrt(np.diagonal(matrices, axis1=-2, axis2=-1))
    safe = np.where(roots > 0, roots, 1)
    return matrices / safe[..., None] / safe[..., None, :], roots


def root_determinant(matrices: Floats) -> Floats:
    """Of each Fisher matrix. It is zero if the data leave a combination of parameters free."""
    scaled, roots = unit_diagonal(matrices)
    eigenvalues = np.linalg.eigvalsh(scaled)
    return (roots * np.sqrt(np.where(eigenvalues > SINGULAR, eigenvalues, 0))).prod(axis=-1)


def marginal_information(matrices: Floats, k: int) -> Floats:
    """What is left of the information on parameter k when the others are unknown: 1 / (I⁻¹)ₖₖ."""
    scaled, roots = unit_diagonal(matrices)
    # The ridge lets nuisances be degenerate among themselves.
    size = scaled.shape[-1]
    ridged = scaled + SINGULAR * 1e-3 * np.eye(size)
    left = 1 / np.linalg.solve(ridged, np.eye(size)[k])[..., k]
    return np.where(left > SINGULAR, left, 0) * roots[..., k] ** 2


def least_errors(matrix: Floats) -> list[float]:
    """The Cramér-Rao bound on each parameter's error. It is infinite along a flat direction."""
    left = (float(marginal_information(matrix, k)) for k in range(len(matrix)))
    return [each**-0.5 if each else math.inf for each in left]
