"""Refuses data that would give a wrong fit: in the wrong unit, or counted twice."""

import functools
from collections.abc import Iterable

from ewfit.errors import InputError
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.overlaps import is_users, refuse_double_counting, shipped_measurements
from ewfit.inputs.datafiles.units import in_unit
from ewfit.inputs.measurement import Measurement
from ewfit.physics.catalogue import find_quantity
from ewfit.physics.model import Model
from ewfit.prediction.predictions import full_point, predictions

# A value near a multiple of its prediction is in the wrong unit, whatever unit is written, if it
# is this many errors off.
FAR = 10
SLIPS = {1000: "MeV or pb", 100: "percent", 10_000: "units of 10^-4", 0.001: "TeV"}
# An error of a mass or a width that is this many times the shipped one is more likely in MeV.
LARGEST_ERROR_RATIO = 100


def checked_data(data: Data, model: Model) -> Data:
    """The data of a fit in the model's units, unless something in them is to be refused."""
    converted = tuple(in_unit(each, _unit_in(model, each)) for each in data)
    data = Data(converted, data.correlated_pairs)
    check_measurements(data, model)
    refuse_double_counting(data)
    return data


def check_measurements(measurements: Iterable[Measurement], model: Model) -> None:
    """Refuse a measurement that the model does not predict, or whose unit is not the model's."""
    if not (data := list(measurements)):
        return
    units = [_unit_in(model, each) for each in data]
    standard = Model()
    names = {each.quantity for each in data if find_quantity(each.quantity)}
    expected = predictions(standard, full_point(standard, {}), names)
    for each, unit in zip(data, units, strict=True):
        if each.stated_unit not in (None, unit) and (each.stated_unit or each.quantity in names):
            wanted = f"is in {unit}; give it in that" if unit else "has no unit; leave the unit out"
            raise InputError(f"{each.name} {wanted}", each.location)
        if each.quantity in expected:
            _refuse_slip_in_value(each, expected[each.quantity], unit)
        if each.stated_unit is None and is_users(each):
            _refuse_slip_in_error(each, expected.get(each.quantity), unit)


def _unit_in(model: Model, measurement: Measurement) -> str:
    try:
        return model.quantity(measurement.quantity).unit
    except InputError as error:
        raise InputError(error.message, measurement.location) from None


def _refuse_slip_in_value(measurement: Measurement, prediction: float, unit: str) -> None:
    name, value = measurement.name, measurement.value
    for factor, slip in SLIPS.items():
        if prediction and 0.5 < value / prediction / factor < 2:
            message = (
                f"{name} = {value:g} is about {factor:g} times its prediction, {prediction:.5g}, "
                f"as if it were in {slip}; give it {f'in {unit}' if unit else 'as a plain number'}"
            )
            if factor < 1 and measurement.stated_unit == "GeV":
                message += ". A unit at the end applies to the value too: write 80.4 GeV ± 9 MeV"
            if abs(value - prediction) > FAR * measurement.total_error:
                raise InputError(message, measurement.location)
            if factor > 1 and measurement.stated_unit is None:
                raise InputError(f"{message}. {_if_meant(measurement, unit)}", measurement.location)


def _refuse_slip_in_error(measurement: Measurement, prediction: float | None, unit: str) -> None:
    """An error in the wrong unit would silently take the measurement's weight away."""
    name, error = measurement.name, measurement.total_error
    size = max(measurement.value, error, measurement.limit)
    if unit == "GeV" and prediction and error > _largest_error(measurement.observable, prediction):
        cause = f"{name} has an error of {error:g} GeV; if that is in MeV, write {error / 1e3:g}"
    elif not unit and name.startswith("BR_") and size > 1:
        cause = f"{name} is a fraction, which cannot exceed 1; if this is in percent, write the %"
    else:
        return
    raise InputError(f"{cause}. {_if_meant(measurement, unit)}", measurement.location)


@functools.cache
def _largest_error(observable: str, prediction: float) -> float:
    """Where no measurement is shipped, an error may be as large as the quantity itself."""
    errors = [LARGEST_ERROR_RATIO * each.total_error for each in shipped_measurements(observable)]
    return min(errors, default=prediction)


def _if_meant(measurement: Measurement, unit: str) -> str:
    text = measurement.value_text()
    if measurement.is_limit:
        stated = text.replace(" @", f" {unit or 'x 10^0'} @")
    else:
        stated = f"{text} {unit}" if unit else f"({text}) x 10^0"
    return f"If it is meant as it stands, say so with '{stated}'"
