"""Split each prediction's error by input and theory error."""

import argparse

from ewfit.cli.output import add_output_arguments, exit_status, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("result", metavar="RESULT", help="a result file")
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="observables (default: those in the result)"
    )
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.budget import error_budget
    from ewfit.fit.result import Result
    from ewfit.report.tables.budget import budget_table

    found = error_budget(Result.open(arguments.result), arguments.names)
    show(arguments, found.to_json(), [budget_table(found)])
    return exit_status(found.converged)
