"""Finds data that would give a wrong fit: counted twice, or in the wrong unit."""

import contextlib
from collections.abc import Sequence

from ewfit.errors import InputError
from ewfit.inputs.data import Data
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.predictions import full_point, predictions
from ewfit.inputs.text import Node
from ewfit.physics.catalogue import find_quantity
from ewfit.physics.model import Model

# A value is in the wrong unit if it is this many errors from the prediction, and near a multiple.
FAR = 10
SLIPS = {1000: "MeV or pb", 100: "percent", 0.001: "TeV"}


def refuse_overlaps(sets: Sequence[tuple[Node, Sequence[Measurement]]]) -> None:
    """Refuse two sets that rest on the same experimental result."""
    users: dict[str, tuple[Node, Measurement]] = {}
    for entry, measurements in sets:
        for measurement in measurements:
            for result in measurement.contains:
                first, other = users.setdefault(result, (entry, measurement))
                if first is not entry:
                    raise InputError(
                        f"the data sets {first.text()} and {entry.text()} overlap: {other.name} "
                        f"and {measurement.name} both contain {result}, which would be counted "
                        "twice; remove one of the sets, or exclude one of the measurements",
                        entry.location,
                    )


def check_measurements(data: Data, model: Model) -> None:
    """Refuse a measurement that the model does not predict, or whose unit is not the model's."""
    for measurement in data:
        try:
            quantity = model.quantity(measurement.quantity)
        except InputError as error:
            raise InputError(error.message, measurement.location) from None
        if measurement.stated_unit not in (None, quantity.unit):
            unit = f"is in {quantity.unit}" if quantity.unit else "has no unit"
            raise InputError(f"{measurement.name} {unit}; leave the unit out", measurement.location)
    standard = Model()
    names = {each.quantity for each in data if find_quantity(each.quantity)}
    expected = predictions(standard, full_point(standard, {}), names)
    for measurement in data:
        with contextlib.suppress(KeyError, ZeroDivisionError):
            refuse_slip(measurement, expected[measurement.quantity], model)


def refuse_slip(measurement: Measurement, prediction: float, model: Model) -> None:
    if abs(measurement.value - prediction) < FAR * measurement.total_error:
        return
    for factor, unit in SLIPS.items():
        if 0.5 < measurement.value / prediction / factor < 2:
            wanted = model.quantity(measurement.quantity).unit
            raise InputError(
                f"{measurement.name} = {measurement.value:g} is about {factor:g} times its "
                f"prediction, {prediction:.5g}, as if it were in {unit}; "
                f"give it {f'in {wanted}' if wanted else 'as a plain number'}",
                measurement.location,
            )
