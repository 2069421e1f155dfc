"""Folds a config's layers into one, and checks it into a `Problem`."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field

from ewfit.errors import InputError, Location, unknown_name
from ewfit.inputs.config.data import data_files, data_from_config
from ewfit.inputs.config.parameters import (
    parse_entries,
    priors_and_values,
    warn_of_double_counting,
)
from ewfit.inputs.config.syntax import SECTIONS, Layer, entry_text, list_items, unquoted
from ewfit.inputs.datafiles.files import split_name
from ewfit.inputs.parsing.forms import AnyCase, Count, Form, Raw, Text, fill
from ewfit.inputs.parsing.text import Node
from ewfit.inputs.plugins.sources import STANDARD_MODEL, ModelSource, model_source
from ewfit.inputs.problem import Problem
from ewfit.inputs.projections.future_data import config_collider, config_projection
from ewfit.inputs.shipped import DATA_FOLDER, user_path
from ewfit.physics.model import Model
from ewfit.physics.options import option_names, read_options
from ewfit.physics.scenario import Scenario
from ewfit.physics.standard_model.parameters import THEORY_ERRORS
from ewfit.physics.theory import Theory
from ewfit.stats.chains import STATISTICS, Lengths
from ewfit.stats.priors.joint import names_of

MAX_CHAINS = 1_024
MAX_STEPS = 10**12
MAX_OUTPUT_BYTES = 50 * 10**9

# These describe one file, so a config that includes it does not take them over.
NOT_INHERITED = {("fit", "title"), ("output", "file")}


class FitOptions(Form):
    include: Raw | None = None
    title: Text = ""
    model: Raw | None = None


class DataOptions(Form):
    sets: Raw | None = None
    add: Raw | None = None
    remove: Raw | None = None
    exclude: Raw | None = None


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


Options = TypeVar("Options", bound=Form)


def merged(layers: Sequence[Layer], section: str) -> dict[str, Node]:
    """A section's entries in force. A key with no value clears an included one."""
    entries: dict[str, Node] = {}
    for depth, layer in enumerate(layers):
        is_included = depth < len(layers) - 2
        entries |= {
            key: node
            for key, node in layer.sections[section].items()
            if not (is_included and (section, key) in NOT_INHERITED)
        }
    return {key: node for key, node in entries.items() if not node.is_blank}


def by_layer(layers: Sequence[Layer], section: str) -> list[dict[str, Node]]:
    """The entries in force, by the layer that gives them."""
    in_force = merged(layers, section)
    return [
        {key: node for key, node in layer.sections[section].items() if in_force.get(key) is node}
        for layer in layers
    ]


def options(form: type[Options], layers: Sequence[Layer], section: str) -> Options:
    return fill(form, {key: unquoted(node) for key, node in merged(layers, section).items()})


def dataclass_options(kind: Any, entries: dict[str, Node], other_keys: Sequence[str] = ()) -> Any:
    """The options of the theory or of a scenario, which the physics declares as a dataclass."""
    known = [*other_keys, *option_names(kind)]
    for key, node in entries.items():
        if key not in map(str.lower, known):
            raise unknown_name("key", key, known, node.location)
    texts = {key: unquoted(node).text() for key, node in entries.items() if key not in other_keys}
    return read_options(kind, texts, {key: node.location for key, node in entries.items()})


def theory_errors(layers: Sequence[Layer]) -> str:
    node = merged(layers, "theory").get("errors")
    name = unquoted(node).text().lower() if node else "present"
    if node and name not in THEORY_ERRORS:
        raise unknown_name("errors", name, THEORY_ERRORS, node.location)
    return name


def scenario_sections(layers: Sequence[Layer]) -> list[str]:
    return sorted({name for layer in layers for name in layer.sections}.difference(SECTIONS))


def scenario_options(
    layers: Sequence[Layer], scenarios: Sequence[Scenario]
) -> dict[str, dict[str, Any]]:
    """By scenario, the options that are not at their defaults."""
    kinds, found = {each.name: each.options for each in scenarios if each.file is None}, {}
    for name in scenario_sections(layers):
        # The options of a scenario leave with it, when a later file names another model.
        entries = merged(layers if name in kinds else since(layers, "fit", "model"), name)
        if not entries:
            continue
        if not kinds.get(name):
            cause = "has no options" if name in kinds else "is not among those under [fit]"
            location = next(iter(entries.values())).location
            raise InputError(f"model {name} {cause}; remove the section [{name}]", location)
        chosen = dataclasses.asdict(dataclass_options(kinds[name], entries))
        defaults = dataclasses.asdict(kinds[name]())
        if changed := {key: value for key, value in chosen.items() if value != defaults[key]}:
            found[name] = changed
    return found


def since(layers: Sequence[Layer], section: str, key: str) -> Sequence[Layer]:
    """The last layer that has this key, and those on top of it."""
    depths = [k for k, each in enumerate(layers) if key in map(str.lower, each.sections[section])]
    return layers[max(depths, default=0) :]


def listed(layers: Sequence[Layer], section: str, key: str) -> list[Node]:
    node = merged(layers, section).get(key)
    return list_items(node) if node else []


