"""Projections: a future collider's errors, around central values that the model predicts."""

import dataclasses
import logging
import math
from collections.abc import Mapping

from ewfit.errors import InputError, Location, unknown_name, warn
from ewfit.inputs.config.syntax import unquoted
from ewfit.inputs.data import Data
from ewfit.inputs.input_priors import priors_as_measurements
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.parsing.numbers import parse_number
from ewfit.inputs.parsing.text import Node
from ewfit.inputs.problem import Problem
from ewfit.inputs.projections.colliders import COLLIDERS, HL_LHC_ENERGY, Collider
from ewfit.physics.higgs.names import parse_rate, signal_strength_name
from ewfit.physics.model import Model
from ewfit.physics.standard_model.parameters import INPUTS
from ewfit.prediction.predictions import check_value, full_point, predictions
from ewfit.stats.priors.joint import names_of

logger = logging.getLogger(__name__)

# An average over lepton flavours gives way to the projections for each flavour.
FLAVOUR_AVERAGES = {"R_e": "R_l", "A_e": "A_l"}


def find_collider(name: str, location: Location | None = None) -> Collider:
    if name.lower() not in COLLIDERS:
        raise unknown_name("collider", name, COLLIDERS, location)
    return COLLIDERS[name.lower()]


def with_collider(data: Data, collider: Collider) -> Data:
    """The data, with the collider's measurements in place of today's of the same observables.

    The new ones are uncorrelated, and lie on the Standard Model until `at_predictions` moves them.
    """
    errors = collider.errors
    replaced = {*errors, *(FLAVOUR_AVERAGES[name] for name in errors if name in FLAVOUR_AVERAGES)}
    if any(map(parse_rate, errors)):
        replaced |= {each.observable for each in data if parse_rate(each.observable)}
    names = [signal_strength_name(name, HL_LHC_ENERGY) for name in errors]
    values = predictions(Model(), full_point(Model(), {}), names).values()
    future = tuple(
        Measurement(
            name,
            value,
            error,
            error,
            sqrt_s=HL_LHC_ENERGY if parse_rate(name) else None,
            reference=collider.reference,
            data_set=collider.title,
        )
        for (name, error), value in zip(errors.items(), values, strict=True)
    )
    kept = data.dropping(each.name for each in data if each.observable in replaced)
    return Data.join([Data(future), kept])


def warn_of_fixed_inputs(problem: Problem) -> None:
    """Every collider adds W and Z observables, even to a fit that had no need of the inputs."""
    # A fit to Higgs rates may well fix mH, whose error hardly moves those.
    if fixed := [name for name in INPUTS if name in problem.fixed and name != "mH"]:
        warn(
            f"{problem.name} fixes {', '.join(fixed)}, so its projected errors lack that "
            "uncertainty and may be far too small; start from a config that includes sm.cfg"
        )


def at_predictions(
    problem: Problem, at: Mapping[str, float], location: Location | None = None
) -> Problem:
    """The problem with every central value at its prediction, Gaussian priors on inputs included.

    Parameters that are neither fixed nor named in `at` have their defaults.
    """
    for name in at.keys() & problem.fixed.keys():
        if at[name] != problem.fixed[name]:
            raise InputError(
                f"{name} is fixed at {problem.fixed[name]:g}, so the fit could not find "
                f"{at[name]:g}; give it a prior under [parameters]",
                location,
            )
    problem = priors_as_measurements(problem)
    point = full_point(problem.model, {**problem.fixed, **at})
    for key, prior in problem.priors.items():
        for name, (low, high) in zip(names_of(key), prior.ranges, strict=True):
            if not low <= point[name] <= high:
                raise InputError(
                    f"the projection is made at {name} = {point[name]:g}, outside its prior; "
                    f"choose a value from {low:g} to {high:g} for it",
                    location,
                )
    quantities = [each.quantity for each in problem.data]
    predicted = predictions(problem.model, point, quantities)
    if missing := [name for name, value in predicted.items() if not math.isfinite(value)]:
        raise InputError(
            f"{missing[0]} has no prediction at mH = {point['mH']:g}; exclude it or move mH",
            location,
        )
    moved = tuple(
        dataclasses.replace(
            each,
            value=predicted[each.quantity],
            reference=f"Projection, with errors from {each.reference or 'the fit'}",
        )
        for each in problem.data
    )
    return problem.replace(data=Data(moved, problem.data.correlated_pairs))


def config_collider(entries: Mapping[str, Node]) -> Collider | None:
    """The collider that a config's ``[projection]`` section names."""
    nodes = [unquoted(node) for key, node in entries.items() if key.lower() == "collider"]
    return find_collider(nodes[-1].text(), nodes[-1].location) if nodes else None


def config_projection(problem: Problem, entries: Mapping[str, Node]) -> Problem:
    """The problem at the point of a ``[projection]`` section, if there is one."""
    if not entries:
        return problem
    at = {}
    for name, node in entries.items():
        if name.lower() != "collider":
            problem.model.parameter(name, node.location)
            at[name] = parse_number(unquoted(node).text(), node.location)
            check_value(problem.model, name, at[name], node.location)
    shown = ", ".join(f"{name} = {value:g}" for name, value in at.items()) or "the default point"
    logger.info(f"Projection: every central value is the prediction at {shown}")
    if collider := config_collider(entries):
        warn_of_fixed_inputs(problem)
        # A Gaussian prior on an input is today's measurement, and gives way like one.
        measured, problem = set(problem.data.names), priors_as_measurements(problem)
        priors = [each for each in problem.data if each.name not in measured]
        replaced = [each.name for each in priors if each.observable in collider.errors]
        problem = problem.replace(data=problem.data.dropping(replaced))
    return at_predictions(problem, at, [*entries.values()][-1].location)
