"""The files that give a result again, wherever they are moved."""

import dataclasses
import itertools
import json

from ewfit.fit.result import Result
from ewfit.fit.storage.record import LONG_TEXT
from ewfit.inputs.config.syntax import entry_text
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.correlation import MAX_MATRIX_SIZE
from ewfit.inputs.datafiles.files import data_text
from ewfit.inputs.problem import Problem
from ewfit.physics.scenario import shipped_scenario
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.report.escaping import printable
from ewfit.stats.priors.joint import names_of

COMMENTS = {"theory": "    # any theory errors are under [parameters]"}


def reproducing_files(result: Result, stem: str) -> dict[str, str]:
    """The text of a config, and of its data files and plug-ins, by file name.

    They are written from the problem that was fitted. The user's own config may name files that
    have since changed, and knows nothing of edits made in Python.
    """
    problem, files, models = result.problem, {}, []
    for number, source in enumerate(problem.models, 1):
        models.append(source.name if source.text is None else f"{stem}-model-{number}.py")
        if source.text is not None:
            files[models[-1]] = source.text
    parts = _data_files(problem.data)
    numbers = [""] if len(parts) == 1 else [f"-{n}" for n in range(1, len(parts) + 1)]
    sets = {f"{stem}-data{n}.yaml": text for n, text in zip(numbers, parts, strict=True)}
    priors = {", ".join(names_of(key)): prior for key, prior in problem.priors.items()}
    sections: dict[str, dict[str, object]] = {
        "fit": {"title": printable(problem.title), "model": ", ".join(models)},
        "parameters": {**priors, **_stated_values(problem)},
        "theory": {"errors": "none", "R_l": problem.R_l},
        "data": {"sets": ", ".join(sets)},
        "sampler": {
            "method": problem.method,
            **dataclasses.asdict(problem.lengths),
            "seed": result.seed,
        },
        "output": {"observables": ", ".join(problem.observables)},
    }
    paragraphs = [
        "".join([f"[{section}]{COMMENTS.get(section, '')}\n", *lines])
        for section, entries in sections.items()
        if (lines := [entry_text(key, str(value)) for key, value in entries.items() if value != ""])
    ]
    return {f"{stem}.cfg": "\n".join(paragraphs), **files, **sets}


def _data_files(data: Data) -> list[str]:
    """Files within the limit on a correlation matrix, each of whole blocks."""
    if len(data) <= MAX_MATRIX_SIZE:
        return [_data_file(data)] if len(data) else []
    parts: list[list[int]] = []
    # Rows that stand alone need no matrix, so they share no file with those that do.
    for _, runs in itertools.groupby(_runs(data), key=lambda run: len(run) > 1):
        parts.append([])
        for run in runs:
            if parts[-1] and len(parts[-1]) + len(run) > MAX_MATRIX_SIZE:
                parts.append([])
            parts[-1] += run
    kept = ({data.names[index] for index in part} for part in parts)
    return [_data_file(data.dropping(set(data.names) - names)) for names in kept]


def _runs(data: Data) -> list[list[int]]:
    """The shortest runs of rows that cut no block. In their order, they give the same draws."""
    runs: list[list[int]] = []
    for block in data.blocks():
        interleaves = runs and block[0] < max(runs[-1])
        if interleaves and len(runs[-1]) + len(block) <= MAX_MATRIX_SIZE:
            runs[-1] += block
        else:
            runs.append(list(block))
    return runs


def _data_file(data: Data) -> str:
    """A long reference of all the rows stands once, or the file could pass the limit on size."""
    reference, *others = {each.reference for each in data}
    if others or len(reference) <= LONG_TEXT:
        return data_text(data)
    rows = tuple(dataclasses.replace(each, reference="") for each in data)
    text = data_text(dataclasses.replace(data, measurements=rows))
    return f"reference: {json.dumps(reference, ensure_ascii=False)}\n{text}"


def _stated_values(problem: Problem) -> dict[str, float]:
    """The fixed values, less those that are the same, or allowed only, if left unsaid."""
    unsaid = dict.fromkeys(THEORY_PARAMETERS, 0.0)
    for scenario in (shipped_scenario(each.name) for each in problem.models if each.text is None):
        stated = {*scenario.unlisted, *scenario.together}
        unsaid |= {p.name: p.default for p in scenario.parameters if p.name not in stated}
    return {name: value for name, value in problem.fixed.items() if unsaid.get(name) != value}
