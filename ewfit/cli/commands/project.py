"""Repeat a fit with the errors of future colliders.

example: ewfit project results/st.h5 fcc_ee cepc --at T=0.05
"""

import argparse

from ewfit.cli.commands.predict import parse_values
from ewfit.cli.messages import progress_bar
from ewfit.cli.output import add_output_arguments, exit_status, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("result", metavar="RESULT", help="a result file")
    parser.add_argument(
        "colliders",
        nargs="*",
        metavar="COLLIDER",
        help="hl_lhc, fcc_ee, cepc or ilc (default: all)",
    )
    parser.add_argument(
        "--at",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="the true value of a parameter, if not its default (repeatable)",
    )
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.projection import project
    from ewfit.fit.result import Result
    from ewfit.report.tables.projection import projection_table

    result, at = Result.open(arguments.result), parse_values(arguments.at)
    with progress_bar("Fitting") as progress:
        found = project(result, arguments.colliders, at=at, progress=progress)
    show(arguments, found.to_json(), [projection_table(found)])
    return exit_status(found.converged)
