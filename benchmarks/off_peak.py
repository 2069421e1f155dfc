"""Fits to data off the Z pole, in units of a plain run."""

from functools import partial

from benchmarks.common import Ratio, in_turns, plain_run, run_ewfit

TARGETS = {"sm_off_peak": 1.5, "universal_off_peak": 2.0, "dark_photon": None, "z_prime": None}


def measure() -> list[Ratio]:
    runs = [partial(run_ewfit, f"configs/{config}.cfg") for config in TARGETS]
    plain, *costs = in_turns(plain_run, *runs)
    return [
        Ratio(f"`{config}.cfg` over a plain run", cost.seconds / plain.seconds, at_most=target)
        for (config, target), cost in zip(TARGETS.items(), costs, strict=True)
    ]
