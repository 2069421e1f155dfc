"""A model's predictions at points that the user names. Nothing is compiled for a single one."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError, Location
from ewfit.physics.model import Model
from ewfit.physics.sector import FormulaSector
from ewfit.physics.standard_model.sectors import DISTINCT, STANDARD, unphysical
from ewfit.prediction.plan import Plan, call_formula
from ewfit.prediction.predictor import Predictor

# In GeV. A mass must be positive, and this much keeps every power of it finite.
LIGHTEST = 1e-6
# Inputs that put one of these at or past an end of its range are slips, such as a mass in MeV.
POSSIBLE = {
    f"standard.{name}": (0.0, 1.0 if name.startswith("sin2") else math.inf)
    for name in STANDARD.kind._fields
    if name.startswith(("mW", "Gamma", "sin2"))
}


def check_value(model: Model, name: str, value: float, location: Location | None = None) -> None:
    """Refuse an unknown parameter, and a value that it cannot have."""
    parameter = model.parameter(name, location)
    low = LIGHTEST if name in ("mZ", "mH", "mt", "mW") else parameter.low
    if not math.isfinite(value):
        raise InputError(f"{name} = {value} is not a finite number", location)
    if not low <= value <= parameter.high:
        ends = f"{low:g} to {parameter.high:g} {parameter.unit}".rstrip()
        raise InputError(
            f"{name} = {value:g} is {parameter.beyond_range}; give a value from {ends}", location
        )


def full_point(model: Model, values: Mapping[str, float]) -> dict[str, float]:
    """Every parameter: these values, and the defaults of the others."""
    for name, value in values.items():
        check_value(model, name, value)
    return {name: float(values.get(name, each.default)) for name, each in model.parameters.items()}


def call_strictly(sector: FormulaSector, *arguments: Any) -> Any:
    """Also refuses a mass, width or angle of the Standard Model that cannot be."""
    given = call_formula(sector, *arguments)
    if sector.result in DISTINCT:
        for name, value in given._asdict().items():
            ends = POSSIBLE.get(f"standard.{name}")
            if ends and (value <= ends[0] or value >= ends[1]):
                raise InputError(unphysical(name, value))
    return given


def predictions(model: Model, point: Mapping[str, float], names: Iterable[str]) -> dict[str, float]:
    """The named quantities at a `full_point`. One that has no formula there is NaN."""
    plan = Plan(model, names)
    try:
        values = plan.at(point, call_strictly)
    except ArithmeticError as error:
        raise InputError(
            "the formulas have no finite result at this point; move it closer to the Standard Model"
        ) from error
    return {name: values[name] for name in plan.names}


def predictions_at_points(
    model: Model, values: Mapping[str, Floats], names: Iterable[str]
) -> dict[str, Floats]:
    """The same for arrays, which broadcast. A point that `predictions` would refuse gives NaN."""
    for name, each in values.items():
        for extreme in (each.min(), each.max()) if each.size else ():
            check_value(model, name, float(extreme))
    names = list(names)
    found = Predictor(model, [*names, *POSSIBLE]).evaluate(values)
    is_possible = np.all(
        [(low < found[n]) & (found[n] < high) for n, (low, high) in POSSIBLE.items()], axis=0
    )
    given = {name: each.default for name, each in model.parameters.items()} | dict(values)
    return {
        name: np.full(is_possible.shape, given[name])
        if name in given
        else np.where(is_possible, found[name], np.nan)
        for name in names
    }
