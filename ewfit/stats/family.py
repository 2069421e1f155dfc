"""One model's posteriors for many sets of data, and a survey of how far that model is linear."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ewfit.arrays import Booleans, Floats, Integers
from ewfit.compiled.pipeline import Pipeline
from ewfit.compiled.table import LOG_LIKELIHOOD, LOG_PRIOR
from ewfit.stats.density import Density
from ewfit.stats.priors.joint import JointPrior, names_of

SLOPE_POINTS = 64
STEP = 1e-5  # in units of the prior's standard deviation
# A model is linear if its slopes change by less than this share anywhere in its prior.
SLOPE_CHANGE = 0.3
# A parameter is pinned if measurements with steady slopes cut its range to a small share.
STEADY, PINNED = 0.01, 0.1
STARTS = 64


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
    """The parameters whose slopes depend much on the point, and those that share their priors."""
    curved_prior: JointPrior
    has_outliers: bool
    """The errors have heavy tails, so even linear predictions can give several peaks."""
    is_linear: bool
    """If so, a posterior has one peak, whose shape `slopes` gives unless a bound cuts it."""
    starts: Floats
    """Points from which to climb to the peaks. The first few are spread out, as are all."""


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


def slopes_at(
    predict: Callable[[Floats], Floats], points: Floats, mean: Floats, sd: Floats
) -> Floats:
    """As (point, parameter, measurement). Steps go towards the prior's `mean`, to stay inside."""
    steps = STEP * sd * np.where(points < mean, 1, -1)
    moved = points[:, None] + steps[:, None] * np.eye(len(mean))
    rises = predict(moved.reshape(-1, len(mean))).reshape(len(points), len(mean), -1)
    return (rises - predict(points)[:, None]) / steps[:, :, None]


def survey(
    predict: Callable[[Floats], Floats], prior: JointPrior, draws: Floats, has_outliers: bool
) -> Survey:
    """From a few thousand `draws` of the prior, at all of which there are predictions."""
    mean, covariance = draws.mean(axis=0), np.atleast_2d(np.cov(draws.T))
    sd = np.sqrt(np.diagonal(covariance))
    extremes = np.concatenate([draws.argmin(axis=0), draws.argmax(axis=0)])
    points = np.vstack([draws[:SLOPE_POINTS], draws[extremes]])
    slopes = slopes_at(predict, points, mean, sd)
    slopes = slopes[np.isfinite(slopes).all(axis=(1, 2))]
    typical = np.median(slopes, axis=0)
    precision = typical @ typical.T + inverse(covariance)

    changes = slopes - typical
    curved = (changes**2).sum(axis=2).max(axis=0) > SLOPE_CHANGE**2 * np.diagonal(precision)
    # What is measured directly hardly moves within a posterior, however its slopes change.
    change, size = np.linalg.norm(sd[:, None] * changes, axis=1), sd @ np.abs(typical)
    direct = typical[:, change.max(axis=0) <= STEADY * size]
    curved &= np.diagonal(inverse(direct @ direct.T + inverse(covariance))) > (PINNED * sd) ** 2
    # Across one standard deviation of the posterior, in any direction.
    whitened = np.linalg.cholesky(inverse(precision)).T @ changes
    is_linear = not has_outliers and np.linalg.norm(whitened, 2, (1, 2)).max().item() < SLOPE_CHANGE
    names = np.array(prior.names)
    factors = {key: prior[key] for key in prior if np.isin(names_of(key), names[curved]).any()}
    curved_prior = JointPrior(factors)
    curved = np.isin(names, curved_prior.names)
    starts = draws[spread_out(draws[:, curved] if curved.any() else draws, STARTS)]
    return Survey(
        predict, mean, covariance, typical, curved, curved_prior, has_outliers, is_linear, starts
    )
