"""Where a model comes from: the names of shipped scenarios, and the files of plug-ins."""

import ast
import dataclasses
import hashlib
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ewfit.errors import InputError, Location, unknown_name
from ewfit.files.writing import note_input
from ewfit.inputs.parsing.text import read_text
from ewfit.inputs.plugins.loading import load_plugin, parse_plugin
from ewfit.physics.model import Model
from ewfit.physics.scenario import Scenario, shipped_names, shipped_scenario
from ewfit.physics.theory import Theory

STANDARD_MODEL = "sm"


@dataclass(frozen=True)
class ModelSource:
    """A shipped scenario's name, or a plug-in's file name, path, text and hash."""

    name: str
    path: str | None = field(default=None, compare=False)
    text: str | None = field(default=None, compare=False, repr=False)
    #: A hash of the plug-in's code, which ignores its comments and layout. It is never stored.
    digest: str | None = None
    #: Whether `text` was read from the user's own file, and so may run. It is never stored.
    trusted: bool = field(default=False, compare=False, repr=False)

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "path": self.path, "text": self.text}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "ModelSource":
        """The hash is made anew, because each version of Python lays code out in its own way."""
        name, path, text = stored["name"], stored["path"], stored["text"]
        if text is None:
            return cls(name)
        with warnings.catch_warnings(action="ignore"), suppress(SyntaxError):
            return cls(name, path, text, code_digest(ast.parse(text)))
        return cls(name, path, text)  # written for a later Python: the result still opens

    def travelling(self) -> "ModelSource":
        """A copy that loads on a machine without the plug-in's file.

        For a stored source that means reading the file, where it was or else in the working
        directory: the text in a result file is a record, and never runs.
        """
        if self.path is None or self.trusted:
            return self
        places = [path for path in (Path(self.path), Path(Path(self.path).name)) if path.is_file()]
        for found in map(plugin_source, places):
            if found.digest == self.digest:
                return dataclasses.replace(found, name=self.name)
        state = "has changed since the fit" if places else "is missing"
        raise InputError(
            f"this needs the plug-in {self.path}, which {state}; put the version that was fitted "
            "there or in the working directory, or run the fit again"
        )

    def load(self) -> Scenario:
        """The scenario. For a plug-in, this runs its code."""
        source = self.travelling()
        if source.path is None or source.text is None:
            return shipped_scenario(model_source(source.name, Path()).name)
        return load_plugin(source.name, source.path, source.text)


def code_digest(tree: ast.Module) -> str:
    return hashlib.sha256(ast.unparse(tree).encode()).hexdigest()


def plugin_source(path: Path, location: Location | None = None) -> ModelSource:
    note_input(path)
    text = read_text(path, location)
    file = str(path.absolute())
    return ModelSource(path.name, file, text, code_digest(parse_plugin(file, text)), trusted=True)


def model_source(text: str, folder: Path, location: Location | None = None) -> ModelSource:
    """One entry of ``model``: a name, or the path of a plug-in relative to `folder`."""
    if text.lower().endswith(".py"):
        load_plugin.cache_clear()  # in a notebook, a table that it reads may have changed
        return plugin_source(folder / Path(text).expanduser(), location)
    names = [STANDARD_MODEL, *shipped_names()]
    if text not in names:
        plugins = [f"{text}.py"] if (folder / f"{text}.py").is_file() else []
        nearest = unknown_name("model", text, [*names, *plugins]).message
        raise InputError(f"{nearest} ('ewfit list models' says what each is)", location)
    return ModelSource(text)


def load_model(
    sources: Iterable[ModelSource],
    listed: Mapping[str, float | None] | None = None,
    locations: Mapping[str, Location] | None = None,
    theory: Theory | None = None,
    options: Mapping[str, Mapping[str, Any]] | None = None,
) -> Model:
    """The model of these sources. `Model` describes the other arguments."""
    scenarios = [source.load() for source in sources if source.name != STANDARD_MODEL]
    return Model(scenarios, listed, locations, theory, options)
