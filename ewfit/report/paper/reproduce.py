"""The files that give a result again, wherever they are moved."""

from ewfit.fit.result import Result
from ewfit.inputs.config.written import problem_text
from ewfit.inputs.datafiles.files import data_text
from ewfit.report.typesetting.escaping import printable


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
    sets = {f"{stem}-data.yaml": data_text(problem.data)} if len(problem.data) else {}
    fitted = problem.replace(seed=result.seed, title=printable(problem.title))
    return {f"{stem}.cfg": problem_text(fitted, models, sets), **files, **sets}
