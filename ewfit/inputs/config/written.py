"""Writes configs. They hold no absolute path, so that they can be moved and passed on."""

import dataclasses
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from ewfit.inputs.config.data import ChosenData, data_files
from ewfit.inputs.config.layers import (
    by_layer,
    depth_of,
    exclusions,
    listed,
    merged,
    scenario_sections,
)
from ewfit.inputs.config.syntax import SECTIONS, Layer, entry_text, quoted, unquoted
from ewfit.inputs.datafiles.rows import split_name
from ewfit.inputs.problem import Problem
from ewfit.inputs.projections.colliders import TODAY
from ewfit.inputs.shipped import COLLIDER_FOLDER, DATA_FOLDER, find_collider_file, user_path
from ewfit.physics.scenario import shipped_scenario
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.stats.priors.joint import names_of


def relative_path(path: Path, folder: Path) -> str | None:
    """The way from `folder` to a file, unless it would spell out a user's name or a whole path."""
    path, folder = path.parent.resolve() / path.name, folder.resolve()
    shared = next((each for each in (folder, *folder.parents) if each in path.parents), None)
    if shared is None or shared == shared.parent or shared in Path.home().resolve().parents:
        return None
    way = Path(os.path.relpath(path, folder))
    return None if Path.home().name in way.parts[:-1] else way.as_posix()


def recorded_path(path: Path, folder: Path) -> str:
    """For a result, which holds the data themselves, the name of a distant file is enough."""
    way = relative_path(path, folder)
    return way if way and not way.startswith("../../") else path.name


def sections_text(sections: Mapping[str, Mapping[str, object]]) -> str:
    paragraphs = [
        f"[{section}]\n" + "".join(lines)
        for section, entries in sections.items()
        if (lines := [entry_text(key, str(text)) for key, text in entries.items() if text != ""])
    ]
    return "\n".join(paragraphs)


def measurement_texts(layers: Sequence[Layer]) -> dict[str, str]:
    """All ``[measurements]`` as one section, in which no key can find what another adds."""
    texts: dict[str, str] = {}
    for entries in by_layer(layers, "measurements"):
        included = {split_name(key)[0]: key for key in texts}
        texts |= {included.get(key, key): str(node.content) for key, node in entries.items()}
    return texts


def merged_text(
    layers: Sequence[Layer], path_text: Callable[[Path], str], chosen: ChosenData | None = None
) -> str:
    """One config with all that is in force. `chosen` is needed if anything is excluded."""
    models = [item.text() for item in listed(layers, "fit", "model")]
    scenarios = [name for name in scenario_sections(layers) if name in models]
    sections = {
        section: {key: str(node.content) for key, node in merged(layers, section).items()}
        for section in (*SECTIONS, *scenarios)
    }
    folder = layers[depth_of(layers, "fit", "model")].folder
    sections["fit"] |= {
        "include": "",
        "model": ", ".join(
            quoted(path_text(user_path(name, folder))) if name.lower().endswith(".py") else name
            for name in models
        ),
    }
    for key, node in merged(layers, "projection").items():
        if key.lower() == "collider" and (name := unquoted(node).text()).lower() != TODAY.name:
            path = find_collider_file(
                name, layers[depth_of(layers, "projection", "collider")].folder
            )
            is_shipped = path.parent.resolve() == COLLIDER_FOLDER
            sections["projection"][key] = path.stem if is_shipped else quoted(path_text(path))
    if (file := sections["output"].get("file")) and Path(file.strip("\"'")).is_absolute():
        sections["output"]["file"] = quoted(recorded_path(Path(file.strip("\"'")), Path()))
    sets = ",\n".join(
        path.stem if path.parent.resolve() == DATA_FOLDER else quoted(path_text(path))
        for path in data_files(layers)
    )
    sections["data"] |= dict.fromkeys(["add", "remove", "restore"], "") | {"sets": sets}
    sections["measurements"] = measurement_texts(layers)
    if chosen and (excluded := exclusions(layers)):
        # One file cannot both give a measurement and exclude it.
        fitted = {key for each in chosen.data for key in each.keys}
        sections["data"]["exclude"] = ", ".join(key for key in excluded if key in chosen.in_sets)
        for section, kept in ("measurements", fitted), ("error_on_error", fitted):
            sections[section] = {k: text for k, text in sections[section].items() if k in kept}
    else:
        sections["data"]["exclude"] = ""
    return sections_text(sections)


def problem_text(problem: Problem, models: Iterable[str], sets: Iterable[str]) -> str:
    """A config that gives this problem, with these scenarios or plug-ins and these data files."""
    priors = {", ".join(names_of(key)): prior for key, prior in problem.priors.items()}
    theory = {key: value for key, value in vars(problem.theory).items() if value is not None}
    sections: dict[str, Mapping[str, object]] = {
        "fit": {
            "title": quoted(problem.title) if problem.title else "",
            "model": ", ".join(models),
        },
        **problem.options,
        "parameters": {**priors, **_stated_values(problem)},
        "theory": {"errors": "none", **theory},
        "data": {
            "sets": ", ".join(sets),
            "assume_universality": "yes" * problem.assume_universality,
        },
        "sampler": {
            "method": problem.method,
            **dataclasses.asdict(problem.lengths),
            "seed": "" if problem.seed is None else problem.seed,
        },
        "output": {"observables": ", ".join(problem.observables)},
    }
    return sections_text(sections)


def _stated_values(problem: Problem) -> dict[str, float]:
    """The fixed values, less those that are the same, or allowed only, if left unsaid."""
    unsaid = dict.fromkeys(THEORY_PARAMETERS, 0.0)
    for scenario in (shipped_scenario(each.name) for each in problem.models if each.text is None):
        stated = {*scenario.unlisted, *scenario.together}
        unsaid |= {
            each.name: each.default
            for each in scenario.parameters
            if each.has_sm_value and each.name not in stated
        }
    return {name: value for name, value in problem.fixed.items() if unsaid.get(name) != value}
