"""Fit each SMEFT coefficient alone, and bound the scale Lambda.

Give a config with model = smeft, or the result file of its fit.
"""

import argparse

from ewfit.cli.arguments import add_set_argument, result_or_problem
from ewfit.cli.messages import progress_bar
from ewfit.cli.output import add_output_arguments, exit_status, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("fit", metavar="CONFIG|RESULT", help="a config, or a result file")
    add_set_argument(parser)
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.bounds.fit_alone import bounds
    from ewfit.report.tables.bounds import bounds_table

    joint = result_or_problem(arguments.fit, arguments.set)
    with progress_bar("Fitting each alone") as progress:
        found = bounds(joint, progress=progress)
    show(arguments, found.to_json(), [bounds_table(found)])
    return exit_status(found.converged)
