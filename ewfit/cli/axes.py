"""The flags that say over which range, and on which scale, a quantity is scanned or drawn."""

import argparse
from collections.abc import Sequence

from ewfit.errors import InputError, Location


def add_log_argument(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--log", action="append", metavar="NAME[,NAME]", help="on logarithmic axes, or 'none'")


def add_axis_arguments(parser: argparse.ArgumentParser) -> None:
    add_log_argument(parser)
    parser.add_argument(
        "--range", action="append", metavar="NAME=LOW:HIGH", help="the range of a profile"
    )


def listed_names(entries: Sequence[str]) -> list[str]:
    return [word for entry in entries for word in entry.replace(",", " ").split()]


def log_names(arguments: argparse.Namespace) -> list[str] | None:
    return arguments.log and [name for name in listed_names(arguments.log) if name != "none"]


def ranges_of(
    arguments: argparse.Namespace, names: Sequence[str]
) -> dict[str, tuple[float, float]]:
    """A single quantity need not be named."""
    from ewfit.inputs.parsing.numbers import parse_number

    ranges, location = {}, Location("--range")
    for entry in arguments.range or ():
        name, _, text = (part.strip() for part in entry.rpartition("="))
        name, ends = name or (names[0] if len(names) == 1 else ""), text.split(":")
        if not name or len(ends) != 2:
            raise InputError(f"{entry!r} is not NAME=LOW:HIGH, as in T=-0.1:0.5", location)
        if name in ranges:
            raise InputError(f"{name} is given two ranges; give one", location)
        ranges[name] = parse_number(ends[0], location), parse_number(ends[1], location)
    return ranges
