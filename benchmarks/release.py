"""This code against the last release, which git exports. Both run in turns, in one environment."""

import functools
import subprocess
import tempfile
from pathlib import Path

from benchmarks.common import ROOT, Cost, Ratio, in_turns, run_python, write_bytecode

RELEASE = "c3209d0"
# Two timings of the same code differ by this much on a shared machine.
NO_SLOWER = 1.05
# Thinning leaves the file and the summary small beside the sampling.
LONG = ("--threads=1", "--set=sampler.draws=50000", "--set=sampler.thin=40")
COMMANDS = {
    "The plain run": ("configs/sm.cfg",),
    "Eight million steps of the SM fit": ("configs/sm.cfg", *LONG),
    "Eight million steps of the STU fit": ("configs/stu.cfg", *LONG),
    "Eight million steps of the SMEFT fit": ("configs/smeft.cfg", *LONG),
}


def export_release(folder: Path) -> None:
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True)
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
    write_bytecode(folder)


def run_from(tree: Path, cache: str, arguments: tuple[str, ...]) -> Cost:
    env = {"PYTHONPATH": str(tree), "NUMBA_CACHE_DIR": cache}
    return run_python("-m", "ewfit", *arguments, env=env)


def first_run_from(tree: Path) -> Cost:
    with tempfile.TemporaryDirectory() as empty:
        return run_from(tree, empty, COMMANDS["The plain run"])


def measure() -> list[Ratio]:
    with tempfile.TemporaryDirectory() as exported, tempfile.TemporaryDirectory() as cache:
        export_release(Path(exported))
        timers = {
            what: functools.partial(run_from, cache=cache, arguments=arguments)
            for what, arguments in COMMANDS.items()
        } | {"The first run": first_run_from}
        ratios = []
        for what, timer in timers.items():
            now, then = in_turns(*(functools.partial(timer, t) for t in (ROOT, Path(exported))))
            ratios.append(Ratio(f"{what}, over 0.1.0", now.seconds / then.seconds, None, NO_SLOWER))
        return ratios
