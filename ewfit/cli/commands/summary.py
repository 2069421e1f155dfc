"""Print the summary of a result again."""

import argparse
from typing import TYPE_CHECKING

from ewfit.cli.output import add_output_arguments, exit_status, show
from ewfit.errors import warn

if TYPE_CHECKING:
    from ewfit.fit.summary.values import Summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("result", metavar="RESULT", help="the HDF5 file of a fit")
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.fit.result import Result

    result = Result.open(arguments.result)
    result.check_draws()
    return show_summary(arguments, result.summary)


def show_summary(arguments: argparse.Namespace, summary: "Summary") -> int:
    from ewfit.report.tables.summary import summary_tables

    show(arguments, summary.to_json(), *summary_tables(summary))
    for warning in summary.warnings:
        warn(warning)
    return exit_status(summary.converged)
