"""Evidences against closed forms, quadrature and nested sampling.

The references have a Gaussian likelihood and priors of their own, written here with SciPy, so that
a wrong normalisation in ewfit's does not cancel.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from scipy import stats
from scipy.special import logsumexp

import ewfit
from ewfit.arrays import Floats
from ewfit.fit.density.posterior import Posterior
from ewfit.inputs.config.editable import load_problem
from ewfit.inputs.problem import Problem
from ewfit.physics.standard_model.parameters import INPUTS
from validation.common import ROOT, Comparison, Row, with_error

MOST_SIGMAS = 4.0
GRID = 400
LIVE_POINTS = 500
SEEDS = 80
NESTED = ("sm", "stu", "zbb", "two_doublets")
FIXED_INPUTS = [f"parameters.{name}={each.default}" for name, each in INPUTS.items()]


def problem_of(config: str, *overrides: str) -> Problem:
    settings = ["sampler.seed=1", "sampler.draws=5000", "theory.errors=none", *overrides]
    return load_problem(ROOT / "configs" / f"{config}.cfg", settings)


def covariance(problem: Problem) -> Floats:
    errors = np.array([each.error for each in problem.data])
    return problem.data.correlation * np.outer(errors, errors)


def pulls_of(problem: Problem) -> tuple[Callable[[Floats], Floats], float]:
    """The whitened residuals of points as (point, parameter), and ln L where they are zero."""
    posterior, factor = Posterior(problem), np.linalg.cholesky(covariance(problem))
    whitening = np.linalg.inv(factor).T

    def pulls(points: Floats) -> Floats:
        return (posterior.predict(points, posterior.measured).T - problem.data.values) @ whitening

    return pulls, -float(np.log(math.sqrt(2 * math.pi) * np.diagonal(factor)).sum())


def linear_evidence(problem: Problem, precision: float, log_prior_peak: float) -> float:
    """For predictions linear in the parameters, and a prior of zero mean with this precision."""
    pulls, log_peak = pulls_of(problem)
    dimension = len(problem.sampled)
    at_zero = pulls(np.zeros((1, dimension)))[0]
    slopes = pulls(np.eye(dimension)) - at_zero
    curvature, gradient = slopes @ slopes.T + precision * np.eye(dimension), slopes @ at_zero
    chi2_min = at_zero @ at_zero - gradient @ np.linalg.solve(curvature, gradient)
    log_volume = -np.linalg.slogdet(curvature / (2 * math.pi))[1] / 2
    return float(log_peak - chi2_min / 2 + log_volume + log_prior_peak)


def quadrature_evidence(problem: Problem, priors: Mapping[str, Any]) -> float:
    """The mean likelihood over a grid of the priors' quantiles."""
    pulls, log_peak = pulls_of(problem)
    levels = (np.arange(GRID) + 0.5) / GRID
    grid = np.meshgrid(*(priors[name].ppf(levels) for name in problem.sampled))
    chi2 = (pulls(np.column_stack([axis.ravel() for axis in grid])) ** 2).sum(axis=1)
    return float(log_peak + logsumexp(-chi2 / 2) - math.log(len(chi2)))


def nested_evidence(problem: Problem) -> tuple[float, float]:
    """By dynesty (Speagle, arXiv:1904.02180), for flat priors."""
    import dynesty

    pulls, log_peak = pulls_of(problem)
    low, high = np.array([(prior.low, prior.high) for prior in problem.priors.values()]).T
    sampler = dynesty.NestedSampler(
        lambda point: log_peak - (pulls(point[None]) ** 2).sum() / 2,
        lambda cube: low + cube * (high - low),
        len(low),
        nlive=LIVE_POINTS,
        sample="unif",
        bootstrap=0,
        rstate=np.random.default_rng(1),
    )
    sampler.run_nested(print_progress=False)
    return sampler.results.logz[-1], sampler.results.logzerr[-1]


def row(title: str, problem: Problem, method: str, expected: float, error: float = 0.0) -> Row:
    found = ewfit.run(problem).summary.ln_evidence
    sigmas = (found.value - expected) / math.hypot(found.error, error)
    shown = with_error(expected, error) if error else f"{expected:.4f}"
    cells = [title, with_error(found.value, found.error), shown, method, f"{sigmas:+.1f}"]
    return Row(cells, found.reliable and abs(sigmas) < MOST_SIGMAS)


def exact_rows() -> Iterator[Row]:
    """With the inputs fixed, the other parameters can be integrated by hand."""
    for config, title in (("stu", "S, T, U; flat"), ("smeft", "8 SMEFT coefficients; flat")):
        problem = problem_of(config, *FIXED_INPUTS)
        log_prior = -sum(math.log(each.high - each.low) for each in problem.priors.values())
        yield row(title, problem, "closed form", linear_evidence(problem, 0.0, log_prior))

    problem = problem_of("stu", *FIXED_INPUTS, *(f"parameters.{x}=gaussian(0, 0.1)" for x in "STU"))
    expected = linear_evidence(problem, 0.1**-2, 3 * stats.norm(0, 0.1).logpdf(0))
    yield row("S, T, U; Gaussian", problem, "closed form", expected)

    problem = problem_of("zbb", *FIXED_INPUTS)
    priors = {name: stats.uniform(p.low, p.high - p.low) for name, p in problem.priors.items()}
    yield row("Zbb, two modes; flat", problem, "quadrature", quadrature_evidence(problem, priors))

    blind = ["parameters.mH=log_flat(10, 1000)", "data.exclude=mH"]
    problem = problem_of("sm", *FIXED_INPUTS, *blind)
    expected = quadrature_evidence(problem, {"mH": stats.loguniform(10, 1000)})
    yield row("mH, unmeasured; log-flat", problem, "quadrature", expected)


def nested_row(config: str) -> Row:
    problem = problem_of(config)
    return row(f"`{config}.cfg`", problem, "dynesty", *nested_evidence(problem))


def scatter_row(seeds: int = SEEDS) -> Row:
    """Over many seeds, the differences from a closed form must be those of a unit Gaussian."""
    problem = problem_of("stu", *FIXED_INPUTS)
    expected = linear_evidence(problem, 0.0, -3 * math.log(2))
    found = [ewfit.run(problem.replace(seed=k + 1)).summary.ln_evidence for k in range(seeds)]
    sigmas = np.array([(each.value - expected) / each.error for each in found])
    mean, spread = sigmas.mean(), sigmas.std(ddof=1)
    errors = 1 / math.sqrt(seeds), 1 / math.sqrt(2 * seeds)
    cells = [f"{mean:+.2f} ± {errors[0]:.2f}", f"{spread:.2f} ± {errors[1]:.2f}"]
    passed = max(abs(mean) / errors[0], abs(spread - 1) / errors[1]) < MOST_SIGMAS
    return Row(["S, T, U; flat", str(seeds), *cells], passed)


def evidences() -> list[Comparison]:
    columns = ["Fit; priors", "ln Z", "Reference", "From", "Difference [σ]"]
    over_seeds = ["Fit; priors", "Seeds", "Mean difference [σ]", "Its spread [σ]"]
    return [
        Comparison(columns, [*exact_rows(), *map(nested_row, NESTED)]),
        Comparison(over_seeds, [scatter_row()]),
    ]
