"""Converts a HEPfit set-up into a config and its data files."""

import logging
import os
import tempfile
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ewfit.errors import InputError, Location, unknown_name
from ewfit.inputs.config.editable import Config, load_problem
from ewfit.inputs.config.syntax import Layer, key_name
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.checks import check_measurements
from ewfit.inputs.datafiles.files import data_text
from ewfit.inputs.hepfit import names
from ewfit.inputs.hepfit.model_file import KEYWORDS, sort_statements
from ewfit.inputs.hepfit.monte_carlo import USED_KEYS, sampler_entries
from ewfit.inputs.hepfit.observables import data_sets, stored_names, unused_name
from ewfit.inputs.hepfit.parameters import parameter_entries, skipped_flag
from ewfit.inputs.hepfit.statements import Skipped, Statement, read_statements
from ewfit.inputs.parsing.text import Node, write_text
from ewfit.inputs.plugins.sources import ModelSource, load_model
from ewfit.inputs.problem import Problem
from ewfit.inputs.shipped import user_path

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class HepfitSetup:
    """A HEPfit set-up in ewfit's terms. Each config entry keeps the line that it came from."""

    sources: tuple[Path, ...]
    sections: Mapping[str, Mapping[str, Node]]
    data_sets: Mapping[str, Data]
    skipped: tuple[Skipped, ...]

    def problem(self, overrides: Iterable[str] | Mapping[str, Any] = ()) -> Problem:
        """The problem that the written config gives, with any ``section.key=value``."""
        name = self.sources[0].stem
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary).resolve()
            layer, data_texts = Layer(folder), self._data_texts(name)
            for file, text in data_texts.items():
                (folder / file).write_text(text, encoding="utf-8")
            for section, entries in self._sections(data_texts).items():
                layer.sections[section] = {key_name(section, k): n for k, n in entries.items()}
            problem = load_problem(Config(layer, name, self.sources[0]), overrides)
        return problem.replace(config_text=problem.config_text.replace(f"{folder}{os.sep}", ""))

    def write(self, path: str | os.PathLike[str], force: bool = False) -> list[Path]:
        """Write the config and, beside it, its data files. Only `force` replaces other contents."""
        path = Path(path)
        if path.suffix.lower() == ".conf":
            raise InputError(f"{path} is a name for a HEPfit file; give one that ends in .cfg")
        self.problem()  # nothing is written that would not load
        texts = self._data_texts(path.stem)
        files = {path: self._config_text(texts)} | {path.parent / f: t for f, t in texts.items()}
        for file, text in files.items():
            if file.exists() and not force and file.read_bytes() != text.encode():
                raise InputError(f"{file} exists; name another config with -o, or add --force")
        for file, text in reversed(files.items()):
            write_text(file, text)
        return list(files)

    def skipped_by_reason(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for each in self.skipped:
            groups.setdefault(each.reason, []).append(each.name)
        return groups

    def _data_texts(self, stem: str) -> dict[str, str]:
        return {
            f"{unused_name(stem, ())}_{name}.yaml": data_text(data, f"{name}, from HEPfit")
            for name, data in self.data_sets.items()
        }

    def _sections(self, data_files: Iterable[str]) -> dict[str, Mapping[str, Node]]:
        sets = ",\n".join(data_files)
        data = {"sets": Node(sets, Location(str(self.sources[0])))} if sets else {}
        return {**self.sections, "data": data}

    def _config_text(self, data_files: Iterable[str]) -> str:
        sources = " and ".join(path.name for path in self.sources)
        paragraphs = [comment(f"Imported from HEPfit's {sources}.")]
        for section, entries in self._sections(data_files).items():
            lines = [f"{k} = {node.content}".replace("\n", "\n    ") for k, node in entries.items()]
            if lines:
                remark = [comment(REMARKS[section])] if section in REMARKS else []
                paragraphs.append("\n".join([f"[{section}]", *remark, *lines]))
        paragraphs += [
            comment(f"Skipped {reason}: {', '.join(skipped)}")
            for reason, skipped in self.skipped_by_reason().items()
        ]
        return "\n\n".join(paragraphs) + "\n"


REMARKS = {
    "parameters": "low and high cut a Gaussian prior at five standard deviations, as HEPfit does.",
    "theory": "The only theory errors are those under [parameters]. R_l is HEPfit's average.",
}


def comment(text: str) -> str:
    text = text.encode(errors="replace").decode()  # a file's name may hold any bytes
    return textwrap.fill(text, 100, initial_indent="# ", subsequent_indent="#   ")


def read_hepfit(
    model: str | os.PathLike[str], monte_carlo: str | os.PathLike[str] | None = None
) -> HepfitSetup:
    """Read HEPfit's model file and, optionally, its Monte Carlo file.

    What cannot affect the fit is skipped and listed. Anything else that ewfit lacks is refused.
    """
    sources = tuple(user_path(os.fspath(path), Path()) for path in (model, monte_carlo) if path)
    statements = list(read_statements(sources[0]))
    if not statements:
        message = "the file has no statement; begin with the model, such as StandardModel"
        raise InputError(message, Location(str(sources[0])))
    head, ours = statements[0], model_of(statements[0])
    file = sort_statements(head, statements[1:])

    skipped = [skipped_flag(line) for line in file.flags]
    parameters = {**names.INPUTS, **ours.parameters, **names.THEORY_ERRORS}
    entries = parameter_entries(file, head, parameters, skipped)
    quantities = {**names.OBSERVABLES, **parameters, **ours.derived}
    sets = data_sets(file, quantities, skipped)
    data = Data.join(sets.values())
    check_measurements(data, load_model([ModelSource(ours.model)]))
    wanted = [*ours.derived.values(), *stored_names(file.predictions, quantities, skipped)]
    stored_anyway = {*parameters.values(), *(each.observable for each in data)}
    stored = ", ".join(name for name in dict.fromkeys(wanted) if name not in stored_anyway)
    reason = "histograms, and observables of other kinds that are not fitted"
    skipped += [Skipped(line.name, line.location, reason) for line in file.foreign]

    here = head.location
    sections = {
        "fit": {"model": Node(ours.model, here)},
        "parameters": entries,
        "theory": {"errors": Node("none", here), "R_l": Node("averaged", here)},
        "data": {},
        "sampler": sampler_entries(sources[1], skipped) if sources[1:] else {},
        "output": {"observables": Node(textwrap.fill(stored, 84), here)} if stored else {},
    }
    setup = HepfitSetup(sources, sections, sets, tuple(skipped))
    for reason, listed in setup.skipped_by_reason().items():
        logger.info(f"Skipped {reason}: {', '.join(listed)}")
    return setup


def model_of(line: Statement) -> names.ModelName:
    name = line.keyword
    if name in names.MODELS:
        return names.MODELS[name]
    if name in names.REFUSED_MODELS:
        message = f"{name} cannot be imported: {names.REFUSED_MODELS[name]}"
    elif name in KEYWORDS:
        message = (
            "the model's name must come first; if this is a fragment, write a file with "
            "StandardModel on its first line and an IncludeFile line for each fragment"
        )
    elif name in USED_KEYS:
        message = "this is a Monte Carlo file; name the model file first"
    elif name.startswith("["):
        message = "this is an ewfit config, not a HEPfit model file; run it alone, as ewfit CONFIG"
    elif name.lower() in map(str.lower, names.MODELS):
        message = unknown_name("model", name, names.MODELS).message
    else:
        message = (
            f"the model {name[:60]!r} cannot be imported; these can: {', '.join(names.MODELS)}"
        )
    raise InputError(message, line.location)
