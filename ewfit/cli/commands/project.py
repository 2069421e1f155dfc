"""Repeat a fit with the errors of future colliders.

Shows each error, what limits it and, for a signal, how significant that would be. For example:

  ewfit project results/st.h5 fcc_ee cepc --at T=0.05
  ewfit project results/st.h5 fcc_ee_2025 mine.yaml --theory conservative,aggressive
"""

import argparse
from pathlib import Path

from ewfit.cli.commands.predict import parse_values
from ewfit.cli.figures import add_figure_arguments, figure_output
from ewfit.cli.messages import progress_bar
from ewfit.cli.output import add_output_arguments, exit_status, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("result", metavar="RESULT", help="a result file")
    add(
        "colliders",
        nargs="*",
        metavar="COLLIDER",
        help="a name from 'ewfit list colliders', or a collider file "
        "(default: hl_lhc, fcc_ee, fcc_ee_2025, cepc and ilc)",
    )
    add(
        "--theory",
        action="append",
        default=[],
        metavar="SCENARIOS",
        help="any of present, future, conservative, aggressive and none, with commas between "
        "(default: each collider's own)",
    )
    add(
        "--no-extraction",
        action="store_true",
        help="leave out the theory errors of extracting the observables from the data",
    )
    add(
        "--at",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="the true value of a parameter, if not its default (repeatable)",
    )
    add(
        "--centre",
        default="model",
        metavar="ON",
        help="whose predictions the data are: model (the default), or sm",
    )
    add("--figure", type=Path, metavar="FILE", help="a pdf, png or svg to write")
    add("--force", action="store_true", help="replace that figure even if it was edited")
    add_figure_arguments(parser)
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.projection.outlooks import project
    from ewfit.fit.result import Result
    from ewfit.report.tables.projection import projection_tables

    figure = figure_output(arguments.figure, arguments, "--figure")
    result, at = Result.open(arguments.result), parse_values(arguments.at)
    with progress_bar("Fitting") as progress:
        found = project(
            result,
            arguments.colliders,
            at=at,
            theory=",".join(arguments.theory).replace(",", " ").split(),
            centre=arguments.centre,
            extraction=not arguments.no_extraction,
            progress=progress,
        )
    show(arguments, found.to_json(), projection_tables(found))
    if figure:
        from ewfit.report.figures.projection import plot_projection

        figure.write(lambda: plot_projection(found))
    return exit_status(found.converged)
