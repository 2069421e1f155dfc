"""Standard output: how every command offers and prints its results."""

import argparse
import json
import sys
from collections.abc import Sequence
from typing import Any

from ewfit.cli.messages import say
from ewfit.errors import Location, unknown_name
from ewfit.report.table import Table

DONE, BAD_INPUT, NOT_CONVERGED = 0, 2, 3


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    """The flags that `show` obeys."""
    group = parser.add_argument_group("output")
    formats = group.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="one JSON document")
    formats.add_argument("--latex", action="store_true", help="booktabs tables")
    formats.add_argument("--csv", action="store_true", help="one table, with unrounded numbers")
    group.add_argument(
        "--table", action="append", metavar="NAME", help="only this table, or 'all' (repeatable)"
    )


def show(
    arguments: argparse.Namespace,
    document: Any,
    tables: Sequence[Table],
    on_request: Sequence[Table] = (),
) -> None:
    """Print the JSON `document`, or the tables. Those `on_request` need ``--table``."""
    if arguments.json:
        print(json.dumps(document, indent=2, allow_nan=False))
        return
    offered = [*tables, *on_request]
    chosen = _choose(arguments.table, offered) if arguments.table else list(tables)
    if arguments.csv:
        # Several tables in one stream are not CSV.
        chosen = chosen[:1]
        print(*(table.to_csv() for table in chosen), end="")
    elif arguments.latex:
        print("\n".join(table.to_latex() for table in chosen), end="")
    else:
        print("\n".join(table.to_text() for table in chosen), end="")
    sys.stdout.flush()
    others = [table.name for table in offered if all(table is not shown for shown in chosen)]
    if others and (not arguments.table or (arguments.csv and arguments.table != [chosen[0].name])):
        say(f"More with --table NAME: {', '.join(others)}")


def _choose(names: Sequence[str], offered: Sequence[Table]) -> list[Table]:
    known = [*(table.name for table in offered), "all"]
    for name in names:
        if name not in known:
            raise unknown_name("table", name, known, Location("--table"))
    return [table for table in offered if table.name in names or "all" in names]


def exit_status(converged: bool) -> int:
    return DONE if converged else NOT_CONVERGED
