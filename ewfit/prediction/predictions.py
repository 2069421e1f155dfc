"""A model's predictions at a point that the user names. Nothing is compiled for it."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from ewfit.errors import InputError, Location
from ewfit.physics.model import Model
from ewfit.physics.sector import FormulaSector
from ewfit.physics.standard_model.sectors import STANDARD, unphysical
from ewfit.prediction.plan import Plan, call_formula

# In GeV. A mass must be positive, and this much keeps every power of it finite.
LIGHTEST = 1e-6


def check_value(model: Model, name: str, value: float, location: Location | None = None) -> None:
    """Refuse an unknown parameter, and a value that it cannot have."""
    parameter = model.parameter(name, location)
    low = LIGHTEST if name in ("mZ", "mH", "mt") else parameter.low
    if not math.isfinite(value):
        raise InputError(f"{name} = {value} is not a finite number", location)
    if not low <= value <= parameter.high:
        raise InputError(
            f"{name} = {value:g} is unphysical; give a value from {low:g} to {parameter.high:g} "
            f"{parameter.unit}".rstrip(),
            location,
        )


def full_point(model: Model, values: Mapping[str, float]) -> dict[str, float]:
    """Every parameter: these values, and the defaults of the others."""
    for name, value in values.items():
        check_value(model, name, value)
    return {name: float(values.get(name, each.default)) for name, each in model.parameters.items()}


def call_strictly(sector: FormulaSector, *arguments: Any) -> Any:
    """Also refuses a mass, width or angle of the Standard Model that cannot be."""
    given = call_formula(sector, *arguments)
    if sector.result == STANDARD:
        for name, value in given._asdict().items():
            highest = 1 if name.startswith("sin2") else math.inf
            if name.startswith(("mW", "Gamma", "sin2")) and (value <= 0 or value >= highest):
                raise InputError(unphysical(name, value))
    return given


def predictions(
    model: Model, point: Mapping[str, float], names: Iterable[str], R_l: str | None = None
) -> dict[str, float]:
    """The named quantities at a `full_point`. One that has no formula there is NaN."""
    plan = Plan(model.with_R_l(R_l), names)
    try:
        values = plan.at(point, call_strictly)
    except ArithmeticError as error:
        raise InputError(
            "the formulas have no finite result at this point; move it closer to the Standard Model"
        ) from error
    return {name: values[name] for name in plan.names}
