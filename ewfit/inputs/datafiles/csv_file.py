"""Reads a spreadsheet's table of measurements into the nodes that a YAML data file gives."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from ewfit.errors import InputError, Location, unknown_name
from ewfit.inputs.datafiles.correlation import MAX_MATRIX_SIZE, matrix_too_large
from ewfit.inputs.parsing.text import MAX_ENTRIES, Node, read_text, too_many

_SHARED = "shared_errors."
_TEXT_COLUMNS = ("observable", "label", "reference", "contains", "note")

Row = list[Node]


def read_csv(path: Path, columns: Collection[str]) -> Node:
    """The table in a file. Besides `columns`, one named after a measurement holds correlations."""
    return parse_csv(read_text(path), str(path), columns)


def parse_csv(text: str, file: str, columns: Collection[str]) -> Node:
    """The table in a text. Its header is the first row with a cell that says ``observable``."""
    lines = io.StringIO(text, newline=None).readlines()
    start, delimiter = _find_header(lines, file)
    header, *rows = _rows(lines, start, delimiter, file)
    keys = [_column_key(cell.text(), columns) for cell in header]
    for key, count in Counter(keys).items():
        if key and count > 1:
            raise InputError(f"duplicate column {key!r}; keep one of them", header[0].location)
    where = header[0].location
    others = [key for key in keys if key and key not in columns and not key.startswith(_SHARED)]
    if len(others) > MAX_MATRIX_SIZE:
        raise matrix_too_large(where)
    records = [_record(keys, row) for row in rows]
    _read_decimal_commas(records, delimiter)
    document = {"measurements": Node([_measurement(each, others) for each in records], where)}
    if others:
        document["correlation"] = _correlation(records, others, columns, where)
    return Node(document, where)


def _find_header(lines: list[str], file: str) -> tuple[int, str]:
    for index, line in enumerate(lines):
        for delimiter in ",;\t":
            cells = [cell.strip().strip("\"'").strip().lower() for cell in line.split(delimiter)]
            if len(cells) > 1 and "observable" in cells and not cells[0].startswith("#"):
                return index, delimiter
    raise InputError(
        "no row names the columns; add a header such as observable,value,error", Location(file, 1)
    )


def _rows(lines: list[str], start: int, delimiter: str, file: str) -> list[Row]:
    """The rows from the header on, less empty ones and comments."""
    uncommented = ("\n" if line.lstrip().startswith("#") else line for line in lines[start:])
    reader = csv.reader(uncommented, delimiter=delimiter, skipinitialspace=True)
    rows, line = [], start + 1
    try:
        for cells in reader:
            location, line = Location(file, line), start + reader.line_num + 1
            if any(delimiter in cell and "\n" in cell for cell in cells):
                raise InputError("a quote runs on into the next rows; close it", location)
            if any(map(str.strip, cells)):
                rows.append([Node(cell.strip(), location) for cell in cells])
            if len(rows) > 1 + MAX_ENTRIES:
                raise too_many("rows", location)
    except csv.Error as error:
        raise InputError(f"this is not valid CSV: {error}", Location(file, line)) from None
    if not rows:
        raise InputError("the header cannot be read; check its quotes", Location(file, start + 1))
    return rows


def _column_key(title: str, columns: Collection[str]) -> str:
    if title.lower().startswith(_SHARED):
        return _SHARED + title[len(_SHARED) :]
    key = re.sub(r"[\s-]+", "_", title.lower())
    return key if key in columns else title


def _record(keys: list[str], row: Row) -> dict[str, Node]:
    for position, cell in enumerate(row):
        if not cell.is_blank and not (position < len(keys) and keys[position]):
            raise InputError(
                f"{cell.content!r} stands in a column that has no name; name the column or, if a "
                "number has a decimal comma, separate the cells by semicolons",
                cell.location,
            )
    padded = row + [Node("", row[0].location)] * len(keys)
    return {key: cell for key, cell in zip(keys, padded, strict=False) if key}


def _read_decimal_commas(records: list[dict[str, Node]], delimiter: str) -> None:
    """Turn decimal commas into points, unless they might separate thousands."""
    numeric = [(record, key) for record in records for key in record if key not in _TEXT_COLUMNS]
    cells = [record[key] for record, key in numeric]
    commas = [cell for cell in cells if re.search(r"\d,\d", cell.text())]
    if not commas:
        return
    if point := next((cell for cell in cells if re.search(r"\.\d", cell.text())), None):
        raise InputError(
            f"{commas[0].text()!r} has a comma, but {point.text()!r} on line "
            f"{point.location.line} has a point; use one decimal mark, and none between thousands",
            commas[0].location,
        )
    thousands = re.compile(r"\D*[1-9]\d{0,2}(,\d{3})+")
    if delimiter != ";" and all(thousands.fullmatch(cell.text()) for cell in commas):
        raise InputError(
            f"the comma in {commas[0].text()!r} could mark decimals or thousands; "
            "use a decimal point, and no comma between thousands",
            commas[0].location,
        )
    for record, key in numeric:
        record[key] = Node(re.sub(r"(?<=\d),(?=\d)", ".", record[key].text()), record[key].location)


def _measurement(record: dict[str, Node], others: list[str]) -> Node:
    location = next(iter(record.values())).location
    given = {key: cell for key, cell in record.items() if key not in others and not cell.is_blank}
    shared = {key[len(_SHARED) :]: given.pop(key) for key in list(given) if key.startswith(_SHARED)}
    if shared:
        given["shared_errors"] = Node(shared, location)
    return Node(given, location)


def _correlation(
    records: list[dict[str, Node]], others: list[str], columns: Collection[str], where: Location
) -> Node:
    names = [
        ".".join(filter(None, (record[key].text() for key in _TEXT_COLUMNS[:2] if key in record)))
        for record in records
    ]
    if "" in names:
        row = next(iter(records[names.index("")].values()))
        raise InputError("this row names no observable; name one, or remove the row", row.location)
    for key in others:
        if key not in names:
            raise unknown_name("column", key, [*columns, *names[:MAX_MATRIX_SIZE]], where)
    for name in names:
        if name not in others:
            raise InputError(
                f"the correlation matrix has the wrong size: it lacks a column {name!r}; add one",
                where,
            )
    return Node([Node([record[name] for name in names], where) for record in records], where)
