"""A fit against the Standard Model, by the ratio of their largest likelihoods."""

import math

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.fit.chi2.minimiser import Minimiser
from ewfit.fit.chi2.standard_model import standard_fit
from ewfit.fit.summary.best_fit import PROBES, ROUNDING, balanced_rank
from ewfit.fit.summary.values import Summary
from ewfit.inputs.problem import Problem
from ewfit.physics.standard_model.parameters import is_new_physics
from ewfit.stats.significance import Significance, tail_and_sigma

# A model holds the Standard Model, if only as a limit, when it fits its predictions this well.
NESTED_CHI2 = 0.1
STEP = 1e-3  # of the distance that moves a prediction by its error

WILKS = "Wilks' theorem, as the model is linear and the SM lies inside the ranges of its parameters"
BY_TOYS = "'ewfit calibrate' gives the p-value by pseudo-experiments"


def slope_rank(minimiser: Minimiser, draws: Floats, with_new_physics: bool = False) -> int:
    """How many combinations of the Standard Model's parameters, or of all, move chi2's terms."""
    is_moved = np.array([with_new_physics or not is_new_physics(n) for n in minimiser.names])
    if not is_moved.any():
        return 0
    steps, ranks = np.diag(STEP * minimiser.scales)[is_moved], []
    for point in draws[np.linspace(0, len(draws) - 1, PROBES).astype(int)]:
        ends = np.clip(point + np.array([steps, -steps]), minimiser.lower, minimiser.upper)
        above, below = np.delete(minimiser.expected(ends), windows(minimiser), axis=-1)
        changes = np.nan_to_num(above - below)
        slopes = (changes * (np.abs(changes) > ROUNDING * np.abs(above))).T
        ranks.append(balanced_rank(slopes))
    return int(np.median(ranks))


def windows(minimiser: Minimiser) -> list[int]:
    """A flat window has no residual to add to chi2."""
    return [k for k, each in enumerate(minimiser.problem.data) if each.is_window]


def standard_dof(minimiser: Minimiser, draws: Floats) -> int:
    return len(minimiser.terms) - len(windows(minimiser)) - slope_rank(minimiser, draws)


def irregularities(minimiser: Minimiser) -> list[str]:
    """The conditions of Wilks' theorem that fail, or hold only for very precise data."""
    new = [k for k, name in enumerate(minimiser.names) if is_new_physics(name)]
    parameters, lower, upper = minimiser.parameters, minimiser.lower, minimiser.upper
    free = [parameters[k].name for k in new if not parameters[k].has_sm_value]
    edges = [
        parameters[k].name
        for k in new
        if parameters[k].has_sm_value and not lower[k] < parameters[k].default < upper[k]
    ]
    is_cut = any(scenario.allowed for scenario in minimiser.problem.model.scenarios)
    found = [f"the SM has no value of {', '.join(free)}"] * bool(free)
    found += [f"the SM is at an end of the range of {', '.join(edges[:4])}"] * bool(edges)
    if not found and minimiser.is_curved[new].any():
        found.append("the model is not known to be linear")
    return found or ["the model rules out part of its parameters' ranges"] * is_cut


def significance(problem: Problem, summary: Summary, draws: Floats) -> Significance | None:
    """From draws of the sampled parameters. None for the SM itself, and without data."""
    if not (problem.models and len(problem.data) and problem.sampled):
        return None
    minimiser = Minimiser(problem)
    try:
        standard = standard_fit(minimiser)
    except InputError:  # only the model predicts these data, and it has no Standard Model limit
        return None
    gain, dof = (
        standard.chi2 - summary.chi2_min,
        max(standard_dof(minimiser, draws) - summary.dof, 0),
    )
    if not dof:
        reason = "the data depend on no sampled parameter of the new physics"
    elif minimiser.minimise({}, standard.expected[None]).chi2[0] > NESTED_CHI2:
        reason = "no point within the priors gives the SM's predictions"
    else:
        doubts = irregularities(minimiser)
        approximate = f"Wilks' theorem, roughly, since {' and '.join(doubts)}; {BY_TOYS}"
        assumption = approximate if doubts else WILKS
        found = tail_and_sigma(gain, dof)
        return Significance(standard.chi2, gain, dof, *found, bool(doubts), assumption)
    assumption = f"Wilks' theorem does not apply, as {reason}; {BY_TOYS}"
    return Significance(standard.chi2, gain, dof, math.nan, math.nan, True, assumption)
