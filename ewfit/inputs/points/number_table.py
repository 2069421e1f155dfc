"""Reads a long table of numbers with named columns, as a spreadsheet or a program has saved it."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError, Location
from ewfit.inputs.datafiles.csv_file import check_decimal_commas
from ewfit.inputs.datafiles.csv_rows import MAX_TITLE_LINES
from ewfit.inputs.parsing.numbers import parse_number
from ewfit.inputs.parsing.text import Node, read_text

MAX_TABLE_BYTES = 100_000_000
SPACES = " "
DELIMITERS = (",", ";", "\t", SPACES)
_NUMERIC = re.compile(r"\s*[-+−]?(\d[\d.,]*|[.,]\d+)([eEdD][-+−]?\d+)?\s*")
_WITH_UNIT = re.compile(r"(.+?)\s*(?:\[(.*)\]|\(([^()]*)\)|/\s*([kMGT]eV))")
# A spreadsheet's mark of a failed formula is no comment.
_COMMENT = re.compile(r"\s*(#(?!N/A|[A-Z/0]+[!?])|```)")


class NoHeader(InputError):
    """No line names a column that is wanted."""


def is_numeric(cell: str) -> bool:
    return bool(_NUMERIC.fullmatch(cell))


def name_and_unit(title: str) -> tuple[str, str | None]:
    """``mt [GeV]`` and ``mt (GeV)`` name mt."""
    found = _WITH_UNIT.fullmatch(title)
    return (found[1], (found[2] or found[3] or found[4] or "").strip()) if found else (title, None)


@dataclass(frozen=True, eq=False)
class NumberTable:
    """Every cell as it was written, by column. `lines` has each row's line in the file."""

    file: str
    header_line: int
    titles: list[str]
    columns: list[list[str]]
    lines: list[int]
    delimiter: str

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def location(self) -> Location:
        return Location(self.file, self.header_line)

    def node(self, column: int, row: int) -> Node:
        return Node(self.columns[column][row].strip(), Location(self.file, self.lines[row]))

    def numbers(self, chosen: list[int], blank: float | None = None) -> list[Floats]:
        """These columns, which share one decimal mark. An empty cell is `blank`, or refused."""
        with suppress(ValueError):
            return [np.array(self.columns[k], float) for k in chosen]
        if self.delimiter == ";" and not any(
            "." in cell for k in chosen for cell in self.columns[k]
        ):
            with suppress(ValueError):
                return [
                    np.array([x.replace(",", ".") for x in self.columns[k]], float) for k in chosen
                ]
        cells = [self.node(k, row) for k in chosen for row in range(len(self))]
        check_decimal_commas(cells, self.delimiter)
        titles = [self.titles[k] for k in chosen for _ in range(len(self))]
        values = map(_number, cells, titles, itertools.repeat(blank))
        return list(np.fromiter(values, float).reshape(len(chosen), len(self)))


def _number(cell: Node, title: str, blank: float | None) -> float:
    text = cell.text()
    if not text and blank is not None:
        return blank
    if not text:
        raise InputError(f"this row has no {title}; fill it in, or remove the row", cell.location)
    text = re.sub(r"(?<=[\d.])[dD](?=[-+]?\d)", "e", re.sub(r",(?=\d)", ".", text))
    with suppress(ValueError):
        return float(text)
    try:
        return parse_number(text, cell.location, infinite=True)
    except InputError as error:
        raise InputError(f"in column {title}, {error.message}", cell.location) from None


def _cells(line: str, delimiter: str) -> list[str]:
    line = line.replace("\t", " ").strip() if delimiter == SPACES else line
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return []


def _titles(line: str, delimiter: str) -> list[str]:
    """NumPy and many scanners write their header as a comment."""
    cells = _cells(line.lstrip(" ").removeprefix("#").rstrip("\n"), delimiter)
    titles = [cell.strip().strip("'").strip() for cell in cells]
    for k in reversed(range(1, len(titles) if delimiter == SPACES else 0)):
        if titles[k].startswith(("[", "(")):
            titles[k - 1 : k + 1] = [" ".join(titles[k - 1 : k + 1])]
    return titles


