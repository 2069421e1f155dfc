"""Pseudo-experiments in bulk: drawn from a model's prior, and weighed by its evidence."""

import dataclasses
import functools
import math
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.compiled.pipeline import Pipeline, stage
from ewfit.errors import InputError
from ewfit.fit.density.likelihood import Likelihood
from ewfit.fit.density.posterior import Posterior, raise_prior
from ewfit.fit.toys.pseudo_data import draw_values
from ewfit.inputs.data import Data
from ewfit.inputs.problem import Problem
from ewfit.stats.evidence.bridge import Evidence
from ewfit.stats.family.evidence import PRECISE, QUICK, family_evidences
from ewfit.stats.family.members import Family, Survey, survey

SURVEY_DRAWS = 4096
LEAST_BATCH, MOST_REDRAWS = 128, 1000
TAIL_DISTANCE = 15.0  # in units of a measurement's error


@stage
def subtract_values(table: Floats, n: int, rows: Integers, values: Floats) -> None:
    """Each prediction less its value, in the pseudo-experiment whose number a lane holds."""
    for k in range(len(rows)):
        prediction, toy, difference = table[rows[k, 0]], table[rows[k, 1]], table[rows[k, 2]]
        for lane in range(n):
            difference[lane] = prediction[lane] - values[k, int(toy[lane])]


def tail_precisions(data: Data) -> Floats:
    """Each measurement's chi2 far out on its longer side, over that of a Gaussian."""
    alone = Likelihood(Data(tuple(data)))
    far = TAIL_DISTANCE * np.outer([each.total_error for each in data], [-1, 1])
    return np.minimum((alone.residuals(far) ** 2).min(axis=1) / TAIL_DISTANCE**2, 1)


class Toys(NamedTuple):
    """Pseudo-experiments, as (toy, parameter) and (toy, measurement)."""

    truths: Floats
    values: Floats


class ToyModel:
    """A problem whose measured values are left open."""

    def __init__(self, problem: Problem) -> None:
        self.posterior = Posterior(problem)
        self.data = problem.data
        errors = np.array([each.total_error for each in self.data])
        self.whitening = np.linalg.inv(np.linalg.cholesky(self.data.correlation)) / errors
        # The survey is a property of the problem, not of a run.
        draws, drawn = self.draw_truths(np.random.default_rng(0), SURVEY_DRAWS)
        self.unpredicted = 1 - SURVEY_DRAWS / drawn
        """The share of the prior in which some measured quantity has no prediction."""
        self.draws = draws

    @functools.cached_property
    def survey(self) -> Survey:
        return survey(
            lambda points: self.predict(points) @ self.whitening.T,
            self.posterior.prior,
            self.draws,
            tail_precisions(self.data),
            has_outliers=any(each.error_on_error for each in self.data),
        )

    def predict(self, points: Floats) -> Floats:
        return self.posterior.predict(points, self.posterior.measured).T

    def draw_truths(self, rng: np.random.Generator, n: int) -> tuple[Floats, float]:
        """n draws of the prior at which there are predictions, and how many draws that took."""
        batches, found, size = [], 0, max(n, LEAST_BATCH)
        for rounds in range(1, MOST_REDRAWS + 1):
            points = self.posterior.sample_prior(rng, size)
            batches.append(points[np.isfinite(self.predict(points)).all(axis=1)])
            if (found := found + len(batches[-1])) >= n:
                return np.vstack(batches)[:n], rounds * size * (n / found)
        raise InputError(
            f"{self.posterior.problem.name} predicts its measurements in under "
            f"{1 / MOST_REDRAWS:.1%} of its prior; narrow the priors to where it does"
        )

    def draw(self, rng: np.random.Generator, n: int) -> Toys:
        truths = self.draw_truths(rng, n)[0]
        return Toys(truths, draw_values(self.data, self.predict(truths), rng))

    def family(self, values: Floats) -> Family:
        """The posteriors for measured `values` given as (toy, measurement)."""
        posterior, count = self.posterior, len(self.data)
        predictor, toy_row = posterior.predictor, posterior.predictor.n_rows
        differences = list(range(toy_row + 1, toy_row + 1 + count))
        first_free = toy_row + 1 + count
        rows = zip(posterior.measured, differences, strict=True)
        stages = [
            *posterior.prior.stages(posterior.rows.tolist()),
            raise_prior((), [-posterior.log_prior_norm]),
            *predictor.stages,
            subtract_values([(predictor.rows[name], toy_row, row) for name, row in rows], values.T),
            *posterior.likelihood.stages(differences, first_free, np.zeros(count)),
        ]
        pipeline = Pipeline(stages, first_free + posterior.likelihood.n_rows, predictor.constants)
        density = dataclasses.replace(posterior.density, pipeline=pipeline)
        return Family(density, toy_row, values @ self.whitening.T)

    def likelihoods(self, values: Floats) -> list[Evidence]:
        """The evidences of a model with no sampled parameter."""
        found = self.posterior.likelihood.log_likelihood((self.predict(self.draws[:1]) - values).T)
        return [Evidence(each, 0.0, True, "exact", math.inf) for each in found.tolist()]

    def evidences(
        self, values: Floats, rng: np.random.Generator, truths: Floats | None = None
    ) -> list[Evidence]:
        """For each row of `values`. `truths` help to find the peaks, if they are this model's."""
        if not self.posterior.names:
            return self.likelihoods(values)
        hints = None if truths is None else truths[:, None]
        return family_evidences(self.family(values), self.survey, QUICK, rng, hints)

    def observed_evidence(self, rng: np.random.Generator, hints: Floats | None = None) -> Evidence:
        """For the problem's own data, and more precise. `hints` are points of high density."""
        if not self.posterior.names:
            return self.likelihoods(self.data.values[None])[0]
        family = self.family(self.data.values[None])
        hints = None if hints is None else hints[None]
        (found,) = family_evidences(family, self.survey, PRECISE, rng, hints)
        error = math.hypot(found.error, self.posterior.log_prior_norm_error)
        return dataclasses.replace(found, error=error, reliable=bool(found.reliable))
