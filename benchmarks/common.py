"""What the benchmarks share: ratios with their targets, clocks, and one outside ESS estimator."""

import compileall
import functools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from ewfit.fit.density.posterior import Posterior
    from ewfit.stats.sampling import Samples

Timer = Callable[[], float]
"""Runs a sampler, and returns its CPU seconds per effective sample."""

ROOT = Path(__file__).parents[1]
ROUNDS = 4
# A child's peak memory starts at its parent's, so a small process has to start and measure it.
LAUNCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


@dataclass(frozen=True)
class Ratio:
    """A measured figure, with the bound that it should meet."""

    what: str
    value: float
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool:
        return (self.at_least is None or self.value >= self.at_least) and (
            self.at_most is None or self.value <= self.at_most
        )


def write_bytecode(tree: Path) -> None:
    """As pip does. Where Python may not write it, every command would parse the source anew."""
    compileall.compile_dir(tree / "ewfit", quiet=1)


def cpu_seconds(function: Callable[[], Any]) -> tuple[float, Any]:
    """The CPU time of a call, and what it returns."""
    began = time.process_time()
    returned = function()
    return time.process_time() - began, returned


def worst_ess(draws: np.ndarray) -> float:
    """ArviZ's bulk ESS of the worst parameter, for draws as (parameter, chain, draw)."""
    from arviz_stats.base import array_stats

    return min(float(array_stats.ess(np.asarray(each), method="bulk")) for each in draws)


def in_turns(*timers: Callable[[], Any]) -> list[Any]:
    """The least that each timer returns. They take turns, as a shared machine's speed drifts."""
    rounds = [[timer() for timer in timers] for _ in range(ROUNDS)]
    return [min(timings) for timings in zip(*rounds, strict=True)]


def ess_timer(run: Callable[[], Any], draws_of: Callable[[Any], np.ndarray]) -> Timer:
    """For a seeded run, whose ESS is the same every time. The first run also loads its code."""
    ess = worst_ess(draws_of(run()))
    return lambda: cpu_seconds(run)[0] / ess


def parameters_of(samples: "Samples") -> np.ndarray:
    return samples.values[: len(samples.names)]


class Cost(NamedTuple):
    """What a whole process took."""

    seconds: float
    cpu_seconds: float
    megabytes: float


def run_python(*arguments: str, folder: Path | None = None, env: Mapping[str, str] = {}) -> Cost:
    """Run Python with these arguments, in a scratch folder unless one is given."""
    with tempfile.TemporaryDirectory() as scratch:
        done = subprocess.run(
            [sys.executable, "-c", LAUNCHER, sys.executable, *arguments],
            cwd=folder or scratch,
            env={**os.environ, "PYTHONPATH": str(ROOT), **env},
            capture_output=True,
            text=True,
        )
    if done.returncode:
        raise RuntimeError(f"{' '.join(arguments)} failed:\n{done.stderr}")
    return Cost(*map(float, done.stdout.split()))


def run_ewfit(*arguments: str, folder: Path | None = None, repeats: int = 1) -> Cost:
    """The quickest of `repeats` runs of an ewfit command."""
    return min(run_python("-m", "ewfit", *arguments, folder=folder) for _ in range(repeats))


def plain_run() -> Cost:
    """`ewfit configs/sm.cfg` with the compiled code cached: the unit of several targets."""
    return run_ewfit("configs/sm.cfg")


@functools.cache
def posterior_of(config: str, *overrides: str) -> "Posterior":
    """A shipped config's posterior, with edits in the form of ``--set``."""
    from ewfit.fit.density.posterior import Posterior
    from ewfit.inputs.config.editable import load_problem

    return Posterior(load_problem(config, overrides))
