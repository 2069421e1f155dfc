"""Show the S, T, U and vertex terms that a fitted model gives.

example: ewfit shifts results/top_partner.h5
"""

import argparse

from ewfit.cli.output import add_output_arguments, exit_status, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("result", metavar="RESULT", help="a result file")
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.model_shifts import model_shifts
    from ewfit.report.tables.model_shifts import shifts_table

    found = model_shifts(arguments.result)
    show(arguments, found.to_json(), [shifts_table(found)])
    return exit_status(found.converged)
