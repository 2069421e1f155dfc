"""Runs a fit."""

import dataclasses
import functools
import os
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from pathlib import Path

from ewfit.activity import Progress, activity
from ewfit.arrays import Floats
from ewfit.errors import InputError, collected_warnings, warn
from ewfit.files.kinds import RESULT
from ewfit.files.privacy import without_folders
from ewfit.files.writing import check_output, protecting_inputs
from ewfit.fit.checks.acceptance import accepted
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.parallel.executors import Scheduler, executor_for
from ewfit.fit.result import Result
from ewfit.fit.sampling.sampler import Start
from ewfit.fit.single_point import ONE_DRAW, point_summary, start_of
from ewfit.fit.statements.stated import stated
from ewfit.fit.storage.draws import SAMPLE_STATS, MemoryStore, Store
from ewfit.fit.summary.limits import with_precise_limits
from ewfit.fit.summary.summarise import summarise
from ewfit.fit.summary.values import Summary
from ewfit.inputs.config.editable import Source, load_problem
from ewfit.inputs.problem import Problem

Starter = Callable[[Posterior], Start]


@protecting_inputs()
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
    problem = problem if problem.sampled else problem.replace(lengths=ONE_DRAW)
    if threads is not None and threads < 1:
        raise InputError(f"threads must be at least 1, not {threads}")
    with ExitStack() as stack:
        if output is not None:
            from ewfit.fit.storage.output import claimed  # others are spared HDF5

            output = check_output(output, RESULT)
            check_still_held = stack.enter_context(claimed(output))
        executor = None if scheduler is None else stack.enter_context(executor_for(scheduler))
        job = Job(checked_posterior(problem), threads, executor, progress)
        if output is None:
            return job.into_memory()
        return job.into_file(Path(output), force, check_still_held)


def checked_posterior(problem: Problem) -> Posterior:
    """Its problem keeps what the checks warn of, as it does the warnings of its config."""
    with activity("Checking the fit"), collected_warnings() as found:
        problem = accepted(problem, run_unchecked)
    for message in found:
        warn(message)
    kept = tuple(dict.fromkeys([*problem.warnings, *map(without_folders, found)]))
    return Posterior(problem.replace(warnings=kept) if found else problem)


def run_unchecked(problem: Problem, start: Starter = start_of) -> Result:
    """A variation of a fit that has been accepted, into memory."""
    return Job(Posterior(problem), None, None, None).into_memory(start)


@dataclasses.dataclass(frozen=True)
class Job:
    posterior: Posterior
    threads: int | None
    executor: Executor | None
    progress: Progress | None

    def into_memory(self, starter: Starter = start_of) -> Result:
        start = starter(self.posterior)
        store = MemoryStore(start.sampler.layout)
        self.sample(start, store, lambda: None)
        return self.result(start, store.read, resumed_from=0)

    def into_file(self, output: Path, force: bool, check_still_held: Callable[[], None]) -> Result:
        from ewfit.fit.resuming import draws_file, resume_or_start
        from ewfit.fit.storage.output import publish
        from ewfit.fit.storage.reader import Reader
        from ewfit.fit.storage.record import ResultRecord
        from ewfit.fit.storage.unfinished import Checkpoints
        from ewfit.fit.storage.writer import all_but_draws

        with activity("Finding the modes and tuning"):
            start = resume_or_start(output, self.posterior, force)
        resumed_from = start.chains[0].drawn
        with draws_file(output, start) as file:
            file.clear_all_but_draws()
            with Checkpoints(file) as checkpoints:

                def at_rest() -> None:
                    check_still_held()
                    checkpoints.note(start.chains)

                at_rest()
                self.sample(start, file, at_rest)
                checkpoints.start_saving()
                with activity("Checking the file"):
                    if not file.is_intact():
                        raise OSError("its draws have been damaged on the disk")
                fit = self.result(start, file.read, resumed_from)
                record = ResultRecord(
                    fit.problem, fit.seed, fit.quantities, fit.ranges, fit.statistics, fit.summary
                )
                check_still_held()
            file.finish(all_but_draws(record, file.layout, file.checksums()))
        publish(output, fit.problem, force)
        read = functools.partial(Reader(output).draws, fit.problem.lengths)
        return dataclasses.replace(fit, path=output, read=read, summarise=lambda _: record.summary)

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

        @activity("Summarising")
        def summary_of(result: Result) -> Summary:
            found = (
                summarise(posterior, start.sampler.tuning, result, resumed_from, self.threads)
                if posterior.names
                else point_summary(posterior, result)
            )
            found, sampler = stated(found, posterior, result), start.sampler
            if posterior.names:
                found = with_precise_limits(
                    found, posterior, sampler.tuning, sampler.kernel, result
                )
            warnings = dict.fromkeys([*found.warnings, *posterior.problem.warnings])
            return dataclasses.replace(found, warnings=tuple(warnings))

        return Result(
            posterior.problem,
            start.seed,
            None,
            {name: model.quantity(name) for name in (*posterior.names, *posterior.stored)},
            dict(zip(posterior.names, ranges, strict=True)),
            start.sampler.layout[SAMPLE_STATS].names,
            read,
            summary_of,
            start.sampler.search_faults,
        )
