"""Runs the benchmarks, and prints their figures as Markdown tables."""

import argparse
import importlib
import os
import pkgutil
import platform
from importlib.metadata import version
from pathlib import Path

# Ratios are for one core, so the linear algebra behind NumPy gets no more.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from benchmarks import common
from benchmarks.common import Ratio

SUPPORT = {"__main__", "common", "peers"}
TOPICS = sorted(
    {each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)])} - SUPPORT
)


def shown(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.10g}"


def row(ratio: Ratio) -> str:
    bounds = (("≥", ratio.at_least), ("≤", ratio.at_most))
    target = ", ".join(f"{sign} {shown(bound)}" for sign, bound in bounds if bound is not None)
    return f"| {ratio.what} | {shown(ratio.value)} | {target}{'' if ratio.met else ' **missed**'} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"any of {', '.join(TOPICS)}")
    parser.add_argument(
        "--rounds", type=int, default=common.ROUNDS, metavar="N", help="turns of each timing"
    )
    arguments = parser.parse_args()
    topics, common.ROUNDS = arguments.topics or TOPICS, arguments.rounds
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if unknown := set(topics) - set(TOPICS):
        parser.error(f"no such topic: {', '.join(unknown)}")
    common.write_bytecode(common.ROOT)
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", "emcee"))
    print(f"{platform.machine()}, Python {platform.python_version()}, {packages}")
    for topic in topics:
        ratios = importlib.import_module(f"benchmarks.{topic}").measure()
        print(f"\n| `{topic}` | measured | target |\n|---|--:|---|")
        print("\n".join(map(row, ratios)), flush=True)


main()
