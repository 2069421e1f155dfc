"""Reads and writes data files."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from ewfit.errors import InputError, Location
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles import correlation
from ewfit.inputs.datafiles.csv_file import read_csv
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.parsing.forms import Form, Number, Raw, Text, fill
from ewfit.inputs.parsing.numbers import Estimate, parse_errors, parse_estimate, parse_number
from ewfit.inputs.parsing.text import Node, write_text
from ewfit.inputs.parsing.yaml_file import read_yaml
from ewfit.inputs.shipped import find_data

_TABLE_SUFFIXES = (".csv", ".tsv", ".txt")


class _File(Form):
    title: Text = ""
    reference: Text = ""
    note: Text = ""
    sqrt_s: Number | None = None
    contains: Raw | None = None
    measurements: Raw
    correlation: Raw | None = None


class _Row(Form):
    observable: Text
    label: Text = ""
    value: Raw
    error: Raw | None = None
    error_up: Number | None = None
    error_down: Number | None = None
    flat_error: Number = 0.0
    error_on_error: Number = 0.0
    shared_errors: Raw | None = None
    sqrt_s: Number | None = None
    reference: Text = ""
    note: Text = ""
    contains: Raw | None = None


COLUMNS = tuple(_Row.model_fields)


def read_data(name_or_path: str | Path) -> Data:
    """The measurements of a shipped data set, or of a YAML or CSV file."""
    path = find_data(name_or_path)
    is_table = path.suffix.lower() in _TABLE_SUFFIXES
    return data_from(read_csv(path, COLUMNS) if is_table else read_yaml(path), path.stem)


def data_from(document: Node, data_set: str) -> Data:
    """The measurements in the nodes of a data file."""
    if document.is_blank:
        raise InputError("the file is empty; list its 'measurements'", document.location)
    file = fill(_File, document.mapping("a data file"), document.location)
    if not (nodes := file.measurements.items()):
        raise InputError("there are no measurements; give at least one", file.measurements.location)
    measurements, shared = [], []
    for node in nodes:
        row = fill(_Row, node.mapping("a measurement"), node.location)
        measurements.append(_measurement(row, file, data_set, node.location))
        shared.append(_shared_errors(row, measurements[-1].value))
    data = Data(tuple(measurements))
    if file.correlation is None and not any(shared):
        return data
    if file.correlation is not None:
        matrix = correlation.parse_correlation(file.correlation, data.names)
    elif len(data) > correlation.MAX_MATRIX_SIZE:
        raise correlation.matrix_too_large(file.measurements.location)
    else:
        matrix = np.eye(len(data))
    if any(shared):
        measurements, matrix = correlation.fold_shared_errors(measurements, matrix, shared)
    return Data.from_matrix(measurements, matrix)


def _measurement(row: _Row, file: _File, data_set: str, location: Location) -> Measurement:
    observable, label = (row.observable, row.label) if row.label else split_name(row.observable)
    estimate = _estimate(row, location)
    contains = [
        result.text() for node in (file.contains, row.contains) if node for result in node.items()
    ]
    return Measurement(
        observable,
        estimate.value,
        estimate.error_up,
        estimate.error_down,
        label=label,
        flat_error=estimate.flat_error or row.flat_error,
        error_on_error=row.error_on_error,
        sqrt_s=file.sqrt_s if row.sqrt_s is None else row.sqrt_s,
        reference=row.reference or file.reference,
        data_set=data_set,
        contains=tuple(contains),
        stated_unit=estimate.unit,
        location=location,
    )


def split_name(name: str) -> tuple[str, str]:
    """The observable and the label in a measurement's name. The point in 1.96TeV is neither."""
    observable, *label = re.split(r"\.(?!\d+TeV)", name, maxsplit=1)
    return observable, "".join(label)


def _estimate(row: _Row, location: Location) -> Estimate:
    """The value and errors of a row, which has three ways to give them."""
    written = parse_estimate(row.value.text(), row.value.location)
    ways = {
        "in the value": written.has_errors,
        "as error": row.error is not None,
        "as error_up and error_down": row.error_up is not None or row.error_down is not None,
    }
    if len(used := [way for way, is_used in ways.items() if is_used]) != 1:
        cause = f"has its error both {' and '.join(used)}" if used else "has no error"
        raise InputError(
            f"{row.observable} {cause}; give either error, or error_up and error_down", location
        )
    if written.has_errors:
        errors = written
    elif written.unit:
        raise InputError(
            f"the value of {row.observable} has a unit and its error has none; "
            "write them together, as in 'value: 80369.2 +- 13.3 MeV'",
            location,
        )
    elif row.error is not None:
        errors = parse_errors([each.text() for each in row.error.items()], row.error.location)
    elif row.error_up is None or row.error_down is None:
        raise InputError(f"{row.observable} needs both error_up and error_down", location)
    else:
        errors = Estimate(0.0, row.error_up, row.error_down)
    if errors.flat_error and row.flat_error:
        raise InputError(f"{row.observable} has two flat errors; keep one", location)
    return errors._replace(value=written.value)


def _shared_errors(row: _Row, value: float) -> dict[str, float]:
    """Each source's signed shift of this row. A percentage is one of the value."""
    shifts = {}
    entries = row.shared_errors.mapping("shared_errors") if row.shared_errors else {}
    for source, node in entries.items():
        size = parse_number(node.text().removesuffix("%"), node.location)
        shifts[source] = size * value / 100 if node.text().endswith("%") else size
    return shifts


def data_text(data: Data, title: str = "") -> str:
    """The YAML of a data file that reads back to the same measurements."""
    document: dict[str, Any] = CommentedMap({"title": title} if title else {})
    document["measurements"] = [_in_one_line(CommentedMap(_row(each))) for each in data]
    if data.correlated_pairs:
        rows = data.correlation.tolist()
        document["correlation"] = [_in_one_line(CommentedSeq(row)) for row in rows]
    yaml, stream = YAML(), io.StringIO()
    yaml.width = 10_000
    yaml.indent(sequence=4, offset=2)
    yaml.dump(document, stream)
    return stream.getvalue()


def write_data(data: Data, path: str | Path, title: str = "") -> None:
    """Write a YAML data file."""
    path = Path(path)
    if path.suffix.lower() in _TABLE_SUFFIXES:
        raise InputError(f"data files are written as YAML; call it {path.with_suffix('.yaml')}")
    write_text(path, data_text(data, title))


def _row(measurement: Measurement) -> dict[str, Any]:
    errors = ("error_up", "error_down") if measurement.is_asymmetric else ("error",)
    optional = ("flat_error", "error_on_error", "sqrt_s", "reference", "contains")
    row = {}
    for key in ("observable", "label", "value", *errors, *optional):
        if (entry := getattr(measurement, key)) or key == "value":
            row[key] = entry if isinstance(entry, str) else np.asarray(entry).tolist()
    return row


def _in_one_line(entries: Any) -> Any:
    entries.fa.set_flow_style()
    return entries
