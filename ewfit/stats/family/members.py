"""One model's posteriors for many sets of data, and a survey of how far that model is linear."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ewfit.arrays import Booleans, Floats, Integers
from ewfit.compiled.pipeline import Pipeline
from ewfit.compiled.table import LOG_LIKELIHOOD, LOG_PRIOR
from ewfit.stats.density import Density
from ewfit.stats.priors.joint import JointPrior, names_of
from ewfit.stats.proposal.mixture import Mixture

SLOPE_POINTS = 64
STEP = 1e-5  # in units of the prior's standard deviation
# A model is linear if its slopes change by less than this share anywhere in its prior.
SLOPE_CHANGE = 0.3
# A parameter is pinned if measurements with steady slopes cut its range to a small share.
STEADY, PINNED = 0.01, 0.1
STARTS = 64
# A prior has a spike if this share of it lies within that share of the posterior's width.
SPIKE_SHARE, SPIKE_WIDTH = 0.05, 0.01
# A tail gets a part in the proposal if it multiplies the variance in its direction by this much.
LEAST_STRETCH, MOST_TAILS = 2.0, 8
TAILS_SHARE = 0.4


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
    """The parameters with changing slopes or a spiked prior, and those that share their priors."""
    curved_prior: JointPrior
    stretches: Floats
    """The factor by which each measurement's tail raises the variance of what it measures."""
    has_outliers: bool
    """The errors have Student's tails, so even linear predictions can give several peaks."""
    has_spike: bool
    """A prior has mass where no Gaussian would find it, as a log-flat one has near zero."""
    is_linear: bool
    """If so, a posterior has one peak, whose shape `slopes` gives unless a bound cuts it."""
    starts: Floats
    """Points from which to climb to the peaks. The first few are spread out, as are all."""


def inverse(matrix: Floats) -> Floats:
    """Of a covariance or a precision, whose diagonal may span many orders of magnitude."""
    area = np.sqrt(np.outer(np.diagonal(matrix), np.diagonal(matrix)))
    return np.linalg.inv(matrix / area + 1e-12 * np.eye(len(matrix))) / area


def with_tails(mixture: Mixture, slopes: Floats, stretches: Floats) -> Mixture:
    """Adds to the largest component one for each heavy tail that it rests on, and one for all.

    A Gaussian never draws the far side of a skewed measurement, so even weights would hide the
    loss. Nor do the mixture's own tails, which stretch all directions at once.
    """
    main = mixture.weights.argmax()
    covariance = mixture.covariances[main]
    directions = covariance @ slopes
    variances = (slopes * directions).sum(axis=0)
    extras = [
        (stretches[k] - 1) * np.outer(directions[:, k], directions[:, k]) / variances[k]
        for k in np.argsort(-stretches)[:MOST_TAILS]
        if stretches[k] > LEAST_STRETCH and variances[k] > 0
    ]
    if not extras:
        return mixture
    if len(extras) > 1:
        extras.append(np.sum(extras, axis=0))
    return Mixture.from_covariances(
        np.append((1 - TAILS_SHARE) * mixture.weights, [TAILS_SHARE / len(extras)] * len(extras)),
        np.vstack([mixture.means, *[mixture.means[main]] * len(extras)]),
        np.concatenate([mixture.covariances, covariance + np.array(extras)]),
    )


def spread_out(points: Floats, count: int) -> Integers:
    """Picks points, each as far as possible in rank from those before it and from the edges."""
    ranks = (points.argsort(axis=0).argsort(axis=0) + 0.5) / len(points)
    distances, picked = 4 * np.minimum(ranks, 1 - ranks).min(axis=1), []
    for _ in range(count):
        picked.append(distances.argmax())
        distances = np.minimum(distances, np.linalg.norm(ranks - ranks[picked[-1]], axis=1))
    return np.array(picked)


def narrowest(draws: Floats, share: float) -> Floats:
    """For each parameter, the width of the shortest interval with this share of the draws."""
    ordered, count = np.sort(draws, axis=0), round(share * len(draws))
    return (ordered[count:] - ordered[:-count]).min(axis=0)


def slopes_at(
    predict: Callable[[Floats], Floats], points: Floats, mean: Floats, sd: Floats
) -> Floats:
    """As (point, parameter, measurement). Steps go towards the prior's `mean`, to stay inside."""
    steps = STEP * sd * np.where(points < mean, 1, -1)
    moved = points[:, None] + steps[:, None] * np.eye(len(mean))
    rises = predict(moved.reshape(-1, len(mean))).reshape(len(points), len(mean), -1)
    return (rises - predict(points)[:, None]) / steps[:, :, None]


def survey(
    predict: Callable[[Floats], Floats],
    prior: JointPrior,
    draws: Floats,
    tail_precisions: Floats,
    has_outliers: bool,
) -> Survey:
    """From a few thousand `draws` of the prior, at all of which there are predictions.

    `tail_precisions` is the share of its precision that each measurement keeps far out.
    """
    mean, covariance = draws.mean(axis=0), np.atleast_2d(np.cov(draws.T))
    sd = np.sqrt(np.diagonal(covariance))
    extremes = np.concatenate([draws.argmin(axis=0), draws.argmax(axis=0)])
    points = np.vstack([draws[:SLOPE_POINTS], draws[extremes]])
    slopes = slopes_at(predict, points, mean, sd)
    slopes = slopes[np.isfinite(slopes).all(axis=(1, 2))]
    typical = np.median(slopes, axis=0)
    precision = typical @ typical.T + inverse(covariance)

    leverages = (typical * (inverse(precision) @ typical)).sum(axis=0)
    stretches = 1 / (1 - (1 - tail_precisions) * np.minimum(leverages, 1))

    changes = slopes - typical
    curved = (changes**2).sum(axis=2).max(axis=0) > SLOPE_CHANGE**2 * np.diagonal(precision)
    # What is measured directly hardly moves within a posterior, however its slopes change.
    change, size = np.linalg.norm(sd[:, None] * changes, axis=1), sd @ np.abs(typical)
    direct = typical[:, change.max(axis=0) <= STEADY * size]
    curved &= np.diagonal(inverse(direct @ direct.T + inverse(covariance))) > (PINNED * sd) ** 2
    # Across one standard deviation of the posterior, in any direction.
    whitened = np.linalg.cholesky(inverse(precision)).T @ changes
    is_linear = not has_outliers and np.linalg.norm(whitened, 2, (1, 2)).max().item() < SLOPE_CHANGE
    spiked = narrowest(draws, SPIKE_SHARE) < SPIKE_WIDTH * np.sqrt(np.diagonal(inverse(precision)))
    curved, is_linear = curved | spiked, is_linear and not spiked.any()
    names = np.array(prior.names)
    factors = {key: prior[key] for key in prior if np.isin(names_of(key), names[curved]).any()}
    curved_prior = JointPrior(factors)
    curved = np.isin(names, curved_prior.names)
    starts = draws[spread_out(draws[:, curved] if curved.any() else draws, STARTS)]
    return Survey(
        predict,
        mean,
        covariance,
        typical,
        curved,
        curved_prior,
        stretches,
        has_outliers,
        bool(spiked.any()),
        is_linear,
        starts,
    )
