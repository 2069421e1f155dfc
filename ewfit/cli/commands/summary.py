"""Print a result's summary again, or several side by side.

example: ewfit summary results/sm.h5 results/stu.h5 --label SM --label STU --latex
"""

import argparse
from typing import TYPE_CHECKING

from ewfit.cli.labels import add_label_argument, labelled_files
from ewfit.cli.output import add_output_arguments, exit_status, show
from ewfit.errors import warn

if TYPE_CHECKING:
    from ewfit.fit.summary.values import Summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("results", nargs="+", metavar="RESULT", help="the HDF5 file of a fit")
    add_label_argument(parser)
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.fit.result import Result

    if len(arguments.results) > 1 or arguments.label:
        return _show_side_by_side(arguments)
    result = Result.open(arguments.results[0])
    result.check_draws()
    return show_summary(arguments, result.summary)


def _show_side_by_side(arguments: argparse.Namespace) -> int:
    from ewfit.report.labelled import labelled
    from ewfit.report.tables.side_by_side import side_by_side, side_by_side_json

    fits = labelled(labelled_files(arguments))
    for result in fits.values():
        result.check_draws()
    document = side_by_side_json(fits)
    show(arguments, document, [side_by_side(fits)])
    for warning in document["warnings"]:
        warn(warning)
    return exit_status(document["converged"])


def show_summary(arguments: argparse.Namespace, summary: "Summary") -> int:
    from ewfit.report.tables.summary import summary_tables

    show(arguments, summary.to_json(), *summary_tables(summary))
    for warning in summary.warnings:
        warn(warning)
    return exit_status(summary.converged)
