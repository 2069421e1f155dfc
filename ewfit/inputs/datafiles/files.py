"""Reads data files."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from ewfit.errors import InputError
from ewfit.files.kinds import DATA
from ewfit.files.writing import write_file
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.csv_file import read_csv
from ewfit.inputs.datafiles.rows import PLAIN_NUMBER, CommonKeys, RowForm, measurement_from
from ewfit.inputs.measurement import Measurement, folded
from ewfit.inputs.parsing.correlation import parse_correlation
from ewfit.inputs.parsing.forms import Flag, Form, Raw, Text, fill, one_line
from ewfit.inputs.parsing.text import Node, composed
from ewfit.inputs.parsing.yaml_file import read_yaml, yaml_text
from ewfit.inputs.shared_errors import own_share, shared_correlations
from ewfit.inputs.shipped import find_data

_TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
COLUMNS = tuple(RowForm.model_fields)
# A longer reference that rows share is written once.
LONG_REFERENCE = 200
LARGEST_FULL_MATRIX = 30


class _DataFileForm(CommonKeys):
    title: Text = ""
    references: Raw | None = None
    errors_include_shared: Flag = False
    measurements: Raw
    correlation: Raw | None = None
    blocks: Raw | None = None


class _BlockForm(Form):
    names: Raw
    correlation: Raw


def read_data(name_or_path: str | Path) -> Data:
    """The measurements of a shipped data set, or of a YAML or CSV file."""
    path = find_data(name_or_path)
    is_table = path.suffix.lower() in _TABLE_SUFFIXES
    return data_from(read_csv(path, COLUMNS) if is_table else read_yaml(path), path.stem)


def data_from(document: Node, data_set: str) -> Data:
    """The measurements in the nodes of a data file."""
    if document.is_blank:
        raise InputError("the file is empty; list its 'measurements'", document.location)
    file = fill(_DataFileForm, document.mapping("a data file"), document.location)
    if not (nodes := file.measurements.items()):
        raise InputError("there are no measurements; give at least one", file.measurements.location)
    named = file.references.mapping("references") if file.references else {}
    references = {composed(key): one_line(node) for key, node in named.items()}
    measurements = []
    for node in nodes:
        row = fill(RowForm, node.mapping("a measurement"), node.location)
        each = measurement_from(row, file, data_set, node.location, file.errors_include_shared)
        if each.reference in references:
            each = dataclasses.replace(each, reference=references[each.reference])
        measurements.append(each)
    data = Data(tuple(measurements))
    refuse_similar_labels(measurements)
    pairs = _stated_correlations(file, data)
    if not any(each.shared_errors for each in data) or (pairs and file.errors_include_shared):
        return Data(data.measurements, pairs)
    # The stated coefficients are between the rows' own errors.
    own = {each.name: own_share(each) for each in data}
    total = shared_correlations([[each] for each in data])
    for (first, second), rho in pairs.items():
        total[first, second] = total.get((first, second), 0.0) + rho * own[first] * own[second]
    data = Data(data.measurements, {pair: rho for pair, rho in total.items() if rho})
    data.check_blocks()
    return data


def refuse_similar_labels(measurements: Sequence[Measurement]) -> None:
    """``A_l.SLD`` beside ``A_l.sld`` was meant to replace it, and would count SLD twice."""
    seen: dict[tuple[str, str], Measurement] = {}
    for each in measurements:
        if (first := seen.setdefault((each.observable, folded(each.label)), each)) is not each:
            raise InputError(
                f"{each.name} is only another spelling of {first.name}, and both would be "
                f"counted; to replace that, write {first.name} under [measurements], or else "
                "give this one another label",
                each.location,
            )


def _stated_correlations(file: _DataFileForm, data: Data) -> dict[tuple[str, str], float]:
    if file.correlation and file.blocks:
        raise InputError("give either 'correlation' or 'blocks', not both", file.blocks.location)
    blocks = [(data.measurements, file.correlation)] if file.correlation else []
    taken = set()
    for node in file.blocks.items() if file.blocks else []:
        block = fill(_BlockForm, node.mapping("a block"), node.location)
        members = tuple(data.find(composed(n.text()), n.location) for n in block.names.items())
        if not members:
            raise InputError("this block has no names; list its measurements", node.location)
        for each in members:
            if each.name in taken:
                raise InputError(f"{each.name} is in a block already; list it once", node.location)
            taken.add(each.name)
        blocks.append((members, block.correlation))
    pairs: dict[tuple[str, str], float] = {}
    for members, node in blocks:
        matrix = parse_correlation(node, [each.name for each in members])
        pairs |= Data.from_matrix(members, matrix).correlated_pairs
    return pairs


def data_text(data: Data, title: str = "") -> str:
    """The YAML of a data file that reads back to the same measurements."""
    document: dict[str, Any] = {"title": title} if title else {}
    rows = [_row(each) for each in data]
    counts = Counter(each.reference for each in data if len(each.reference) > LONG_REFERENCE)
    keys = {text: f"reference-{k}" for k, text in enumerate(counts, 1) if counts[text] > 1}
    if keys:
        document["references"] = {key: text for text, key in keys.items()}
    for row in rows:
        if row.get("reference") in keys:
            row["reference"] = keys[row["reference"]]
    if any(each.shared_errors for each in data):
        document["errors_include_shared"] = True
    document["measurements"] = rows
    blocks: list[dict[str, Any]] = [
        {"names": [data.names[k] for k in b], "correlation": _matrix(data, b)}
        for b in data.blocks()
        if len(b) > 1
    ]
    if blocks and len(blocks[0]["names"]) == len(data):
        document["correlation"] = blocks[0]["correlation"]
    elif blocks:
        document["blocks"] = blocks
    return yaml_text(document)


def _matrix(data: Data, block: list[int]) -> list[list[float]]:
    """In full, the largest would be past the limit on a file's size."""
    rows: list[list[float]] = data.block_correlation(block).tolist()
    return (
        rows if len(rows) <= LARGEST_FULL_MATRIX else [row[: k + 1] for k, row in enumerate(rows)]
    )


def write_data(data: Data, path: str | Path, title: str = "", *, force: bool = False) -> None:
    """Write a YAML data file. One that was edited since is replaced only with `force`."""
    write_file(path, data_text(data, title), DATA, force=force)


def _row(measurement: Measurement) -> dict[str, Any]:
    errors: tuple[str, ...] = (
        ("error_up", "error_down") if measurement.is_asymmetric else ("error",)
    )
    if measurement.is_window or measurement.is_limit:
        errors = ()
    optional = ("flat_error", "error_on_error", "sqrt_s", "independent", "reference", "contains")
    row: dict[str, Any] = {}
    for key in ("observable", "label", "value", *errors, *optional):
        if (entry := getattr(measurement, key)) or key == "value":
            row[key] = entry if isinstance(entry, str) else np.asarray(entry).tolist()
    for key in ("value", *errors):
        row[key] = _with_zeros(float(getattr(measurement, key)), measurement.last_place)
    if measurement.is_limit:
        row["value"] = measurement.value_text()
    if measurement.shared_errors:
        row["shared_errors"] = {name: float(shift) for name, shift in measurement.shared_errors}
    if measurement.stated_unit is not None:
        row["unit"] = measurement.stated_unit or PLAIN_NUMBER
    return row


def _with_zeros(number: float, place: int | None) -> float | Decimal:
    """With the trailing zeros that it was published with."""
    if place is None or place >= 0:
        return number
    padded = Decimal(f"{number:.{-place}f}")
    return padded if float(padded) == number else number
