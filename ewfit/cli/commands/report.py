"""Make a paper's tables and figures, and a page that shows them.

It picks what suits the results, and writes figures/, tables/, reproduce/, main.tex,
references.bib and index.html.

example: ewfit report results/sm.h5 results/stu.h5 -o paper
"""

import argparse
import json
from pathlib import Path

from ewfit.cli.figures import add_figure_arguments, chosen_appearance
from ewfit.cli.labels import add_label_argument, labelled_files
from ewfit.cli.messages import progress_bar
from ewfit.cli.output import exit_status
from ewfit.report.typesetting.escaping import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", nargs="+", metavar="RESULT", help="a result, or a file of ewfit calibrate")
    add("-o", "--output", type=Path, default=Path("report"), metavar="DIR", help="default: report")
    add("--title", default="Global electroweak fit", help="of the document and the page")
    add_label_argument(parser)
    add("--force", action="store_true", help="replace edited files, and keep them in DIR/edited")
    add("--json", action="store_true", help="list what was written as one JSON document")
    add_figure_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    with progress_bar("Making the report") as progress:
        import matplotlib

        from ewfit.report.paper.write import write_report

        matplotlib.use("agg")
        report = write_report(
            labelled_files(arguments),
            arguments.output,
            title=arguments.title,
            force=arguments.force,
            appearance=chosen_appearance(arguments),
            progress=progress,
        )
    if arguments.json:
        print(json.dumps(report.to_json(), indent=2))
    else:
        counts = f"{len(report.tables)} tables and {len(report.figures)} figures"
        print(f"Wrote {counts}. Open {printable(str(report.page))}")
    return exit_status(report.converged)
