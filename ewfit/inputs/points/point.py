"""Reads a model and values of its parameters that are given without a config."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats
from ewfit.errors import InputError, Location, unknown_name
from ewfit.inputs.parsing.numbers import parse_number
from ewfit.inputs.plugins.sources import load_model, model_source
from ewfit.physics.model import Model
from ewfit.physics.options import read_options
from ewfit.physics.standard_model.theory_errors import THEORY_SCENARIOS
from ewfit.physics.theory import Theory

# For each section: its keys, with their texts and where those were written.
Sections = dict[str, dict[str, tuple[str, Location]]]


def read_overrides(overrides: Iterable[str] | Mapping[str, Any]) -> Sections:
    if isinstance(overrides, Mapping):
        overrides = [f"{setting}={value}" for setting, value in overrides.items()]
    sections: Sections = {}
    for override in [overrides] if isinstance(overrides, str) else overrides:
        setting, _, text = (part.strip() for part in override.partition("="))
        section, _, key = setting.partition(".")
        location = Location(f"--set {override}")
        if not (section and key and text):
            raise InputError("write it as section.key=value, like theory.R_l=averaged", location)
        key = key if section.lower() == "parameters" else key.lower()
        sections.setdefault(section.lower(), {})[key] = (text, location)
    return sections


def options_in(kind: Any, entries: Mapping[str, tuple[str, Location]]) -> Any:
    texts = {key: text for key, (text, _) in entries.items()}
    return read_options(kind, texts, {key: location for key, (_, location) in entries.items()})


def theory_in(entries: Mapping[str, tuple[str, Location]]) -> Theory:
    """A prediction has no errors, so ``errors`` only chooses the default formulas."""
    theory: Theory = options_in(Theory, {k: each for k, each in entries.items() if k != "errors"})
    name, location = entries.get("errors", ("present", None))
    if name.lower() not in THEORY_SCENARIOS:
        raise unknown_name("errors", name, THEORY_SCENARIOS, location)
    return theory if "formulas" in entries else THEORY_SCENARIOS[name.lower()].suited(theory)


def numbers(values: Mapping[str, ArrayLike] | None) -> dict[str, Floats]:
    """The values as arrays that broadcast. A DataFrame will do for the mapping."""
    if values is not None and not hasattr(values, "items"):
        raise InputError("give the values by name, as in {'mt': 172.5}")
    found = {}
    for name, value in () if values is None else values.items():
        try:
            found[name] = np.asarray(value).astype(float, casting="same_kind")
        except (TypeError, ValueError):
            raise InputError(f"{name} must be a real number or an array of them") from None
    try:
        np.broadcast_shapes(*(each.shape for each in found.values()))
    except ValueError:
        shapes = ", ".join(f"{name} {each.shape}" for name, each in found.items() if each.ndim)
        raise InputError(f"the arrays have shapes that do not broadcast: {shapes}") from None
    return found


def model_and_values(
    models: Sequence[str],
    values: Mapping[str, ArrayLike] | None,
    overrides: Iterable[str] | Mapping[str, Any] = (),
    R_l: str | None = None,
) -> tuple[Model, dict[str, Floats]]:
    """Overrides mean what they do in a config, and win over the other arguments."""
    sections, given = read_overrides(overrides), numbers(values)
    for key, (text, location) in sections.pop("fit", {}).items():
        if key != "model":
            raise unknown_name("key", key, ["model"], location)
        models = [name.strip() for name in text.split(",")]
    sources = [model_source(name, Path()) for name in models]
    locations = {}
    for name, (text, locations[name]) in sections.pop("parameters", {}).items():
        given[name] = np.array(parse_number(text, locations[name]))
    stated = {"r_l": (R_l, Location("R_l"))} if R_l else {}
    theory = theory_in(stated | sections.pop("theory", {}))

    scenarios = load_model(sources).scenarios if sections else ()
    kinds = {each.name: each.options for each in scenarios if each.options}
    options = {}
    for section, entries in sections.items():
        if section not in kinds:
            known = ", ".join(f"[{name}]" for name in ("fit", "parameters", "theory", *kinds))
            message = f"[{section}] does not change this prediction; only {known} do"
            raise InputError(message, next(iter(entries.values()))[1])
        options[section] = vars(options_in(kinds[section], entries))
    listed = {name: None if each.ndim else float(each) for name, each in given.items()}
    return load_model(sources, listed, locations, theory, options), given
