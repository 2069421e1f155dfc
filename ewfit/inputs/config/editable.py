"""A config: a file, the files that it includes, and edits on top. It yields a `Problem`."""

import contextlib
import copy
import dataclasses
import logging
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from ewfit.errors import InputError, Location
from ewfit.files.kinds import CONFIG, Kind
from ewfit.files.writing import write_files
from ewfit.inputs.config.data import chosen_data
from ewfit.inputs.config.folding import model_from, problem_from
from ewfit.inputs.config.layers import exclusions, merged
from ewfit.inputs.config.projection import giving_way, named_collider, under_collider
from ewfit.inputs.config.scheme import in_scheme
from ewfit.inputs.config.syntax import (
    Layer,
    key_name,
    parse_layer,
    quoted,
    read_layer,
    section_name,
    unquoted,
)
from ewfit.inputs.config.written import merged_text, relative_path
from ewfit.inputs.data import Data
from ewfit.inputs.hepfit.observables import unused_name
from ewfit.inputs.hepfit.statements import is_model_file
from ewfit.inputs.hepfit.translation import Translation, translate
from ewfit.inputs.parsing.text import Includes, Node
from ewfit.inputs.problem import Problem
from ewfit.inputs.shipped import CONFIG_FOLDER, find_config, is_file

logger = logging.getLogger(__name__)

# Given twice on a command line, these lists add up.
_CUMULATIVE = {("data", key) for key in ("add", "remove", "exclude", "restore")}


