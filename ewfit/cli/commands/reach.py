"""Find the mass below which data exclude each heavy field.

Each config gives its data, inputs and theory errors, and becomes a column.

example: ewfit reach sm_by_flavour fcc_ee_by_flavour -o reach.pdf
"""

import argparse
from pathlib import Path

from ewfit.cli.arguments import add_set_argument, result_or_problem
from ewfit.cli.figures import add_figure_arguments, figure_output
from ewfit.cli.messages import progress_bar
from ewfit.cli.output import add_output_arguments, exit_status, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("configs", nargs="+", metavar="CONFIG|RESULT", help="a config, or a result file")
    add("--coupling", type=float, default=1.0, metavar="G", help="of every field (default: 1)")
    add("-o", "--output", type=Path, metavar="FILE", help="draw the bar chart, as PDF, PNG or SVG")
    add("--force", action="store_true", help="replace a figure that was edited")
    add_set_argument(parser, "every config")
    add_figure_arguments(parser)
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.reach.masses import reach
    from ewfit.report.tables.reach import reach_table

    figure = figure_output(arguments.output, arguments, "-o")
    configs = [result_or_problem(name, arguments.set) for name in arguments.configs]
    with progress_bar("Finding masses") as progress:
        found = reach(configs, coupling=arguments.coupling, progress=progress)
    if figure:
        from ewfit.report.figures.reach import plot_reach

        figure.write(lambda: plot_reach(found))
    show(arguments, found.to_json(), [reach_table(found)])
    return exit_status(found.converged)
