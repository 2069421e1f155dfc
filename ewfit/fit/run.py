"""Runs a fit."""

import functools
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.methods import method_for
from ewfit.fit.posterior import Posterior
from ewfit.fit.result import BURN_IN, SAMPLE_STATS, Result
from ewfit.fit.summarise import summarise
from ewfit.inputs.config import Source, load_problem
from ewfit.stats.chains import STATISTICS, Chain, Seeds, Segment, run_rounds

STORED_BURN_IN = 10_000


def run(
    source: Source,
    output: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    force: bool = False,
    progress: Callable[[float], None] | None = None,
) -> Result:
    """Fit a problem, a config or a config's path, into the file `output` or else into memory.

    An earlier file is kept under a numbered name, unless `force` is set.
    """
    problem = load_problem(source)
    posterior, lengths = Posterior(problem), problem.lengths
    seeds, method, density = (
        Seeds.given_or_new(problem.seed),
        method_for(posterior),
        posterior.density,
    )
    tuning = method.tune(density, seeds.tuning())
    kernel = method.kernel(density, tuning)

    rows, dimension = (*kernel.names, *STATISTICS), density.dimension
    kept = np.empty((len(rows), lengths.chains, lengths.draws))
    burn_in = np.empty((len(rows), lengths.chains, min(lengths.burn_in, STORED_BURN_IN)))

    def keep(segment: Segment) -> None:
        target = (burn_in if segment.is_burn_in else kept)[:, segment.chain, segment.start :]
        count = min(target.shape[1], segment.draws.shape[1])
        target[:, :count] = segment.draws[:, :count]

    chains = [Chain.start(kernel, seeds, index) for index in range(lengths.chains)]
    for done in run_rounds(chains, kernel, lengths, keep, threads):
        if progress:
            progress(done)

    @functools.cache
    def group_of(group: str) -> dict[str, Floats]:
        values = burn_in if group == BURN_IN else kept
        found = dict(zip(rows, values, strict=True))
        if group != SAMPLE_STATS:
            predicted = posterior.predict(np.moveaxis(values[:dimension], 0, -1), posterior.stored)
            found |= zip(posterior.stored, predicted, strict=True)
        return found

    ranges = zip(density.lower.tolist(), density.upper.tolist(), strict=True)
    result = Result(
        problem,
        seeds.seed,
        None,
        tuning,
        {name: problem.model.quantity(name) for name in (*posterior.names, *posterior.stored)},
        dict(zip(posterior.names, ranges, strict=True)),
        rows[dimension:],
        lambda group, name: group_of(group)[name],
        functools.partial(summarise, posterior),
    )
    if output is None:
        return result
    from ewfit.fit.result_file import write_result

    write_result(result, Path(output), force)
    return Result.open(output)
