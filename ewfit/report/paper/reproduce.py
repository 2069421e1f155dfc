"""The files that give a result again, wherever they are moved."""

import dataclasses

from ewfit.fit.result import Result
from ewfit.inputs.datafiles.files import data_text
from ewfit.inputs.problem import Problem
from ewfit.physics.scenario import shipped_scenario
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.report.escaping import printable
from ewfit.stats.priors.joint import names_of


def reproducing_files(result: Result, stem: str) -> dict[str, str]:
    """The text of a config, and of its data file and plug-ins, by file name.

    They are written from the problem that was fitted. The user's own config may name files that
    have since changed, and knows nothing of edits made in Python.
    """
    problem, files, models = result.problem, {}, []
    for number, source in enumerate(problem.models, 1):
        models.append(source.name if source.text is None else f"{stem}-model-{number}.py")
        if source.text is not None:
            files[models[-1]] = source.text
    if len(problem.data):
        files[f"{stem}-data.yaml"] = data_text(problem.data)
    priors = {", ".join(names_of(key)): prior for key, prior in problem.priors.items()}
    sections: dict[str, dict[str, object]] = {
        "fit": {"title": printable(problem.title), "model": ", ".join(models)},
        "parameters": {**priors, **_stated_values(problem)},
        "theory": {"errors": "none    # any are under [parameters]", "R_l": problem.R_l},
        "data": {"sets": f"{stem}-data.yaml" * bool(len(problem.data))},
        "sampler": {
            "method": problem.method,
            **dataclasses.asdict(problem.lengths),
            "seed": result.seed,
        },
        "output": {"observables": ", ".join(problem.observables)},
    }
    paragraphs = [
        "\n".join([f"[{section}]", *lines, ""])
        for section, entries in sections.items()
        if (lines := [f"{key} = {value}" for key, value in entries.items() if value != ""])
    ]
    return {f"{stem}.cfg": "\n".join(paragraphs), **files}


def _stated_values(problem: Problem) -> dict[str, float]:
    """The fixed values, less those that are the same, or allowed only, if left unsaid."""
    unsaid = dict.fromkeys(THEORY_PARAMETERS, 0.0)
    for scenario in (shipped_scenario(each.name) for each in problem.models if each.text is None):
        stated = {*scenario.unlisted, *scenario.together}
        unsaid |= {p.name: p.default for p in scenario.parameters if p.name not in stated}
    return {name: value for name, value in problem.fixed.items() if unsaid.get(name) != value}
