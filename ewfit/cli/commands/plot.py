"""Draw one figure, as PDF, PNG or SVG.

Several results overlay with a legend.

example: ewfit plot plane results/kappa.h5 results/ew_higgs.h5 -q kV,kF -o kappa.pdf
"""

import argparse
import json
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import ewfit
from ewfit.cli.axes import add_log_argument, listed_names, log_names
from ewfit.cli.figures import FigureOutput, add_figure_arguments
from ewfit.cli.labels import add_label_argument, labelled_files
from ewfit.cli.messages import progress_bar
from ewfit.cli.output import exit_status
from ewfit.errors import InputError, Location, collected_warnings, unknown_name, warn


class FigureKind(NamedTuple):
    """`draw` takes the results by label, and the command's arguments."""

    shows: str
    draw: Callable[[Any, argparse.Namespace], Any]
    quantities: range = range(1)
    """How many names it takes."""


# In bytes. File systems take 255.
LONGEST_NAME = 200
ONE, TWO, ANY = range(2), range(3), range(1000)
KINDS = {
    "pulls": FigureKind(
        "each measurement's pull", lambda fits, a: ewfit.plot_pulls(_indirect(fits, a), a.pulls)
    ),
    "measurements": FigureKind(
        "measurement, fit and indirect value",
        lambda fits, a: ewfit.plot_measurements(_indirect(fits, a)),
    ),
    "mw-mt": FigureKind(
        "mW against mt: direct, indirect and full fit",
        lambda fits, a: ewfit.plot_regions(fits, "mt", "mW"),
    ),
    "mw-sin2": FigureKind(
        "the same for mW against sin2_l", lambda fits, a: ewfit.plot_regions(fits, "sin2_l", "mW")
    ),
    "st": FigureKind(
        "the S-T plane, with its bands and any models",
        lambda fits, a: ewfit.plot_st(fits, along=a.along),
    ),
    "wy": FigureKind("the W-Y plane, with its bands", lambda fits, a: ewfit.plot_wy(fits)),
    "running": FigureKind(
        "the weak angle against the scale", lambda fits, a: ewfit.plot_running_angle(fits)
    ),
    "lep2": FigureKind("LEP 2 over the SM, against energy", lambda fits, a: ewfit.plot_lep2(fits)),
    "impacts": FigureKind(
        "one quantity without each measurement, ranked", lambda fits, a: _impacts(fits, a), ONE
    ),
    "plane": FigureKind(
        "any two quantities",
        lambda fits, a: ewfit.plot_plane(fits, *a.names, log=log_names(a)),
        TWO,
    ),
    "blue-band": FigureKind(
        "Delta chi2 of mH without its measurement", lambda fits, a: ewfit.plot_blue_band(fits)
    ),
    "profile": FigureKind(
        "Delta chi2 of one or two quantities",
        lambda fits, a: (ewfit.plot_profile_2d if len(a.names) == 2 else ewfit.plot_profile)(
            fits, *a.names, ranges=a.ranges, log=log_names(a)
        ),
        TWO,
    ),
    "posterior": FigureKind(
        "one quantity, with prior, direct and indirect",
        lambda fits, a: ewfit.plot_posterior(fits, *a.names, log=log_names(a)),
        ONE,
    ),
    "triangle": FigureKind(
        "every marginal and pair",
        lambda fits, a: ewfit.plot_triangle(fits, a.names, log=log_names(a)),
        ANY,
    ),
    "correlation": FigureKind(
        "the correlation matrix", lambda fits, a: ewfit.plot_correlation(fits, a.names), ANY
    ),
    "smeft": FigureKind(
        "SMEFT bounds, alone and together", lambda fits, a: ewfit.plot_bounds(fits)
    ),
    "reach": FigureKind(
        "the excluded mass of each heavy field", lambda fits, a: ewfit.plot_reach(fits)
    ),
    "average": FigureKind(
        "measurements of mW, their averages and the prediction",
        lambda fits, a: ewfit.plot_average(fits, *a.names, data=a.data),
        ONE,
    ),
    "prior-width": FigureKind(
        "ln B against the width of the new-physics prior",
        lambda fits, a: ewfit.plot_prior_width(fits),
    ),
    "roc": FigureKind(
        "error rates, from files of 'ewfit calibrate'", lambda toys, a: ewfit.plot_roc(toys)
    ),
    "trace": FigureKind(
        "the chains, with their burn-in", lambda fits, a: ewfit.plot_trace(fits, *a.names), ONE
    ),
    "autocorrelation": FigureKind(
        "of the kept draws", lambda fits, a: ewfit.plot_autocorrelation(fits, a.names), ANY
    ),
}
# The kinds to which each of these options means something.
OWN_OPTIONS = {
    "pulls": ["pulls"],
    "blocks": ["pulls", "measurements"],
    "data": ["average"],
    "log": ["plane", "posterior", "triangle", "profile"],
    "along": ["st"],
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "kinds:\n" + "\n".join(f"  {k:<17}{kind.shows}" for k, kind in KINDS.items())
    add = parser.add_argument
    add("kind", metavar="KIND", help="see below")
    add("results", nargs="+", metavar="RESULT", help="a result file")
    add("-o", "--output", type=Path, metavar="FILE", help="default: RESULT-KIND.pdf")
    add("--force", action="store_true", help="replace a figure that was edited")
    add("-q", "--quantities", action="append", default=[], metavar="NAME[,NAME]", help="to show")
    add_label_argument(parser)
    add_log_argument(parser)
    add("--along", metavar="NAME", help="for st: draw each model as a curve along this parameter")
    add("--pulls", choices=["indirect", "fit"], help="for pulls: as in 'ewfit indirect'")
    add("--blocks", action="store_true", help="for pulls and measurements: as in 'ewfit indirect'")
    add("--data", metavar="DATA", help="for average: this data file in place of the result's data")
    add("--json", action="store_true", help="the file and any warnings, as JSON")
    add_figure_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    kind = _checked_kind(arguments)

    with progress_bar("Drawing") as progress, collected_warnings() as on_the_way:
        from ewfit.report.drawing.labels import warnings_of
        from ewfit.report.drawing.palette import described

        only = arguments.names or ["mW"] * (arguments.kind == "profile")
        output = FigureOutput(arguments.output or _default_output(arguments), arguments, only)
        fits = _opened(arguments)
        if arguments.kind != "roc":
            output.appearance.series = described(fits)
        arguments.ranges, arguments.progress = output.ranges_of_quantities, progress
        remarks = output.write(lambda: kind.draw(fits, arguments))
    stored = warnings_of(fits) if arguments.kind != "roc" else []
    for message in (*on_the_way, *remarks.warnings):
        warn(message)
    if arguments.json:
        messages = list(dict.fromkeys([*stored, *on_the_way, *remarks.warnings]))
        document = {
            "file": str(output.path),
            "numbers": str(output.numbers),
            "converged": remarks.converged,
            "warnings": messages,
        }
        print(json.dumps(document, indent=2))
    return exit_status(remarks.converged)


def _default_output(arguments: argparse.Namespace) -> Path:
    """Named after all that is shown, so that one figure does not replace another."""
    words = [*(Path(file).stem for file in arguments.results), arguments.kind, *arguments.names]
    words += ["log", *listed_names(arguments.log)] if arguments.log else []
    words += [*(arguments.range or ()), *["along", arguments.along] * bool(arguments.along)]
    stem = re.sub(r"[^\w.+-]", "_", "-".join(words))
    if len(stem.encode()) > LONGEST_NAME:
        stem = f"{stem[: LONGEST_NAME // 4]}-{zlib.crc32(stem.encode()):08x}"
    return Path(f"{stem}.pdf")


def _impacts(fits: dict[str, Any], arguments: argparse.Namespace) -> Any:
    if len(fits) > 1:
        raise InputError("the impacts are drawn for one result at a time")
    ((label, fit),) = fits.items()
    found = ewfit.impacts(fit, arguments.names, progress=arguments.progress)
    return ewfit.plot_impacts({label: found})


def _indirect(fits: dict[str, Any], arguments: argparse.Namespace) -> dict[str, Any]:
    options = {"blocks": arguments.blocks, "progress": arguments.progress}
    return {label: ewfit.indirect(fit, **options) for label, fit in fits.items()}


def _checked_kind(arguments: argparse.Namespace) -> FigureKind:
    name = arguments.kind = arguments.kind.lower().replace("_", "-")
    if name not in KINDS:
        raise unknown_name("kind of figure", name, KINDS)
    kind = KINDS[name]
    arguments.names = listed_names(arguments.quantities)
    if len(arguments.names) not in kind.quantities:
        most = f"at most {kind.quantities[-1]}" if kind.quantities[-1] else "no"
        raise InputError(f"the figure {name} takes {most} quantities", Location("-q"))
    for option, owners in OWN_OPTIONS.items():
        if getattr(arguments, option) and name not in owners:
            raise InputError(f"--{option} is only for {' and '.join(owners)}; leave it out")
    return kind


def _opened(arguments: argparse.Namespace) -> dict[str, Any]:
    from ewfit.report.figures.comparison import labelled_calibrations
    from ewfit.report.labelled import labelled

    for word in arguments.results[1:]:
        if word.isidentifier() and not Path(word).exists():
            raise InputError(f"there is no result file {word}; for a quantity, write -q {word}")
    sources = labelled_files(arguments)
    if arguments.kind == "roc":
        return labelled_calibrations(sources)
    fits = labelled(sources)
    for result in fits.values():
        result.warn_if_not_converged()
    return fits
