"""A few points across a fit's new-physics priors, at which to see what its model does."""

import numpy as np

from ewfit.inputs.problem import Problem
from ewfit.physics.standard_model.parameters import is_new_physics
from ewfit.stats.priors.base import Prior
from ewfit.stats.priors.joint import names_of

# The share of the way from each default to a draw from its prior. A wide prior may be mostly
# where the model fails, so some points stay close to the Standard Model.
REACHES = (1.0, 1.0, 1.0, 0.3, 0.1, 0.01)


def probe_points(problem: Problem) -> list[dict[str, float]]:
    """Each has every parameter. They are the same in every run, and the model may rule some out."""
    rng, parameters = np.random.default_rng(0), problem.model.parameters
    centre = {name: each.default for name, each in parameters.items()} | dict(problem.fixed)
    points = [dict(centre) for _ in REACHES]
    for key, prior in problem.priors.items():
        for k, (name, (low, high)) in enumerate(zip(names_of(key), prior.ranges, strict=True)):
            if not is_new_physics(name):
                continue
            shares = rng.uniform(0.05, 0.95, len(points))
            if isinstance(prior, Prior) or prior.is_constraint:
                draws = (prior if isinstance(prior, Prior) else prior.marginal(k)).ppf(shares)
            else:
                draws = low + shares * (high - low)
            start = min(max(centre[name], low), high)
            for point, reach, draw in zip(points, REACHES, draws, strict=True):
                point[name] = start + reach * (float(draw) - start)
    return points
