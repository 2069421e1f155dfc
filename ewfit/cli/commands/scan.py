"""Fit a config at every point of a grid of its values.

  ewfit scan configs/stu.cfg "parameters.U=linspace(-0.2, 0.2, 9)"
  ewfit scan configs/sm.cfg theory.errors=present,none "measurements.mW={80.36, 80.43} +- 0.01"

Finished points are kept, so the same command resumes, and a larger grid fits only the new ones.
"""

import argparse
from pathlib import Path

from ewfit.cli.arguments import add_set_argument, add_worker_arguments
from ewfit.cli.figures import add_figure_arguments, figure_output
from ewfit.cli.messages import progress_bar
from ewfit.cli.output import add_output_arguments, exit_status, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", metavar="CONFIG", help="a config file, or a shipped one's name")
    parser.add_argument(
        "axes",
        nargs="+",
        type=axis,
        metavar="SECTION.KEY=VALUES",
        help="a list, linspace(first, last, count) or geomspace(...); in braces within other text",
    )
    add_set_argument(parser, "the config at all points")
    parser.add_argument(
        "--show",
        action="append",
        default=[],
        metavar="NAME",
        help="a quantity for the table (repeatable). The figure has the first, which may also be "
        "chi2_min (the default), p_value or ln_evidence",
    )
    parser.add_argument("--figure", type=Path, metavar="FILE", help="a pdf, png or svg to write")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="an SQLite file of the finished points; default: results/<config name>_scan.campaign",
    )
    parser.add_argument(
        "--force",
        action="store_true",
        help="discard the points in that file, and replace an edited figure",
    )
    add_worker_arguments(parser, "fits")
    add_figure_arguments(parser)
    add_output_arguments(parser)


def axis(text: str) -> tuple[str, str]:
    setting, equals, values = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(
            f'{text!r} has no "="; quote the whole, as in "parameters.U=0, 0.1"'
        )
    return setting, values


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.scan.fits import scan
    from ewfit.report.tables.scan import scan_table

    figure = figure_output(arguments.figure, arguments, "--figure")
    with progress_bar("Scanning") as progress:
        found = scan(
            arguments.config,
            arguments.axes,
            overrides=arguments.set,
            show=arguments.show,
            output=arguments.output or f"results/{Path(arguments.config).stem}_scan.campaign",
            scheduler=arguments.scheduler,
            threads=arguments.threads,
            force=arguments.force,
            progress=progress,
        )
    show(arguments, found.to_json(), [scan_table(found)])
    if figure:
        from ewfit.report.figures.scan import plot_scan

        figure.write(lambda: plot_scan(found, *arguments.show[:1]))
    return exit_status(found.converged)
