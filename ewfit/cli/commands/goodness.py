"""Find the p-value of chi2_min by pseudo-experiments.

example: ewfit goodness results/sm.h5 --toys 100000
"""

import argparse
from pathlib import Path

from ewfit.cli.arguments import add_worker_arguments, positive
from ewfit.cli.messages import progress_bar
from ewfit.cli.output import add_output_arguments, exit_status, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("result", metavar="RESULT", help="a result file")
    add("--toys", type=positive, metavar="N", help="pseudo-experiments; default: 10000")
    add("--campaign", type=Path, metavar="FILE", help="keep finished ones here, so as to resume")
    add_worker_arguments(parser, "pseudo-experiments")
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.goodness import TOYS, goodness
    from ewfit.report.tables.goodness import goodness_table

    with progress_bar("Fitting pseudo-experiments") as progress:
        found = goodness(
            arguments.result,
            arguments.toys or TOYS,
            campaign=arguments.campaign,
            scheduler=arguments.scheduler,
            threads=arguments.threads,
            progress=progress,
        )
    show(arguments, found.to_json(), [goodness_table(found)])
    return exit_status(found.converged)
