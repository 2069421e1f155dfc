"""Makes measurements of the rows of a HEPData table that the user maps to observables."""

import dataclasses
import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ewfit.errors import InputError, collected_warnings, unknown_name, warn
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.checks import check_measurements
from ewfit.inputs.datafiles.files import data_from, data_text, write_data
from ewfit.inputs.hepdata.correlating import MatrixChoice, correlated
from ewfit.inputs.hepdata.matrices import KINDS, is_observed
from ewfit.inputs.hepdata.reading import read_table
from ewfit.inputs.hepdata.row_errors import RowError, row_error
from ewfit.inputs.hepdata.rows import measurement_of, row_unit
from ewfit.inputs.hepdata.table import HepdataTable, TableColumn, listed
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.parsing.yaml_file import parse_yaml
from ewfit.physics.catalogue import find_quantity
from ewfit.physics.higgs.names import parse_rate
from ewfit.physics.model import Model

Rows = Mapping[Any, str] | Iterable[tuple[Any, str]]


@dataclass(frozen=True)
class ImportedRow:
    """What became of a row. One that was not mapped has no `measurement`."""

    number: int
    text: str
    measurement: Measurement | None = None
    unit: str = ""
    made_of: str = ""
    """Which of the table's errors make up its own."""


@dataclass(frozen=True)
class HepdataImport:
    title: str
    data: Data
    rows: tuple[ImportedRow, ...]
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    def write(self, path: str | Path, force: bool = False) -> None:
        """Write a YAML data file. One that was edited since is replaced only with `force`."""
        write_data(self.data, path, self.title, force=force)

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        rows = []
        for row in self.rows:
            rows.append({"row": row.number, "text": row.text, "observable": None})
            if each := row.measurement:
                keys = ("observable", "label", "value", "error_up", "error_down", "sqrt_s")
                rows[-1] |= {key: getattr(each, key) for key in keys}
                rows[-1] |= {"unit": row.unit, "errors": row.made_of}
        return {
            "title": self.title,
            "rows": rows,
            "measurements": list(self.data.names),
            "correlation": self.data.correlation.tolist(),
            "notes": list(self.notes),
            "warnings": list(self.warnings),
        }


def import_hepdata(
    table: str | Path,
    column: str | int | None,
    rows: Rows,
    *,
    matrix: str | Path | Sequence[str | Path] = (),
    errors: Sequence[str] = (),
    unit: str | None = None,
    contains: Sequence[str] = (),
    matrix_column: Sequence[str] = (),
    matrix_kind: str | None = None,
    matrix_rows: Rows = (),
    matrix_errors: Sequence[str] = (),
) -> HepdataImport:
    """Read `rows` of a HEPData table, which map each row's text or number to an observable.

    Each keyword does what the flag of ``ewfit import-hepdata`` with its name does.
    """
    read = read_table(Path(table).expanduser())
    chosen, names = _column(read, column), _by_row(read, rows)
    if not names:
        raise InputError("no row is mapped; give each its observable with --map ROW=OBSERVABLE")
    if matrix_kind not in (None, *KINDS):
        raise unknown_name("kind of matrix", str(matrix_kind), KINDS)
    choice = MatrixChoice(
        [Path(each).expanduser() for each in _several(matrix)],
        _several(matrix_column),
        matrix_kind,
        _by_row(read, matrix_rows),
        _several(matrix_errors),
    )
    if any(choice[1:]) and not choice.files:
        raise InputError("there is no matrix for these options; name its table with --matrix")
    for row in names:
        if chosen.entries[row].is_missing:
            message = f"{read.row_name(row)} has no value in {chosen.name!r}; leave it out"
            raise InputError(message, chosen.entries[row].value.location)

    with collected_warnings() as messages:
        if not is_observed(chosen):
            warn(f"the column {chosen.name!r} seems to hold expectations, and not measurements")
        totals = {
            row: row_error(chosen, row, read.row_name(row), _several(errors)) for row in names
        }
        units = [row_unit(read, chosen, row, unit) for row in names]
        correlation, notes = np.eye(len(names)), []
        if choice.files:
            totals, correlation, note = correlated(read, chosen, totals, units, choice)
            notes.append(note)
        elif len(names) > 1:
            warn("the rows are taken as uncorrelated; if the record has a matrix, add --matrix")
        found = _measurements(read, chosen, names, totals, units, _several(contains))
    if not choice.files:
        _refuse_rates_that_overlap(found.values())
    data = Data.from_matrix(found.values(), correlation)
    title = read.about.get("name") or Path(table).stem
    # What is written must be readable.
    data_from(parse_yaml(data_text(data, title), str(table)), title)
    if chosen.qualifiers:
        notes.append(f"The column is for {'; '.join(map(str, chosen.qualifiers))}.")
    for message in (warnings := tuple(dict.fromkeys(messages))):
        warn(message)
    described = [ImportedRow(row + 1, read.row_text(row)) for row in range(len(read))]
    for row, each in found.items():
        shown = each.stated_unit or ""
        described[row] = ImportedRow(row + 1, read.row_text(row), each, shown, totals[row].made_of)
    notes.insert(0, f"From {found[next(iter(found))].reference}.")
    return HepdataImport(title, data, tuple(described), tuple(notes), warnings)


