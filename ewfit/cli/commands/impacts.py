"""Show each parameter without each measurement in turn.

example: ewfit impacts results/st.h5 -q T
"""

import argparse

from ewfit.cli.axes import listed_names
from ewfit.cli.messages import progress_bar
from ewfit.cli.output import add_output_arguments, exit_status, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("result", metavar="RESULT", help="a result file")
    parser.add_argument(
        "-q",
        "--quantities",
        action="append",
        default=[],
        metavar="NAME[,NAME]",
        help="the parameters or observables to show (default: the new physics, or else the inputs)",
    )
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.impacts import impacts
    from ewfit.report.tables.impacts import impacts_table

    names = listed_names(arguments.quantities)
    with progress_bar("Refitting") as progress:
        found = impacts(arguments.result, names, progress=progress)
    whole = impacts_table(found, is_whole=True)
    # A spreadsheet has room for every row.
    if arguments.csv and not arguments.table:
        show(arguments, found.to_json(), [whole])
    else:
        show(arguments, found.to_json(), [impacts_table(found)], on_request=[whole])
    return exit_status(found.converged)
