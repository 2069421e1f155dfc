"""Compare models: Bayes factors against the first, and decisions.

example: ewfit compare results/sm.h5 results/st.h5 results/stu.h5
"""

import argparse

from ewfit.cli.decision import add_decision_arguments, numbers
from ewfit.cli.messages import progress_bar
from ewfit.cli.output import add_output_arguments, exit_status, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", nargs="+", metavar="RESULT", help="two or more fits to the same data")
    add(
        "--widths",
        type=numbers,
        metavar="F[,F]",
        help="factors on the width of the new-physics priors; default: 0.01 to 10",
    )
    add(
        "--vary",
        action="append",
        default=[],
        metavar="NAME",
        help="widen only this parameter's prior (repeatable)",
    )
    add("--test-inputs", action="store_true", help="compare fits whose inputs' priors differ")
    add("--cross-checks", action="store_true", help="Laplace, Savage-Dickey and prior Monte Carlo")
    add_decision_arguments(parser, several_rivals=True)
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.compare.bayes_factors import compare
    from ewfit.analyses.compare.prior_width import WIDTHS
    from ewfit.report.tables.comparison import comparison_tables

    with progress_bar("Comparing") as progress:
        found = compare(
            arguments.results,
            prior_odds=arguments.prior_odds or 1.0,
            cost_10=arguments.cost_10,
            cost_01=arguments.cost_01,
            widths=arguments.widths or WIDTHS,
            vary=arguments.vary,
            test_inputs=arguments.test_inputs,
            cross_checks=arguments.cross_checks,
            progress=progress,
        )
    show(arguments, found.to_json(), comparison_tables(found))
    return exit_status(found.converged)
