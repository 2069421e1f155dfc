"""A model's scenarios at a single point, in plain Python, which compiles nothing."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

from ewfit.errors import InputError
from ewfit.physics.combination import combine
from ewfit.physics.context import context, lacks_real_angle
from ewfit.physics.model import Model
from ewfit.physics.scenario import Scenario
from ewfit.physics.shifted import shifted
from ewfit.physics.shifts import Shifts
from ewfit.physics.standard_model.electroweak import Electroweak
from ewfit.physics.standard_model.parameters import Inputs
from ewfit.prediction.plugin_errors import checked


class RuledOut(InputError):
    """The model has no prediction at this point."""


def call(scenario: Scenario, function: Callable[..., Any], kind: type, *arguments: Any) -> Any:
    return (checked(function, kind, scenario.file) if scenario.file else function)(*arguments)


def scenario_values(
    model: Model, values: Mapping[str, float], inputs: Inputs, standard: Electroweak
) -> tuple[Shifts, Electroweak, dict[str, float]]:
    """The combined shifts, the shifted observables and the scenarios' own observables.

    `values` has every parameter of the model.
    """
    if not model.scenarios:
        return Shifts(), standard, {}
    sm = context(inputs, standard)
    if lacks_real_angle(sm.s2, sm.mW, sm.mZ):
        raise RuledOut(f"there is no real weak angle at mZ = {sm.mZ:g}; check the inputs")

    given = {}
    for scenario in model.scenarios:
        known = {**scenario.unlisted, **values}
        p = given[scenario] = scenario.record(*(float(known[n]) for n in scenario.record._fields))
        if scenario.allowed and not call(scenario, scenario.allowed, bool, p, sm):
            rule = (scenario.allowed.__doc__ or "Choose another point.").strip()
            raise RuledOut(f"model {scenario.name} rules out these parameters. {rule}")

    each_shifts = [call(scenario, scenario.shifts, Shifts, p, sm) for scenario, p in given.items()]
    shifts = functools.reduce(combine, each_shifts)
    predicted = shifted(standard, sm, shifts)
    own = {}
    for scenario, p in given.items():
        for each in scenario.observables:
            arguments = (p, sm, predicted) if each.takes_predictions else (p, sm)
            own[each.quantity.name] = float(call(scenario, each.function, float, *arguments))
    return shifts, predicted, own
