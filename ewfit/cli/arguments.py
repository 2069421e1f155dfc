"""The arguments that several commands share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ewfit.errors import InputError

if TYPE_CHECKING:
    from ewfit.fit.result import Result
    from ewfit.inputs.problem import Problem


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"give a whole number of at least 1, not {text!r}")
    return int(text)


def add_set_argument(parser: argparse.ArgumentParser, configs: str = "the config") -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="SECTION.KEY=VALUE",
        help=f"override a line of {configs} (repeatable)",
    )


def add_worker_arguments(parser: argparse.ArgumentParser, tasks: str) -> None:
    add = parser.add_argument
    add("--threads", type=positive, metavar="N", help="cores to use; default: all")
    add("--scheduler", metavar="ADDRESS", help=f"run the {tasks} on Dask, at tcp://HOST:PORT")


def result_or_problem(name: str, overrides: list[str]) -> "Result | Problem":
    """What an argument names that may be a result file or a config."""
    import h5py

    from ewfit.fit.result import Result
    from ewfit.inputs.config.editable import load_problem

    if Path(name).suffix.lower() not in (".h5", ".hdf5") and not h5py.is_hdf5(name):
        return load_problem(name, overrides)
    if overrides:
        raise InputError("--set changes a config, not a result file; give the config instead")
    return Result.open(name)