def _several(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | Path) else list(given)


def _column(table: HepdataTable, name: str | int | None) -> TableColumn:
    if name is not None:
        return table.find_column(f"column:{name}" if isinstance(name, int) else name)
    if len(table.columns) > 1:
        known = listed([f"{k} {each.name!r}" for k, each in enumerate(table.columns, 1)])
        raise InputError(f"choose one of the columns {known} with --column", table.location)
    return table.columns[0]


def _by_row(table: HepdataTable, pairs: Rows) -> dict[int, str]:
    found: dict[int, str] = {}
    for key, name in pairs.items() if isinstance(pairs, Mapping) else pairs:
        row = table.find_row(f"row:{key}" if isinstance(key, int) else key)
        if row in found:
            raise InputError(f"{table.row_name(row)} is mapped twice; keep one of them")
        found[row] = name.strip()
    return found


def _measurements(
    table: HepdataTable,
    column: TableColumn,
    names: Mapping[int, str],
    totals: Mapping[int, RowError],
    units: Sequence[str],
    contains: Sequence[str],
) -> dict[int, Measurement]:
    about = table.about
    parts = [f"doi:{about['doi']}" if "doi" in about else "", about.get("name", "")]
    parts += [f"file {Path(table.location.file).name}", f"column {column.name!r}"]
    reference = re.sub(r"\s+", " ", "HEPData, " + ", ".join(filter(None, parts)))
    found: dict[int, Measurement] = {}
    taken: dict[str, int] = {}
    for (row, name), unit in zip(names.items(), units, strict=True):
        each = measurement_of(table, column, row, name, totals[row], unit)
        if (first := taken.setdefault(each.name, row)) != row:
            raise InputError(
                f"{table.row_name(first)} and {table.row_name(row)} are both called {each.name}; "
                f"give each a label, as in --map {row + 1}={each.observable}.second"
            )
        found[row] = dataclasses.replace(each, reference=reference, contains=tuple(contains))
    check_measurements([each for each in found.values() if find_quantity(each.quantity)], Model())
    return found


def _refuse_rates_that_overlap(measurements: Iterable[Measurement]) -> None:
    """With a matrix, the row that it lacks gives this away."""
    rates = [(each, rate) for each in measurements if (rate := parse_rate(each.quantity))]
    for (whole, a), (part, b) in itertools.permutations(rates, 2):
        if set(a.modes) > set(b.modes) and (a.channels, a.sqrt_s) == (b.channels, b.sqrt_s):
            raise InputError(
                f"{whole.name} rests on the events of {part.name} too, which would be counted "
                "twice; leave out one of them, or give their correlation with --matrix"
            )
