"""Completes a fit's summary with what it says of its new physics."""

import dataclasses

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.result import Result
from ewfit.fit.statements.decoupling import without_upper_limit
from ewfit.fit.summary.values import Summary
from ewfit.physics.effects.direct_shifts import DIRECT, MOVED
from ewfit.physics.standard_model.parameters import is_new_physics
from ewfit.stats.priors.base import Prior

FEW_DRAWS, ENOUGH_DRAWS = 32, 2**16


def moved_by(posterior: Posterior, draws: Floats) -> dict[str, tuple[str, ...]]:
    """The observables that each direct shift in use moves."""
    if not any(scenario.is_direct for scenario in posterior.problem.model.scenarios):
        return {}
    is_used = np.nan_to_num(posterior.predict(draws, DIRECT.names)).any(axis=1)
    fields = np.array(DIRECT.kind._fields)[is_used].tolist()
    return {f"shift_{name}": MOVED[name] for name in fields}


def stated(summary: Summary, posterior: Posterior, result: Result) -> Summary:
    problem = posterior.problem
    if not problem.models:
        return summary
    from ewfit.fit.statements.significance import significance  # the SM is spared its minimiser

    draws, quantities = result.points(at_most=FEW_DRAWS), dict(summary.quantities)
    for name, prior in posterior.prior.items():
        is_positive = prior.ranges[0][0] > 0
        if (
            is_positive
            and isinstance(name, str)
            and isinstance(prior, Prior)
            and is_new_physics(name)
        ):
            own = result.points([name], ENOUGH_DRAWS)[:, 0]
            quantities[name] = without_upper_limit(quantities[name], prior, own)
    # Objective priors are not worked out again.
    resolved = problem.replace(priors=dict(posterior.prior.items()))
    return dataclasses.replace(
        summary,
        quantities=quantities,
        significance=significance(resolved, summary, draws),
        moves=moved_by(posterior, draws),
    )
