"""The terms of chi2: the measurements, and then the priors that count as measurements."""

import dataclasses
import functools
from collections.abc import Iterator, Sequence

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.compiled.pipeline import Pipeline, Stage, stage
from ewfit.compiled.table import FIRST_FREE_ROW, LOG_LIKELIHOOD
from ewfit.fit.density.likelihood import Likelihood, add_chi2, flatten_top, whiten
from ewfit.fit.toys.pseudo_data import draw_values
from ewfit.inputs.data import Data
from ewfit.inputs.problem import Problem
from ewfit.stats.priors.base import Prior
from ewfit.stats.priors.correlated import CorrelatedGaussian
from ewfit.stats.priors.gaussian import Gaussian, SplitGaussian
from ewfit.stats.priors.gaussian_flat import GaussianFlat
from ewfit.stats.priors.joint import JointPrior


@stage
def subtract_rows(table: Floats, n: int, rows: Integers, scales: Floats) -> None:
    """The difference of two rows, times a scale that depends on its sign."""
    for k in range(len(rows)):
        expected, value, difference = table[rows[k, 0]], table[rows[k, 1]], table[rows[k, 2]]
        up, down = scales[k, 0], scales[k, 1]
        for lane in range(n):
            distance = expected[lane] - value[lane]
            difference[lane] = distance * (up if distance > 0 else down)


def shape_of(prior: Prior) -> tuple[float, float, float, float]:
    """A constraint's centre, its widths above and below, and the half-width of its flat part."""
    if isinstance(prior, SplitGaussian):
        return prior.mode, prior.up, prior.down, 0.0
    assert isinstance(prior, Gaussian | GaussianFlat)
    flat = prior.half_width if isinstance(prior, GaussianFlat) else 0.0
    return prior.mu, prior.sigma, prior.sigma, flat


class Terms:
    """Each term compares one of the `quantities` with a value. `values` are the observed ones."""

    def __init__(self, data: Data, prior: JointPrior) -> None:
        self.data, self.likelihood = data, Likelihood(data)
        self.quantities = (*(each.quantity for each in data), *prior.constrained)
        alone: list[Prior] = []
        self.blocks: list[tuple[int, Floats]] = []
        """For each correlated prior, its first constraint and its Cholesky factor."""
        for factor in prior.values():
            if isinstance(factor, CorrelatedGaussian):
                root = np.asarray(np.linalg.cholesky(factor.correlation), float)
                self.blocks.append((len(alone), root))
                alone += factor.alone
            elif isinstance(factor, Prior) and factor.is_constraint:
                alone.append(factor)
        centres, self.up, self.down, self.flat = np.reshape([*map(shape_of, alone)], (-1, 4)).T
        self.values = np.concatenate([data.values, centres])
        self.n_rows = 2 * len(self) + 1
        """Its stages need so many rows, which start with the residuals."""

    def __len__(self) -> int:
        return len(self.quantities)

    def stages(self, expected: Sequence[int], values: Sequence[int], first_row: int) -> list[Stage]:
        """Stages that compare two lists of rows, and give -chi2 / 2 as the log-likelihood."""
        count, constraints = len(self.data), first_row + len(self.data)
        differences = first_row + len(self) + 1 + np.arange(count)
        targets = [*differences, *range(constraints, first_row + len(self))]
        scales = np.vstack([np.ones((count, 2)), 1 / np.column_stack([self.up, self.down])])
        *residuals, _sum = self.likelihood.stages(differences.tolist(), first_row, np.zeros(count))
        return [
            subtract_rows(np.column_stack([expected, values, targets]), scales),
            *residuals,
            *self.constraint_stages(constraints),
            add_chi2([first_row, len(self)], [0.0]),
        ]

    def constraint_stages(self, first_row: int) -> Iterator[Stage]:
        if len(flat := np.flatnonzero(self.flat)):
            yield flatten_top(first_row + flat, (self.flat / self.up)[flat])
        for first, factor in self.blocks:
            below = [(i, j) for i in range(len(factor)) for j in range(i)]
            steps = [(1 if j else 1 / factor[i, i], -factor[i, j] / factor[i, i]) for i, j in below]
            yield whiten(first_row + first + np.array(below), steps)

    @functools.cached_property
    def on_noise(self) -> Pipeline:
        zero, first_row = FIRST_FREE_ROW + len(self), FIRST_FREE_ROW + len(self) + 1
        stages = self.stages(range(FIRST_FREE_ROW, zero), [zero] * len(self), first_row)
        return Pipeline(stages, first_row + self.n_rows)

    def chi2(self, noise: Floats) -> Floats:
        """For expectation less value, as (..., term). The noise has the density exp(-chi2 / 2)."""
        rows, inputs = FIRST_FREE_ROW + np.arange(len(self)), noise.reshape(-1, len(self)).T
        found = self.on_noise.evaluate(rows, inputs, [LOG_LIKELIHOOD])
        return -2 * found.reshape(noise.shape[:-1])

    @functools.cached_property
    def whitening(self) -> Floats:
        """Turns the noise into unit Gaussians, as far as a matrix can."""
        count, correlation = len(self.data), np.eye(len(self))
        correlation[:count, :count] = self.data.correlation
        for first, root in self.blocks:
            block = slice(count + first, count + first + len(root))
            correlation[block, block] = root @ root.T
        widths = np.hypot((self.up + self.down) / 2, self.flat / np.sqrt(3))
        errors = np.append([each.total_error for each in self.data], widths)
        return np.linalg.inv(np.linalg.cholesky(correlation)) / errors

    def moved(self, problem: Problem, values: Floats) -> Problem:
        """The problem of these terms, with other values for them."""
        count, priors = len(self.data), dict(problem.priors)
        centres = dict(zip(self.quantities[count:], values[count:].tolist(), strict=True))
        for key, prior in problem.priors.items():
            if isinstance(prior, CorrelatedGaussian):
                mu, (low, high) = [centres[name] for name in key], np.transpose(prior.ranges)
                priors[key] = CorrelatedGaussian(mu, prior.sigma, prior.correlation, low, high)
            elif prior.is_constraint:
                centre = "mode" if isinstance(prior, SplitGaussian) else "mu"
                priors[key] = dataclasses.replace(prior, **{centre: centres[str(key)]})
        return problem.replace(priors=priors, data=self.data.with_values(values[:count]))

    def draw_noise(self, rng: np.random.Generator, n: int) -> Floats:
        """As (pseudo-experiment, term). Its values are the true expectations less this."""
        measured = -draw_values(self.data, np.zeros((n, len(self.data))), rng)
        z = rng.standard_normal((n, len(self.up)))
        for first, factor in self.blocks:
            z[:, first : first + len(factor)] @= factor.T
        is_up = rng.random(z.shape) * (self.up + self.down) < self.up
        split = np.abs(z) * np.where(is_up, self.up, -self.down)
        noise = np.where(self.up == self.down, z * self.up, split)
        return np.hstack([measured, noise + self.flat * rng.uniform(-1, 1, z.shape)])
