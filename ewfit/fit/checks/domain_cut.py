"""Finds a posterior that ends where predictions do, as that of mH does at the Higgs tables."""

import numpy as np

from ewfit.errors import InputError
from ewfit.fit.checks.trial import Fit, Objection, trial_draws
from ewfit.inputs.input_priors import priors_as_measurements
from ewfit.inputs.problem import Problem
from ewfit.stats.priors.joint import names_of

# An edge cuts the posterior if this share of the draws lies in this share of the domain next to
# it. A Gaussian as wide as a fifth of the domain has that much 2.2 standard deviations out.
NEAR_SHARE, NEAR = 0.005, 0.025
# Measurements that are all this many errors inside the domain settle it without a trial fit.
WELL_INSIDE = 8


def cut_by_domain(problem: Problem, fit: Fit) -> Objection | None:
    model = problem.model
    ranges = {
        name: ends
        for key, prior in problem.priors.items()
        for name, ends in zip(names_of(key), prior.ranges, strict=True)
    }
    for name, (low, high) in model.domain({each.quantity for each in problem.data}).items():
        edges = [e for e in (low, high) if name in ranges and ranges[name][0] < e < ranges[name][1]]
        if not edges or is_measured_inside(problem, name, low, high):
            continue
        draws = trial_draws(problem, [name], fit)[:, 0]
        if all(np.mean(np.abs(draws - edge) < NEAR * (high - low)) < NEAR_SHARE for edge in edges):
            continue
        rows = [each for each in problem.data if name in model.domain([each.quantity])]
        sets = list(dict.fromkeys(each.data_set or each.name for each in rows))
        unit = model.parameters[name].unit
        window = f"predicted only for {name} from {low:g} to {high:g} {unit}".rstrip()
        refusal = InputError(
            f"the measurements of {', '.join(sets)} are {window}, and that range, not the data, "
            f"would set the posterior of {name}; take them out of the data, add a measurement of "
            f"{name}, or state the range as its prior: '{name} = flat({low:g}, {high:g})' under "
            "[parameters]",
            problem.locations.get(sets[0], rows[0].location),
        )
        return Objection([each.name for each in rows], f"which are {window}", refusal)
    return None


def is_measured_inside(problem: Problem, name: str, low: float, high: float) -> bool:
    rows = priors_as_measurements(problem).data.matching(name)
    return bool(rows) and all(
        min(each.value - low, high - each.value) > WELL_INSIDE * each.total_error for each in rows
    )
