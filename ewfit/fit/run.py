"""Runs a fit."""

import dataclasses
import functools
import os
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from pathlib import Path

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.fit.parallel.executors import Scheduler, executor_for
from ewfit.fit.posterior import Posterior
from ewfit.fit.result import Result
from ewfit.fit.sampling.sampler import Start
from ewfit.fit.storage.draws import SAMPLE_STATS, MemoryStore, Store
from ewfit.fit.summary.summarise import summarise
from ewfit.inputs.config.editable import Source, load_problem
from ewfit.inputs.problem import Problem

Progress = Callable[[float], None]


def run(
    source: Source,
    output: str | os.PathLike[str] | None = None,
    *,
    threads: int | None = None,
    force: bool = False,
    progress: Progress | None = None,
    scheduler: Scheduler = None,
) -> Result:
    """Fit a problem, a config or a config's path, into the file `output` or else into memory.

    An unfinished run into that file resumes. An earlier result is kept under a numbered name,
    unless `force` is set. `progress` is called with the share of the sampling that is done. The
    chains run on `threads` cores, by default all, or on the Dask `scheduler` at that address; the
    draws are the same.
    """
    problem = load_problem(source)
    if threads is not None and threads < 1:
        raise InputError(f"threads must be at least 1, not {threads}")
    with ExitStack() as stack:
        if output is not None:
            from ewfit.fit.storage.output import checked_output, claimed  # others are spared HDF5

            output = checked_output(Path(output).expanduser())
            stack.enter_context(claimed(output))
        executor = None if scheduler is None else stack.enter_context(executor_for(scheduler))
        job = Job(Posterior(problem), threads, executor, progress)
        return job.into_memory() if output is None else job.into_file(Path(output), force)


def run_unchecked(problem: Problem) -> Result:
    """A variation of a fit that has been accepted, into memory."""
    return Job(Posterior(problem), None, None, None).into_memory()


@dataclasses.dataclass(frozen=True)
class Job:
    posterior: Posterior
    threads: int | None
    executor: Executor | None
    progress: Progress | None

    def into_memory(self) -> Result:
        start = Start.afresh(self.posterior)
        store = MemoryStore(start.sampler.layout)
        self.sample(start, store, lambda: None)
        return self.result(start, store.read, resumed_from=0)

    def into_file(self, output: Path, force: bool) -> Result:
        from ewfit.fit.storage.output import publish, resume_or_start
        from ewfit.fit.storage.reader import Reader
        from ewfit.fit.storage.unfinished import DRAWS, Checkpoints, DrawsFile, unfinished_folder
        from ewfit.fit.storage.writer import all_but_draws, offsets_of

        start, problem = resume_or_start(output, self.posterior, force), self.posterior.problem
        layout, resumed_from = start.sampler.layout, start.chains[0].drawn
        with DrawsFile(unfinished_folder(output) / DRAWS, layout, offsets_of(layout)) as file:
            file.clear_all_but_draws()
            with Checkpoints(file) as checkpoints:
                checkpoints.note(start.chains)
                self.sample(start, file, lambda: checkpoints.note(start.chains))
                checkpoints.start_saving()
                result = self.result(start, file.read, resumed_from)
                summary = result.summary
            file.finish(all_but_draws(result, layout))
        publish(output, problem, force)
        read = functools.partial(Reader(output).draws, problem.lengths)
        return dataclasses.replace(result, path=output, read=read, summarise=lambda _: summary)

    def sample(self, start: Start, store: Store, at_rest: Callable[[], None]) -> None:
        rounds = start.sampler.rounds(start.chains, store, self.threads, self.executor)
        with closing(rounds):
            for done in rounds:
                at_rest()
                if self.progress:
                    self.progress(done)

    def result(self, start: Start, read: Callable[[str, str], Floats], resumed_from: int) -> Result:
        posterior, density = self.posterior, self.posterior.density
        model = posterior.problem.model
        ranges = zip(density.lower.tolist(), density.upper.tolist(), strict=True)
        return Result(
            posterior.problem,
            start.seed,
            None,
            {name: model.quantity(name) for name in (*posterior.names, *posterior.stored)},
            dict(zip(posterior.names, ranges, strict=True)),
            start.sampler.layout[SAMPLE_STATS].names,
            read,
            lambda result: summarise(
                posterior, start.sampler.tuning, result, resumed_from, self.threads
            ),
        )
