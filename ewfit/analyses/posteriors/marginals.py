"""What is known of one quantity apart from the full fit: its prior, measurements and prediction."""

from ewfit.analyses.common.direct import measuring
from ewfit.analyses.common.refit import FOR_SHAPES, Refit, refit
from ewfit.analyses.posteriors.scales import LINEAR, AxisScale
from ewfit.fit.density.objective_priors import resolve_priors
from ewfit.fit.result import Result
from ewfit.inputs.problem import Problem
from ewfit.stats.priors.base import Prior
from ewfit.stats.summaries.diagnostics import diagnose
from ewfit.stats.summaries.intervals import Marginal, describe
from ewfit.stats.summaries.marginal_density import MarginalDensity, marginal_density


def marginal_of(result: Result, name: str, scale: AxisScale = LINEAR) -> Marginal:
    """Needs no summary, so it serves for refits and for quantities that are not stored."""
    places = scale.place(result.draws(name))
    return describe(places, *scale.bounds(result, name), diagnose(places).ess)


def density_of(result: Result, name: str, scale: AxisScale = LINEAR) -> MarginalDensity:
    """Over the places along the `scale`."""
    places = scale.place(result.draws(name))
    return marginal_density(places, *scale.bounds(result, name), diagnose(result.draws(name)).ess)


def indirect_refit(result: Result, name: str) -> Refit:
    """The refit without any direct measurement of a quantity."""
    return refit(result, measuring(result.problem, name), [name], FOR_SHAPES)


def prior_of(problem: Problem, name: str) -> Prior | None:
    """None for an observable, and for a Gaussian prior that is an input's direct measurement."""
    if name not in problem.sampled:
        return None
    prior = resolve_priors(problem).marginal(name)
    return None if prior.is_constraint and measuring(problem, name) else prior
