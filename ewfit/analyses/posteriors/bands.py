"""The bands that mW, the asymmetries and Gamma_Z each allow in the S-T plane."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ewfit.analyses.common.direct import measuring
from ewfit.analyses.common.refit import leave_out, quick_fit
from ewfit.arrays import Floats
from ewfit.fit.result import Result
from ewfit.inputs.problem import Problem
from ewfit.physics.standard_model.parameters import INPUTS, is_new_physics
from ewfit.stats.priors.base import Prior
from ewfit.stats.priors.flat import Flat
from ewfit.stats.priors.gaussian import Gaussian
from ewfit.stats.priors.joint import Key, names_of

# For sin2_l, all the asymmetries count as its measurements.
CONSTRAINING = ("mW", "sin2_l", "Gamma_Z")


@dataclass(frozen=True)
class Band:
    """At each S, the posterior of T has the mean ``intercept + slope * S`` and the sd `width`."""

    slope: float
    intercept: float
    width: float
    converged: bool


def oblique_bands(result: Result) -> dict[str, Band]:
    """A refit for each of mW, sin2_l and Gamma_Z that is measured, with only the inputs beside it.

    U and any other new physics are switched off, since mW alone cannot tell them from T.
    """
    problem = result.problem
    others = [each.name for each in problem.data if each.quantity not in INPUTS]
    bands = {}
    for name in CONSTRAINING:
        if own := measuring(problem, name):
            alone = leave_out(problem, [other for other in others if other not in own])
            bands[name] = _band(_only_s_and_t(alone, result.draws("S")).replace(seed=result.seed))
    return bands


def _only_s_and_t(problem: Problem, draws_of_s: Floats) -> Problem:
    """No bound cuts T off, and S stays near the full fit, where the band is to be drawn."""
    near = Gaussian(draws_of_s.mean(), 3 * draws_of_s.std())
    return only_sampling(problem, {"S": near, "T": Flat(-100, 100)})


def only_sampling(problem: Problem, own: Mapping[Key, Prior]) -> Problem:
    """The problem with these priors, and all other new physics switched off."""
    priors = {key: p for key, p in problem.priors.items() if not is_new_physics(names_of(key)[0])}
    fixed = {
        name: parameter.default if is_new_physics(name) else problem.fixed[name]
        for name, parameter in problem.model.parameters.items()
        if name not in own and (is_new_physics(name) or name in problem.fixed)
    }
    return problem.replace(priors={**priors, **own}, fixed=fixed, observables=())


def _band(problem: Problem) -> Band:
    fitted, converged = quick_fit(problem)
    s, t = fitted.points(["S", "T"]).T
    slope, intercept = np.polyfit(s, t, 1)
    return Band(slope, intercept, float(np.std(t - slope * s)), converged)
