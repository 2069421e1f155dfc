"""Standard output: how every command offers and prints its results."""

import argparse
import dataclasses
import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from ewfit.cli.messages import say
from ewfit.errors import Location, unknown_name
from ewfit.report.typesetting.table import Table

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
    """Print the JSON `document`, or the tables. Those `on_request` need ``--table``.

    LaTeX and CSV carry the document's `warnings` too, and JSON those of the tables.
    """
    stated = document.get("warnings", []) if isinstance(document, dict) else []
    if arguments.json:
        if isinstance(document, dict) and "warnings" not in document:
            on_tables = dict.fromkeys(text for table in tables for text in table.warnings)
            document = document | {"warnings": list(on_tables)} if on_tables else document
        print(json.dumps(document, indent=2, allow_nan=False))
        return
    offered = [*tables, *on_request]
    chosen = _choose(arguments.table, offered) if arguments.table else list(tables)
    if arguments.csv:
        # Several tables in one stream are not CSV.
        chosen = chosen[:1]
        print(*(_with_warnings(table, stated).to_csv() for table in chosen), end="")
    elif arguments.latex:
        print("\n".join(_with_warnings(table, stated).to_latex() for table in chosen), end="")
    else:
        print("\n".join(table.to_text() for table in _warning_once(chosen)), end="")
    sys.stdout.flush()
    others = [table.name for table in offered if all(table is not shown for shown in chosen)]
    if others and (not arguments.table or (arguments.csv and arguments.table != [chosen[0].name])):
        say(f"More with --table NAME: {', '.join(others)}")


def _with_warnings(table: Table, warnings: Sequence[str]) -> Table:
    """Each table goes into a paper by itself, so each needs all of them."""
    written = " ".join(table.warnings).lower()
    missing = [text for text in warnings if text.lower() not in written]
    return dataclasses.replace(table, warnings=[*table.warnings, *missing])


def _warning_once(tables: Sequence[Table]) -> Iterator[Table]:
    shown: set[str] = set()
    for table in tables:
        yield dataclasses.replace(table, warnings=[w for w in table.warnings if w not in shown])
        shown.update(table.warnings)


def _choose(names: Sequence[str], offered: Sequence[Table]) -> list[Table]:
    known = [*(table.name for table in offered), "all"]
    for name in names:
        if name not in known:
            raise unknown_name("table", name, known, Location("--table"))
    return [table for table in offered if table.name in names or "all" in names]


def exit_status(converged: bool) -> int:
    return DONE if converged else NOT_CONVERGED
