"""Find how often a comparison misleads, from pseudo-experiments.

The toys are written to an HDF5 file, and an unfinished calibration resumes.

example: ewfit calibrate configs/sm.cfg configs/st.cfg --toys 10000
"""

import argparse
from pathlib import Path

from ewfit.cli.arguments import add_set_argument, add_worker_arguments, result_or_problem
from ewfit.cli.decision import add_decision_arguments, numbers
from ewfit.cli.messages import progress_bar, say
from ewfit.cli.output import add_output_arguments, exit_status, show


def count(text: str) -> int | float:
    """Reads 1e4 too. `calibrate` refuses what is not whole."""
    return int(float(text)) if float(text).is_integer() else float(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("h0", metavar="CONFIG", help="the reference model, H0: a config, or a result file")
    add("h1", metavar="CONFIG", help="its rival, H1, on the same data")
    add("--toys", type=count, metavar="N", help="under each model; default: 1000")
    add("--seed", type=int, metavar="N", help="default: that of the configs, or else a new one")
    add(
        "--type-1-rates",
        type=numbers,
        metavar="P[,P]",
        help="find the threshold on ln B for each; default: 0.05,0.01,0.001",
    )
    add("--test-inputs", action="store_true", help="compare models whose inputs' priors differ")
    add_set_argument(parser, "both configs")
    add("-o", "--output", type=Path, metavar="FILE", help="default: results/<H0>_vs_<H1>.h5")
    add("--force", action="store_true", help="start afresh, and overwrite an earlier file")
    add_worker_arguments(parser, "toys")
    add_decision_arguments(parser, several_rivals=False)
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.calibrate.error_rates import TOYS, TYPE_1_RATES, calibrate
    from ewfit.fit.result import Result
    from ewfit.report.tables.calibration import calibration_tables, roc_table

    h0, h1 = (result_or_problem(name, arguments.set) for name in (arguments.h0, arguments.h1))
    names = ((each.problem if isinstance(each, Result) else each).name for each in (h0, h1))
    output = arguments.output or Path("results", Path(f"{'_vs_'.join(names)}.h5").name)
    with progress_bar("Pseudo-experiments") as progress:
        found = calibrate(
            h0,
            h1,
            TOYS if arguments.toys is None else arguments.toys,
            prior_odds=arguments.prior_odds,
            cost_10=arguments.cost_10,
            cost_01=arguments.cost_01,
            type_1_rates=arguments.type_1_rates or TYPE_1_RATES,
            test_inputs=arguments.test_inputs,
            seed=arguments.seed,
            output=output,
            scheduler=arguments.scheduler,
            threads=arguments.threads,
            force=arguments.force,
            progress=progress,
        )
    say(f"Wrote {output}")
    show(arguments, found.to_json(), calibration_tables(found), on_request=[roc_table(found)])
    return exit_status(found.converged)
