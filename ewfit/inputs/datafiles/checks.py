"""Finds data that would give a wrong fit: counted twice, or in the wrong unit."""

import contextlib
import math
from collections.abc import Iterable, Sequence

from ewfit.errors import InputError, warn
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.parsing.text import Node
from ewfit.physics.catalogue import find_quantity
from ewfit.physics.model import Model
from ewfit.prediction.predictions import full_point, predictions

# A value near a multiple of its prediction is in the wrong unit if it is this many errors off.
FAR = 10
SLIPS = {1000: "MeV or pb", 100: "percent", 10_000: "units of 10^-4", 0.001: "TeV"}
# In GeV. An error beyond this is more likely one in MeV, which would silently lose its weight.
LARGEST_ERRORS = {"mZ": 1.5, "mW": 4.0, "Gamma_Z": 1.0, "Gamma_W": 10.0, "mH": 50.0, "mt": 50.0}


def refuse_overlaps(sets: Sequence[tuple[Node, Sequence[Measurement]]]) -> None:
    """Refuse two sets that rest on the same experimental result."""
    users: dict[str, tuple[Node, Measurement]] = {}
    for entry, measurements in sets:
        for measurement in measurements:
            for result in measurement.contains:
                first, other = users.setdefault(result, (entry, measurement))
                if first is not entry:
                    # Two measurements of one name cannot be told apart to exclude one.
                    exclude = ", or exclude one of the measurements"
                    raise InputError(
                        f"the data sets {first.text()} and {entry.text()} overlap: {other.name} "
                        f"and {measurement.name} both contain {result}, which would be counted "
                        "twice; take one of the sets out with 'remove' under [data]"
                        + (exclude if other.name != measurement.name else ""),
                        entry.location,
                    )


def check_measurements(measurements: Iterable[Measurement], model: Model) -> None:
    """Refuse a measurement that the model does not predict, or whose unit is not the model's."""
    if not (data := list(measurements)):
        return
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
            _call_out_slip(measurement, expected[measurement.quantity], model)


def _call_out_slip(measurement: Measurement, prediction: float, model: Model) -> None:
    name, value, error = measurement.name, measurement.value, measurement.total_error
    wanted = model.quantity(measurement.quantity).unit
    remedy = f"give it in {wanted}" if wanted else "give it as a plain number"
    where = f"{measurement.location}: " if measurement.location else ""
    for factor, unit in SLIPS.items():
        if 0.5 < value / prediction / factor < 2:
            message = (
                f"{name} = {value:g} is about {factor:g} times its prediction, {prediction:.5g}, "
                f"as if it were in {unit}; {remedy}"
            )
            if abs(value - prediction) > FAR * error:
                raise InputError(message, measurement.location)
            if factor > 1:
                warn(where + message)
    if error > LARGEST_ERRORS.get(measurement.observable, math.inf) and value > prediction / 2:
        warn(f"{where}{name} has an error of {error:g} GeV; if that is in MeV, give it in GeV")
