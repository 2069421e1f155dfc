"""A HEPfit set-up as a config: to run as it is, or to write out with its data files."""

import os
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ewfit.errors import InputError
from ewfit.files.kinds import CONFIG, DATA
from ewfit.files.privacy import without_folders
from ewfit.files.writing import write_files
from ewfit.inputs.config.editable import Config, hepfit_config, hepfit_layer, load_problem
from ewfit.inputs.config.syntax import Layer, entry_text
from ewfit.inputs.datafiles.files import data_text
from ewfit.inputs.hepfit.statements import Skipped
from ewfit.inputs.hepfit.translation import Translation, translate
from ewfit.inputs.problem import Problem

REMARKS = {
    "parameters": "low and high cut a Gaussian prior at five standard deviations, as HEPfit does.",
    "theory": "The only theory errors are those under [parameters].",
}


@dataclass(frozen=True)
class HepfitSetup:
    """A HEPfit set-up in ewfit's terms."""

    translation: Translation

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        return self.translation.skipped

    @property
    def notes(self) -> tuple[str, ...]:
        """The conventions that the files do not state, and that the import has chosen."""
        return self.translation.notes

    def problem(self, overrides: Iterable[str] | Mapping[str, Any] = ()) -> Problem:
        """The problem that the written config gives, with any ``section.key=value``."""
        return load_problem(hepfit_config(self.translation), overrides)

    def write(self, path: str | os.PathLike[str], force: bool = False) -> list[Path]:
        """Write the config and, beside it, its data files. Only `force` replaces edited ones."""
        path = Path(path)
        if path.suffix.lower() == ".conf":
            raise InputError(f"{path} is a name for a HEPfit file; give one that ends in .cfg")
        layer = hepfit_layer(self.translation, path)
        # Nothing is written that would not load.
        Config(layer, path.stem, self.translation.sources[0]).problem()
        titles = (f"{name}, from HEPfit" for name in self.translation.data_sets)
        files = {path: (self._config_text(layer), CONFIG)} | {
            path.parent / name: (data_text(data, title), DATA)
            for (name, data), title in zip(layer.data_sets.items(), titles, strict=True)
        }
        write_files(files, force=force, inputs=self.translation.files)
        return list(files)

    def _config_text(self, layer: Layer) -> str:
        sources = " and ".join(path.name for path in self.translation.sources)
        paragraphs = [comment(f"Imported from HEPfit's {sources}.")]
        for section, entries in layer.sections.items():
            if entries:
                remarks = [REMARKS[section]] if section in REMARKS else []
                remarks += self.notes * (section == "theory")
                lines = [entry_text(key, node.text()) for key, node in entries.items()]
                paragraphs.append("".join([f"[{section}]\n", *map(comment, remarks), *lines]))
        paragraphs += [comment(without_folders(text)) for text in self.translation.warnings]
        paragraphs += map(comment, self.translation.skipped_lines())
        return "\n".join(paragraphs)


def comment(text: str) -> str:
    text = text.encode(errors="replace").decode()  # a file's name may hold any bytes
    return textwrap.fill(text, 100, initial_indent="# ", subsequent_indent="#   ") + "\n"


def read_hepfit(
    model: str | os.PathLike[str], monte_carlo: str | os.PathLike[str] | None = None
) -> HepfitSetup:
    """Read HEPfit's model file and, optionally, its Monte Carlo file.

    What cannot affect the fit is skipped and listed. Anything else that ewfit lacks is refused.
    """
    return HepfitSetup(translate(model, monte_carlo))