def _find_header(lines: list[str], is_wanted: Callable[[str], bool]) -> tuple[int, str] | None:
    """Of the lines before the numbers, the last that names the most wanted columns."""
    found: list[tuple[int, bool, int, int, str]] = []
    for index, line in enumerate(lines[:MAX_TITLE_LINES]):
        if found and not _COMMENT.match(line):
            *_, header, _, delimiter = max(found)
            pairs = zip(_titles(lines[header], delimiter), _cells(line, delimiter), strict=False)
            if any(is_wanted(title) and is_numeric(cell) for title, cell in pairs):
                break
        following = (x for x in lines[index + 1 :][:50] if x.strip(" ,;\t\n") and x[0] != "#")
        below = next(following, line)
        for rank, delimiter in enumerate(DELIMITERS):
            titles, cells = _titles(line, delimiter), _cells(below, delimiter)
            is_sentence = delimiter == SPACES and len(titles) != len(cells)
            if (count := sum(map(is_wanted, titles))) and not is_sentence:
                found.append((count, any(map(is_numeric, cells)), index, -rank, delimiter))
    return (max(found)[2], max(found)[4]) if found else None


def _rows(
    lines: list[str], start: int, delimiter: str, file: str
) -> Iterator[tuple[int, list[str]]]:
    body: Iterator[str] = itertools.islice(lines, start, None)
    if delimiter == SPACES:
        body = (line.replace("\t", " ").strip() for line in body)
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield start + reader.line_num, cells
    except csv.Error as error:
        message = f"this is not valid CSV ({error}); check the quotes in and above this line"
        raise InputError(message, Location(file, start + reader.line_num)) from None


def read_number_table(
    path: Path, is_wanted: Callable[[str], bool], example: str, may_lack_header: bool = False
) -> NumberTable:
    """The table below the line that names columns for which `is_wanted`, as `example` does.

    If it `may_lack_header`, a table of numbers alone is taken to have the example's.
    """
    file = str(path)
    lines = io.StringIO(read_text(path, most_bytes=MAX_TABLE_BYTES), newline=None).readlines()
    first = next((line for line in lines if line.strip() and not _COMMENT.match(line)), "")
    added = 0
    if may_lack_header and not _find_header(lines, is_wanted):
        for delimiter in (";", "\t", ",", SPACES):
            cells = _cells(first, delimiter)
            if not added and len(cells) == example.count(",") + 1 and all(map(is_numeric, cells)):
                lines, added = [example.replace(",", delimiter) + "\n", *lines], 1
    if not (header := _find_header(lines, is_wanted)):
        message = f"no line names a column that can be used; add a header such as {example}"
        raise NoHeader(message, Location(file, 1))
    start, delimiter = header
    titles = _titles(lines[start], delimiter)
    wanted = [k for k, title in enumerate(titles) if is_wanted(title)]

    def holds_numbers(cells: list[str]) -> bool:
        return len(cells) > wanted[-1] and all(is_numeric(cells[k]) for k in wanted)

    for number, line in enumerate(lines[:start], 1):
        if not _COMMENT.match(line) and holds_numbers(_cells(line, delimiter)):
            raise InputError(
                "this row holds numbers, but stands above the header; move it below the header "
                "or, if it is a title, start it with #",
                Location(file, number),
            )
    for index in range(start + 1, len(lines)):
        if lines[index].lstrip()[:1] in ("#", "`") and _COMMENT.match(lines[index]):
            # A row's own first cell may be a label such as #1.
            is_row = wanted[0] > 0 and re.match(r"#\w", lines[index])
            if not (is_row and holds_numbers(_cells(lines[index], delimiter))):
                lines[index] = "\n"

    width, numbers = len(titles), []
    columns: list[list[str]] = [[] for _ in titles]
    for number, cells in _rows(lines, start + 1, delimiter, file):
        if not "".join(cells).strip() or cells == titles:
            continue
        if len(cells) != width:
            if "".join(cells[width:]).strip() or delimiter == SPACES:
                raise InputError(
                    f"this row has {len(cells)} cells, but the header names {width}; mend the row "
                    "or, if its numbers have decimal commas, separate the cells by semicolons",
                    Location(file, number - added),
                )
            cells = (cells + [""] * width)[:width]
        numbers.append(number - added)
        for column, cell in zip(columns, cells, strict=True):
            column.append(cell)
    if not numbers:
        raise InputError(
            "the table has no rows below its header; add some", Location(file, start + 1)
        )
    kept = [k for k in range(width) if titles[k] or any(columns[k])]
    titles, columns = [titles[k] for k in kept], [columns[k] for k in kept]
    return NumberTable(file, start + 1, titles, columns, numbers, delimiter)
