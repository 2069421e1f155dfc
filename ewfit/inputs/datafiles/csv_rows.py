"""Finds the header and the rows of a table. No line that reads as a measurement is passed over."""

import csv
import io
import re
from collections.abc import Iterator

from ewfit.errors import InputError, Location
from ewfit.inputs.parsing.numbers import parse_quoted
from ewfit.inputs.parsing.text import MAX_ENTRIES, Node, too_many

TEXT_COLUMNS = ("observable", "label", "reference", "contains", "note", "unit", "independent")
MAX_LINES = 25_000
MAX_TITLE_LINES = 1_000
_DELIMITERS = ",;\t"
# A spreadsheet's mark of a failed formula is no comment.
_COMMENT = re.compile(r"\s*#(?!N/A|[A-Z/0]+[!?][,;\t])")

Cells = list[Node]


def table_rows(text: str, file: str) -> tuple[Cells, list[Cells], str]:
    """The header, the rows below it less empty ones and comments, and the delimiter."""
    lines = io.StringIO(text, newline=None).readlines()
    if len(lines) > MAX_LINES:
        raise InputError(
            f"the table has more lines than the limit of {MAX_LINES}; delete the empty rows",
            Location(file, MAX_LINES + 1),
        )
    # What is copied from a page of Markdown may come with its fences.
    lines = ["\n" if re.fullmatch(r"```\w*\s*", line) else line for line in lines]
    start, delimiter = _find_header(lines, file)
    for number, line in enumerate(lines[:start], 1):
        _check_title(line, Location(file, number))
    lines[start] = lines[start].lstrip(" ").removeprefix("#")
    first_title = _split(lines[start], delimiter)[0].lower()
    has_text_first = first_title in TEXT_COLUMNS[1:]
    rows, position, location = list[Cells](), start, Location(file, start + 1)

    def record() -> Iterator[str]:
        nonlocal position
        while position < len(lines):
            position += 1
            yield lines[position - 1]

    reader = csv.reader(record(), delimiter=delimiter, skipinitialspace=True)
    while position < len(lines):
        location, line = Location(file, position + 1), lines[position]
        if rows and _COMMENT.match(line):
            if has_text_first and not line.lstrip().startswith("##"):
                _check_comment(line, delimiter, first_title, location)
            position += 1
            continue
        try:
            cells = next(reader)
        except csv.Error as error:
            raise InputError(f"this is not valid CSV: {error}", location) from None
        swallowed = [part for cell in cells for part in cell.split("\n")[1:]]
        if any(_is_measurement(part, delimiter) for part in swallowed):
            raise InputError("a quote runs on into the next rows; close it", location)
        if any(map(str.strip, cells)) or not rows:
            rows.append([Node(cell.strip(), location) for cell in cells])
        if len(rows) > 1 + MAX_ENTRIES:
            raise too_many("rows", location)
    return rows[0], rows[1:], delimiter


def _split(line: str, delimiter: str) -> list[str]:
    return [cell.strip().strip("\"'").strip() for cell in line.split(delimiter)]


def _find_header(lines: list[str], file: str) -> tuple[int, str]:
    """A title may name columns too, so the header is the last line to do so before the rows."""
    found: list[tuple[bool, bool, int, str]] = []
    for index, line in enumerate(lines[:MAX_TITLE_LINES]):
        is_comment = line.lstrip().startswith("#")
        for delimiter in _DELIMITERS:
            titles = _split(line.lstrip().removeprefix("#").lower(), delimiter)
            if len(titles) > 1 and "observable" in titles:
                found.append(("value" in titles, not is_comment, index, delimiter))
        if found and not is_comment and _is_measurement(line, max(found)[3]):
            break
    if not found:
        raise InputError(
            "no row names the columns; add a header such as observable,value,error",
            Location(file, 1),
        )
    return max(found)[2:]


def _is_measurement(line: str, delimiter: str) -> bool:
    """Whether the line has a name beside two numbers, or beside one with its errors."""
    cells = [cell for cell in _split(line, delimiter) if cell]
    numbers = 0
    for cell in cells[:30]:
        if re.match(r"\W*\d", cell) and cell[0] != "#":
            try:
                numbers += 1 + parse_quoted(cell.replace(",", ".")).has_errors
            except InputError:
                numbers += 2 * bool(re.search(r"±|\+/?-|\\pm", cell))
    return len(cells) > 1 and numbers > 1 and any(re.search(r"[^\W\d]", cell) for cell in cells)


def _check_title(line: str, location: Location) -> None:
    if _COMMENT.match(line):
        return
    if any(_is_measurement(line, delimiter) for delimiter in _DELIMITERS):
        raise InputError(
            "this row reads as a measurement, but stands above the header; move it below the "
            "header or, if it is a title, start it with #",
            location,
        )
    if key := re.match(r"\W*(sqrt_s|unit|contains|error_on_error)\W*[,;:=\t]\W*\w", line, re.I):
        raise InputError(
            f"{key[1]} above the header would apply to no row; make it a column or, if it is a "
            "title, start it with #",
            location,
        )


def _check_comment(line: str, delimiter: str, first_title: str, location: Location) -> None:
    if _is_measurement(line, delimiter):
        first = _split(line, delimiter)[0]
        raise InputError(
            f"{first!r} may be this row's {first_title}, or make it a comment; to keep the row "
            f'write "{first}" in quotes or without the #, and to drop it start it with ##',
            location,
        )
