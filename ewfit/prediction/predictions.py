"""A model's predictions at a point that the user names. Nothing is compiled for it."""

import math
from collections.abc import Iterable, Mapping

from ewfit.errors import InputError, Location, unknown_name
from ewfit.physics.higgs.observables import higgs_observables
from ewfit.physics.model import Model
from ewfit.physics.standard_model.couplings import couplings
from ewfit.physics.standard_model.electroweak import R_L_FIELDS, electroweak
from ewfit.physics.standard_model.parameters import Inputs, TheoryErrors
from ewfit.prediction.scenario_values import scenario_values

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


def predictions(
    model: Model, point: Mapping[str, float], names: Iterable[str], R_l: str | None = None
) -> dict[str, float]:
    """The named quantities at a `full_point`. One that has no formula there is NaN."""
    R_l = R_l or model.theory.R_l
    if R_l not in R_L_FIELDS:
        raise unknown_name("definition of R_l", R_l, R_L_FIELDS)
    names = list(names)
    inputs = Inputs(*(point[name] for name in Inputs._fields))
    try:
        standard = electroweak(inputs, TheoryErrors(*(point[n] for n in TheoryErrors._fields)))
        for name, value in standard._asdict().items():
            is_angle = name.startswith("sin2")
            if name.startswith(("mW", "Gamma", "sin2")) and (
                value <= 0 or (is_angle and value >= 1)
            ):
                shown = ", ".join(f"{key} = {each:g}" for key, each in inputs._asdict().items())
                raise InputError(
                    f"these inputs are unphysical, as they give {name} = {value:.4g}: {shown}; "
                    "check them, with masses in GeV"
                )
        shifts, shifted, own = scenario_values(model, point, inputs, standard)
        found = shifted._asdict() | couplings(inputs, shifted)._asdict()
        found |= higgs_observables(names, inputs, shifts) | own | dict(point)
    except ArithmeticError as error:
        raise InputError(
            "the formulas have no finite result at this point; move it closer to the Standard Model"
        ) from error
    found["R_l"] = found[R_L_FIELDS[R_l]]
    return {name: found[name] for name in names}
