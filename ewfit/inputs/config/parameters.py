"""A config's parameters: which are sampled, under what priors, and where the rest are fixed."""

import logging
import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from ewfit.errors import InputError, Location
from ewfit.inputs.config.layers import merged, scenario_sections
from ewfit.inputs.config.syntax import Layer, unquoted
from ewfit.inputs.data import Data
from ewfit.inputs.input_priors import FLAT_RANGES
from ewfit.inputs.parsing.text import Node
from ewfit.inputs.priors import parse_entry
from ewfit.physics.model import Model
from ewfit.physics.quantity import Parameter
from ewfit.physics.scenario import Scenario
from ewfit.physics.standard_model.scheme import inputs_of
from ewfit.physics.theory import Theory
from ewfit.prediction.predictions import check_value
from ewfit.stats.priors.base import Prior
from ewfit.stats.priors.flat import Flat
from ewfit.stats.priors.gaussian import Gaussian
from ewfit.stats.priors.joint import Key, names_of

logger = logging.getLogger(__name__)

# A prior with no more than this beyond a parameter's physical range is cut there without a word.
NEGLIGIBLE_MASS = 1e-6
# By scheme, observables whose measurement is what determines an input.
STANDS_FOR = {"alpha": {"alpha_mZ": "dalpha_had5"}, "mW": {"alpha_mZ": "mW", "dalpha_had5": "mW"}}


class ParameterEntry(NamedTuple):
    """A line of ``[parameters]``: a prior or a number."""

    key: Key
    setting: Any
    location: Location


def parse_entries(nodes: Mapping[str, Node]) -> list[ParameterEntry]:
    entries: dict[str, ParameterEntry] = {}
    for written, node in nodes.items():
        entry = ParameterEntry(
            *parse_entry(written, unquoted(node).text(), node.location), node.location
        )
        for name in names_of(entry.key):
            if name in entries:
                raise InputError(
                    f"{name} is also set at {entries[name].location}; "
                    "keep one, or clear an included one by giving its key no value",
                    node.location,
                )
            entries[name] = entry
    return list({entry.key: entry for entry in entries.values()}.values())


def parameter_entries(
    layers: Sequence[Layer], scenarios: Sequence[Scenario]
) -> list[ParameterEntry]:
    """Those of ``[parameters]``, and a scenario's ``prior`` for the rest of its basis."""
    entries = parse_entries(merged(layers, "parameters"))
    listed = {name: entry.setting for entry in entries for name in names_of(entry.key)}
    for scenario in scenarios:
        has_section = scenario.basis and scenario.name in scenario_sections(layers)
        if not (has_section and (node := merged(layers, scenario.name).get("prior"))):
            continue
        _, prior = parse_entry("prior", unquoted(node).text(), node.location)
        if isinstance(prior, float):
            message = "prior must be a prior, such as flat(-4, 4); without it the rest are 0"
            raise InputError(message, node.location)
        taken = set(listed).union(
            *(parts for name, parts in scenario.includes.items() if listed.get(name, 0.0) != 0.0)
        )
        entries += [
            ParameterEntry(n, prior, node.location) for n in scenario.basis if n not in taken
        ]
    return entries


def physical(entry: ParameterEntry, model: Model) -> Any:
    """The entry's prior, within its parameters' physical ranges."""
    prior = entry.setting
    for k, (name, (low, high)) in enumerate(zip(names_of(entry.key), prior.ranges, strict=True)):
        parameter = model.parameters[name]
        if parameter.low <= low and high <= parameter.high:
            continue
        if prior.is_constraint:
            marginal = prior if isinstance(prior, Prior) else prior.marginal(k)
            if marginal.cdf(parameter.high) - marginal.cdf(parameter.low) > 1 - NEGLIGIBLE_MASS:
                # Far out in a block's tails, the likelihood is zero instead.
                is_single = isinstance(prior, Prior)
                prior = prior.truncated(parameter.low, parameter.high) if is_single else prior
                continue
        remedy = "add low= or high= to it" if prior.is_constraint else "narrow it"
        raise InputError(
            f"the prior of {name} reaches values that are {parameter.beyond_range}; {remedy}, "
            f"to stay within {parameter.low:g} to {parameter.high:g} {parameter.unit}".rstrip(),
            entry.location,
        )
    return prior


