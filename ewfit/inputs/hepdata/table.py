"""A HEPData table as it is written, whichever format it came in."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ewfit.errors import InputError, Location
from ewfit.inputs.parsing.text import Node, composed

MISSING = ("", "-", "–", "—", "−")
MOST_LISTED = 12


class Shift(NamedTuple):
    """The signed shifts of a value when one source moves up and down, perhaps in percent."""

    label: str
    plus: str
    minus: str | None
    """None for a symmetric error."""


class TableEntry(NamedTuple):
    value: Node
    errors: tuple[Shift, ...] = ()

    @property
    def is_missing(self) -> bool:
        return self.value.text() in MISSING


class Place(NamedTuple):
    """A value of an independent variable: a text or a number, a bin, or both."""

    value: str
    low: str = ""
    high: str = ""

    @property
    def text(self) -> str:
        is_bin = self.low != self.high and (not self.value or is_number(self.value))
        return f"{self.low}-{self.high}" if is_bin else self.value or self.low

    @property
    def spellings(self) -> set[str]:
        """What two tables that mean the same row have in common."""
        bin_ = f"{bare(self.low)}-{bare(self.high)}" if self.low != self.high else self.low
        return {bare(each) for each in (self.value, bin_) if each}


class TableAxis(NamedTuple):
    name: str
    unit: str
    places: Sequence[Place]


class Qualifier(NamedTuple):
    name: str
    unit: str
    value: str

    def __str__(self) -> str:
        return f"{self.name} = {self.value} {self.unit}".strip()


class TableColumn(NamedTuple):
    name: str
    unit: str
    qualifiers: Sequence[Qualifier]
    entries: Sequence[TableEntry]

    @property
    def title(self) -> str:
        return f"{self.name} [{self.unit}]" if self.unit else self.name

    @property
    def error_labels(self) -> list[str]:
        return list(dict.fromkeys(each.label for entry in self.entries for each in entry.errors))


@dataclass(frozen=True)
class HepdataTable:
    """`about` has what is known of ``name``, ``description``, ``doi`` and ``cmenergies``."""

    location: Location
    axes: Sequence[TableAxis]
    columns: Sequence[TableColumn]
    about: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (self.columns and self.columns[0].entries):
            raise InputError("this HEPData table has no values; take another", self.location)
        lengths = [(each.name, len(each.places)) for each in self.axes]
        for name, length in [*lengths, *((each.name, len(each.entries)) for each in self.columns)]:
            if length != len(self):
                raise InputError(
                    f"{name!r} has {length} rows, and {self.columns[0].name!r} has {len(self)}; "
                    "download the table again",
                    self.location,
                )

    def __len__(self) -> int:
        return len(self.columns[0].entries)

    def row_text(self, row: int) -> str:
        return ", ".join(filter(None, (axis.places[row].text for axis in self.axes)))

    def row_name(self, row: int) -> str:
        return f"row {row + 1}" + (f" ({text})" if (text := self.row_text(row)) else "")

    def find_row(self, name: str) -> int:
        """By its text or its number from 1. ``text:`` or ``row:`` can say which."""
        texts = [self.row_text(row) for row in range(len(self))]
        return _find("row", name, [[text] for text in texts], self.location)

    def find_column(self, name: str) -> TableColumn:
        names = [[column.title, column.name] for column in self.columns]
        return self.columns[_find("column", name, names, self.location)]


def _find(kind: str, name: str, texts: Sequence[Sequence[str]], location: Location) -> int:
    name = composed(name.strip())
    text, number = name.removeprefix("text:"), name.removeprefix(f"{kind}:")
    found = [k for k, own in enumerate(texts) if text in map(composed, own)]
    found = found or [k for k, own in enumerate(texts) if bare(text) in map(bare, own)]
    if re.fullmatch("[0-9]{1,6}", number) and 1 <= int(number) <= len(texts):
        if found and int(number) - 1 not in found:
            raise InputError(
                f"{name} is the text of {kind} {found[0] + 1} as well as a number; write "
                f"{kind}:{name} for the number, or text:{name} for the text",
                location,
            )
        return int(number) - 1
    if len(found) > 1:
        numbers = listed([str(k + 1) for k in found])
        raise InputError(f"{name!r} could be {kind} {numbers}; give its number", location)
    if not found or not name:
        known = listed([f"{k} {own[0]!r}" for k, own in enumerate(texts, 1)])
        quotes = ". In a shell, put LaTeX in 'single quotes'" * ("$" in known)
        raise InputError(f"there is no {kind} {name!r}; the {kind}s are {known}{quotes}", location)
    return found[0]


def listed(texts: Sequence[str]) -> str:
    rest = len(texts) - MOST_LISTED
    return ", ".join(texts[:MOST_LISTED]) + f" and {rest} more" * (rest > 0)


def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", text))


def bare(text: str) -> str:
    """Without the dollars, braces, fonts and gaps that do not change what LaTeX says."""
    if is_number(text):
        return f"{float(text):.12g}"
    return re.sub(r"\\(mathrm|text|rm|mathit)\b|\\[,;! ]|[${}\s]", "", composed(text))


def name_and_unit(title: str) -> tuple[str, str]:
    """Of ``M [GEV]`` or, in older exports, ``M IN GEV``."""
    found = re.fullmatch(r"(.*\S) \[([^\[\]]*)\]", title) or re.fullmatch(r"(.*) IN (\S+)", title)
    return (found[1], found[2]) if found else (title, "")
