"""Brings measurements to the unit of their observable."""

import dataclasses

from ewfit.errors import InputError
from ewfit.inputs.data import Data
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.parsing.units import is_convertible, power_between, shifted
from ewfit.physics.catalogue import find_quantity


def known_unit(measurement: Measurement) -> str | None:
    """The unit of a shipped observable, or "" if it has none. Any other is for its model to say."""
    quantity = find_quantity(measurement.quantity)
    return quantity.unit if quantity else None


def in_unit(measurement: Measurement, unit: str) -> Measurement:
    """The measurement in its observable's `unit`. Without a stated one, it is in that already."""
    stated = measurement.stated_unit
    if not stated or stated == unit:
        return measurement
    if not is_convertible(stated, unit):
        wanted = f"is in {unit}" if unit else "has no unit"
        raise InputError(
            f"{measurement.name} {wanted}, and cannot be given in {stated}; leave the unit out",
            measurement.location,
        )
    power = power_between(stated, unit)
    return dataclasses.replace(
        measurement,
        value=shifted(measurement.value, power),
        error_up=shifted(measurement.error_up, power),
        error_down=shifted(measurement.error_down, power),
        flat_error=shifted(measurement.flat_error, power),
        shared_errors=tuple((s, shifted(shift, power)) for s, shift in measurement.shared_errors),
        stated_unit=unit,
        last_place=None if measurement.last_place is None else measurement.last_place + power,
    )


def in_common_unit(data: Data) -> tuple[Data, str]:
    """The measurements of one observable in one unit: its own, or else the first that is stated."""
    if (unit := known_unit(data.measurements[0])) is None:
        stated = next((each for each in data if each.stated_unit), None)
        bare = next((each for each in data if not each.stated_unit), None)
        unit = stated.stated_unit or "" if stated else ""
        if stated and bare:
            raise InputError(
                f"{bare.name} has no unit, but {stated.name} is in {unit}; "
                "write the unit of every row, or of none",
                bare.location,
            )
    return Data(tuple(in_unit(each, unit) for each in data), data.correlated_pairs), unit
