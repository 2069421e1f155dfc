"""Show what the data teach, or how far two fits are apart.

With one result: the Fisher matrix, each measurement's share of it, and the Kullback-Leibler
divergence from prior to posterior. With two: the Kullback-Leibler and Jensen-Shannon divergences
between their posteriors.
"""

import argparse

from ewfit.cli.output import add_output_arguments, exit_status, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="RESULT", help="a result file")
    parser.add_argument("second", nargs="?", metavar="RESULT", help="one to compare with it")
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.information.divergence import divergences
    from ewfit.analyses.information.gain import information
    from ewfit.fit.result import Result
    from ewfit.report.tables import information as tables

    first = Result.open(arguments.first)
    if arguments.second is not None:
        apart = divergences(first, Result.open(arguments.second))
        show(arguments, apart.to_json(), [tables.divergence_table(apart)])
        return exit_status(apart.converged)
    found = information(first)
    shown = [tables.gain_table(found), tables.shares_table(found)]
    show(arguments, found.to_json(), shown, on_request=[tables.fisher_table(found)])
    return exit_status(found.converged)
