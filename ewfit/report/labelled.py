"""The results that a table or a figure shows, each under its label."""

import os
from collections.abc import Iterable, Mapping, Sequence

from ewfit.errors import InputError
from ewfit.files.privacy import shown_path
from ewfit.fit.result import Result, ResultOrFile, opened
from ewfit.stats.sampling import Samples

Results = ResultOrFile | Sequence[ResultOrFile] | Mapping[str, ResultOrFile]
"""One result or its file, several to overlay, or a mapping from legend labels to them."""


def labelled(results: Results) -> dict[str, Result]:
    """The results by label: by default their titles or, if two are alike, their files' names."""
    if isinstance(results, Mapping):
        fits = [result_of(source) for source in results.values()]
    elif isinstance(results, Iterable) and not isinstance(results, str):
        fits = [result_of(source) for source in results]
    else:
        fits = [result_of(results)]
    if not fits:
        raise InputError("there is no result to show; give at least one")
    if isinstance(results, Mapping):
        return dict(zip(map(str, results), fits, strict=True))
    for labels in (
        [result.problem.title or short_name(result) for result in fits],
        [short_name(result) for result in fits],
        [shown_path(result.path) if result.path else result.problem.name for result in fits],
        [f"{result.problem.name} {number}" for number, result in enumerate(fits, 1)],
    ):
        if len(set(labels)) == len(labels):
            break
    return dict(zip(labels, fits, strict=True))


def result_of(source: object) -> Result:
    if isinstance(source, Result | str | os.PathLike):
        return opened(source)
    if isinstance(source, Samples):
        raise InputError(
            "this takes the result of a fit, from ewfit.run, and not the Samples of ewfit.sample; "
            "draw those with Matplotlib, as in plt.plot(samples.draws(name).T)"
        )
    raise InputError(
        f"this takes the result of a fit or its file, and not a {type(source).__name__}"
    )


def short_name(result: Result) -> str:
    return result.path.stem if result.path else result.problem.name
