"""What is known of one quantity apart from the full fit: its prior, measurements and prediction."""

from dataclasses import dataclass

import numpy as np

from ewfit.analyses.refit import checked_refit, direct, measuring
from ewfit.fit.objective_priors import resolve_priors
from ewfit.fit.result import Result
from ewfit.stats.marginal_density import MarginalDensity
from ewfit.stats.priors.base import Prior
from ewfit.stats.priors.gaussian import Gaussian


@dataclass(frozen=True)
class Sources:
    """Each is None where the quantity has none."""

    prior: Prior | None
    direct: MarginalDensity | None
    """The Gaussian average of its measurements."""
    indirect: MarginalDensity | None
    """Its posterior in a refit without them."""
    converged: bool


def indirect_refit(result: Result, name: str) -> tuple[Result, bool]:
    """The refit without any direct measurement of a quantity, and whether it converged."""
    return checked_refit(result, measuring(result.problem, name), [name])


def marginal_sources(result: Result, name: str) -> Sources:
    problem = result.problem
    prior = resolve_priors(problem).marginal(name) if name in problem.sampled else None
    if (measured := direct(problem, name)) is None:
        return Sources(prior, None, None, converged=True)
    x = measured.value + measured.error * np.linspace(-5, 5, 201)
    gaussian = MarginalDensity(x, np.exp(Gaussian(measured.value, measured.error).log_density(x)))
    refit, converged = indirect_refit(result, name)
    # A Gaussian prior on an input is its direct measurement, and is shown once.
    prior = None if prior is None or prior.is_constraint else prior
    return Sources(prior, gaussian, refit.marginal_density(name), converged)
