"""The whole `ewfit` command, with start-up, file, diagnostics and summary."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import Cost, Ratio, plain_run, run_ewfit, run_python, worst_ess
from benchmarks.peers.ensemble import emcee_rate
from ewfit.fit.result import Result
from ewfit.physics.standard_model.parameters import Inputs

IMPORTS = "import numba, h5py, scipy.optimize, pandas"
LARGER_FITS = ("stu.cfg", "smeft.cfg", "kappa.cfg", "two_doublets.cfg")


def sm_run(draws: int, names: tuple[str, ...] = ()) -> tuple[Cost, float]:
    """The cost on one thread, and the worst ESS among `names`."""
    with tempfile.TemporaryDirectory() as scratch:
        settings = f"--set=sampler.draws={draws}", "--threads=1", "--force", "-o", "sm.h5"
        cost = run_ewfit("configs/sm.cfg", *settings, folder=Path(scratch), repeats=2)
        result = Result.open(Path(scratch, "sm.h5"))
        return cost, worst_ess(np.array([result.draws(name) for name in names])) if names else 0


def measure() -> list[Ratio]:
    imports = min(run_python("-c", IMPORTS) for _ in range(5)).seconds
    with tempfile.TemporaryDirectory() as empty:
        cold = run_python("-m", "ewfit", "configs/sm.cfg", env={"NUMBA_CACHE_DIR": empty})
    default = plain_run()
    _, default_ess = sm_run(25_000, Inputs._fields)
    million, ess = sm_run(250_000, Inputs._fields)
    ten_million, _ = sm_run(2_500_000)
    largest = max(run_ewfit(f"configs/{name}", repeats=2).megabytes for name in LARGER_FITS)
    return [
        Ratio("The default run, in seconds", default.seconds),
        Ratio("The default run over the imports", default.seconds / imports, at_most=3),
        Ratio(
            "The first run, which compiles, over the imports", cold.seconds / imports, at_most=20
        ),
        Ratio("The default run's worst ESS among the inputs", default_ess, at_least=20_000),
        Ratio("The default run's memory, in MB", default.megabytes, at_most=500),
        Ratio("The first run's memory, in MB", cold.megabytes, at_most=500),
        Ratio("The most memory of a new-physics fit, in MB", largest, at_most=500),
        Ratio(
            "A million draws: ESS per second over emcee's sampling alone",
            ess / million.cpu_seconds / emcee_rate("sm.cfg"),
            at_least=50,
        ),
        Ratio(
            "Ten million draws over one million", ten_million.seconds / million.seconds, None, 11
        ),
        Ratio("Ten million draws' memory, in MB", ten_million.megabytes, at_most=1000),
    ]
