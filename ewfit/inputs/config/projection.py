"""A config's ``[projection]`` section: a collider, and the true values of parameters."""

import copy
import logging
from collections.abc import Collection, Sequence

from ewfit.inputs.config.layers import depth_of, merged
from ewfit.inputs.config.parameters import parse_entries
from ewfit.inputs.config.syntax import Layer, list_items, quoted, unquoted
from ewfit.inputs.datafiles.rows import split_name
from ewfit.inputs.input_priors import priors_as_measurements
from ewfit.inputs.parsing.numbers import parse_number
from ewfit.inputs.parsing.text import Node
from ewfit.inputs.problem import Problem
from ewfit.inputs.projections.colliders import Collider, find_collider
from ewfit.inputs.projections.future_data import (
    at_predictions,
    checked_centre,
    inputs_to_free,
    warn_of_fixed_inputs,
    with_todays_inputs,
)
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.prediction.predictions import check_value
from ewfit.stats.priors.joint import names_of

logger = logging.getLogger(__name__)


def named_collider(layers: Sequence[Layer]) -> Collider | None:
    """None also for ``today``, which changes no error."""
    entries = merged(layers, "projection")
    nodes = [unquoted(node) for key, node in entries.items() if key.lower() == "collider"]
    if not nodes:
        return None
    folder = layers[depth_of(layers, "projection", "collider")].folder
    collider = find_collider(nodes[-1].text(), folder, nodes[-1].location)
    return collider if collider.data else None


def giving_way(layers: Sequence[Layer], collider: Collider) -> list[Layer]:
    """The layers, less what those below the collider's say of measurements that it replaces.

    To exclude a whole observable is more than that, and holds for the collider too.
    """
    depth = depth_of(layers, "projection", "collider")
    below = [copy.deepcopy(layer) for layer in layers[:depth]]
    for layer in below:
        for section in (layer.sections["measurements"], layer.sections["error_on_error"]):
            for key in [key for key in section if collider.supersedes(split_name(key)[0])]:
                del section[key]
        lists = layer.sections["data"]
        for key in ("exclude", "restore"):
            items = [item.text() for item in list_items(lists[key])] if key in lists else []
            kept = [
                each
                for each in items
                if (name := split_name(each)[0]) == each or not collider.supersedes(name)
            ]
            if kept != items:
                location = lists.pop(key).location
                lists |= {key: Node(", ".join(map(quoted, kept)), location)} if kept else {}
    return [*below, *layers[depth:]]


def under_collider(layers: Sequence[Layer], measured_today: Collection[str]) -> list[Layer]:
    """The layers, less what those below the collider's say only of today's fit.

    That is their theory errors, and the inputs that they fix for want of data. The value of such
    an input becomes its true one.
    """
    depth = depth_of(layers, "projection", "collider")
    entries = parse_entries(merged(layers[:depth], "parameters"))
    fixed = {str(each.key): each.setting for each in entries if isinstance(each.setting, float)}
    freed = inputs_to_free(fixed, measured_today)
    theory = {
        ", ".join(names_of(each.key))
        for each in entries
        if THEORY_PARAMETERS.keys() >= set(names_of(each.key))
    }
    below = [copy.deepcopy(layer) for layer in layers[:depth]]
    for name in freed:
        if all(name not in layer.sections["parameters"] for layer in layers[depth:]):
            node = merged(below, "parameters")[name]
            below[0].sections["projection"].setdefault(name, node)
    for layer in below:
        layer.sections["theory"].pop("errors", None)
        for key in (*theory, *freed):
            layer.sections["parameters"].pop(key, None)
    return [*below, *layers[depth:]]


def config_projection(problem: Problem, layers: Sequence[Layer], unlisted: list[str]) -> Problem:
    """The problem at the point of a ``[projection]`` section, if there is one.

    Of the `unlisted` inputs, those that the collider does not measure get today's errors.
    """
    if not (entries := merged(layers, "projection")):
        return problem
    at, centre = {}, "model"
    for name, node in entries.items():
        if name.lower() == "centre":
            centre = checked_centre(unquoted(node).text(), node.location)
        elif name.lower() != "collider":
            problem.model.parameter(name, node.location)
            at[name] = parse_number(unquoted(node).text(), node.location)
            check_value(problem.model, name, at[name], node.location)
    shown = ", ".join(f"{name} = {value:g}" for name, value in at.items()) or "the default point"
    whose = "the Standard Model's" if centre == "sm" else "the"
    logger.info(f"Projection: every central value is {whose} prediction at {shown}")
    if collider := named_collider(layers):
        if "errors" not in merged(layers, "theory"):
            logger.info(f"The theory errors are those of {collider.title}: {collider.theory}")
        problem = with_todays_inputs(problem, unlisted)
        warn_of_fixed_inputs(problem)
        # A Gaussian prior on an input is today's measurement, and gives way like one.
        measured, problem = set(problem.data.names), priors_as_measurements(problem)
        priors = [each for each in problem.data if each.name not in measured]
        replaced = [each.name for each in priors if collider.supersedes(each.observable)]
        problem = problem.replace(data=problem.data.dropping(replaced))
    return at_predictions(problem, at, [*entries.values()][-1].location, centre)
