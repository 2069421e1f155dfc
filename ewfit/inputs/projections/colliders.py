"""Reads collider files: data files without central values."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np

from ewfit.errors import InputError, Location, unknown_name
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.files import data_from
from ewfit.inputs.datafiles.rows import declared_unit, split_name
from ewfit.inputs.datafiles.units import known_unit
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.parsing.forms import AnyCase, Flag, Form, Number, Raw, Text, fill
from ewfit.inputs.parsing.numbers import parse_error
from ewfit.inputs.parsing.text import Node
from ewfit.inputs.parsing.units import is_convertible, power_between, shifted
from ewfit.inputs.parsing.yaml_file import read_yaml
from ewfit.inputs.shipped import COLLIDER_FOLDER, find_collider_file
from ewfit.physics.catalogue import find_quantity
from ewfit.physics.higgs.names import parse_rate
from ewfit.physics.model import Model
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.physics.standard_model.theory_errors import SHARES_WITH, THEORY_SCENARIOS
from ewfit.prediction.predictions import full_point, predictions

# Under `replaces`, this stands for every signal strength and cross section of the Higgs boson.
HIGGS_RATES = "higgs_rates"
Role = Annotated[Literal["replace", "join"], AnyCase]


@dataclass(frozen=True)
class Collider:
    """The measurements that are expected, on the Standard Model, and the theory of their time.

    `replaces` has the observables whose measurements of today give way. `recalled` names the rows
    whose errors were not checked against a source. `theory_errors` are widths that stand in place
    of those of the scenario `theory`, and `extraction_errors` in place of any scenario's. With
    `fill_theory_errors`, an observable for which the scenario has no error takes today's.
    """

    name: str
    title: str
    reference: str = ""
    note: str = ""
    data: Data = field(default_factory=Data)
    replaces: Mapping[str, Location] = field(default_factory=dict, compare=False)
    recalled: tuple[str, ...] = ()
    theory: str = "present"
    theory_errors: Mapping[str, float] = field(default_factory=dict)
    extraction_errors: Mapping[str, float] = field(default_factory=dict)
    fill_theory_errors: bool = True
    path: Path | None = field(default=None, compare=False)

    @property
    def errors(self) -> dict[str, float]:
        """By observable, the error of its best measurement."""
        rows = sorted(self.data, key=lambda each: -each.error)
        return {each.observable: each.error for each in rows}

    def supersedes(self, observable: str) -> bool:
        is_rate = HIGGS_RATES in self.replaces and parse_rate(observable) is not None
        return is_rate or observable in self.replaces


TODAY = Collider("today", "Today")


class _ColliderFileForm(Form):
    title: Text = ""
    reference: Text = ""
    note: Text = ""
    theory: Raw | None = None
    theory_errors: Raw | None = None
    extraction_errors: Raw | None = None
    fill_theory_errors: Flag = True
    today: Role = "replace"
    replaces: Raw | None = None
    sqrt_s: Number | None = None
    unit: Raw | None = None
    measurements: Raw
    correlation: Raw | None = None
    blocks: Raw | None = None


class _RowForm(Form):
    observable: Text
    label: Text = ""
    error: Raw | None = None
    relative_error: Raw | None = None
    shared_errors: Raw | None = None
    unit: Raw | None = None
    sqrt_s: Number | None = None
    today: Role | None = None
    recalled: Flag = False
    reference: Text = ""
    note: Text = ""


def find_collider(
    name: str | Path, folder: Path = Path(), location: Location | None = None
) -> Collider:
    """A shipped collider, or the one in a file."""
    if str(name).lower() == TODAY.name:
        return TODAY
    return read_collider(find_collider_file(name, folder, location))


def read_collider(path: Path) -> Collider:
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(
            "a collider is described in a YAML file; 'ewfit init' copies examples to colliders/",
            Location(str(path)),
        )
    if (document := read_yaml(path)).is_blank:
        raise InputError("the file is empty; list its 'measurements'", document.location)
    entries = document.mapping("a collider file")
    file = fill(_ColliderFileForm, entries, document.location)
    nodes = file.measurements.items()
    rows = [_filled_row(node) for node in nodes]
    as_data = [_with_value(row, node, file) for row, node in zip(rows, nodes, strict=True)]
    shared = ("reference", "sqrt_s", "unit", "correlation", "blocks")
    content = {key: node for key, node in entries.items() if key.lower() in shared}
    content["measurements"] = Node(as_data, file.measurements.location)
    title = file.title or path.stem
    data = data_from(Node(content, document.location), title)

    replaces = {n.text(): n.location for n in (file.replaces.items() if file.replaces else [])}
    labels = {}
    for row, each, node in zip(rows, data, nodes, strict=True):
        if (row.today or file.today) == "replace":
            replaces[each.observable] = node.location
        elif not each.label:  # beside today's, it needs a name of its own
            labels[each.name] = path.stem
    # Only a user's rows are checked for slips, and none can be a copy of a real result.
    is_shipped = path.parent.resolve() == COLLIDER_FOLDER
    fields: dict[str, Any] = {"location": None} if is_shipped else {"independent": True}
    marked = tuple(dataclasses.replace(each, **fields) for each in data)
    data = Data(marked, data.correlated_pairs).relabelled(labels)
    return Collider(
        path.stem,
        title,
        file.reference,
        file.note,
        data,
        replaces,
        tuple(name for name, row in zip(data.names, rows, strict=True) if row.recalled),
        _theory_scenario(file.theory),
        _widths(file.theory_errors, "theory error", _theory_units()),
        _widths(file.extraction_errors, "extraction error", _extracted_units(data)),
        file.fill_theory_errors,
        path,
    )


def _filled_row(node: Node) -> _RowForm:
    entries = node.mapping("a measurement")
    if "value" in map(str.lower, entries):
        raise InputError(
            "a collider's measurement has no 'value', since it is centred on a prediction; "
            "leave that out, or, if this is a real result, add the file under [data]",
            node.location,
        )
    row = fill(_RowForm, entries, node.location)
    if row.error and row.relative_error:
        raise InputError("give either 'error' or 'relative_error', not both", node.location)
    if not (row.error or row.relative_error or row.shared_errors):
        raise InputError(f"{row.observable} has no error; give one, as 'error'", node.location)
    return row


def _with_value(row: _RowForm, node: Node, file: _ColliderFileForm) -> Node:
    """The row as a data file would have it, at the Standard Model's prediction."""
    own = ("today", "recalled", "relative_error")
    entries = {k: n for k, n in node.mapping("a measurement").items() if k.lower() not in own}
    value = _standard_value(row, file, node.location)
    shared = row.shared_errors.mapping("shared_errors").values() if row.shared_errors else ()
    if not value and (row.relative_error or any("%" in each.text() for each in shared)):
        raise InputError(
            f"{row.observable} has no value in the Standard Model for an error to be a share of; "
            "check its name, or give the absolute size of the error",
            node.location,
        )
    if row.error and any("%" in each.text() for each in row.error.items()):
        raise InputError(
            f"{row.observable} has an error in percent; give a share of the value as "
            "'relative_error', and an absolute error as a plain number",
            node.location,
        )
    if row.relative_error:
        share = parse_error(row.relative_error.text(), node.location)
        if (share.notation != "percent" and share.error_up >= 1) or share.unit:
            raise InputError("write a relative error as 2.5% or as 0.025", node.location)
        size = math.hypot((share.error_up + share.error_down) / 2, share.flat_error / 3**0.5)
        entries["error"] = Node(repr(abs(value) * size), node.location)
    entries["value"] = Node(np.format_float_positional(value, trim="0"), node.location)
    return Node(entries, node.location)


