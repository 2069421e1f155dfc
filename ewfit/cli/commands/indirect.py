"""Predict each measurement without itself, with pulls.

example: ewfit indirect results/sm.h5 --blocks --latex
"""

import argparse

from ewfit.cli.messages import progress_bar
from ewfit.cli.output import add_output_arguments, exit_status, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("result", metavar="RESULT", help="a result file")
    parser.add_argument(
        "--blocks",
        action="store_true",
        help="leave out whole correlated blocks; inputs are always left out singly",
    )
    parser.add_argument(
        "--pulls",
        choices=["indirect", "fit"],
        default="indirect",
        help="indirect (default): measurement minus prediction, over both errors in quadrature; "
        "fit: fit minus measurement, over the measurement's error",
    )
    parser.add_argument(
        "--full",
        action="store_true",
        help="add the full indirect fit (no measurement of any input) and the full prediction "
        "(only those)",
    )
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.indirect.pulls import indirect
    from ewfit.fit.result import Result
    from ewfit.report.tables.indirect import block_table, full_table, indirect_table

    result = Result.open(arguments.result)
    full = arguments.full or not {"full", "all"}.isdisjoint(arguments.table or ())
    with progress_bar("Refitting") as progress:
        found = indirect(
            result, blocks=arguments.blocks, pulls=arguments.pulls, full=full, progress=progress
        )
    tables = [indirect_table(found)]
    tables += [block_table(found)] if found.blocks else []
    tables += [full_table(found)] if full else []
    show(arguments, found.to_json(), tables)
    return exit_status(found.converged)
