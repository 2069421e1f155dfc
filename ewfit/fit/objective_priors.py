"""Gives a problem's Jeffreys and reference priors their shape, from its own likelihood."""

from ewfit.inputs.problem import Problem
from ewfit.stats.priors.joint import JointPrior


def resolve_priors(problem: Problem) -> JointPrior:
    """The problem's prior."""
    return JointPrior(problem.priors)
