"""The flags of a command that runs a campaign."""

import argparse
from pathlib import Path

from ewfit.cli.commands.run import positive


def add_campaign_arguments(parser: argparse.ArgumentParser, default_file: str) -> None:
    """The arguments of `open_campaign`: output, scheduler, threads and force."""
    group = parser.add_argument_group("campaign")
    group.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help=f"keeps the finished tasks, so that the command resumes; default: {default_file}",
    )
    group.add_argument("--force", action="store_true", help="discard the tasks in that file")
    group.add_argument(
        "--scheduler", metavar="ADDRESS", help="run on this Dask scheduler, as tcp://HOST:PORT"
    )
    group.add_argument(
        "--threads", type=positive, metavar="N", help="cores to use without one; default: all"
    )
