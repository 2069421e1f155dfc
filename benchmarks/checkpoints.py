"""What checkpoints add to a run."""

import tempfile
import time
from pathlib import Path
from unittest import mock

import ewfit
from benchmarks.common import Ratio
from ewfit.fit.storage.unfinished import Checkpoints
from ewfit.inputs.config.editable import load_problem
from ewfit.inputs.problem import Problem

PAIRS = 5
# A few seconds each. Draws that are all kept must be flushed to disk before each checkpoint.
RUNS = {
    "that keeps every draw": ["sampler.draws=400000"],
    "that is thinned": ["sampler.draws=25000", "sampler.thin=100"],
}


def seconds(problem: Problem) -> float:
    """By the wall clock, which sees waiting for the disk."""
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        ewfit.run(problem, Path(folder, "fit.h5"), threads=1)
        return time.perf_counter() - began


def percent_added(problem: Problem) -> float:
    """The quickest run with checkpoints against the quickest without. They take turns."""
    with_them, without = [], []
    for _ in range(PAIRS):
        with_them.append(seconds(problem))
        with mock.patch.object(Checkpoints, "note"):
            without.append(seconds(problem))
    return 100 * (min(with_them) / min(without) - 1)


def measure() -> list[Ratio]:
    seconds(load_problem("sm.cfg"))  # compiles and imports
    return [
        Ratio(
            f"Time that checkpoints add to an SM fit {kind}, in %",
            percent_added(load_problem("sm.cfg", ["sampler.seed=1", *settings])),
            at_most=5,
        )
        for kind, settings in RUNS.items()
    ]
