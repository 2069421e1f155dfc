"""Reads a text file, and keeps each piece of it together with the line that it came from."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ewfit.errors import InputError, Location
from ewfit.files.writing import note_input

MAX_FILE_BYTES = 2_000_000
# Of one list, table or section, and so also of the measurements in a fit.
MAX_ENTRIES = 5_000
MAX_INCLUDE_DEPTH = 32
MAX_INCLUDED_FILES = 200
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]")


def read_text(
    path: Path, location: Location | None = None, most_bytes: int = MAX_FILE_BYTES
) -> str:
    """The text of a UTF-8 file."""
    note_input(path)
    try:
        if path.stat().st_size > most_bytes:
            raise InputError(
                f"the file is larger than the limit of {most_bytes / 1e6:g} MB; "
                "check that it is the right one, or split it",
                Location(str(path)),
            )
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", location) from None
    except UnicodeDecodeError as error:
        raise InputError(
            f"the file is not UTF-8 text (here is the byte {error.object[error.start]:#04x}); "
            "save it as UTF-8",
            Location(str(path), len(error.object[: error.start + 1].splitlines())),
        ) from None
    if found := _CONTROL.search(text):
        raise InputError(
            f"this line has the control character {found[0]!r}; "
            "remove it, and save the file as UTF-8 text",
            Location(str(path), text.count("\n", 0, found.start()) + 1),
        )
    return text


def composed(text: str) -> str:
    """One spelling of each accent, which macOS and others store in different ways."""
    return unicodedata.normalize("NFC", text)


def too_many(what: str, location: Location | None) -> InputError:
    return InputError(
        f"there are more {what} than the limit of {MAX_ENTRIES}; check that this is the right "
        "file, or combine some of them",
        location,
    )


@dataclass(frozen=True, slots=True)
class Node:
    """Text, a list or a mapping, as written. What it means is for its reader to say.

    `is_tight` marks an entry of a list that follows a comma with no space, as decimals would.
    """

    content: "str | list[Node] | dict[str, Node]"
    location: Location
    is_tight: bool = False

    @property
    def is_blank(self) -> bool:
        return self.content == ""

    def text(self) -> str:
        if not isinstance(self.content, str):
            raise InputError("expected one value here, not a list or mapping", self.location)
        return self.content

    def items(self) -> "list[Node]":
        """The entries of a list. Anything else is a list of one, or of none if it is blank."""
        if isinstance(self.content, list):
            return self.content
        return [] if self.is_blank else [self]

    def mapping(self, what: str) -> "dict[str, Node]":
        if not isinstance(self.content, dict):
            raise InputError(f"{what} must be written as 'key: value' entries", self.location)
        return self.content


class Includes:
    """Follows files that include each other, and refuses a cycle or too many of them."""

    def __init__(self) -> None:
        self._open: list[Path] = []
        self._count = 0

    @contextmanager
    def entering(self, path: Path, location: Location | None) -> Iterator[None]:
        resolved = Path(os.path.realpath(path))
        if resolved in self._open:
            cycle = " -> ".join(each.name for each in [*self._open, resolved])
            raise InputError(f"the includes are cyclic ({cycle}); remove one of them", location)
        self._count += 1
        if len(self._open) > MAX_INCLUDE_DEPTH or self._count > MAX_INCLUDED_FILES:
            raise InputError(
                f"the includes are past the limit of {MAX_INCLUDE_DEPTH} deep and "
                f"{MAX_INCLUDED_FILES} files in all; merge some of the files",
                location,
            )
        self._open.append(resolved)
        yield
        self._open.pop()
