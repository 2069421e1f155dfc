"""Reads a spreadsheet's table of measurements into the nodes that a YAML data file gives."""

import itertools
import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from ewfit.errors import InputError, Location, unknown_name
from ewfit.inputs.datafiles.csv_rows import TEXT_COLUMNS, Cells, table_rows
from ewfit.inputs.parsing.correlation import MAX_MATRIX_SIZE, matrix_too_large
from ewfit.inputs.parsing.foreign import read_own_text
from ewfit.inputs.parsing.text import Node

_SHARED = "shared_errors."
MAX_COLUMNS = 1_000


def read_csv(path: Path, columns: Collection[str]) -> Node:
    """The table in a file. Besides `columns`, one named after a measurement holds correlations."""
    return parse_csv(read_own_text(path), str(path), columns)


def parse_csv(text: str, file: str, columns: Collection[str]) -> Node:
    """The table in a text."""
    header, rows, delimiter = table_rows(text, file)
    keys = [_column_key(cell.text(), columns) for cell in header]
    for key, count in Counter(keys).items():
        if key and count > 1:
            raise InputError(f"duplicate column {key!r}; keep one of them", header[0].location)
    where = header[0].location
    others = [key for key in keys if key and key not in columns and not key.startswith(_SHARED)]
    if len(others) > MAX_MATRIX_SIZE:
        raise matrix_too_large(where)
    if len(keys) > MAX_COLUMNS:
        raise InputError(f"there are more columns than the limit of {MAX_COLUMNS}", where)
    records = [_record(keys, row) for row in rows]
    for record, row in zip(records, rows, strict=True):
        if "observable" not in record:
            raise InputError(
                "this row names no observable; name one, or remove the row. "
                "Units go in a column called unit, or after the numbers",
                row[0].location,
            )
    if delimiter == ",":
        for record in records:
            _refuse_split_numbers(record, keys, others)
    _read_decimal_commas(records, delimiter)
    document = {"measurements": Node([_measurement(each, others) for each in records], where)}
    if others:
        document["correlation"] = _correlation(records, others, columns, where)
    return Node(document, where)


def _column_key(title: str, columns: Collection[str]) -> str:
    if shared := re.match(r"shared[\s_-]errors\.", title, re.IGNORECASE):
        return _SHARED + title[shared.end() :]
    key = re.sub(r"[\s-]+", "_", title.lower())
    return key if key in columns else title


def _record(keys: list[str], row: Cells) -> dict[str, Node]:
    for position, cell in enumerate(row):
        if not cell.is_blank and not (position < len(keys) and keys[position]):
            raise InputError(
                f"{cell.content!r} stands in a column that has no name; name the column or, if a "
                "number has a decimal comma, separate the cells by semicolons",
                cell.location,
            )
    return {key: cell for key, cell in zip(keys, row, strict=False) if key and not cell.is_blank}


def _refuse_split_numbers(record: dict[str, Node], keys: list[str], others: list[str]) -> None:
    """172,6 is two cells, and the second half of a number may land in a column that takes it."""
    cells = {key: cell.text() for key, cell in record.items()}
    has_point = any("." in text for key, text in cells.items() if key not in TEXT_COLUMNS)
    for key, following in itertools.pairwise(keys):
        if key in TEXT_COLUMNS or key in others or key not in cells or following not in cells:
            continue
        whole = re.search(r"(?<![\d.])(?<!\d[eE])(?<![eE^][-+])\d+$", cells[key])
        if not (whole and re.fullmatch(r"\d+( ?([kMGT]eV|[fpn]b|%))?", cells[following])):
            continue
        starts_with_zero = whole[0] == "0" or re.match(r"0\d", cells[following])
        if following in TEXT_COLUMNS or (starts_with_zero and not has_point):
            raise InputError(
                f"{cells[key]},{cells[following]} may be one number with a decimal comma, or the "
                f"{key} and the {following}; write the {key} with a decimal point, or separate the "
                "cells by semicolons",
                record[key].location,
            )


def _read_decimal_commas(records: list[dict[str, Node]], delimiter: str) -> None:
    """Turn decimal commas into points, unless they might separate thousands."""
    numeric = [(record, key) for record in records for key in record if key not in TEXT_COLUMNS]
    check_decimal_commas([record[key] for record, key in numeric], delimiter)
    for record, key in numeric:
        record[key] = Node(re.sub(r"(?<=\d),(?=\d)", ".", record[key].text()), record[key].location)


def check_decimal_commas(cells: Cells, delimiter: str) -> None:
    """Refuse a comma between digits that may not be a decimal mark."""
    commas = [cell for cell in cells if re.search(r"\d,\d", cell.text())]
    if not commas:
        return
    if both := next(
        (cell for cell in commas if re.search(r"\d[.,]\d{3}[.,]\d", cell.text())), None
    ):
        raise InputError(f"{both.text()!r} has a mark between thousands; remove it", both.location)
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


def _measurement(record: dict[str, Node], others: list[str]) -> Node:
    location = next(iter(record.values())).location
    given = {key: cell for key, cell in record.items() if key not in others}
    shared = {key[len(_SHARED) :]: given.pop(key) for key in list(given) if key.startswith(_SHARED)}
    if shared:
        given["shared_errors"] = Node(shared, location)
    return Node(given, location)


def _correlation(
    records: list[dict[str, Node]], others: list[str], columns: Collection[str], where: Location
) -> Node:
    names = [
        ".".join(filter(None, (record[key].text() for key in TEXT_COLUMNS[:2] if key in record)))
        for record in records
    ]
    for key in others:
        if key not in names:
            raise unknown_name("column", key, [*columns, *names[:MAX_MATRIX_SIZE]], where)
    for name in names:
        if name not in others:
            raise InputError(
                f"the correlation matrix has the wrong size: it lacks a column {name!r}; add one",
                where,
            )
    blank = Node("", where)
    return Node([Node([each.get(name, blank) for name in names], where) for each in records], where)
