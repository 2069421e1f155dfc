"""The whole `ewfit` command, with start-up, file, diagnostics and summary."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import Cost, Ratio, in_turns, plain_run, run_ewfit, run_python, worst_ess
from benchmarks.peers.ensemble import emcee_timer
from ewfit.fit.result import Result
from ewfit.physics.standard_model.parameters import Inputs

IMPORTS = "import numba, h5py, scipy.optimize, pandas"
LARGER_FITS = ("stu.cfg", "smeft.cfg", "kappa.cfg", "two_doublets.cfg")


def sm_run(draws: int, file: Path) -> Cost:
    settings = f"--set=sampler.draws={draws}", "--threads=1", "--force", "-o", str(file)
    return run_ewfit("configs/sm.cfg", *settings)


def ess_of_inputs(file: Path) -> float:
    result = Result.open(file)
    return worst_ess(np.array([result.draws(name) for name in Inputs._fields]))


def first_run() -> Cost:
    with tempfile.TemporaryDirectory() as empty:
        return run_python("-m", "ewfit", "configs/sm.cfg", env={"NUMBA_CACHE_DIR": empty})


def measure() -> list[Ratio]:
    imports, default, cold = in_turns(
        lambda: run_python("-c", IMPORTS).seconds, plain_run, first_run
    )
    with tempfile.TemporaryDirectory() as scratch:
        short, long, longest = (Path(scratch, f"{k}.h5") for k in range(3))
        sm_run(25_000, short)
        emcee, million, ten_million = in_turns(
            emcee_timer("sm.cfg"), lambda: sm_run(250_000, long), lambda: sm_run(2_500_000, longest)
        )
        default_ess, ess = ess_of_inputs(short), ess_of_inputs(long)
    largest = max(run_ewfit(f"configs/{name}", repeats=2).megabytes for name in LARGER_FITS)
    return [
        Ratio("The default run, in seconds", default.seconds),
        Ratio("The default run over the imports", default.seconds / imports, at_most=1.5),
        Ratio("The first run, which compiles, over the imports", cold.seconds / imports, at_most=8),
        Ratio("The default run's worst ESS among the inputs", default_ess, at_least=20_000),
        Ratio("The default run's memory, in MB", default.megabytes, at_most=500),
        Ratio("The first run's memory, in MB", cold.megabytes, at_most=500),
        Ratio("The most memory of a new-physics fit, in MB", largest, at_most=500),
        Ratio(
            "A million draws: ESS per second over emcee's sampling alone",
            ess / million.cpu_seconds * emcee,
            at_least=430,
        ),
        Ratio(
            "Ten million draws over one million", ten_million.seconds / million.seconds, None, 11
        ),
        Ratio("Ten million draws' memory, in MB", ten_million.megabytes, at_most=1000),
    ]
