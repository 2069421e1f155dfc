"""A problem as an experiment, whose own likelihood shapes its Jeffreys and reference priors."""

from typing import Any

import numpy as np

from ewfit.arrays import Floats
from ewfit.compiled.pipeline import Pipeline
from ewfit.compiled.table import LOG_LIKELIHOOD
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.problem import Problem
from ewfit.prediction.predictor import Predictor
from ewfit.stats.errors_on_errors import student_dof
from ewfit.stats.fisher import GaussianExperiment
from ewfit.stats.priors.gaussian_flat import gaussian_flat_information
from ewfit.stats.priors.joint import Factor, JointPrior, Key, names_of
from ewfit.stats.priors.objective import objective_prior
from ewfit.stats.priors.placeholders import JointJeffreys


def information_of(measurement: Measurement) -> float:
    """The Fisher information of one measurement on its observable."""
    variance = measurement.error_up * measurement.error_down
    if measurement.flat_error:
        return gaussian_flat_information(variance**0.5, measurement.flat_error)
    if measurement.error_on_error:
        dof = student_dof(measurement.error_on_error)
        return (dof + 1) / (dof + 3) / variance
    return 1 / variance


def experiment_of(problem: Problem) -> GaussianExperiment:
    """The Gaussian measurements that carry the same Fisher information as the problem's data."""
    measured = [measurement.quantity for measurement in problem.data]
    predictor = Predictor(problem.model, measured, problem.fixed, measured=measured, hold=True)
    pipeline = Pipeline(predictor.stages, predictor.n_rows, predictor.constants)
    inputs = [predictor.rows[name] for name in problem.sampled]
    outputs = [LOG_LIKELIHOOD, *(predictor.rows[name] for name in measured)]

    def predict(*parameters: Floats) -> Floats:
        values = pipeline.evaluate(inputs, np.array(parameters), outputs)
        return np.where(np.isfinite(values[0]), values[1:], np.nan)

    errors = np.array([information_of(each) ** -0.5 for each in problem.data])
    return GaussianExperiment(predict, problem.data.correlation * np.outer(errors, errors))


def predicted_priors(problem: Problem) -> dict[Key, Any]:
    """The priors, cut to where the measured quantities are predicted."""
    priors = dict(problem.priors)
    domain = problem.model.domain(each.quantity for each in problem.data)
    if not domain:
        return priors
    for key, prior in problem.priors.items():
        lowest, highest = np.transpose([domain.get(n, (-np.inf, np.inf)) for n in names_of(key)])
        low, high = np.clip(np.transpose(prior.ranges), lowest, highest)
        if key in domain and low < high:
            priors[key] = prior.truncated(*domain[key])
        elif isinstance(prior, JointJeffreys) and (low < high).all():
            priors[key] = JointJeffreys(low, high)
    return priors


def resolve_priors(problem: Problem) -> JointPrior:
    """The problem's prior, with a density for every parameter."""
    rules = [key for key, each in problem.priors.items() if not isinstance(each, Factor)]
    if rules:
        shaped = objective_prior(experiment_of(problem), predicted_priors(problem))
        return JointPrior({**problem.priors, **{key: shaped[key] for key in rules}})
    return JointPrior(problem.priors)