def _standard_value(row: _RowForm, file: _ColliderFileForm, location: Location) -> float:
    """In the row's unit. A plug-in's observable has none, and stands at zero for now."""
    observable, sqrt_s = split_name(row.observable)[0], row.sqrt_s or file.sqrt_s
    try:
        name = Measurement(observable, 0, 1, 1, sqrt_s=sqrt_s).quantity
    except InputError as error:
        raise InputError(error.message, location) from None
    if (quantity := find_quantity(name)) is None:
        return 0.0
    standard = Model()
    value = predictions(standard, full_point(standard, {}), [name])[name]
    unit = declared_unit(node) if (node := row.unit or file.unit) else ""
    if unit and is_convertible(quantity.unit, unit):
        return shifted(value, power_between(quantity.unit, unit))
    return value


def _theory_scenario(node: Node | None) -> str:
    name = node.text().lower() if node else TODAY.theory
    if node and name not in THEORY_SCENARIOS:
        raise unknown_name("theory scenario", name, THEORY_SCENARIOS, node.location)
    return name


def _theory_units() -> dict[str, str]:
    return {name: each.unit for name, each in THEORY_PARAMETERS.items()}


def _extracted_units(data: Data) -> dict[str, str]:
    """Observables that share an error go by one name, as R_e, R_mu and R_tau do by R_l."""
    return {
        SHARES_WITH.get(each.observable, each.observable): known_unit(each) or "" for each in data
    }


def _widths(node: Node | None, kind: str, units: Mapping[str, str]) -> dict[str, float]:
    widths = {}
    for name, entry in (node.mapping(f"each {kind}") if node else {}).items():
        if name[:1].isdigit():
            raise InputError(f"{name!r} is no name; use a decimal point", entry.location)
        if name not in units:
            raise unknown_name(kind, name, units, entry.location)
        error, unit = parse_error(entry.text(), entry.location), units[name]
        is_plain = error.error_up == error.error_down and not error.flat_error
        has_its_unit = not error.unit or (unit and is_convertible(error.unit, unit))
        if not (is_plain and has_its_unit) or error.notation == "percent":
            raise InputError(
                f"give {name} as one number, {f'in {unit}' if unit else 'with no unit'}",
                entry.location,
            )
        widths[name] = (error.in_unit(unit) if error.unit else error).error_up
    return widths
