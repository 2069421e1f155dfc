"""Reads HEPData's CSV export: lines of metadata, and then a block for each dependent variable."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ewfit.errors import InputError, Location
from ewfit.inputs.hepdata.table import (
    MISSING,
    HepdataTable,
    Place,
    Qualifier,
    Shift,
    TableAxis,
    TableColumn,
    TableEntry,
    is_number,
    name_and_unit,
)
from ewfit.inputs.parsing.text import MAX_ENTRIES, Node, too_many

MAX_COLUMNS = 1_000
# A spreadsheet may have put the line in quotes.
_METADATA = re.compile(
    r'\s*"?#: *(table_doi|name|description|data_file|data_license|keyword [^:]*):(.*)'
)
_ABOUT = {"table_doi": "doi", "keyword cmenergies": "cmenergies"}


class _Line(NamedTuple):
    cells: list[str]
    location: Location


class _Block(NamedTuple):
    qualifiers: list[Qualifier]
    header: _Line
    rows: list[_Line]


def parse_export(text: str, file: str) -> HepdataTable:
    lines = list(enumerate(text.split("\n"), 1))
    start = max((number for number, line in lines if _METADATA.match(line)), default=0)
    about = _metadata(lines[:start], file)
    body = [(number, line) for number, line in lines[start:] if line.strip(' \t,;"')]
    header = next((line for _, line in body if not _is_remark(line)), "")
    is_old = header.startswith("'")
    blocks = list(_blocks(body, file, _delimiter(header), "'" if is_old else '"'))
    read = [_variables(block, is_old) for block in blocks]
    axes = read[0][0] if read else []
    for block, (own, _) in zip(blocks, read, strict=True):
        if own != axes:
            raise InputError(
                "this block has other rows than the first; give each table a file of its own, "
                "and remove any line that the export did not have",
                block.header.location,
            )
    columns = [column for _, columns in read for column in columns]
    return HepdataTable(Location(file), axes, columns, about)


def _metadata(lines: Sequence[tuple[int, str]], file: str) -> dict[str, str]:
    about: dict[str, str] = {}
    key = ""
    for number, line in lines:
        if found := _METADATA.match(line):
            key, line = _ABOUT.get(found[1], found[1]), found[2]
            if key == "name" and key in about:
                message = "a second table starts here; give it a file of its own"
                raise InputError(message, Location(file, number))
        elif key != "description":
            continue
        about[key] = " ".join([about.get(key, ""), *line.rstrip(' \t,;"').split()]).strip()
    return about


def _is_remark(line: str) -> bool:
    return line.lstrip(' \t"').startswith("#:")


def _delimiter(header: str) -> str:
    """A label may hold any of them, so the one after an error's sign counts most."""
    unquoted = re.sub(r'"[^"]*"', "", header)
    if found := re.search(r" \+[\"']? *([,;\t])", header):
        return found[1]
    return next((each for each in "\t;" if each in unquoted), ",")


def _blocks(
    lines: Sequence[tuple[int, str]], file: str, delimiter: str, quote: str
) -> Iterator[_Block]:
    block: _Block | None = None
    qualifiers: list[Qualifier] = []
    for number, text in lines:
        location = Location(file, number)
        try:
            reader = csv.reader([text], delimiter=delimiter, quotechar=quote, skipinitialspace=True)
            cells = [" ".join(cell.split()) for cell in next(reader)]
        except csv.Error as error:
            raise InputError(f"this line cannot be read: {error}", location) from None
        if len(cells) > MAX_COLUMNS:
            raise InputError(f"there are more columns than the limit of {MAX_COLUMNS}", location)
        if delimiter != ",":
            cells = [_with_point(cell) for cell in cells]
        if _is_remark(text):
            name, *values = cells
            value = ", ".join(filter(None, values))
            qualifiers.append(Qualifier(*name_and_unit(name.lstrip('"#: ')), value))
        elif block is None or qualifiers or _is_header(cells, block.header.cells):
            if block and block.rows:
                yield block
            elif block:  # that was a title, and no header
                qualifiers = [*block.qualifiers, *qualifiers]
            while not cells[-1]:
                cells.pop()
            block, qualifiers = _Block(qualifiers, _Line(cells, location), []), []
        elif len(block.rows) == MAX_ENTRIES:
            raise too_many("rows", location)
        else:
            block.rows.append(_Line(cells, location))
    yield from [block] if block else []


def _with_point(cell: str) -> str:
    return cell.replace(",", ".") if is_number(cell.rstrip("% ").replace(",", ".")) else cell


def _is_header(cells: Sequence[str], earlier: Sequence[str]) -> bool:
    """Every block starts with the independent variables, if the table has any."""
    if _first_value(earlier):
        return cells[0] == earlier[0] and not is_number(cells[_first_value(earlier) % len(cells)])
    return not (cells[0] in MISSING or re.match(r"[-+<>.\d]", cells[0]))


def _is_error(titles: Sequence[str], k: int) -> bool:
    """Whether a pair such as ``stat +``, ``stat -`` starts here."""
    return titles[k].endswith("+") and titles[k + 1 : k + 2] == [titles[k][:-1] + "-"]


def _first_value(titles: Sequence[str]) -> int:
    return next((k for k in range(1, len(titles)) if _is_error(titles, k)), len(titles)) - 1


def _variables(block: _Block, is_old: bool) -> tuple[list[TableAxis], list[TableColumn]]:
    titles, rows = block.header.cells, block.rows
    for cells, location in rows:
        if len(cells) < len(titles) or any(cells[len(titles) :]):
            raise InputError(
                f"this row has {len(cells)} cells, and its header {len(titles)}; "
                "use decimal points, or download the table again",
                location,
            )
    first, axes, columns = _first_value(titles), [], []
    named = [(re.sub(" (LOW|HIGH)$", "", title), title) for title in titles[:first]]
    k = 0
    while k < first:
        name = named[k][0]
        # A bin has the columns X, X LOW and X HIGH, of which older exports lack the first.
        places: list[int | None] = []
        for title in (name, f"{name} LOW", f"{name} HIGH"):
            is_there = k < first and titles[k] == title
            places.append(k if is_there else None)
            k += is_there
        found = [Place(*("" if j is None else row.cells[j] for j in places)) for row in rows]
        axes.append(TableAxis(*name_and_unit(name), found))
    while k < len(titles):
        value, errors = k, []
        k += 1
        while k < len(titles) and _is_error(titles, k):
            errors.append(k)
            k += 2
        if titles[value].endswith((" +", " -")):
            raise InputError(
                f"the column {titles[value]!r} lacks its other half; each error has a column "
                "'LABEL +', and then 'LABEL -'",
                block.header.location,
            )
        entries = [
            TableEntry(
                Node(cells[value], at), tuple(_shift(titles, cells, j, is_old) for j in errors)
            )
            for cells, at in rows
        ]
        columns.append(TableColumn(*name_and_unit(titles[value]), block.qualifiers, entries))
    return axes, columns


def _shift(titles: Sequence[str], cells: Sequence[str], k: int, is_old: bool) -> Shift:
    """Older exports write a symmetric error twice, with one sign."""
    plus, minus = cells[k : k + 2]
    return Shift(titles[k][:-1].strip(), plus, None if is_old and plus == minus else minus)
