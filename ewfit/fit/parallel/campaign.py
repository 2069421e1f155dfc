"""A campaign: independent tasks on an executor, each saved as it finishes, so that it resumes."""

import hashlib
import json
import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ewfit.errors import collected_warnings, warn
from ewfit.fit.parallel.campaign_file import Arrays, CampaignFile, open_campaign_file
from ewfit.fit.parallel.checked_tasks import code_version
from ewfit.fit.parallel.executors import Scheduler, executor_for
from ewfit.inputs.problem import Problem
from ewfit.stats.chains import Seeds

# Enough to feed a few thousand cores, and few enough for the memory of client and scheduler.
MAX_IN_FLIGHT = 4096
WARNINGS = "_warnings"

Task = TypeVar("Task")

logger = logging.getLogger(__name__)


def task_key(*parts: Any) -> str:
    """A hash of problems and of anything that JSON can hold, and of ewfit's own code.

    It ignores what cannot change a number: names, titles, comments and the place of a plug-in.
    """

    def essence(problem: Problem) -> Any:
        digests = [source.digest for source in problem.models]
        return [list(problem.settings().items()), digests, problem.data.to_json()]

    text = json.dumps([code_version(), *parts], default=essence)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def perform(work: Callable[[Task], Mapping[str, ArrayLike]], task: Task) -> Arrays:
    """What a worker runs. Warnings go back with the result, to be shown where the user is."""
    with collected_warnings() as messages:
        arrays = {name: np.asarray(value) for name, value in work(task).items()}
    return arrays | ({WARNINGS: np.array(list(dict.fromkeys(messages)))} if messages else {})


class Campaign:
    """An executor and a file. `resumed` counts the tasks that were found finished in the file."""

    def __init__(self, executor: Executor, file: CampaignFile) -> None:
        self.executor = executor
        self.file = file
        self.resumed = 0

    def seed(self, given: int | None) -> int:
        """The given seed, or else one that the file remembers, so that an unseeded run resumes."""
        if given is not None:
            return given
        if "seed" not in self.file:
            self.file.save({"seed": {"seed": np.array(Seeds.given_or_new(None).seed)}})
        return int(self.file["seed"]["seed"])

    def run(
        self,
        work: Callable[[Task], Mapping[str, ArrayLike]],
        tasks: Sequence[Task],
        key: Callable[[Task], str],
        progress: Callable[[float], None] | None = None,
    ) -> Iterator[Arrays]:
        """Finish ``work(task)`` for all tasks, then give their results one at a time, in order.

        `work` and the tasks must be picklable, and a result must depend on nothing but what
        ``key(task)`` stands for: see `task_key`. Read the results before the campaign closes.
        """
        missing = [index for index, task in enumerate(tasks) if key(task) not in self.file]
        done = len(tasks) - len(missing)
        if done:
            self.resumed += done
            logger.info(f"Resuming: {done:,} of {len(tasks):,} tasks are already finished")
        in_flight: dict[Future[Arrays], str] = {}
        arrived: SimpleQueue[Future[Arrays]] = SimpleQueue()

        def collect() -> None:
            """Wait for one task, and save it with all others that have arrived."""
            nonlocal done
            futures = [arrived.get(), *(arrived.get() for _ in range(arrived.qsize()))]
            good = [each for each in futures if not (each.cancelled() or each.exception())]
            self.file.save({in_flight.pop(each): each.result() for each in good})
            for each in futures:
                each.result()  # a failure is raised only now that the others are safe
            done += len(futures)
            if progress:
                progress(done / len(tasks))

        try:
            for index in missing:
                future = self.executor.submit(perform, work, tasks[index])
                in_flight[future] = key(tasks[index])
                future.add_done_callback(arrived.put)
                if len(in_flight) == MAX_IN_FLIGHT or not arrived.empty():
                    collect()
            while in_flight:
                collect()
        finally:
            for future in in_flight:
                future.cancel()
        return self._results(map(key, tasks))

    def _results(self, keys: Iterator[str]) -> Iterator[Arrays]:
        shown = set()
        for key in keys:
            arrays = self.file[key]
            for message in map(str, arrays.pop(WARNINGS, ())):
                if message not in shown:
                    shown.add(message)
                    warn(message)
            yield arrays


@contextmanager
def open_campaign(
    output: str | os.PathLike[str] | None = None,
    scheduler: Scheduler = None,
    threads: int | None = None,
    force: bool = False,
) -> Iterator[Campaign]:
    """A campaign that keeps its tasks in the file `output`, if one is given.

    Tasks of other settings stay in the file, under their own keys, unless `force` is set.
    """
    with executor_for(scheduler, threads) as executor, open_campaign_file(output, force) as file:
        yield Campaign(executor, file)
