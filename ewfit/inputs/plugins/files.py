"""Reads a plug-in's file, and finds the one that a result may run. Nothing here runs any."""

import ast
import glob
import hashlib
import os
import uuid
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from ewfit.errors import InputError, Location, PluginNotNamed
from ewfit.files.privacy import shown_path
from ewfit.files.writing import note_input
from ewfit.inputs.parsing.text import read_text
from ewfit.inputs.plugins.fitted import remembered

PluginFiles = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None

_named: ContextVar[tuple[Path, ...]] = ContextVar("named", default=())


def code_digest(text: str) -> str:
    """A hash of the code, which ignores comments and layout wherever this Python can parse it."""
    with warnings.catch_warnings(action="ignore"), suppress(SyntaxError, ValueError):
        text = ast.unparse(ast.parse(text))
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class PluginFile:
    """One reading of the user's own file. It runs once, and so sees its tables as they are then."""

    path: Path
    text: str = field(repr=False)
    is_for_result: bool
    reading: uuid.UUID = field(default_factory=uuid.uuid4, repr=False)

    @classmethod
    def read(
        cls, path: Path, location: Location | None = None, is_for_result: bool = False
    ) -> "PluginFile":
        note_input(path)
        return cls(path.absolute(), read_text(path, location), is_for_result)


@contextmanager
def naming_plugins(files: PluginFiles) -> Iterator[None]:
    """The results and calibrations that are opened within this may run these files."""
    listed = [files] if isinstance(files, str | os.PathLike) else files or ()
    paths = [Path(each).expanduser() for each in listed]
    for path in paths:
        if not path.is_file():
            raise InputError(f"there is no plug-in file {path}")
        note_input(path)
    token = _named.set((*_named.get(), *(path.absolute() for path in paths)))
    try:
        yield
    finally:
        _named.reset(token)


@dataclass(eq=False)
class PluginSearch:
    """Looks for the file of a stored plug-in, whose own text is only a record."""

    name: str
    digest: str
    #: Where version 0.1.0 said that it was. This only improves the advice.
    former: Path | None = None
    folders: tuple[Path, ...] = field(default_factory=lambda: (Path.cwd(),))
    named: tuple[Path, ...] = field(default_factory=_named.get)
    found: PluginFile | None = None

    def places(self, path: Path) -> list[Path]:
        """The path, and where it would be if any of the folders above it had been moved here."""
        tails = [Path(*path.parts[-k:]) for k in range(1, len(path.parts) + (not path.anchor))]
        places = [*(folder / tail for folder in self.folders for tail in tails), path]
        return [each for each in dict.fromkeys(places) if os.path.isfile(each)]  # noqa: PTH113

    def matching(self, paths: Iterable[Path]) -> Iterator[PluginFile]:
        for path in paths:
            with suppress(InputError):
                if code_digest((file := PluginFile.read(path, None, True)).text) == self.digest:
                    yield file

    def file(self) -> PluginFile:
        """The file with this code that the user has named, or else has fitted."""
        self.found = self.found or next(self.matching(self.named), None) or self.fitted_file()
        return self.found

    def fitted_file(self) -> PluginFile:
        entries, changed = remembered(self.digest), []
        for entry in entries:
            # The place of the fit comes first: its tables are the likeliest to be the same.
            for file in self.matching(sorted(self.places(entry.path), key=entry.path.__ne__)):
                if not (modules := entry.changed_modules(file.path)):
                    return file
                changed += modules

        known = [*(entry.path for entry in entries), self.former or Path(Path(self.name).name)]
        places = [place for path in known for place in self.places(path)]
        below = f"*/{glob.escape(Path(self.name).name)}"
        places += [place for folder in self.folders[:2] for place in sorted(folder.glob(below))]
        needs = f"this needs the plug-in {self.name}"
        if unknown := next(self.matching(places), None):
            cause = f"whose module {changed[0]} has changed since the fit" if changed else None
            raise PluginNotNamed(
                f"{needs}, {cause or 'which you have not fitted here'}. A result runs no code "
                f"unasked: read {shown_path(unknown.path)}, and name it if you trust it",
                unknown.path,
                bool(changed),
            )
        differs = places or any(path.name == self.name for path in self.named)
        raise PluginNotNamed(
            f"{needs}, which {'has changed since the fit' if differs else 'is missing'}; "
            "run the fit again, or name the version that was fitted",
            None,
            bool(differs),
        )
