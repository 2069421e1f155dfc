"""Give chi2 for each row of a table of points.

  ewfit evaluate configs/st.cfg points.csv -o evaluated.csv

Columns that are named after parameters set them. The other sampled parameters are profiled.
"""

import argparse
from pathlib import Path

from ewfit.cli.arguments import add_set_argument
from ewfit.cli.messages import progress_bar, say
from ewfit.cli.output import add_output_arguments, exit_status, show

SHOWN_ROWS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("config", metavar="CONFIG", help="a config file, or a shipped one's name")
    add("points", metavar="POINTS.csv", help="a table with a header, and a row for each point")
    add("-o", "--output", type=Path, metavar="OUT.csv", help="the table, with our columns added")
    add(
        "--keep",
        action="append",
        default=[],
        metavar="COLUMN",
        help="a column of your own, though its name is like a parameter's (repeatable)",
    )
    add("--log-likelihood", action="store_true", help="add ln L, with the rest integrated out")
    add("--force", action="store_true", help="replace an earlier output, and keep no copy")
    add_set_argument(parser)
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.likelihood.table import evaluate
    from ewfit.files.kinds import TABLE
    from ewfit.files.writing import check_output, write_file
    from ewfit.report.tables.evaluation import evaluation_csv, evaluation_table

    if arguments.output:
        check_output(arguments.output, TABLE, force=arguments.force, inputs=[arguments.points])
    with progress_bar("Evaluating") as progress:
        found = evaluate(
            arguments.config,
            arguments.points,
            keep=arguments.keep,
            log_likelihood=arguments.log_likelihood,
            overrides=arguments.set,
            progress=progress,
        )
    if arguments.output:
        write_file(arguments.output, evaluation_csv(found), TABLE, force=arguments.force)
        say(f"Wrote {arguments.output}")
    if (arguments.csv or arguments.json) and (kept := list(filter(None, found.kept))):
        say(f"Not parameters, and only passed through: {', '.join(kept)}")
    if arguments.csv:
        print(evaluation_csv(found), end="")
    else:
        table = evaluation_table(found, None if arguments.latex else SHOWN_ROWS)
        show(arguments, found.to_json() if arguments.json else {}, [table])
    return exit_status(found.converged)
