"""Find the values of a parameter that are not excluded.

  ewfit limit configs/triplet.cfg v_real --method cls
  ewfit limit configs/top_partner.cfg sin_theta_L --against "mT=geomspace(1000, 5000, 20)" \\
      --method cls --collider fcc_ee --figure limit.pdf

Limits from pseudo-experiments are kept as they finish, so the same command resumes.
"""

import argparse
from pathlib import Path

from ewfit.cli.arguments import add_set_argument, add_worker_arguments
from ewfit.cli.figures import add_figure_arguments, figure_output
from ewfit.cli.messages import progress_bar, say
from ewfit.cli.output import add_output_arguments, exit_status, show
from ewfit.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("config", metavar="CONFIG", help="a config file, or a shipped one's name")
    add("name", metavar="NAME", help="a sampled parameter, whose prior gives its range")
    add(
        "--against",
        metavar="NAME=VALUES",
        help="another parameter, with a list, linspace(first, last, count) or geomspace(...)",
    )
    add("--method", default="posterior", help="posterior (default), profile, feldman_cousins, cls")
    add("--level", type=float, default=0.95, help="default: 0.95")
    add("--expected", action="store_true", help="add the limits for data from the SM, with bands")
    add(
        "--collider", action="append", default=[], metavar="NAME", help="add its limit (repeatable)"
    )
    add("--precision", type=float, default=0.01, help="largest Monte Carlo error; default: 0.01")
    add(
        "--figure", type=Path, metavar="FILE", help="a pdf, png or svg to write; implies --expected"
    )
    add(
        "--curve",
        action="append",
        default=[],
        metavar="[LABEL=]FILE",
        help="a CSV file with a column for each parameter, to draw as well (repeatable)",
    )
    add(
        "-o",
        "--output",
        type=Path,
        metavar="FILE.csv",
        help="the table to write; default: beside the figure, if there is one",
    )
    add(
        "--campaign",
        type=Path,
        metavar="FILE",
        help="an SQLite file of the finished limits; default, with pseudo-experiments: "
        "results/<config name>_limit.campaign",
    )
    add("--force", action="store_true", help="discard those limits, and replace edited outputs")
    add_set_argument(parser)
    add_worker_arguments(parser, "limits")
    add_figure_arguments(parser)
    add_output_arguments(parser)


def labelled_curves(entries: list[str]) -> dict[str, Path]:
    curves: dict[str, Path] = {}
    for entry in entries:
        label, equals, file = entry.rpartition("=")
        if not equals or Path(entry).is_file():
            label, file = Path(entry).stem, entry
        if label in curves:
            raise InputError(
                f"two curves are called {label}; name them, as in --curve 'LHC={file}'"
            )
        curves[label] = Path(file)
    return curves


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.limit.limits import axis_of, limit
    from ewfit.analyses.limit.result import WITH_TOYS
    from ewfit.files.kinds import TABLE
    from ewfit.files.writing import check_output, write_file
    from ewfit.inputs.config.editable import load_problem
    from ewfit.report.tables.limit import limit_table

    figure = figure_output(arguments.figure, arguments, "--figure")
    force, curves = arguments.force, labelled_curves(arguments.curve)
    problem = load_problem(arguments.config, arguments.set)
    if curves and not figure:
        raise InputError("--curve adds to a figure; name one with --figure FILE")
    if figure:
        from ewfit.inputs.points.curve_table import read_curve
        from ewfit.report.figures.limit import plot_limits

        # Whatever can be refused is refused before the work.
        other, values = axis_of(problem, arguments.against or "mZ=0", arguments.name)
        if len(set(values)) < 2:
            raise InputError(
                "a figure needs two or more values of another parameter; add --against"
            )
        for file in curves.values():
            read_curve(file, *map(problem.model.parameter, (other, arguments.name)))
    if output := arguments.output or (figure and figure.path.with_suffix(".csv")):
        check_output(output, TABLE, force=force)
    has_toys = arguments.method.lower().replace("-", "_") in WITH_TOYS
    default = f"results/{Path(arguments.config).stem}_limit.campaign" if has_toys else None

    with progress_bar("Setting limits") as progress:
        found = limit(
            problem,
            arguments.name,
            arguments.against,
            method=arguments.method,
            level=arguments.level,
            expected=arguments.expected or bool(figure),
            colliders=arguments.collider,
            precision=arguments.precision,
            campaign=arguments.campaign or default,
            scheduler=arguments.scheduler,
            threads=arguments.threads,
            force=force,
            progress=progress,
        )
    table = limit_table(found)
    show(arguments, found.to_json(), [table])
    if output:
        write_file(output, table.to_csv(), TABLE, force=force)
        say(f"Wrote {output}")
    if figure:
        figure.write(lambda: plot_limits(found, curves))
    return exit_status(found.converged)
