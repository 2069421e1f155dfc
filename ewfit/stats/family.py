"""One model's posteriors for many sets of data, and a survey of how far that model is linear."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ewfit.arrays import Booleans, Floats, Integers
from ewfit.compiled.pipeline import Pipeline
from ewfit.compiled.table import LOG_LIKELIHOOD, LOG_PRIOR
from ewfit.stats.density import Density

SLOPE_POINTS = 64
STEP = 1e-5  # in units of the prior's standard deviation
# A model is linear if its slopes change by less than this share anywhere in its prior.
SLOPE_CHANGE = 0.3
MOST_STARTS = 32


@dataclass(frozen=True, eq=False)
class Family:
    """Densities that differ only in their data, which a pipeline picks by the row `member_row`."""

    density: Density
    member_row: int
    values: Floats
    """As (member, measurement), whitened so that the errors are roughly unit Gaussians."""

    def __len__(self) -> int:
        return len(self.values)

    def __call__(self, points: Floats, members: Integers) -> Floats:
        """The log-density at each of the points (point, parameter), for its member. May be NaN."""
        inputs = np.empty((self.density.dimension + 1, len(points)))
        inputs[:-1], inputs[-1] = points.T, members
        log_prior, log_likelihood = self.density.pipeline.evaluate(
            [*self.density.rows, self.member_row], inputs, [LOG_PRIOR, LOG_LIKELIHOOD]
        )
        return np.where(log_prior == -np.inf, -np.inf, log_prior + log_likelihood)

    def member(self, index: int) -> Density:
        shared = self.density.pipeline
        constants = shared.constants | {self.member_row: float(index)}
        return replace(self.density, pipeline=Pipeline(shared.stages, shared.rows, constants))


@dataclass(frozen=True, eq=False)
class Survey:
    """What holds for a model whatever the data."""

    predict: Callable[[Floats], Floats]
    """From (point, parameter) to (point, measurement), whitened as a family's values are."""
    mean: Floats
    covariance: Floats
    """Of the prior, like `mean`."""
    slopes: Floats
    """The typical derivatives of the predictions, as (parameter, measurement)."""
    curved: Booleans
    """The parameters whose slopes depend much on the point."""
    is_linear: bool
    """If so, a posterior has one peak, whose shape `slopes` gives unless a bound cuts it."""
    starts: Floats
    """Points spread over the curved parameters, from which to climb to all the peaks."""


def inverse(matrix: Floats) -> Floats:
    """Of a covariance or a precision, whose diagonal may span many orders of magnitude."""
    area = np.sqrt(np.outer(np.diagonal(matrix), np.diagonal(matrix)))
    return np.linalg.inv(matrix / area + 1e-12 * np.eye(len(matrix))) / area


def spread_out(points: Floats, count: int) -> Integers:
    """Picks points, each as far as possible in rank from those before it and from the edges."""
    ranks = (points.argsort(axis=0).argsort(axis=0) + 0.5) / len(points)
    distances, picked = 4 * np.minimum(ranks, 1 - ranks).min(axis=1), []
    for _ in range(count):
        picked.append(distances.argmax())
        distances = np.minimum(distances, np.linalg.norm(ranks - ranks[picked[-1]], axis=1))
    return np.array(picked)


def survey(predict: Callable[[Floats], Floats], draws: Floats, has_outliers: bool) -> Survey:
    """From a few thousand `draws` of the prior, at all of which there are predictions.

    A likelihood that `has_outliers` can have several peaks even if the predictions are linear.
    """
    mean, covariance = draws.mean(axis=0), np.atleast_2d(np.cov(draws.T))
    sd, dimension = np.sqrt(np.diagonal(covariance)), len(mean)
    extremes = np.concatenate([draws.argmin(axis=0), draws.argmax(axis=0)])
    points = np.vstack([draws[:SLOPE_POINTS], draws[extremes]])
    steps = STEP * sd * np.where(points < mean, 1, -1)
    moved = points[:, None] + steps[:, None] * np.eye(dimension)
    rises = predict(moved.reshape(-1, dimension)).reshape(len(points), dimension, -1)
    slopes = (rises - predict(points)[:, None]) / steps[:, :, None]
    slopes = slopes[np.isfinite(slopes).all(axis=(1, 2))]
    typical = np.median(slopes, axis=0)
    precision = typical @ typical.T + inverse(covariance)

    changes = slopes - typical
    curved = (changes**2).sum(axis=2).max(axis=0) > SLOPE_CHANGE**2 * np.diagonal(precision)
    # Across one standard deviation of the posterior, in any direction.
    whitened = np.linalg.cholesky(inverse(precision)).T @ changes
    is_linear = not has_outliers and np.linalg.norm(whitened, 2, (1, 2)).max() < SLOPE_CHANGE
    count = min(4 + 4 * max(int(curved.sum()), 1), MOST_STARTS)
    starts = draws[spread_out(draws[:, curved] if curved.any() else draws, count)]
    return Survey(predict, mean, covariance, typical, curved, bool(is_linear), starts)
