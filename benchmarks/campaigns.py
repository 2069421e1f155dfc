"""Pseudo-experiments: the whole command, the cost of one toy, and the overhead of one task."""

import functools
import time

import numpy as np
from distributed import LocalCluster

from benchmarks.common import Ratio, cpu_seconds, in_turns, plain_run, run_ewfit
from ewfit.analyses.calibrate.error_rates import BATCH, Pair, Task, run_toys
from ewfit.fit.parallel.campaign import open_campaign
from ewfit.fit.parallel.campaign_file import Arrays
from ewfit.fit.parallel.executors import Scheduler
from ewfit.inputs.config.editable import load_problem

TOYS, TASKS = 10_000, 1000
# Those of a task when there are 1e8 toys under each model.
LARGE_TASK, LARGE_TASKS = 25_600, 200
RIVALS = {"st.cfg": 2000, "zbb.cfg": 200, "two_doublets.cfg": 50}


def pair_for(rival: str) -> Pair:
    return Pair(rival, (load_problem("sm.cfg"), load_problem(rival)))


def toy_seconds(rival: str, toys: int) -> float:
    """For both evidences of a toy, averaged over the two models that may be true."""
    pair = pair_for(rival)
    tasks: list[Task] = [(0, 0, toys), (1, 0, toys)]
    for index in (0, 1):
        run_toys(pair, 1, (index, 0, 10))  # loads the code
    return cpu_seconds(lambda: [run_toys(pair, 1, task) for task in tasks])[0] / (2 * toys)


def task_seconds(toys: int, tasks: int, scheduler: Scheduler = None) -> float:
    """The time for a task that carries the problems and its results, but computes nothing."""

    def idle(pair: Pair, task: int) -> Arrays:
        numbers = np.random.default_rng(task).random((4, toys))
        columns = numbers[0], numbers[1], numbers[0] > 0, numbers[2:].T
        return dict(zip(("ln_bayes_factor", "error", "reliable", "truths"), columns, strict=True))

    work = functools.partial(idle, pair_for("st.cfg"))
    with open_campaign(scheduler=scheduler, threads=2) as campaign:
        campaign.run(work, range(tasks, tasks + 20), str)  # the workers start and import
        began = time.perf_counter()
        for _ in campaign.run(work, range(tasks), str):
            pass
        return (time.perf_counter() - began) / tasks


def measure() -> list[Ratio]:
    words = "calibrate", "configs/sm.cfg", "configs/st.cfg", f"--toys={TOYS}", "--seed=1"
    plain, whole = in_turns(plain_run, lambda: run_ewfit(*words, "--threads=1"))
    ratios = [
        Ratio(f"{TOYS:,} toys under each of the SM and S, T, in CPU seconds", whole.cpu_seconds),
        Ratio("That over a plain run", whole.cpu_seconds / plain.cpu_seconds, at_most=50),
        Ratio("Its memory, in MB", whole.megabytes, at_most=1000),
        *(
            Ratio(f"A toy of the SM against `{rival}`, in ms", 1e3 * toy_seconds(rival, toys))
            for rival, toys in RIVALS.items()
        ),
        Ratio("A task's overhead on two local processes, in ms", 1e3 * task_seconds(BATCH, TASKS)),
    ]
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        scheduler_kwargs={"dashboard": False},
        worker_dashboard_address="127.0.0.1:0",
        **local,
    ) as cluster:
        for toys, tasks in (BATCH, TASKS), (LARGE_TASK, LARGE_TASKS):
            seconds = task_seconds(toys, tasks, cluster.scheduler_address)
            ratios.append(Ratio(f"A task's overhead on Dask, {toys:,} toys, in ms", 1e3 * seconds))
    return ratios
