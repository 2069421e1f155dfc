"""The table of indirect determinations, and a whole report, in units of a plain run."""

import tempfile
from pathlib import Path

from benchmarks.common import Ratio, in_turns, plain_run, run_ewfit

RESULTS = ("results/sm.h5", "results/stu.h5")


def measure() -> list[Ratio]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for config in ("configs/sm.cfg", "configs/stu.cfg"):
            run_ewfit(config, "--set=sampler.seed=1", folder=folder)
        plain, singly, table, report = in_turns(
            plain_run,
            lambda: run_ewfit("indirect", RESULTS[0], folder=folder),
            lambda: run_ewfit("indirect", RESULTS[0], "--full", folder=folder),
            lambda: run_ewfit("report", *RESULTS, "-o", "paper", folder=folder),
        )
    unit = plain.seconds
    return [
        Ratio("The indirect table over a plain run", singly.seconds / unit, at_most=3),
        Ratio("The same with `--full`", table.seconds / unit, at_most=2),
        Ratio("The indirect table's memory, in MB", table.megabytes, at_most=1000),
        Ratio("The report of the SM and STU fits, in seconds", report.seconds),
        Ratio("The report over a plain run", report.seconds / unit, at_most=6),
        Ratio("The report's memory, in MB", report.megabytes, at_most=1000),
    ]
