"""Every observable at one point, or at arrays of points, without a fit."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats
from ewfit.errors import InputError, unknown_name, warn
from ewfit.inputs.points.point import model_and_values
from ewfit.physics.catalogue import exceeded_ranges
from ewfit.physics.model import Model
from ewfit.physics.off_peak.catalogue import AT_LEP2
from ewfit.physics.quantity import Quantity
from ewfit.physics.scenario import Conventions, conventions_of
from ewfit.physics.standard_model.scheme import DALPHA
from ewfit.physics.theory import Theory
from ewfit.prediction import first_order
from ewfit.prediction.predictions import full_point, predictions, predictions_at_points
from ewfit.serialise import jsonable

ModelName = str | os.PathLike[str]
# Warnings name these long families as a whole.
FAMILY = re.compile(r"(mu|BR_H|Gamma_H|gV|gA|sigma(?!_had)|AFB_mumu|AFB_tautau)_.*")


@dataclass(frozen=True)
class Prediction(Mapping[str, Any]):
    """The observables by name: numbers, or arrays if arrays were given. NaN where there is none."""

    model: str
    parameters: dict[str, Any]
    observables: dict[str, Any]
    extrapolated: tuple[str, ...]
    """The observables whose formulas are used outside their ranges."""
    quantities: dict[str, Quantity] = field(repr=False)
    warnings: tuple[str, ...] = ()
    theory: Theory = field(default_factory=Theory)
    conventions: Conventions | None = None

    def __getitem__(self, name: str) -> Any:
        """The value of an observable."""
        if name not in self.observables:
            raise unknown_name("observable", name, self.observables)
        return self.observables[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.observables)

    def __len__(self) -> int:
        return len(self.observables)

    def __contains__(self, name: object) -> bool:
        return name in self.observables

    def get(self, name: str, default: Any = None) -> Any:
        return self.observables.get(name, default)

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        fields = {key: value for key, value in vars(self).items() if key != "quantities"}
        return jsonable(fields | {"conventions": self.conventions and self.conventions.values})


def listed(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(FAMILY.sub(r"\1_*", n) if FAMILY.match(n) else n for n in names))


def at_points(where: Any) -> str:
    return f" at {np.sum(where)} of {np.size(where)} points" if np.ndim(where) else ""


def withhold_failures(model: Model, values: dict[str, Floats]) -> Iterator[str]:
    """Where first order has failed, refuse a single point, and blank one of many. Yields why."""
    own = [name for name in model.observables if name not in model.parameters]
    if first := next(first_order.excessive_changes(values), None):
        name, change, _ = first
        if not np.ndim(change):
            raise InputError(
                f"this point moves {name} by {change:+.0%}, but model {model.name} is kept to "
                f"first order, which fails past {first_order.MOST_CHANGE[name]:.0%}; "
                "choose a point closer to the Standard Model"
            )
        where = np.any([each for *_, each in first_order.excessive_changes(values)], axis=0)
        values |= {name: np.where(where, np.nan, values[name]) for name in own}
        yield f"first order fails{at_points(where)}, which have no prediction"
    impossible = {
        name: where
        for name in own
        if name not in model.own_observables
        and np.any(where := first_order.is_impossible(name, values[name]))
    }
    if impossible:
        values |= {name: np.where(at, np.nan, values[name]) for name, at in impossible.items()}
        yield (
            f"the shifts are too large for a linear form, and make {listed(impossible)} negative "
            f"or impossible{at_points(np.any(list(impossible.values()), axis=0))}; "
            "those values are left out"
        )


def range_warnings(
    model: Model, values: Mapping[str, Floats], extrapolated: dict[str, None]
) -> Iterator[str]:
    """Why values are extrapolated or missing. The first kind are added to `extrapolated`."""
    missing = {name: ~np.isfinite(values[name]) for name in model.observables}
    for name, (low, high), where, _ in exceeded_ranges(model.parameters.values(), values):
        yield (
            f"{name} is outside {low:.4g} to {high:.4g}{at_points(where)}, where the expansion of "
            f"model {model.name} fails, so all predictions are extrapolated"
        )
        extrapolated |= dict.fromkeys(n for n in model.observables if n not in model.parameters)
    for gap in model.gaps(model.observables):
        if np.any(where := (gap.low < values[gap.parameter]) & (values[gap.parameter] < gap.high)):
            yield f"there is {gap.explanation}{at_points(where)}"
            missing |= {n: at & ~where for n, at in missing.items() if n in AT_LEP2 or not gap.lep2}
    inputs = {**values, "dalpha_had5": values[DALPHA]}
    for name, (low, high), where, affected in exceeded_ranges(model.observables.values(), inputs):
        subject = name if np.ndim(where) else f"{name} = {inputs[name]:g}"
        if name == "dalpha_had5" and model.theory.scheme == "mW":
            subject += ", which this mW implies in the Standard Model,"
        cause = f"{subject} is outside {low:g} to {high:g}{at_points(where)}"
        if stretched := [each for each in affected if np.any(where & np.isfinite(values[each]))]:
            yield f"{cause}, so these are extrapolated: {listed(stretched)}"
            extrapolated |= dict.fromkeys(stretched)
        elif absent := [each for each in affected if np.any(where & missing[each])]:
            yield f"{cause}, so there is no prediction for {listed(absent)}"
            missing |= {each: missing[each] & ~where for each in absent}
    if rest := {name: where for name, where in missing.items() if where.any()}:
        place = at_points(np.any(list(rest.values()), axis=0)) or " at this point"
        yield f"there is no prediction{place} for {listed(rest)}"


def predict(
    values: Mapping[str, ArrayLike] | None = None,
    model: ModelName | Sequence[ModelName] = "sm",
    *,
    R_l: str | None = None,
    overrides: Iterable[str] | Mapping[str, Any] = (),
) -> Prediction:
    """Predict every observable of `model`: a scenario's name, a plug-in's path, or several.

    Parameters not among `values` take today's central value, or their Standard Model value. Arrays
    broadcast, and may be the columns of a DataFrame. `overrides` are those of ``--set``.
    """
    entries = [model] if isinstance(model, str | os.PathLike) else model
    loaded, given = model_and_values([os.fspath(each) for each in entries], values, overrides, R_l)
    names = [*loaded.parameters, *loaded.observables, *first_order.NEEDS, DALPHA]
    is_single = not any(each.ndim for each in given.values())
    if is_single:
        point = full_point(loaded, {name: float(each) for name, each in given.items()})
        found = {name: np.array(x) for name, x in predictions(loaded, point, names).items()}
    else:
        found = predictions_at_points(loaded, given, names)

    extrapolated: dict[str, None] = {}
    as_computed = dict(found)
    messages = [*withhold_failures(loaded, found)]
    messages += range_warnings(loaded, as_computed, extrapolated)
    for message in messages:
        warn(message)
    parameters, observables = (
        {name: float(found[name]) if is_single else found[name] for name in group}
        for group in (loaded.parameters, loaded.observables)
    )
    quantities = {**loaded.parameters, **loaded.observables}
    stated = conventions_of(loaded.scenarios, loaded.theory)
    marks = tuple(extrapolated), quantities, tuple(messages)
    return Prediction(loaded.name, parameters, observables, *marks, loaded.theory, stated)
