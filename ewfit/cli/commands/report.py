"""Make a paper's tables and figures, and a page that shows them.

It picks what suits the results, and writes figures/, tables/, reproduce/, main.tex and index.html.

example: ewfit report results/sm.h5 results/stu.h5 -o paper
"""

import argparse
import json
from pathlib import Path

from ewfit.cli.messages import progress_bar
from ewfit.cli.output import exit_status
from ewfit.report.escaping import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", nargs="+", metavar="RESULT", help="the first is the reference for Bayes factors")
    add("-o", "--output", type=Path, default=Path("report"), metavar="DIR", help="default: report")
    add("--title", default="Global electroweak fit", help="of the document and the page")
    add("--force", action="store_true", help="replace a main.tex or index.html that was edited")
    add("--json", action="store_true", help="list what was written as one JSON document")


def run(arguments: argparse.Namespace) -> int:
    import matplotlib

    from ewfit.report.figures.labels import labelled, unconverged
    from ewfit.report.paper.write import write_report

    matplotlib.use("agg")
    fits, folder = labelled(arguments.results), arguments.output
    with progress_bar("Making the report") as progress:
        chapters = write_report(fits, folder, arguments.title, arguments.force, progress)
    tables = [f"{folder / item.stem}.tex" for chapter in chapters for item in chapter.tables]
    figures = [f"{folder / item.stem}.pdf" for chapter in chapters for item in chapter.figures]
    page, converged = str(folder / "index.html"), not unconverged(fits)
    if arguments.json:
        written = {"converged": converged, "page": page, "tables": tables, "figures": figures}
        print(json.dumps(written, indent=2))
    else:
        print(f"Wrote {len(tables)} tables and {len(figures)} figures. Open {printable(page)}")
    return exit_status(converged)
