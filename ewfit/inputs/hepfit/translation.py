"""Translates a HEPfit set-up into the entries of a config, and into data."""

import dataclasses
import logging
import os
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ewfit.errors import InputError, Location, collected_warnings, unknown_name, warn
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.checks import check_measurements
from ewfit.inputs.hepfit import names
from ewfit.inputs.hepfit.model_file import KEYWORDS, QUANTITY, ModelFile, sort_statements
from ewfit.inputs.hepfit.monte_carlo import USED_KEYS, sampler_entries
from ewfit.inputs.hepfit.observables import data_sets, stored_names
from ewfit.inputs.hepfit.parameters import parameter_entries, skipped_flag
from ewfit.inputs.hepfit.statements import Skipped, Statement, read_statements
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.parsing.text import Node
from ewfit.inputs.plugins.sources import ModelSource, load_model
from ewfit.inputs.shipped import user_path
from ewfit.physics.model import Model

logger = logging.getLogger(__name__)

R_L_NOTE = (
    "R_l is averaged over e, mu and tau, as in today's HEPfit. Early versions took a massless "
    "lepton, which is lower by 0.6 of LEP's error; to repeat a fit made with one, set "
    "theory.R_l=massless"
)


@dataclass(frozen=True)
class Translation:
    """Each entry of `sections` keeps the line that it came from. `files` are all that were read."""

    sources: tuple[Path, ...]
    files: tuple[Path, ...]
    sections: Mapping[str, Mapping[str, Node]]
    data_sets: Mapping[str, Data]
    skipped: tuple[Skipped, ...]
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    def skipped_lines(self) -> list[str]:
        groups: dict[str, list[str]] = {}
        for each in self.skipped:
            groups.setdefault(each.reason, []).append(each.name)
        return [f"Skipped {reason}: {', '.join(listed)}" for reason, listed in groups.items()]


def translate(
    model: str | os.PathLike[str], monte_carlo: str | os.PathLike[str] | None = None
) -> Translation:
    """From HEPfit's model file and, optionally, its Monte Carlo file."""
    sources = tuple(user_path(os.fspath(path), Path()) for path in (model, monte_carlo) if path)
    statements = list(read_statements(sources[0]))
    if not statements:
        message = "the file has no statement; begin with the model, such as StandardModel"
        raise InputError(message, Location(str(sources[0])))
    head, ours = statements[0], model_of(statements[0])
    with collected_warnings() as warnings:
        file = sort_statements(head, statements[1:])
        skipped = [skipped_flag(line) for line in file.flags]
        parameters = {**names.INPUTS, **ours.parameters, **names.THEORY_ERRORS}
        entries = parameter_entries(file, head, parameters, skipped)
        quantities = {**names.OBSERVABLES, **parameters, **ours.derived}
        predicting = load_model([ModelSource(ours.model)])
        sets = {
            name: Data(tuple(in_gev(each, predicting) for each in part), part.correlated_pairs)
            for name, part in data_sets(file, quantities, skipped).items()
        }
        data = Data.join(sets.values())
        wanted = [*ours.derived.values(), *stored_names(file.predictions, quantities, skipped)]
        reason = "histograms, and observables of other kinds that are not fitted"
        skipped += [Skipped(line.name, line.location, reason) for line in file.foreign]
        sampler = sampler_entries(sources[1], skipped) if sources[1:] else {}
        has_R_l = bool(data.matching("R_l")) or "R_l" in wanted
        if data.matching("R_l") and (sign := sign_of_age(head, file)):
            warn(f"{sign.location}: this line is from an early version of HEPfit. {R_L_NOTE}")
    stored_anyway = {*parameters.values(), *(each.observable for each in data)}
    stored = ", ".join(name for name in dict.fromkeys(wanted) if name not in stored_anyway)

    here = head.location
    sections = {
        "fit": {"model": Node(ours.model, here)},
        "parameters": entries,
        "theory": {"errors": Node("none", here), "R_l": Node("averaged", here)},
        "data": {},
        "sampler": sampler,
        "output": {"observables": Node(textwrap.fill(stored, 84), here)} if stored else {},
    }
    files = (*sources, *{Path(each.location.file) for each in statements})
    notes = (R_L_NOTE,) * has_R_l
    found = Translation(sources, files, sections, sets, tuple(skipped), notes, tuple(warnings))
    for line in found.skipped_lines():
        logger.info(line)
    return found


def in_gev(measurement: Measurement, model: Model) -> Measurement:
    """HEPfit has no other unit and no way to write one, so a large error is taken as it stands."""
    try:
        check_measurements([measurement], model)
    except InputError:
        if model.quantity(measurement.quantity).unit != "GeV":
            raise
        measurement = dataclasses.replace(measurement, stated_unit="GeV")
        check_measurements([measurement], model)
        warn(
            f"{measurement.location}: {measurement.name} = {measurement.value_text()} is taken in "
            "GeV, as in HEPfit, and so has almost no weight"
        )
    return measurement


def sign_of_age(model: Statement, file: ModelFile) -> Statement | None:
    """A line that only early versions of HEPfit read. Many old files have none."""
    members = (member for block in file.measurement_blocks for member in block.members)
    lines = [model] * model.keyword.startswith("NewPhysics")
    lines += [each for each in file.flags if each.name in names.EARLY_FLAGS]
    lines += [each for each in (*members, *file.measurements) if each.words[QUANTITY] == "mZ"]
    lines += [each for each in file.foreign if each.keyword == "ModelParaVsObs"]
    return lines[0] if lines else None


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
