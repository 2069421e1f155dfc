"""Find the mass below which data exclude each heavy field.

Each config gives its data, inputs and theory errors, and becomes a column.

example: ewfit reach sm_by_flavour fcc_ee_by_flavour -o reach.pdf
"""

import argparse
from pathlib import Path

from ewfit.cli.arguments import add_set_argument, result_or_problem
from ewfit.cli.messages import progress_bar, say
from ewfit.cli.output import add_output_arguments, exit_status, show
from ewfit.files.kinds import FIGURES
from ewfit.files.writing import check_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("configs", nargs="+", metavar="CONFIG|RESULT", help="a config, or a result file")
    add("--coupling", type=float, default=1.0, metavar="G", help="of every field (default: 1)")
    add("-o", "--output", type=Path, metavar="FILE", help="draw the bar chart, as PDF, PNG or SVG")
    add("--force", action="store_true", help="replace a figure that was edited")
    add_set_argument(parser, "every config")
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.reach.masses import reach
    from ewfit.report.tables.reach import reach_table

    if output := arguments.output:
        import matplotlib.pyplot as plt

        from ewfit.report.figures.reach import plot_reach
        from ewfit.report.figures.style import figure_format, figure_of, save_figure

        check_output(output, FIGURES[figure_format(output)], force=arguments.force)
    configs = [result_or_problem(name, arguments.set) for name in arguments.configs]
    with progress_bar("Finding masses") as progress:
        found = reach(configs, coupling=arguments.coupling, progress=progress)
    if output:
        plt.switch_backend("agg")
        figure = figure_of(plot_reach(found))
        try:
            save_figure(figure, output, force=arguments.force)
        finally:
            plt.close(figure)
        say(f"Wrote {output}")
    show(arguments, found.to_json(), [reach_table(found)])
    return exit_status(found.converged)
