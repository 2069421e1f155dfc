"""Every observable at one point, without a fit."""

import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ewfit.errors import unknown_name, warn
from ewfit.inputs.plugins.sources import load_model, model_source
from ewfit.physics.catalogue import exceeded_ranges
from ewfit.physics.quantity import Quantity
from ewfit.prediction.predictions import full_point, predictions
from ewfit.serialise import jsonable

ModelName = str | os.PathLike[str]
# Warnings name these long families as a whole.
FAMILY = re.compile(r"(mu|BR_H|Gamma_H|gV|gA|sigma(?!_had))_.*")
POSITIVE = ("mW", "Gamma_", "BR_", "sigma_", "mu_")


@dataclass(frozen=True)
class Prediction:
    """An observable that has no formula at this point is NaN."""

    model: str
    parameters: dict[str, float]
    observables: dict[str, float]
    extrapolated: tuple[str, ...]
    """The observables whose formulas are used outside their ranges."""
    quantities: dict[str, Quantity] = field(repr=False)

    def __getitem__(self, name: str) -> float:
        """The value of an observable."""
        if name not in self.observables:
            raise unknown_name("observable", name, self.observables)
        return self.observables[name]

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return jsonable({key: value for key, value in vars(self).items() if key != "quantities"})


def listed(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(FAMILY.sub(r"\1_*", n) if FAMILY.match(n) else n for n in names))


def predict(
    values: Mapping[str, float] | None = None,
    model: ModelName | Sequence[ModelName] = "sm",
    *,
    R_l: str = "massless",
) -> Prediction:
    """Predict every observable of `model`: a scenario's name, a plug-in's path, or several.

    Parameters not among `values` take today's central value, or their Standard Model value.
    """
    values = values or {}
    entries = [model] if isinstance(model, str | os.PathLike) else model
    loaded = load_model([model_source(os.fspath(each), Path()) for each in entries], values)
    point = full_point(loaded, values)
    observables = predictions(loaded, point, loaded.observables, R_l)
    missing = dict.fromkeys(name for name, value in observables.items() if not math.isfinite(value))

    extrapolated: dict[str, None] = {}
    for name, (low, high), _, affected in exceeded_ranges(loaded.observables.values(), point):
        cause = f"{name} = {point[name]:g} is outside {low:g} to {high:g}"
        if stretched := [each for each in affected if math.isfinite(observables[each])]:
            warn(f"{cause}, so these are extrapolated: {listed(stretched)}")
            extrapolated |= dict.fromkeys(stretched)
        elif absent := [each for each in affected if each in missing]:
            warn(f"{cause}, so there is no prediction for {listed(absent)}")
            missing = {each: None for each in missing if each not in absent}
    if missing:
        warn(f"there is no prediction at this point for {listed(missing)}")
    impossible = [
        name
        for name, value in observables.items()
        if value < 0 and name.startswith(POSITIVE) and name not in loaded.own_observables
    ]
    if impossible:
        warn(f"the shifts are too large for a linear form, and make {listed(impossible)} negative")
    quantities = {**loaded.parameters, **loaded.observables}
    return Prediction(loaded.name, point, observables, tuple(extrapolated), quantities)
