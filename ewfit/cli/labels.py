"""The flag that names the results in a table or a legend."""

import argparse

from ewfit.errors import InputError


def add_label_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--label", action="append", default=[], metavar="TEXT", help="once for each result"
    )


def labelled_files(arguments: argparse.Namespace) -> list[str] | dict[str, str]:
    """The `results`, by their labels if they were given any."""
    files, labels = arguments.results, arguments.label
    if labels and not len(files) == len(labels) == len(set(labels)):
        raise InputError("give --label once for each result, with different texts")
    return dict(zip(labels, files, strict=True)) if labels else files
