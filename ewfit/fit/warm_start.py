"""Starts a variation of a fit from that fit's own peak, where no search for modes is needed."""

import numpy as np

from ewfit.fit.density.posterior import Posterior
from ewfit.fit.result import Result
from ewfit.fit.sampling.sampler import Sampler, Start
from ewfit.fit.single_point import start_of
from ewfit.inputs.problem import Problem
from ewfit.physics.standard_model.parameters import is_new_physics
from ewfit.stats.chains import Chain, Seeds
from ewfit.stats.proposal.approximation import (
    FIRST_DRAWS,
    GAUSSIAN_EFFICIENCY,
    LARGE_WEIGHT,
    Approximation,
    Trial,
)
from ewfit.stats.proposal.peaks import climb_from, mixture_of
from ewfit.stats.proposal.search import ModeSearch

# A Newton step grows as the cube, and larger fits are seldom Gaussian.
MOST_PARAMETERS = 40


def has_one_mode(result: Result) -> bool:
    """Whether its chi2 is nearly a parabola, so that no measurement can be hiding a second mode."""
    problem = result.problem
    linear = problem.model.linear_in([each.quantity for each in problem.data])
    return (
        len(result.summary.modes) == 1
        and all(name in linear or not is_new_physics(name) for name in problem.sampled)
        and not any(each.error_on_error for each in problem.data)
        and not any(scenario.allowed for scenario in problem.model.scenarios)
    )


class WarmStart:
    """For variations of a fit with the same parameters. It can travel to a worker."""

    def __init__(self, result: Result) -> None:
        self.peak = {name: result.summary.map_point[name] for name in result.problem.sampled}
        self.search = result.summary.search if has_one_mode(result) else None

    def suits(self, problem: Problem) -> bool:
        is_same = self.peak.keys() == set(problem.sampled)
        return is_same and problem.method == "auto" and len(self.peak) <= MOST_PARAMETERS

    def __call__(self, posterior: Posterior) -> Start:
        """Afresh, unless the Gaussian at the nearest peak describes the whole posterior."""
        if self.search is None or not self.suits(posterior.problem):
            return start_of(posterior)
        seeds, density = Seeds.given_or_new(posterior.problem.seed), posterior.scale.density
        start = posterior.scale.forth(np.array([[self.peak[name] for name in posterior.names]]))
        if not np.isfinite(density(start)).all():
            return Start.afresh(posterior)
        peaks = climb_from(density, start)
        mixture = mixture_of(peaks)
        trial = Trial.of(density, mixture, seeds.tuning(), FIRST_DRAWS)
        if trial.efficiency < GAUSSIAN_EFFICIENCY or trial.largest_weight > LARGE_WEIGHT:
            return Start.afresh(posterior)
        found = Approximation(
            peaks[0].point[None], mixture, trial.efficiency, trial.log_mean_weight
        )
        search = ModeSearch(self.search.starts, self.search.finished, 1, 0.0)
        sampler = Sampler(posterior, found.to_tuning() | search.to_tuning())
        indices = range(sampler.lengths.chains)
        return Start(seeds.seed, sampler, [Chain.start(sampler.kernel, seeds, k) for k in indices])