def model_sources(layers: Sequence[Layer]) -> tuple[ModelSource, ...]:
    folders = [layer.folder for layer in layers if "model" in layer.sections["fit"]]
    items = listed(layers, "fit", "model")
    sources = (model_source(item.text(), folders[-1], item.location) for item in items)
    return tuple(source for source in sources if source.name != STANDARD_MODEL)


def measurement_texts(layers: Sequence[Layer]) -> dict[str, str]:
    """All ``[measurements]`` as one section, in which no key can find what another adds."""
    texts: dict[str, str] = {}
    for entries in by_layer(layers, "measurements"):
        included = {split_name(key)[0]: key for key in texts}
        texts |= {included.get(key, key): str(node.content) for key, node in entries.items()}
    return texts


def merged_text(layers: Sequence[Layer]) -> str:
    """One config with all that is in force. Its own files have absolute paths."""
    sections = {
        section: {key: str(node.content) for key, node in merged(layers, section).items()}
        for section in (*SECTIONS, *scenario_sections(layers))
    }
    sections["fit"].pop("include", None)
    sections["measurements"] = measurement_texts(layers)
    if models := model_sources(layers):
        names = (f'"{source.path}"' if source.path else source.name for source in models)
        sections["fit"]["model"] = ", ".join(names)
    files = (path.resolve() for path in data_files(layers))
    sets = ",\n".join(path.stem if path.parent == DATA_FOLDER else f'"{path}"' for path in files)
    excluded = sections["data"].get("exclude")
    sections["data"] = {"sets": sets} | ({"exclude": excluded} if excluded else {})
    paragraphs = [
        f"[{section}]\n" + "".join(entry_text(key, text) for key, text in entries.items())
        for section, entries in sections.items()
        if entries
    ]
    return "\n".join(paragraphs)


def check_size(problem: Problem, entries: dict[str, Node], location: Location) -> None:
    lengths = problem.lengths
    stored = {*problem.sampled, *problem.observables, *(each.quantity for each in problem.data)}
    size = 8 * (len(stored) + len(STATISTICS)) * lengths.chains * lengths.draws
    if size > MAX_OUTPUT_BYTES:
        raise InputError(
            f"the result would be past the limit of {MAX_OUTPUT_BYTES // 10**9} GB; "
            "ask for fewer draws, and use thin for a longer run",
            entries["draws"].location if "draws" in entries else location,
        )
    if lengths.chains * (lengths.burn_in + lengths.draws * lengths.thin) > MAX_STEPS:
        key = "burn_in" if lengths.burn_in > lengths.draws * lengths.thin else "thin"
        raise InputError(
            f"the run would be past the limit of {MAX_STEPS:.0e} steps; lower {key}",
            entries[key].location if key in entries else location,
        )


def problem_from(layers: Sequence[Layer], name: str, location: Location) -> Problem:
    fit = options(FitOptions, layers, "fit")
    theory = dataclass_options(Theory, merged(layers, "theory"), ["errors"])
    sampler = options(SamplerOptions, layers, "sampler")
    output = options(OutputOptions, layers, "output")
    options(DataOptions, layers, "data")

    sources, entries = model_sources(layers), parse_entries(merged(layers, "parameters"))
    by_name = {name: entry for entry in entries for name in names_of(entry.key)}
    scenarios = [source.load() for source in sources]
    chosen = scenario_options(layers, scenarios)
    model = Model(
        scenarios,
        {name: e.setting if isinstance(e.setting, float) else None for name, e in by_name.items()},
        {name: entry.location for name, entry in by_name.items()}
        | ({"model": fit.model.location} if fit.model else {}),
        theory,
        chosen,
    )
    priors, fixed = priors_and_values(entries, model, theory_errors(layers))
    if not priors or not entries:
        raise InputError(
            "there is nothing to fit; give a parameter a prior under [parameters], such as "
            "mt = flat(150, 200), or start from 'include = sm.cfg' under [fit]",
            location,
        )

    collider = config_collider(merged(layers, "projection"))
    data, excluded = data_from_config(
        data_files(layers),
        by_layer(layers, "measurements"),
        merged(layers, "error_on_error"),
        [
            list_items(own["exclude"]) if "exclude" in own else []
            for own in by_layer(layers, "data")
        ],
        collider,
        model,
    )
    warn_of_double_counting(entries, data.dropping(collider.errors) if collider else data)
    observables = listed(layers, "output", "observables")
    for item in observables:
        model.quantity(item.text(), item.location)
    # Whoever excludes a measurement wants to see what the fit predicts for it.
    stored = [item.text() for item in observables]
    stored += [each.quantity for each in excluded if model.predicts(each.quantity)]

    problem = Problem(
        name=name,
        title=fit.title,
        models=sources,
        priors=priors,
        fixed=fixed,
        data=data,
        theory=theory,
        options=chosen,
        observables=tuple(dict.fromkeys(stored)),
        method=sampler.method,
        lengths=Lengths(sampler.chains, sampler.draws, sampler.burn_in, sampler.thin),
        seed=sampler.seed,
        output=user_path(output.file.text() if output.file else f"results/{name}.h5", Path()),
        config_text=merged_text(layers),
    )
    check_size(problem, merged(layers, "sampler"), location)
    return config_projection(problem, merged(layers, "projection"))
