"""Draw one figure, as PDF, PNG or SVG.

Several results overlay with a legend.

example: ewfit plot plane results/kappa.h5 results/ew_higgs.h5 -q kV,kF -o kappa.pdf
"""

import argparse
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import ewfit
from ewfit.cli.messages import say
from ewfit.cli.output import exit_status
from ewfit.errors import InputError, Location, unknown_name


class Kind(NamedTuple):
    """`draw` takes the results by label, and the command's arguments."""

    shows: str
    draw: Callable[[Any, argparse.Namespace], Any]
    quantities: range = range(1)
    """How many names it takes."""


ONE, TWO, ANY = range(2), range(3), range(1000)
KINDS = {
    "pulls": Kind(
        "each measurement's pull", lambda fits, a: ewfit.plot_pulls(_indirect(fits, a), a.pulls)
    ),
    "measurements": Kind(
        "measurement, fit and indirect value",
        lambda fits, a: ewfit.plot_measurements(_indirect(fits, a)),
    ),
    "mw-mt": Kind(
        "mW against mt: direct, indirect and full fit",
        lambda fits, a: ewfit.plot_regions(fits, "mt", "mW"),
    ),
    "mw-sin2": Kind(
        "the same for mW against sin2_l", lambda fits, a: ewfit.plot_regions(fits, "sin2_l", "mW")
    ),
    "st": Kind("the S-T plane, with its bands", lambda fits, a: ewfit.plot_st(fits)),
    "plane": Kind("any two quantities", lambda fits, a: ewfit.plot_plane(fits, *a.names), TWO),
    "blue-band": Kind(
        "Delta chi2 of mH without its measurement", lambda fits, a: ewfit.plot_blue_band(fits)
    ),
    "profile": Kind(
        "Delta chi2 of one or two quantities",
        lambda fits, a: (
            ewfit.plot_profile_2d(fits, *a.names)
            if len(a.names) == 2
            else ewfit.plot_profile(fits, *a.names)
        ),
        TWO,
    ),
    "posterior": Kind(
        "one quantity, with prior, direct and indirect",
        lambda fits, a: ewfit.plot_posterior(fits, *a.names),
        ONE,
    ),
    "triangle": Kind(
        "every marginal and pair", lambda fits, a: ewfit.plot_triangle(fits, a.names), ANY
    ),
    "correlation": Kind(
        "the correlation matrix", lambda fits, a: ewfit.plot_correlation(fits, a.names), ANY
    ),
    "smeft": Kind("SMEFT bounds, alone and together", lambda fits, a: ewfit.plot_bounds(fits)),
    "average": Kind(
        "measurements of mW, their averages and the prediction",
        lambda fits, a: ewfit.plot_average(fits, *a.names, data=a.data),
        ONE,
    ),
    "prior-width": Kind(
        "ln B against the width of the new-physics prior",
        lambda fits, a: ewfit.plot_prior_width(fits),
    ),
    "roc": Kind(
        "error rates, from files of 'ewfit calibrate'", lambda toys, a: ewfit.plot_roc(toys)
    ),
    "trace": Kind(
        "the chains, with their burn-in", lambda fits, a: ewfit.plot_trace(fits, *a.names), ONE
    ),
    "autocorrelation": Kind(
        "of the kept draws", lambda fits, a: ewfit.plot_autocorrelation(fits, a.names), ANY
    ),
}
# The kinds to which each of these options means something.
OWN_OPTIONS = {"pulls": ["pulls"], "blocks": ["pulls", "measurements"], "data": ["average"]}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "kinds:\n" + "\n".join(f"  {k:<17}{kind.shows}" for k, kind in KINDS.items())
    add = parser.add_argument
    add("kind", metavar="KIND", help="see below")
    add("results", nargs="+", metavar="RESULT", help="a result file")
    add("-o", "--output", type=Path, metavar="FILE", help="default: KIND.pdf")
    add("-q", "--quantities", action="append", default=[], metavar="NAME[,NAME]", help="to show")
    add("--label", action="append", default=[], metavar="TEXT", help="once for each result")
    add("--pulls", choices=["indirect", "fit"], help="for pulls: as in 'ewfit indirect'")
    add("--blocks", action="store_true", help="for pulls and measurements: as in 'ewfit indirect'")
    add("--data", metavar="DATA", help="for average: this data file in place of the result's data")
    add("--json", action="store_true", help="name the file in one JSON document")


def run(arguments: argparse.Namespace) -> int:
    kind = _checked_kind(arguments)

    import matplotlib.pyplot as plt

    from ewfit.report.figures.labels import unconverged
    from ewfit.report.figures.style import figure_format, figure_of, save_figure

    output = arguments.output or Path(f"{arguments.kind}.pdf")
    figure_format(output)
    plt.switch_backend("agg")
    fits = _opened(arguments.results, arguments.label, arguments.kind)
    figure = figure_of(kind.draw(fits, arguments))
    try:
        save_figure(figure, output)
    finally:
        plt.close(figure)
    say(f"Wrote {output}")
    if arguments.json:
        print(json.dumps({"file": str(output), "converged": not unconverged(fits)}, indent=2))
    return exit_status(not unconverged(fits))


def _indirect(fits: dict[str, Any], arguments: argparse.Namespace) -> dict[str, Any]:
    return {label: ewfit.indirect(fit, blocks=arguments.blocks) for label, fit in fits.items()}


def _checked_kind(arguments: argparse.Namespace) -> Kind:
    name = arguments.kind = arguments.kind.lower().replace("_", "-")
    if name not in KINDS:
        raise unknown_name("kind of figure", name, KINDS)
    kind = KINDS[name]
    arguments.names = [
        word for entry in arguments.quantities for word in entry.replace(",", " ").split()
    ]
    if len(arguments.names) not in kind.quantities:
        most = f"at most {kind.quantities[-1]}" if kind.quantities[-1] else "no"
        raise InputError(f"the figure {name} takes {most} quantities", Location("-q"))
    for option, owners in OWN_OPTIONS.items():
        if getattr(arguments, option) and name not in owners:
            raise InputError(f"--{option} is only for {' and '.join(owners)}; leave it out")
    return kind


def _opened(files: Sequence[str], labels: Sequence[str], kind: str) -> dict[str, Any]:
    from ewfit.report.figures.comparison import labelled_calibrations
    from ewfit.report.figures.labels import labelled

    for word in files[1:]:
        if word.isidentifier() and not Path(word).exists():
            raise InputError(f"there is no result file {word}; for a quantity, write -q {word}")
    if labels and not len(files) == len(labels) == len(set(labels)):
        raise InputError("give --label once for each result, with different texts")
    sources = dict(zip(labels, files, strict=True)) if labels else files
    if kind == "roc":
        return labelled_calibrations(sources)
    fits = labelled(sources)
    for result in fits.values():
        result.warn_if_not_converged()
    return fits
