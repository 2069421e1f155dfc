"""The sections whose keys are options, with their types and defaults."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from ewfit.errors import InputError, unknown_name
from ewfit.inputs.config.layers import depth_of, merged, scenario_sections
from ewfit.inputs.config.syntax import Layer, unquoted
from ewfit.inputs.parsing.forms import AnyCase, Count, Form, Raw, SomeForm, Text, fill
from ewfit.inputs.parsing.text import Node
from ewfit.physics.options import option_names, read_options, read_value
from ewfit.physics.scenario import Scenario
from ewfit.physics.standard_model.theory_errors import THEORY_SCENARIOS
from ewfit.physics.theory import Theory
from ewfit.stats.chains import Lengths

MAX_CHAINS = 1_024


class FitOptions(Form):
    include: Raw | None = None
    title: Text = ""
    model: Raw | None = None


class DataOptions(Form):
    sets: Raw | None = None
    add: Raw | None = None
    remove: Raw | None = None
    exclude: Raw | None = None
    restore: Raw | None = None
    assume_universality: Annotated[bool, AnyCase] = False


class SamplerOptions(Form):
    method: Annotated[Literal["auto", "random_walk", "gibbs", "tempered"], AnyCase] = "auto"
    chains: Annotated[Count, Field(ge=1, le=MAX_CHAINS)] = Lengths.chains
    draws: Annotated[Count, Field(ge=1)] = Lengths.draws
    burn_in: Annotated[Count, Field(ge=0)] = Lengths.burn_in
    thin: Annotated[Count, Field(ge=1)] = Lengths.thin
    seed: Annotated[Count, Field(ge=0, lt=2**63)] | None = None


class OutputOptions(Form):
    file: Raw | None = None
    observables: Raw | None = None


def section_options(form: type[SomeForm], layers: Sequence[Layer], section: str) -> SomeForm:
    return fill(form, {key: unquoted(node) for key, node in merged(layers, section).items()})


def physics_options(kind: Any, entries: Mapping[str, Node], other_keys: Sequence[str] = ()) -> Any:
    """The options of the theory or of a scenario, which the physics declares as a dataclass."""
    known = [*other_keys, *option_names(kind)]
    for key, node in entries.items():
        if key not in map(str.lower, known):
            raise unknown_name("key", key, known, node.location)
    texts = {key: unquoted(node).text() for key, node in entries.items() if key not in other_keys}
    return read_options(kind, texts, {key: node.location for key, node in entries.items()})


def theory_options(layers: Sequence[Layer], errors: str = "present") -> Theory:
    """Unless the formulas are stated, they are those that the theory `errors` need."""
    entries = merged(layers, "theory")
    theory: Theory = physics_options(Theory, entries, ["errors", "extraction"])
    has_extraction(layers)
    return theory if "formulas" in entries else THEORY_SCENARIOS[errors].suited(theory)


def has_extraction(layers: Sequence[Layer]) -> bool:
    """Whether a collider's measurements get the theory errors of their extraction."""
    node = merged(layers, "theory").get("extraction")
    kind = Literal["included", "none"]
    return (
        not node or read_value("extraction", kind, unquoted(node).text(), node.location) != "none"
    )


def theory_errors(layers: Sequence[Layer], default: str) -> str:
    node = merged(layers, "theory").get("errors")
    name = unquoted(node).text().lower() if node else default
    if node and name not in THEORY_SCENARIOS:
        raise unknown_name("errors", name, THEORY_SCENARIOS, node.location)
    return name


def scenario_options(
    layers: Sequence[Layer], scenarios: Sequence[Scenario]
) -> dict[str, dict[str, Any]]:
    """By scenario, the options that are not at their defaults."""
    kinds, found = {each.name: each.options for each in scenarios if each.file is None}, {}
    for name in scenario_sections(layers):
        # The options of a scenario leave with it, when a later file names another model.
        first = 0 if name in kinds else depth_of(layers, "fit", "model")
        if not (entries := merged(layers[first:], name)):
            continue
        if not kinds.get(name):
            cause = "has no options" if name in kinds else "is not among those under [fit]"
            location = next(iter(entries.values())).location
            raise InputError(f"model {name} {cause}; remove the section [{name}]", location)
        other_keys = ["prior"] * any(each.basis for each in scenarios if each.name == name)
        chosen = dataclasses.asdict(physics_options(kinds[name], entries, other_keys))
        defaults = dataclasses.asdict(kinds[name]())
        if changed := {key: value for key, value in chosen.items() if value != defaults[key]}:
            found[name] = changed
    return found
