"""The fits without each measurement, in units of a plain run."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.common import Ratio, in_turns, plain_run, run_ewfit

CONFIGS = ("sm", "stu", "top_partner")


def measure() -> list[Ratio]:
    with tempfile.TemporaryDirectory() as scratch:
        ewfit = partial(run_ewfit, folder=Path(scratch))
        for name in CONFIGS:
            ewfit(f"configs/{name}.cfg", "--set=sampler.seed=1")
        timers = [partial(ewfit, "impacts", f"results/{name}.h5") for name in CONFIGS]
        plain, sm, stu, curved = in_turns(plain_run, *timers)
    return [
        Ratio("`impacts` of the SM fit over a plain run", sm.seconds / plain.seconds, at_most=3),
        Ratio("The same for S, T and U", stu.seconds / plain.seconds, at_most=3),
        Ratio("The same for the top partner", curved.seconds / plain.seconds, at_most=3),
    ]
