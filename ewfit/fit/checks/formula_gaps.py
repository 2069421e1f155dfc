"""Finds a fit that reaches where its model's formulas fail, or lack what the data depend on."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ewfit.errors import InputError, warn
from ewfit.fit.checks.trial import Fit, Objection, trial_draws
from ewfit.inputs.config.probes import probe_points
from ewfit.inputs.problem import Problem
from ewfit.physics.effects.gaps import Gap
from ewfit.physics.effects.shifts import SHIFTS
from ewfit.physics.model import Model
from ewfit.physics.off_peak.catalogue import AT_LEP2, OFF_PEAK_QUANTITIES
from ewfit.physics.sector import Outside
from ewfit.prediction.predictions import full_point, predictions
from ewfit.stats.priors.joint import names_of

# A bound cuts the posterior if this share of the draws lies in the last tenth of the way to it.
NEAR_SHARE, NEAR = 0.005, 0.9
VERTEX_TERMS = [name for name in SHIFTS.names if name.startswith(("shifts.D", "shifts.dG"))]


def reach_of(problem: Problem, parameter: str) -> tuple[float, float]:
    """The range of its prior, or its fixed value twice."""
    for key, prior in problem.priors.items():
        if parameter in names_of(key):
            low, high = prior.ranges[names_of(key).index(parameter)]
            return low, high
    value = problem.fixed.get(parameter, problem.model.parameters[parameter].default)
    return value, value


def touched_gaps(problem: Problem) -> Iterator[Gap]:
    for gap in problem.model.gaps([*(row.quantity for row in problem.data), *problem.observables]):
        low, high = reach_of(problem, gap.parameter)
        if low < gap.high and gap.low < high:
            yield gap


def in_gap(problem: Problem, _: Fit) -> Objection | None:
    """A prior is refused too, since the gap and not the data would shape its posterior."""
    if (gap := min(touched_gaps(problem), key=lambda each: each.lep2, default=None)) is None:
        return None
    where = problem.locations.get("model")
    cause = f"model {problem.model.name} has {gap.explanation}"
    kind = "prior" if gap.parameter in problem.sampled else "value"
    remedy = f"move the {kind} of {gap.parameter} out of that range"
    rows = [row for row in problem.data if row.observable in AT_LEP2]
    if not (gap.lep2 and rows):
        raise InputError(f"{cause}; {remedy}", where)
    sets = ", ".join(dict.fromkeys(row.data_set or row.name for row in rows))
    refusal = InputError(f"{cause}; {remedy}, or take these out of the data: {sets}", where)
    return Objection(
        [row.name for row in rows], f"which are not predicted for {gap.words}", refusal
    )


def cut_by_bound(problem: Problem, fit: Fit) -> Objection | None:
    """Refuses a posterior that ends at the bound on a small quantity, such as a mixing angle."""
    model = problem.model
    for sector in model.sectors:
        for name, (_, bound) in sector.domain.items():
            if name not in model.own_observables or sector.outside is not Outside.NO_LIKELIHOOD:
                continue
            # With all of it fixed, a point past the bound is refused here in its own words.
            if not any(each in problem.sampled for s in model.scenarios for each in s.own_names):
                predictions(model, full_point(model, problem.fixed), [name])
            elif np.mean(np.abs(trial_draws(problem, [name], fit)) > NEAR * bound) > NEAR_SHARE:
                raise InputError(
                    f"the posterior reaches |{name}| = {bound:g}, past which the formulas of model "
                    f"{model.name} fail, so that bound and not the data would set the result; "
                    "narrow the priors of the mixings, or add data that constrain them",
                    problem.locations.get("model"),
                )
    return None


def warn_of_absent_contact_terms(problem: Problem) -> None:
    """What changes a vertex often gives contact terms too. A plug-in may not have been told."""
    plugins = [each for each in problem.model.scenarios if each.file and not each.contact_terms]
    quantities = {row.quantity for row in problem.data} - problem.model.own_observables.keys()
    if not plugins or quantities.isdisjoint(OFF_PEAK_QUANTITIES):
        return
    for plugin in plugins:
        model = Model([plugin], dict.fromkeys(plugin.own_names & problem.model.parameters.keys()))
        for point in probe_points(problem):
            with suppress(InputError):  # the model rules this point out
                if any(predictions(model, full_point(model, {}) | point, VERTEX_TERMS).values()):
                    warn(
                        f"{plugin.name} changes vertices and defines no contact_terms(p, sm, q2), "
                        "so the data off the Z pole are fitted with no contact terms; if that is "
                        "meant, let that function return ContactTerms()"
                    )
                    break