def refuse_mev(entry: ParameterEntry, inputs: Mapping[str, Parameter]) -> None:
    """Refuse an input mass that is fixed, or has most of its prior, at 1000 times its value."""
    setting = entry.setting
    for k, name in enumerate(names_of(entry.key)):
        if name not in inputs or inputs[name].unit != "GeV":
            continue
        threshold = 500 * inputs[name].default
        if isinstance(setting, float):
            is_too_large = setting > threshold
        elif setting.is_constraint:
            marginal = setting if isinstance(setting, Prior) else setting.marginal(k)
            is_too_large = bool(marginal.cdf(threshold) < 0.5)
        else:
            is_too_large = setting.ranges[k][0] > threshold
        if is_too_large:
            raise InputError(
                f"{name} is about 1000 times its measured value, {inputs[name].default:g}, "
                "as if it were in MeV; give it in GeV",
                entry.location,
            )


def measured_inputs(data: Data, listed: Collection[str], theory: Theory) -> set[str]:
    """The inputs that are measured and not listed. Their flat ranges must hold the measurement."""
    unlisted = inputs_of(theory).keys() - listed
    for each in data:
        low, high = FLAT_RANGES.get(each.observable, (-math.inf, math.inf))
        if each.observable in unlisted and not low < each.value < high:
            raise InputError(
                f"{each.name} = {each.value:g} lies outside the default range of that input, "
                f"{low:g} to {high:g}; give {each.observable} a prior under [parameters]",
                each.location,
            )
    measured = {STANDS_FOR[theory.scheme].get(each.observable, each.observable) for each in data}
    return measured & unlisted


def priors_and_values(
    entries: list[ParameterEntry],
    model: Model,
    widths: Mapping[str, float],
    data: Data,
    sample_all_inputs: bool,
) -> tuple[dict[Key, Any], dict[str, float]]:
    """The priors in the order inputs, new physics, theory errors; and the fixed values."""
    listed = {name for entry in entries for name in names_of(entry.key)}
    inputs = inputs_of(model.theory)
    priors: dict[Key, Any] = {}
    values = {name: parameter.default for name, parameter in model.parameters.items()}
    for entry in entries:
        refuse_mev(entry, inputs)
        if isinstance(entry.setting, float):
            check_value(model, str(entry.key), entry.setting, entry.location)
            values[str(entry.key)] = entry.setting
        else:
            priors[entry.key] = physical(entry, model)
    priors |= {name: Gaussian(0.0, width) for name, width in widths.items() if name not in listed}
    free = (
        inputs.keys() - listed if sample_all_inputs else measured_inputs(data, listed, model.theory)
    )
    flat: dict[Key, Any] = {name: Flat(*FLAT_RANGES[name]) for name in inputs if name in free}
    priors |= flat
    if flat:
        shown = ", ".join(f"{name} = {prior}" for name, prior in flat.items())
        logger.info(f"Sampled, since they are measured and not listed: {shown}")
    if unlisted := [f"{name} = {values[name]:g}" for name in inputs if name not in listed | free]:
        logger.info(f"Fixed, since they are neither measured nor listed: {', '.join(unlisted)}")
    for scenario in model.scenarios:
        if listed.isdisjoint(names := scenario.record._fields):
            logger.info(
                f"Model {scenario.name} stays at its defaults, since [parameters] lists none of "
                f"its parameters, such as {names[0]}"
            )

    order = sorted(model.parameters, key=lambda name: name.startswith("theory_"))
    keys = sorted(priors, key=lambda key: order.index(names_of(key)[0]))
    sampled = {name for key in keys for name in names_of(key)}
    fixed = {name: value for name, value in values.items() if name not in sampled}
    return {key: priors[key] for key in keys}, fixed
