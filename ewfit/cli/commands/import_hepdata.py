"""Make a data file from rows of a HEPData table.

Without --column and --map it lists the table's columns and rows. For example:

  ewfit import-hepdata rates.yaml
  ewfit import-hepdata rates.yaml --column Observed --map 1=mu_ggF_gamgam \\
      --map 2=mu_VBF_gamgam --matrix correlations.yaml -o hgg.yaml
"""

import argparse
from pathlib import Path

from ewfit.cli.messages import say
from ewfit.cli.output import DONE, add_output_arguments, show
from ewfit.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def repeated(flag: str, metavar: str, meaning: str) -> None:
        parser.add_argument(
            flag, action="append", default=[], metavar=metavar, help=f"{meaning} (repeatable)"
        )

    add = parser.add_argument
    add("file", type=Path, metavar="TABLE", help="one table, as YAML, JSON or the CSV export")
    add("--column", metavar="NAME", help="the column with the measurements: its name or number")
    repeated("--map", "ROW=OBSERVABLE", "a row, by its text or its number from 1")
    repeated("--error", "LABEL", "add only these errors (default: the total, or else all)")
    add("--unit", metavar="UNIT", help="of the values, in place of what the table says")
    repeated("--contains", "RESULT", "a result that the rows rest on, not to be counted twice")
    repeated("--matrix", "FILE", "the table of correlations, or of covariances, which are added")
    repeated("--matrix-column", "NAME", "its column, if that does not follow from --column")
    add("--matrix-kind", metavar="KIND", help="correlation or covariance, if it does not say")
    repeated("--matrix-row", "ROW=NAME", "a row's name in the matrix, if that is another")
    repeated("--matrix-errors", "LABEL", "the errors that the matrix belongs to, or 'all'")
    add("-o", "--output", type=Path, metavar="FILE.yaml", help="the data file to write")
    add("--force", action="store_true", help="replace that file even if it was edited")
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.inputs.hepdata.importing import import_hepdata
    from ewfit.inputs.hepdata.reading import read_table
    from ewfit.report.tables.hepdata import contents_json, contents_tables, import_table

    if not arguments.map:
        table = read_table(arguments.file.expanduser())
        show(arguments, contents_json(table), contents_tables(table))
        if arguments.output or arguments.column or arguments.matrix:
            raise InputError("nothing is imported; name the rows with --map ROW=OBSERVABLE")
        return DONE
    found = import_hepdata(
        arguments.file,
        arguments.column,
        pairs(arguments.map, "--map ROW=OBSERVABLE"),
        matrix=arguments.matrix,
        errors=arguments.error,
        unit=arguments.unit,
        contains=arguments.contains,
        matrix_column=arguments.matrix_column,
        matrix_kind=arguments.matrix_kind,
        matrix_rows=pairs(arguments.matrix_row, "--matrix-row ROW=NAME", first=True),
        matrix_errors=arguments.matrix_errors,
    )
    if arguments.output:
        found.write(arguments.output, arguments.force)
    show(arguments, found.to_json(), [import_table(found)])
    say(f"Wrote {arguments.output}" if arguments.output else "To write these, add -o FILE.yaml")
    return DONE


def pairs(texts: list[str], form: str, first: bool = False) -> list[tuple[str, str]]:
    """A row's text may hold "=", which an observable's name cannot."""
    found = []
    for text in texts:
        row, equals, name = text.partition("=") if first else text.rpartition("=")
        if not (equals and row.strip() and name.strip()):
            raise InputError(f"write {text!r} as {form}, and put LaTeX in 'single quotes'")
        found.append((row, name))
    return found
