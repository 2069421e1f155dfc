"""Scan the profile likelihood in one or two quantities.

example: ewfit profile results/sm.h5 mH --without mH
"""

import argparse
from typing import Any

from ewfit.cli.axes import add_axis_arguments, log_names, ranges_of
from ewfit.cli.messages import progress_bar
from ewfit.cli.output import add_output_arguments, exit_status, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("result", metavar="RESULT", help="a result file")
    parser.add_argument("name", metavar="NAME", help="a parameter or an observable")
    parser.add_argument("second", nargs="?", metavar="NAME", help="another, for a scan in both")
    parser.add_argument(
        "--without",
        action="append",
        default=[],
        metavar="MEASUREMENT",
        help="leave out this measurement, or all of this observable (repeatable)",
    )
    add_axis_arguments(parser)
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.profile.grids import profile, profile_2d
    from ewfit.fit.result import Result
    from ewfit.report.tables.profile import profile_table, scan_table

    result, name = Result.open(arguments.result), arguments.name
    options: Any = {"without": arguments.without, "log": log_names(arguments)}
    options["ranges"] = ranges_of(arguments, [name, arguments.second][: 1 + bool(arguments.second)])
    with progress_bar("Scanning") as progress:
        found = (
            profile(result, name, **options)
            if arguments.second is None
            else profile_2d(result, name, arguments.second, progress=progress, **options)
        )
    show(arguments, found.to_json(), [profile_table(found)], on_request=[scan_table(found)])
    return exit_status(found.converged)
