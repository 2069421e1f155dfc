"""The statements of a HEPfit file, as words, with included files read in place."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ewfit.errors import InputError, Location
from ewfit.files.writing import note_input
from ewfit.inputs.parsing.numbers import parse_count, parse_number
from ewfit.inputs.parsing.text import Includes, read_text
from ewfit.inputs.shipped import is_file, user_path


@dataclass(frozen=True)
class Statement:
    """One line. HEPfit ignores words after the last that it needs."""

    words: tuple[str, ...]
    location: Location

    @property
    def keyword(self) -> str:
        return self.words[0]

    @property
    def name(self) -> str:
        return self.word(1, "name")

    def word(self, position: int, what: str) -> str:
        if position >= len(self.words):
            raise InputError(f"this {self.keyword} line ends before its {what}", self.location)
        return self.words[position]

    def number(self, position: int, what: str) -> float:
        return parse_number(self.word(position, what), self.location)

    def count(self, position: int, what: str) -> int:
        count = parse_count(self.word(position, what), self.location)
        if count < 0:
            raise InputError(f"the {what} is negative", self.location)
        return count

    def value_and_errors(self, position: int) -> tuple[float, float, float]:
        """The three numbers from `position` on."""
        value, first, second = (
            self.number(position + offset, what)
            for offset, what in enumerate(("value", "first error", "second error"))
        )
        if min(first, second) < 0:
            raise InputError(f"{self.name} has a negative error; give its size", self.location)
        return value, first, second


@dataclass(frozen=True)
class Skipped:
    """Something in the files that cannot affect the fit. `reason` is shared by all of its kind."""

    name: str
    location: Location
    reason: str


def is_model_file(name: str | os.PathLike[str]) -> bool:
    """Whether this is a ``.conf`` file that does not open with a section, as our configs do."""
    path = user_path(os.fspath(name), Path())
    if path.suffix.lower() != ".conf" or not is_file(path):
        return False
    first = next(split_statements(read_text(path), str(path)), None)
    return first is None or not first.keyword.startswith(("[", ";"))


def read_statements(
    path: Path, location: Location | None = None, includes: Includes | None = None
) -> Iterator[Statement]:
    """Every statement of a file and of those that it includes."""
    includes = includes or Includes()
    note_input(path)
    with includes.entering(path, location):
        for statement in split_statements(read_text(path, location), str(path)):
            if statement.keyword == "IncludeFile":
                included = user_path(statement.word(1, "file name"), path.parent)
                yield from read_statements(included, statement.location, includes)
            else:
                yield statement


def split_statements(text: str, file: str) -> Iterator[Statement]:
    # A later # is no comment: in a label it stands for TeX's backslash.
    for number, line in enumerate(text.split("\n"), 1):
        if (words := tuple(line.split())) and not words[0].startswith("#"):
            yield Statement(words, Location(file, number))
