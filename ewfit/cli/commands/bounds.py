"""Fit each SMEFT coefficient alone, and bound the scale Lambda.

Give a config with model = smeft, or the result file of its fit.
"""

import argparse
from pathlib import Path

from ewfit.cli.messages import progress_bar
from ewfit.cli.output import add_output_arguments, exit_status, show
from ewfit.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("fit", metavar="CONFIG|RESULT", help="a config, or a result file")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="SECTION.KEY=VALUE",
        help="override a line of the config (repeatable)",
    )
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    import h5py

    from ewfit.analyses.bounds import bounds
    from ewfit.fit.result import Result
    from ewfit.inputs.config import load_problem
    from ewfit.report.tables.bounds import bounds_table

    is_result = Path(arguments.fit).suffix == ".h5" or h5py.is_hdf5(arguments.fit)
    if is_result and arguments.set:
        raise InputError("--set changes a config, not a result file; give the config instead")
    joint = Result.open(arguments.fit) if is_result else load_problem(arguments.fit, arguments.set)
    with progress_bar("Fitting each alone") as progress:
        found = bounds(joint, progress)
    show(arguments, found.to_json(), [bounds_table(found)])
    return exit_status(found.converged)