class Config:
    """Editable settings, made by `load` or `from_text`.

    Edit them as ``config["parameters.S"] = "flat(-1, 1)"``, and fit with ``ewfit.run(config)``.
    Values are checked when they are used, or by `problem`.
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
    def from_text(
        cls, text: str, name: str = "config", folder: str | os.PathLike[str] = "."
    ) -> "Config":
        """Read the text of a config, whose paths are relative to `folder`."""
        return cls(parse_layer(text, name, Path(folder)), name)

    def copy(self, name: str | None = None) -> "Config":
        """An independent copy. Its `name` is that of its result file, and labels it in figures."""
        copied = copy.deepcopy(self)
        copied.name = name or self.name
        return copied

    def set(self, setting: str, value: Any, location: Location | None = None) -> "Config":
        """Override ``section.key``, as ``--set`` does. None removes it; a list may be a list."""
        location = location or Location(f"config[{setting!r}]")
        section, key = _address(setting, location)
        node = self._edits.sections[section][key] = Node(as_text(value), location)
        self._edits.clears_exclusions |= (section, key) == ("data", "exclude") and node.is_blank
        return self

    def update(self, settings: Mapping[str, Any]) -> "Config":
        """`set` each of these, and return the config."""
        for setting, value in settings.items():
            self.set(setting, value)
        return self

    def __setitem__(self, setting: str, value: Any) -> None:
        self.set(setting, value)

    def __getitem__(self, setting: str) -> str:
        """The text that is in force for ``section.key``."""
        if (text := self.get(setting)) is None:
            raise KeyError(setting)
        return text

    def __delitem__(self, setting: str) -> None:
        if setting not in self:
            raise KeyError(setting)
        self.set(setting, None)

    def __contains__(self, setting: str) -> bool:
        return self.get(setting) is not None

    def get(self, setting: str) -> str | None:
        """Like ``config[setting]``, but None for one that is not set."""
        section, key = _address(setting, None)
        if (section, key) == ("data", "exclude"):
            return ", ".join(exclusions(self.layers())) or None
        node = merged(self.layers(), section).get(key)
        return unquoted(node).text() if node else None

    def layers(self) -> list[Layer]:
        """The innermost included file first, and the edits last."""
        layers, includes, path = [self._own, self._edits], Includes(), self.path
        including = self._edits if "include" in self._edits.sections["fit"] else self._own
        with contextlib.ExitStack() as stack:
            if path:
                stack.enter_context(includes.entering(path, None))
            while (node := including.sections["fit"].get("include")) and not node.is_blank:
                path = _included(node, including.folder, path)
                stack.enter_context(includes.entering(path, node.location))
                including = read_layer(path, node.location)
                layers.insert(0, including)
        return layers

    def text(self) -> str:
        """One config that says the same, with its includes and edits folded in.

        Its paths are relative to the working folder.
        """
        return self._text(lambda file: Path(os.path.relpath(file)).as_posix())

    def _text(self, path_text: Callable[[Path], str]) -> str:
        layers = self.layers()
        collider = named_collider(layers)
        if not (collider or exclusions(layers)):
            return merged_text(layers, path_text)
        layers = giving_way(layers, collider) if collider else layers
        chosen = chosen_data(layers, collider, model_from(in_scheme(layers))[1])
        layers = under_collider(layers, chosen.today) if collider else layers
        return merged_text(layers, path_text, chosen)

    def save(self, path: str | os.PathLike[str], force: bool = False) -> None:
        """Write one config that says the same. Only `force` replaces another.

        It names its files by relative paths. One that is too far away for that is copied beside it.
        """
        path = Path(path).expanduser()
        files: dict[Path, tuple[str | bytes, Kind]] = {}

        def path_text(file: Path) -> str:
            if near := relative_path(file, path.parent):
                return near
            copied = path.parent / f"{path.stem}-files" / str(len(files) + 1) / file.name
            kind = Kind("a copy", "text", (file.suffix.lower(),), Path.is_file)
            files[copied] = (file.read_bytes(), kind)
            logger.info(f"{file.name} is copied to {copied}")
            return copied.relative_to(path.parent).as_posix()

        files[path] = (self._text(path_text), CONFIG)
        write_files(files, force=force)

    def problem(self) -> Problem:
        """Check everything, and read the data and the model."""
        return problem_from(self.layers(), self.name, Location(str(self.path or self.name)))

    def __repr__(self) -> str:
        try:
            return self.text()
        except InputError as error:
            return f"<Config {self.name}, which is not valid: {error}>"


def _address(setting: str, location: Location | None) -> tuple[str, str]:
    section, dot, key = setting.strip().partition(".")
    if not (dot and key):
        raise InputError(f"write {setting!r} as section.key, like sampler.draws", location)
    section = section_name(section, location)
    return section, key_name(section, key)


def _included(node: Node, folder: Path, including: Path | None) -> Path:
    name = unquoted(node).text()
    path = find_config(name, folder, node.location)
    # A user's own sm.cfg may build on the shipped one.
    if including and path.resolve() == including.resolve() and is_file(CONFIG_FOLDER / name):
        return CONFIG_FOLDER / name
    return path


def as_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(quoted(str(item)) for item in value)
    if isinstance(value, os.PathLike):
        return quoted(os.fspath(value))
    return "" if value is None else str(value).strip()


def hepfit_layer(translation: Translation, path: Path) -> Layer:
    """The entries and data sets of a HEPfit set-up, named as they are beside a config at `path`."""
    layer = Layer(path.parent, warnings=translation.warnings)
    for name, data in translation.data_sets.items():
        stem = f"{unused_name(path.stem, ())}_{name}"
        rows = tuple(dataclasses.replace(each, data_set=stem) for each in data)
        layer.data_sets[f"{stem}.yaml"] = Data(rows, data.correlated_pairs)
    for section, entries in translation.sections.items():
        layer.sections[section] = {key_name(section, key): node for key, node in entries.items()}
    if sets := ",\n".join(layer.data_sets):
        layer.sections["data"]["sets"] = Node(sets, Location(str(translation.sources[0])))
    return layer


def hepfit_config(translation: Translation) -> Config:
    path = translation.sources[0]
    for note in translation.notes:
        logger.info(note)
    return Config(hepfit_layer(translation, path), path.stem, path)


Source = Problem | Config | str | os.PathLike[str]


def load_problem(source: Source, overrides: Iterable[str] | Mapping[str, Any] = ()) -> Problem:
    """The problem of a config or its path, with overrides of the form ``section.key=value``."""
    if isinstance(source, Problem):
        if overrides:
            raise InputError("overrides apply to a config; edit a Problem with its own methods")
        return source
    if isinstance(source, str | os.PathLike) and is_model_file(source):
        source = hepfit_config(translate(source))
    config = source.copy() if isinstance(source, Config) else Config.load(source)
    if isinstance(overrides, Mapping):
        return config.update(overrides).problem()
    given: dict[tuple[str, str], str] = {}
    for override in [overrides] if isinstance(overrides, str) else overrides:
        setting, equals, value = override.partition("=")
        location = Location(f"--set {override}")
        if not equals:
            raise InputError("write it as section.key=value, like sampler.draws=1e5", location)
        address = _address(setting, location)
        if address in _CUMULATIVE and address in given and value.strip():
            value = f"{given[address]}, {value}"
        given[address] = value
        config.set(setting, value, location)
    return config.problem()
