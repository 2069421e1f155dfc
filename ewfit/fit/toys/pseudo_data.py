"""Pseudo-data: measured values drawn from the very likelihood with which they are then fitted."""

from collections.abc import Mapping

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.fit.density.likelihood import VARIANCE_FLOOR
from ewfit.fit.density.posterior import predictor_for
from ewfit.inputs.data import Data
from ewfit.inputs.problem import Problem
from ewfit.stats.errors_on_errors import student_dof

# Nearly every step is accepted, and each one that is forgets the start.
METROPOLIS_STEPS = 32


def unstandardised(z: Floats, skews: Floats) -> tuple[Floats, Floats]:
    """The u for which z = u / √max(1 + skew u, floor), and ln(du/dz)."""
    half = skews * z / 2
    width = np.exp(np.arcsinh(half))
    floor = np.sqrt(VARIANCE_FLOOR)
    slope = np.where(width > floor, width**2 / np.hypot(1, half), floor)
    return z * np.maximum(width, floor), np.log(slope)


def variable_gaussian(
    correlation: Floats, skews: Floats, rng: np.random.Generator, n: int
) -> Floats:
    """Draws of u, as (draw, measurement), with a density proportional to exp(-chi2 / 2).

    The standardised residuals are Gaussian but for the Jacobian du/dz. Independence Metropolis
    steps, from a Gaussian moved to the peak, take that in.
    """
    factor, tilt = np.linalg.cholesky(correlation), np.zeros(len(skews))
    if not skews.any():
        return rng.standard_normal((n, len(skews))) @ factor.T
    for _ in range(200):
        half = skews * (correlation @ tilt) / 2
        tilt += (skews * (1 / np.hypot(1, half) - half / (2 + 2 * half**2)) - tilt) / 10
    draws, log_weights = np.empty((n, len(skews))), np.full(n, -np.inf)
    for _ in range(METROPOLIS_STEPS):
        z = correlation @ tilt + rng.standard_normal(draws.shape) @ factor.T
        u, log_slopes = unstandardised(z, skews)
        proposed = log_slopes.sum(axis=1) - z @ tilt
        accepted = proposed + rng.standard_exponential(n) > log_weights
        draws[accepted], log_weights[accepted] = u[accepted], proposed[accepted]
    return draws


def draw_values(data: Data, predictions: Floats, rng: np.random.Generator) -> Floats:
    """Values for `data` around true `predictions`, both as (pseudo-experiment, measurement)."""
    up, down = np.reshape([(each.error_up, each.error_down) for each in data], (-1, 2)).T
    widths, n = np.sqrt(up * down), len(predictions)
    differences = np.empty(predictions.shape)
    for block in data.blocks():
        skews = ((up - down) / widths)[block]
        correlation = data.block_correlation(block)
        differences[:, block] = widths[block] * variable_gaussian(correlation, skews, rng, n)
    for k, each in enumerate(data):
        if each.error_on_error:
            # A very large error on the error gives outliers whose squares would overflow.
            outliers = rng.standard_t(student_dof(each.error_on_error), n).clip(-1e100, 1e100)
            differences[:, k] = widths[k] * outliers
        if each.flat_error:
            differences[:, k] += rng.uniform(-each.flat_error, each.flat_error, n)
    return predictions - differences


def pseudo_problem(
    problem: Problem, truth: Mapping[str, float], rng: np.random.Generator
) -> Problem:
    """The problem with one pseudo-experiment in place of its data.

    `truth` gives parameters their true values. The others keep their fixed or default ones.
    """
    measured = [each.quantity for each in problem.data]
    predicted = predictor_for(problem, measured).evaluate(truth)
    if missing := [name for name in measured if not np.isfinite(predicted[name])]:
        raise InputError(
            f"the model does not predict {missing[0]} at these true parameters; "
            "choose a point that it allows"
        )
    values = draw_values(problem.data, np.array([[predicted[name] for name in measured]]), rng)
    return problem.replace(data=problem.data.with_values(values[0]))
