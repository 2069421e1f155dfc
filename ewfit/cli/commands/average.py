"""Average one observable's measurements, even if they disagree.

Shows the weighted average, the PDG's scale factor, a Bayesian common scale, and the hierarchical
average, in which each measurement's error has an error of its own. For example:

  ewfit average mW_measurements mW -o mW_average.yaml
  ewfit average mW_lep mW_cms_2024 mW_lhcb mine.yaml --exclude mW.old
"""

import argparse
from pathlib import Path
from typing import Any

from ewfit.cli.messages import say
from ewfit.cli.output import add_output_arguments, exit_status, show
from ewfit.errors import InputError, Location, unknown_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "data",
        nargs="+",
        metavar="DATA",
        help="data files or shipped sets, and last the observable's name, if they have several",
    )
    add(
        "--exclude",
        action="append",
        default=[],
        metavar="ROWS",
        help="names or labels of rows to leave out, with commas between (repeatable)",
    )
    add(
        "--error-on-error",
        metavar="R",
        help="relative error on every error (default: the file's own, or 0.2 if it has none)",
    )
    add("--common-systematic", metavar="ERROR", help="one more error, shared by all measurements")
    add(
        "--scale-prior",
        nargs=2,
        metavar=("SHAPE", "SCALE"),
        help="Inverse-Gamma prior on the common variance factor (default: 2 1)",
    )
    add("--seed", metavar="N", help="of the Bayesian averages (default: 1)")
    add("-o", "--output", metavar="FILE", type=Path, help="write an average as a YAML data file")
    add(
        "--write",
        metavar="KIND",
        help="which one: weighted, pdg, common_scale or hierarchical (default)",
    )
    add("--force", action="store_true", help="replace that file even if it was edited")
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.average.combine import average
    from ewfit.files.kinds import DATA
    from ewfit.files.writing import check_output
    from ewfit.inputs.datafiles.files import write_data
    from ewfit.inputs.shipped import find_data
    from ewfit.report.tables.average import average_tables

    output = arguments.output
    if arguments.write and not output:
        raise InputError("--write chooses what goes into a file; name that file with -o")
    sources, name = sources_and_name(arguments.data)
    if output:
        check_output(output, DATA, force=arguments.force, inputs=list(map(find_data, sources)))
    exclude = [key.strip() for text in arguments.exclude for key in text.split(",") if key.strip()]
    result = average(sources, name, exclude=exclude, **options(arguments))
    if output and result.converged:
        data = result.to_data(arguments.write or "hierarchical")
        write_data(data, output, f"Average of {result.observable}", force=arguments.force)
        say(f"Wrote {output}")
    elif output:
        say(f"{output} is not written, since the averages have not converged")
    show(arguments, result.to_json(), average_tables(result))
    return exit_status(result.converged)


def sources_and_name(words: list[str]) -> tuple[list[str], str | None]:
    """In ``average mW.yaml mW`` the last word is an observable, though it would find a file too."""
    from ewfit.inputs.datafiles.files import read_data
    from ewfit.inputs.shipped import find_data, shipped_data

    *sources, last = words
    observables = {
        n for data in map(read_data, sources) for m in data for n in (m.observable, m.quantity)
    }
    if last in observables:
        return sources, last
    try:
        find_data(last)
    except InputError:
        if not sources or Path(last).suffix[1:].isalpha():
            raise
        known = [*observables, *shipped_data()]
        raise unknown_name("observable or data set", last, known) from None
    return words, None


def options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments of `average` that were given."""
    from ewfit.inputs.parsing.numbers import parse_count, parse_number

    parsers: dict[str, Any] = {
        "error_on_error": parse_number,
        "common_systematic": parse_number,
        "scale_prior": lambda texts, flag: tuple(parse_number(text, flag) for text in texts),
        "seed": parse_count,
    }
    return {
        name: parse(text, Location(f"--{name.replace('_', '-')}"))
        for name, parse in parsers.items()
        if (text := getattr(arguments, name)) is not None
    }
