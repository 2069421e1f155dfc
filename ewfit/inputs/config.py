"""A config: a file, the files that it includes, and edits on top. It yields a `Problem`."""

import copy
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ewfit.errors import InputError, Location
from ewfit.inputs.config_file import (
    Layer,
    key_name,
    parse_layer,
    read_layer,
    section_name,
    unquoted,
)
from ewfit.inputs.config_problem import merged_text, problem_from
from ewfit.inputs.problem import Problem
from ewfit.inputs.shipped import CONFIG_FOLDER, find_config
from ewfit.inputs.text import Node

MAX_INCLUDE_DEPTH = 20


class Config:
    """Editable settings, addressed as ``config["parameters.S"] = "flat(-1, 1)"``.

    Nothing is checked until `problem` is called.
    """

    def __init__(self, layer: Layer, name: str, path: Path | None = None) -> None:
        self.name = name
        self.path = path
        self._own = layer
        self._edits = Layer(Path())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Config":
        """Read a file or, if there is none, the shipped config of that name."""
        found = find_config(os.fspath(path))
        return cls(read_layer(found), found.stem, found)

    @classmethod
    def from_text(cls, text: str, name: str = "config", folder: Path = Path()) -> "Config":
        """Read the text of a config, whose paths are relative to `folder`."""
        return cls(parse_layer(text, name, folder), name)

    def copy(self) -> "Config":
        return copy.deepcopy(self)

    def set(self, setting: str, value: Any, location: Location | None = None) -> "Config":
        """Override ``section.key``, as ``--set`` does. None removes it; a list may be a list."""
        location = location or Location(f"config[{setting!r}]")
        section, key = self._address(setting, location)
        if isinstance(value, list | tuple):
            value = ", ".join(f'"{item}"' for item in value)
        self._edits.sections[section][key] = Node("" if value is None else str(value), location)
        return self

    def __setitem__(self, setting: str, value: Any) -> None:
        self.set(setting, value)

    def __getitem__(self, setting: str) -> str:
        """The text that is in force for ``section.key``."""
        section, key = self._address(setting, None)
        for layer in reversed(self.layers()):
            if key in layer.sections[section]:
                return layer.sections[section][key].text()
        raise KeyError(setting)

    @staticmethod
    def _address(setting: str, location: Location | None) -> tuple[str, str]:
        section, dot, key = setting.strip().partition(".")
        if not (dot and key):
            raise InputError(f"write {setting!r} as section.key, like sampler.draws", location)
        section = section_name(section, location)
        return section, key_name(section, key)

    def layers(self) -> list[Layer]:
        """The innermost included file first, and the edits last."""
        layers = [self._own, self._edits]
        seen = [self.path.resolve()] if self.path else []
        including = self._edits if "include" in self._edits.sections["fit"] else self._own
        while (node := including.sections["fit"].get("include")) and not node.is_blank:
            name = unquoted(node).text()
            path = find_config(name, including.folder, node.location)
            # A user's own sm.cfg may build on the shipped one.
            if seen[-1:] == [path.resolve()] and (CONFIG_FOLDER / name).is_file():
                path = CONFIG_FOLDER / name
            if path.resolve() in seen:
                cycle = " -> ".join(each.name for each in (*seen, path))
                raise InputError(f"the includes are cyclic ({cycle}); remove one", node.location)
            if len(layers) - 2 == MAX_INCLUDE_DEPTH:
                raise InputError(
                    f"includes are nested deeper than the limit of {MAX_INCLUDE_DEPTH}",
                    node.location,
                )
            seen.append(path.resolve())
            including = read_layer(path, node.location)
            layers.insert(0, including)
        return layers

    def text(self) -> str:
        """One config that says the same, with its includes and edits folded in."""
        return merged_text(self.layers())

    def problem(self) -> Problem:
        """Check everything, and read the data and the model."""
        return problem_from(self.layers(), self.name, Location(str(self.path or self.name)))

    def __repr__(self) -> str:
        return self.text()


Source = Problem | Config | str | os.PathLike[str]


def load_problem(source: Source, overrides: Iterable[str] | Mapping[str, Any] = ()) -> Problem:
    """The problem of a config or its path, with overrides of the form ``section.key=value``."""
    if isinstance(source, Problem):
        if overrides:
            raise InputError("overrides apply to a config; edit a Problem with its own methods")
        return source
    config = source.copy() if isinstance(source, Config) else Config.load(source)
    if isinstance(overrides, Mapping):
        for setting, value in overrides.items():
            config.set(setting, value)
        return config.problem()
    for override in overrides:
        setting, equals, value = override.partition("=")
        location = Location(f"--set {override}")
        if not equals:
            raise InputError("write it as section.key=value, like sampler.draws=1e5", location)
        config.set(setting, value.strip(), location)
    return config.problem()
