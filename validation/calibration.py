"""Simulation-based calibration (Talts et al., arXiv:1804.06788) of whole fits.

True parameters are drawn from the priors, pseudo-data from the likelihood, and the fit is run as a
user runs it. If every step is right, the share of the draws below a true value is uniform. That
holds for the likelihood too, which sees faults in correlations (Modrák et al., arXiv:2211.02383).
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import stats

import ewfit
from ewfit.arrays import Floats
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.toys.pseudo_data import pseudo_problem
from ewfit.inputs.config.editable import load_problem
from ewfit.inputs.problem import Problem
from validation.common import ROOT, Comparison, Row

CONFIGS = {
    "sm": [],
    # Priors that are hardly wider than the posterior, so that their shape matters.
    "stu": [f"parameters.{name}=gaussian(0, 0.2)" for name in "STU"],
    "zbb": [],
}
# Lengths for several hundred independent draws, which leave a rank exact to about 0.02.
SHORT = ["sampler.chains=2", "sampler.draws=500", "sampler.burn_in=250"]
METHODS = {
    "auto": SHORT,
    "gibbs": SHORT,
    "tempered": SHORT,
    # A random walk cannot cross between the Zbb modes: its chains are shared among them instead.
    "random_walk": [*SHORT, "sampler.burn_in=5000", "sampler.thin=50"],
}
TOYS = 100
ONE_SIGMA = math.erf(0.5**0.5)
# A right fit fails a row once in several hundred seeds.
SMALLEST_P_VALUE = 0.001
MOST_SIGMAS = 3.5

Sampler = Callable[[Problem], Floats]


class Calibration(NamedTuple):
    """`p_value` is that of the least uniform quantity, times the number of quantities."""

    p_value: float
    least_uniform: str
    coverage: float
    coverage_error: float

    @property
    def passed(self) -> bool:
        covers = abs(self.coverage - ONE_SIGMA) < MOST_SIGMAS * self.coverage_error
        return covers and self.p_value > SMALLEST_P_VALUE


def fitted(problem: Problem) -> Floats:
    """The draws of a whole fit, as (draw, parameter)."""
    return ewfit.run(problem, threads=1).points()


def calibrate(problem: Problem, toys: int, sampler: Sampler = fitted) -> Calibration:
    rng, posterior = np.random.default_rng(1), Posterior(problem)
    ranks = []
    for toy, truth in enumerate(posterior.sample_prior(rng, toys)):
        pseudo = pseudo_problem(problem, dict(zip(posterior.names, truth, strict=True)), rng)
        points = np.vstack([truth, sampler(pseudo.replace(seed=toy))])
        values = np.column_stack([points, Posterior(pseudo).density.parts(points)[1]])
        ranks.append(((values[1:] < values[0]).sum(axis=0) + rng.random()) / len(values))

    p_values = stats.kstest(ranks, "uniform").pvalue
    # One pseudo-experiment's parameters are correlated, so the error comes from whole ones.
    covered = (np.abs(np.array(ranks)[:, :-1] - 0.5) < ONE_SIGMA / 2).mean(axis=1)
    return Calibration(
        min(1.0, float(p_values.min()) * len(p_values)),
        [*posterior.names, "ln L"][p_values.argmin()],
        float(covered.mean()),
        float(stats.sem(covered)),
    )


def short_problem(config: str, method: str, *overrides: str) -> Problem:
    settings = [f"sampler.method={method}", *METHODS[method], *CONFIGS[config], *overrides]
    return load_problem(ROOT / "configs" / f"{config}.cfg", settings)


def calibration_row(config: str, method: str, toys: int) -> Row:
    found = calibrate(short_problem(config, method), toys)
    coverage = f"{100 * found.coverage:.1f} ± {100 * found.coverage_error:.1f} %"
    cells = [f"`{config}.cfg`", f"`{method}`", str(toys), f"{found.p_value:.2f}"]
    return Row([*cells, f"`{found.least_uniform}`", coverage], found.passed)


def calibration() -> list[Comparison]:
    columns = ["Fit", "`method`", "Fits", "p of the ranks", "Least uniform", "Coverage"]
    rows = [calibration_row(config, method, TOYS) for config in CONFIGS for method in METHODS]
    return [Comparison(columns, rows)]
