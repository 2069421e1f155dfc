"""Projections: a future collider's errors, around central values that the model predicts."""

import dataclasses
import math
from collections.abc import Collection, Iterable, Mapping, Sequence

from ewfit.errors import InputError, Location, unknown_name, warn
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.checks import checked_data
from ewfit.inputs.datafiles.files import read_data
from ewfit.inputs.input_priors import FLAT_RANGES, priors_as_measurements
from ewfit.inputs.measurement import folded
from ewfit.inputs.problem import Problem
from ewfit.inputs.projections.colliders import HIGGS_RATES, Collider
from ewfit.inputs.shipped import DATA_FOLDER, shipped_colliders
from ewfit.physics.model import Model
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.physics.standard_model.scheme import inputs_of
from ewfit.prediction.predictions import full_point, predictions
from ewfit.stats.priors.joint import names_of

CENTRES = ("model", "sm")
TODAYS_INPUTS = {
    "mZ": "mZ_pdg_2026.yaml",
    "mH": "mH_pdg_2026.yaml",
    "mt": "mt_pdg_2026_as_pole.yaml",
    "alpha_s": "alpha_s_flag_2024.yaml",
    "dalpha_had5": "dalpha_had5_dhmz_2019.yaml",
    "mW": "mW_pdg_2026.yaml",
}

# How the reference of a projected measurement starts.
PROJECTED = "Projection, with errors from "


def unpredicted(collider: Collider, model: Model) -> list[str]:
    """The collider's measurements that the model, by its own account, cannot predict."""
    return [each.name for each in collider.data if model.refusal(each.quantity)]


def with_collider(
    data: Data, collider: Collider, model: Model, excluded: Collection[str] = ()
) -> Data:
    """The data with the collider's measurements, less those of today that give way to them.

    The new ones lie on the Standard Model until `at_predictions` moves them. The collider does
    not bring back the `excluded` observables.
    """
    for name, location in collider.replaces.items():
        if name != HIGGS_RATES and not model.refusal(name):
            model.quantity(name, location)
    if left_out := unpredicted(collider, model):
        reason = model.refusal(collider.data.find(left_out[0]).quantity)
        warn(f"the projection leaves out {', '.join(left_out)}, since {reason}")
    if collider.recalled:
        warn(
            f"{collider.title}'s errors of {', '.join(collider.recalled)} are recalled, "
            "and have not been checked against a source"
        )
    left_out += [each.name for each in collider.data if each.observable in excluded]
    future = checked_data(collider.data.dropping(left_out), model)
    kept = data.dropping(each.name for each in data if collider.supersedes(each.observable))
    return Data.join([future, kept])


def inputs_to_free(fixed: Mapping[str, float], measured: Collection[str]) -> list[str]:
    """The inputs that a fit fixes for want of data, as one to Higgs rates alone does.

    A collider's precision needs their errors. One that is fixed though measured is fixed by choice.
    """
    return [
        name
        for name, (low, high) in FLAT_RANGES.items()
        if name in fixed and name not in measured and low < fixed[name] < high
    ]


def todays_input(name: str) -> Data:
    return read_data(DATA_FOLDER / TODAYS_INPUTS[name])


def with_todays_inputs(problem: Problem, names: Iterable[str]) -> Problem:
    """The problem with today's measurement of each of these inputs, unless it has one."""
    missing = [todays_input(name) for name in names if not problem.data.matching(name)]
    return problem.replace(data=Data.join([problem.data, *missing]))


def warn_of_fixed_inputs(problem: Problem) -> None:
    if fixed := [name for name in inputs_of(problem.theory) if name in problem.fixed]:
        warn(f"the projected errors take {', '.join(fixed)} as known exactly, as the fit does")


def checked_centre(centre: str, location: Location | None = None) -> str:
    if centre.lower() not in CENTRES:
        raise unknown_name("centre", centre, CENTRES, location)
    return centre.lower()


def at_predictions(
    problem: Problem,
    at: Mapping[str, float],
    location: Location | None = None,
    centre: str = "model",
) -> Problem:
    """The problem with every central value at its prediction, Gaussian priors on inputs included.

    Parameters that are neither fixed nor named in `at` have their defaults. With the `centre`
    ``"sm"``, the predictions are the Standard Model's.
    """
    model = problem.model
    new = {each.name for scenario in model.scenarios for each in scenario.parameters}
    ignored = new if centre == "sm" else set()
    if named := [name for name in at if name in ignored]:
        raise InputError(
            f"data that are centred on the Standard Model have no true {named[0]}; "
            "leave that out, or centre them on the model",
            location,
        )
    for name in at.keys() & problem.fixed.keys():
        if at[name] != problem.fixed[name]:
            raise InputError(
                f"{name} is fixed at {problem.fixed[name]:g}, so the fit could not find "
                f"{at[name]:g}; give it a prior under [parameters]",
                location,
            )
    # A decoupled mass is often beyond its prior, and then the data are just the Standard Model's.
    decoupled = {
        name
        for name, each in model.parameters.items()
        if name in new and new.isdisjoint(at) and (each.has_sm_value or each.default == each.high)
    }
    problem = priors_as_measurements(problem)
    point = full_point(model, {**problem.fixed, **at})
    for key, prior in problem.priors.items():
        for name, (low, high) in zip(names_of(key), prior.ranges, strict=True):
            if name not in ignored | decoupled and not low <= point[name] <= high:
                raise InputError(
                    f"the projection is made at {name} = {point[name]:g}, outside its prior; "
                    f"choose a value from {low:g} to {high:g} for it",
                    location,
                )
    quantities = [each.quantity for each in problem.data]
    predict = _standard_predictions if ignored else predictions
    predicted = predict(model, point, quantities)
    if missing := [name for name, value in predicted.items() if not math.isfinite(value)]:
        raise InputError(
            f"{missing[0]} has no prediction at mH = {point['mH']:g}; exclude it or move mH",
            location,
        )
    moved = tuple(
        dataclasses.replace(
            each,
            value=predicted[each.quantity],
            reference=PROJECTED + (each.reference or "the fit"),
        )
        for each in problem.data
    )
    return problem.replace(data=Data(moved, problem.data.correlated_pairs), is_projection=True)


def _standard_predictions(
    model: Model, point: Mapping[str, float], names: Sequence[str]
) -> dict[str, float]:
    """What only a plug-in predicts is taken where its parameters have no effect."""
    inputs = {*inputs_of(model.theory), *THEORY_PARAMETERS}
    values = {name: x for name, x in point.items() if name in inputs}
    standard = Model((), dict.fromkeys(values), theory=model.theory)
    known = [name for name in names if name in values or standard.predicts(name)]
    found = predictions(standard, full_point(standard, values), known)
    if own := [name for name in names if name not in found]:
        found |= predictions(model, full_point(model, values), own)
    return found


def collider_title(problem: Problem) -> str:
    """Of the collider whose errors a projection has, or else nothing."""
    shipped = set(map(folded, shipped_colliders()))
    # A collider's rows carry its title, and those of a user's file are marked as independent.
    titles = [each.data_set for each in problem.data if folded(each.data_set) in shipped]
    titles += [each.data_set for each in reversed(problem.data.measurements) if each.independent]
    return titles[0] if titles and problem.is_projection else ""
