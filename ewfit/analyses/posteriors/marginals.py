"""What is known of one quantity apart from the full fit: its prior, measurements and prediction."""

from dataclasses import dataclass

import numpy as np

from ewfit.analyses.refit import FOR_SHAPES, Refit, direct, measuring, refit
from ewfit.fit.objective_priors import resolve_priors
from ewfit.fit.result import Result
from ewfit.stats.priors.base import Prior
from ewfit.stats.priors.gaussian import Gaussian
from ewfit.stats.summaries.diagnostics import diagnose
from ewfit.stats.summaries.intervals import Marginal, describe
from ewfit.stats.summaries.marginal_density import MarginalDensity, marginal_density


@dataclass(frozen=True)
class Sources:
    """Each is None where the quantity has none."""

    prior: Prior | None
    direct: MarginalDensity | None
    """The Gaussian average of its measurements."""
    indirect: MarginalDensity | None
    """Its posterior in a refit without them."""
    converged: bool


def marginal_of(result: Result, name: str) -> Marginal:
    """Needs no summary, so it serves for refits and for quantities that are not stored."""
    draws = result.draws(name)
    return describe(draws, *result.bounds(name), diagnose(draws).ess)


def density_of(result: Result, name: str) -> MarginalDensity:
    draws = result.draws(name)
    return marginal_density(draws, *result.bounds(name), diagnose(draws).ess)


def indirect_refit(result: Result, name: str) -> Refit:
    """The refit without any direct measurement of a quantity."""
    return refit(result, measuring(result.problem, name), [name], FOR_SHAPES)


def marginal_sources(result: Result, name: str) -> Sources:
    problem = result.problem
    prior = resolve_priors(problem).marginal(name) if name in problem.sampled else None
    if (measured := direct(problem, name)) is None:
        return Sources(prior, None, None, converged=True)
    x = measured.value + measured.error * np.linspace(-5, 5, 201)
    gaussian = MarginalDensity(x, np.exp(Gaussian(measured.value, measured.error).log_density(x)))
    fitted, converged = indirect_refit(result, name)
    # A Gaussian prior on an input is its direct measurement, and is shown once.
    prior = None if prior is None or prior.is_constraint else prior
    return Sources(prior, gaussian, density_of(fitted, name), converged)
