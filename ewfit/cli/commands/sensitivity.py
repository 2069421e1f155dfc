"""Fit again under other priors for one parameter.

By default: the flat, log-flat, Jeffreys, reference and maxent priors on the same range.
"""

import argparse

from ewfit.cli.messages import progress_bar
from ewfit.cli.output import add_output_arguments, exit_status, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("result", metavar="RESULT", help="a result file")
    parser.add_argument("name", metavar="NAME", help="a sampled parameter")
    parser.add_argument(
        "--prior",
        action="append",
        default=[],
        help="a prior to try instead, such as 'flat(50, 500)' (repeatable)",
    )
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.sensitivity import sensitivity
    from ewfit.fit.result import Result
    from ewfit.report.tables.sensitivity import sensitivity_table, shifts_table

    result = Result.open(arguments.result)
    with progress_bar("Refitting") as progress:
        found = sensitivity(result, arguments.name, arguments.prior, progress=progress)
    show(arguments, found.to_json(), [sensitivity_table(found)], on_request=[shifts_table(found)])
    return exit_status(found.converged)
