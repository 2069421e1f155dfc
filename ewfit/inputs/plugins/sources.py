"""Where a model comes from: the names of shipped scenarios, and the files of plug-ins."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ewfit.errors import InputError, Location, unknown_name
from ewfit.inputs.plugins.files import PluginFile, PluginSearch, code_digest
from ewfit.inputs.plugins.loading import load_plugin
from ewfit.physics.model import Model
from ewfit.physics.scenario import Scenario, shipped_names, shipped_scenario
from ewfit.physics.theory import Theory

STANDARD_MODEL = "sm"


@dataclass(frozen=True)
class ModelSource:
    """A shipped scenario's name, or a plug-in's file name and text. Only those two are stored."""

    name: str
    text: str | None = field(default=None, compare=False, repr=False)
    #: Made anew from a stored text, because each version of Python lays code out in its own way.
    digest: str | None = None
    #: The user's own file, which may run.
    file: PluginFile | None = field(default=None, compare=False, repr=False)
    #: For a stored plug-in: how to find that file, and what refuses it if its predictions differ.
    search: PluginSearch | None = field(default=None, compare=False, repr=False)
    verify: Callable[[], None] | None = field(default=None, compare=False, repr=False)

    @property
    def path(self) -> str | None:
        """Of a plug-in: where its file was read, or just its name if it is a stored one."""
        if self.file:
            return str(self.file.path)
        return None if self.text is None else self.name

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "text": self.text}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "ModelSource":
        name, text, former = stored["name"], stored["text"], stored.get("path")
        if text is None:
            return cls(name)
        digest = code_digest(text)
        return cls(name, text, digest, search=PluginSearch(name, digest, former and Path(former)))

    def travelling(self) -> "ModelSource":
        """A copy that loads on a machine without the plug-in's file.

        For a stored source that means finding the file: the text in a result never runs.
        """
        if self.search is None:
            return self
        file = self.search.file()
        if self.verify:
            self.verify()
        return dataclasses.replace(self, file=file, search=None, verify=None)

    def load(self) -> Scenario:
        """The scenario. For a plug-in, this runs its code."""
        if file := self.travelling().file:
            return load_plugin(self.name, file)
        if self.name not in shipped_names():
            raise unknown_name("model", self.name, shipped_names())
        return shipped_scenario(self.name)


def model_source(text: str, folder: Path, location: Location | None = None) -> ModelSource:
    """One entry of ``model``: a name, or the path of a plug-in relative to `folder`."""
    if text.lower().endswith(".py"):
        file = PluginFile.read(folder / Path(text).expanduser(), location)
        return ModelSource(file.path.name, file.text, code_digest(file.text), file)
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
