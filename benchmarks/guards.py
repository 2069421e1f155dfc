"""What the guards against wrong input and wrong results cost, as a share of a plain run."""

import gc
import pkgutil
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import Ratio, in_turns, run_python

# Each is named where it is called. None calls another.
GUARDS = {
    "ewfit.fit.run": ("accepted", "check_output"),
    "ewfit.fit.sampling.sampler": ("refuse_misfit", "refuse_too_many"),
    "ewfit.fit.storage.unfinished.DrawsFile": ("is_intact",),
    "ewfit.fit.summary.summarise": ("domain_faults", "edge_warnings", "misfit_warnings"),
    "ewfit.stats.proposal.search": (
        *("scattered_starts", "climb_to_rest"),
        *("new_peaks", "uncovered_masses"),
    ),
}
# The checks of the config and the data cannot be timed apart from the reading itself.
READING = {"ewfit.inputs.config.editable": ("load_problem",)}


def write_shares(file: str) -> None:
    """Make a plain run in this process, with a clock around each guard."""
    from ewfit.__main__ import command

    gc.disable()  # or a collection could be charged to a guard
    seconds: dict[str, float] = {}

    def timed(name, function):
        def call(*arguments, **keywords):
            began = time.thread_time()
            try:
                return function(*arguments, **keywords)
            finally:
                seconds[name] = seconds.get(name, 0) + time.thread_time() - began

        return call

    for place, names in (GUARDS | READING).items():
        owner = pkgutil.resolve_name(place)
        for name in names:
            setattr(owner, name, timed(name, getattr(owner, name)))
    sys.argv[1:] = ["configs/sm.cfg"]
    if command() != 0:
        raise RuntimeError("the plain run failed")
    reading, whole = seconds.pop("load_problem"), time.process_time()
    Path(file).write_text(f"{100 * sum(seconds.values()) / whole} {100 * reading / whole}")


def shares() -> list[float]:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "share")
        run_python("-c", f"import benchmarks.guards as g; g.write_shares({str(file)!r})")
        return list(map(float, file.read_text().split()))


def measure() -> list[Ratio]:
    shares()  # compiles, if need be
    ((guards, reading),) = in_turns(shares)
    return [
        Ratio("The guards of the fit and its file, in % of a plain run", guards, at_most=5),
        Ratio("Reading the config and the data, with all their checks, in %", reading),
    ]
