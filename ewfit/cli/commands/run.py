"""Fit a config, write the result file and print the summary.

"ewfit CONFIG" is short for "ewfit run CONFIG". An unfinished run resumes, and an earlier result is
kept under a numbered name.
"""

import argparse
from pathlib import Path

from ewfit.cli.arguments import add_set_argument, add_worker_arguments
from ewfit.cli.commands.summary import show_summary
from ewfit.cli.first_run import sampler_compiled_ahead
from ewfit.cli.messages import progress_bar, say
from ewfit.cli.output import add_output_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", metavar="CONFIG", help="a config file, or a shipped one's name")
    parser.add_argument(
        "monte_carlo", nargs="?", metavar="MonteCarlo.conf", help="if CONFIG is HEPfit's model file"
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: results/<config name>.h5"
    )
    add_set_argument(parser)
    add_worker_arguments(parser, "chains")
    parser.add_argument("--force", action="store_true", help="overwrite an earlier result")
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    with sampler_compiled_ahead(arguments.threads):
        return fit_and_show(arguments)


def fit_and_show(arguments: argparse.Namespace) -> int:
    from ewfit.fit.run import run as run_fit
    from ewfit.inputs.config.editable import load_problem

    if arguments.monte_carlo:
        from ewfit.inputs.config.hepfit_setup import read_hepfit

        problem = read_hepfit(arguments.config, arguments.monte_carlo).problem(arguments.set)
    else:
        problem = load_problem(arguments.config, arguments.set)
    with progress_bar("Sampling") as progress:
        result = run_fit(
            problem,
            output=arguments.output or problem.output,
            threads=arguments.threads,
            force=arguments.force,
            progress=progress,
            scheduler=arguments.scheduler,
        )
    say(f"Wrote {result.path}")
    return show_summary(arguments, result.summary)
