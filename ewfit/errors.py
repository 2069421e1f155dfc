"""What ewfit raises and warns about."""

import difflib
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Location:
    """Where the user wrote something: a file and line, or a flag such as ``--set``."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


class InputError(ValueError):
    """Something the user can put right. The message gives the cause and the remedy."""

    def __init__(self, message: str, location: Location | None = None) -> None:
        super().__init__(message, location)
        self.message = message
        self.location = location

    def __str__(self) -> str:
        return self.message if self.location is None else f"{self.location}: {self.message}"


class PluginNotNamed(InputError):
    """A result needs a plug-in that the user must name. `file` has its code, if one was found."""

    def __init__(self, message: str, file: Path | None, has_changed: bool = False) -> None:
        super().__init__(message)
        self.args, self.file, self.has_changed = (message, file, has_changed), file, has_changed

    def __str__(self) -> str:
        return f"{self.message}, with --plugin FILE or Result.open(..., plugin=FILE)"


class EwfitWarning(UserWarning):
    """A result stands, but the user should know something about it."""


_collector: ContextVar[list[str] | None] = ContextVar("collector", default=None)


def warn(message: str) -> None:
    """Issue an `EwfitWarning`."""
    if (collector := _collector.get()) is None:
        warnings.warn(message, EwfitWarning, stacklevel=3)
    else:
        collector.append(message)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Gather what `warn` is told, in this thread alone, which `catch_warnings` cannot do."""
    messages: list[str] = []
    token = _collector.set(messages)
    try:
        yield messages
    finally:
        _collector.reset(token)


def unknown_name(
    kind: str, name: str, known: Iterable[str], location: Location | None = None
) -> InputError:
    """The error for a name that is not among `known`, with the nearest ones that are."""
    known = list(known)
    by_case = [other for other in known if other.lower() == name.lower()]
    folded = {other.lower(): other for other in known}
    similar = [folded[key] for key in difflib.get_close_matches(name.lower(), folded, cutoff=0.5)]
    longer = [other for other in known if other.startswith(f"{name}_")][:1]
    if nearest := by_case or list(dict.fromkeys(longer + similar))[:3]:
        remedy = f"did you mean {' or '.join(map(repr, nearest))}?"
    elif known:
        remedy = f"choose from {', '.join(known[:12])}{', ...' if len(known) > 12 else ''}"
    else:
        remedy = "there is none to choose from"
    return InputError(f"unknown {kind} {name!r}; {remedy}", location)
