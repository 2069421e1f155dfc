"""Chooses the tables and figures that suit a set of results."""

import contextlib
import dataclasses
import functools
import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from ewfit.analyses.bounds.fit_alone import bounds
from ewfit.analyses.budget import error_budget
from ewfit.analyses.calibrate.result import Calibration
from ewfit.analyses.common.direct import measuring
from ewfit.analyses.compare.bayes_factors import compare
from ewfit.analyses.indirect.pulls import correlated_blocks, indirect
from ewfit.analyses.model_shifts import shifts_in_use
from ewfit.errors import InputError
from ewfit.files.privacy import shown_path, without_folders
from ewfit.fit.checks.lifted_directions import wilson_coefficients
from ewfit.fit.result import Result
from ewfit.physics.standard_model.scheme import inputs_of
from ewfit.report.figures.average import plot_average
from ewfit.report.figures.bounds import plot_bounds
from ewfit.report.figures.chains import plot_autocorrelation, plot_trace
from ewfit.report.figures.comparison import plot_prior_width, plot_roc
from ewfit.report.figures.distributions import plot_correlation, plot_triangle
from ewfit.report.figures.plane import plot_plane, plot_regions, plot_st
from ewfit.report.figures.posterior import plot_posterior
from ewfit.report.figures.profile import plot_blue_band
from ewfit.report.figures.pulls import plot_measurements, plot_pulls
from ewfit.report.labelled import short_name
from ewfit.report.paper.captions import CAPTIONS
from ewfit.report.paper.items import Caption, Chapter, Item, LeftOut, PlannedFigure, PlannedTable
from ewfit.report.paper.planning import analysis_table, command_for, planned_figure
from ewfit.report.paper.reproduce import reproducing_files
from ewfit.report.paper.statements import (
    goodness_items,
    impact_items,
    model_items,
    off_peak_items,
    reach_items,
)
from ewfit.report.tables.bounds import bounds_table
from ewfit.report.tables.budget import budget_table
from ewfit.report.tables.calibration import calibration_tables
from ewfit.report.tables.comparison import comparison_table, criteria_table, significance_table
from ewfit.report.tables.indirect import block_table, full_table, indirect_table
from ewfit.report.tables.side_by_side import side_by_side
from ewfit.report.tables.sources import inputs_table, references_table, sources_of
from ewfit.report.tables.summary import (
    MOST_CORRELATIONS,
    convergence_warnings,
    correlation_table,
    main_parameters,
    new_physics_parameters,
    priors_table,
    summary_tables,
)

# A report shows a triangle plot only up to this size. `ewfit plot` draws larger ones.
MOST_IN_TRIANGLE = 8
# A page has room for the correlations of so many parameters.
MOST_CORRELATED = 40

# These answer questions that a result does not pose.
ON_REQUEST = (
    LeftOut("projections", "they need a collider; use 'ewfit project'"),
    LeftOut("exclusion curves", "they need a second parameter's values; use 'ewfit limit'"),
    LeftOut("scans", "they need a grid; use 'ewfit scan'"),
    LeftOut("other priors", "they are yours to choose; use 'ewfit sensitivity'"),
    LeftOut("information", "it compares two fits of your choice; use 'ewfit information'"),
)


def plan_chapters(
    fits: Mapping[str, Result], calibrations: Mapping[Path, Calibration]
) -> list[Chapter]:
    """One chapter for each result, then what they share."""
    taken = {"all"}

    def slug(name: str) -> str:
        """A name for files that is safe in LaTeX and in a link, and unique in any letter case."""
        safe = re.sub(r"[^A-Za-z0-9_]+", "_", name).strip("_")[-40:] or "fit"
        numbered = (safe, *(f"{safe}_{number}" for number in range(2, len(taken) + 3)))
        unique = next(each for each in numbered if each.lower() not in taken)
        taken.add(unique.lower())
        return unique

    chapters = [_fit_chapter(slug(short_name(fit)), label, fit) for label, fit in fits.items()]
    for group in _with_same_data(fits):
        items, sources = list(_evidence_items(group)), sources_of(group.values())
        chapters.append(Chapter(slug("models"), "Model comparison", items, sources=sources))
    if len(fits) > 1:
        table = PlannedTable(
            "side-by-side", partial(side_by_side, fits), command_for("summary", fits)
        )
        items, sources = [table, *_overlay_items(fits)], sources_of(fits.values())
        chapters.append(Chapter(slug("overlay"), "The fits together", items, sources=sources))
    for path, found in calibrations.items():
        title = f"Error rates: {found.h1.label} against {found.h0.label}"
        items = list(_calibration_items(path, found))
        chapters.append(Chapter(slug(path.stem), title, items, converged=found.converged))
    references = PlannedTable("references", partial(references_table, fits.values()))
    return [*chapters, Chapter("all", "Sources", [references, *ON_REQUEST])]


def _fit_chapter(slug: str, label: str, result: Result) -> Chapter:
    summary, files = result.summary, reproducing_files(result, slug)
    sections: list[Callable[[str, Result], Iterator[Item]]]
    sections = [_result_items, goodness_items, _refit_items]
    if new_physics_parameters(summary):
        sections += [
            _new_physics_items,
            partial(model_items, f"reproduce/{slug}.cfg"),
            impact_items,
            reach_items,
        ]
    else:
        sections.append(_standard_model_items)
    sections += [off_peak_items, _posterior_items]
    if not summary.parameters:
        sections = [_result_items, _single_point_items]
    items = [item for section in sections for item in section(label, result)]
    return Chapter(
        slug,
        label if summary.title in ("", label) else f"{label}: {summary.title}",
        items,
        warnings=[*convergence_warnings(summary), *map(without_folders, summary.warnings)],
        config=files[f"{slug}.cfg"],
        command=f"ewfit reproduce/{slug}.cfg",
        downloads={f"reproduce/{name}": text for name, text in files.items()},
        sources=sources_of([result]),
    )


def _single_point_items(label: str, result: Result) -> Iterator[Item]:
    yield LeftOut("refits and figures", "no parameter is sampled")


def _result_items(label: str, result: Result) -> Iterator[Item]:
    """The tables that need nothing but the file."""
    summary = result.summary
    yield PlannedTable("inputs", partial(inputs_table, result))
    posterior, *others = summary_tables(summary)[0]
    titled = dataclasses.replace(posterior, title=f"Posterior: {posterior.title}")
    tables = [titled, *others, priors_table(summary)]
    if MOST_CORRELATIONS < len(new_physics_parameters(summary)) <= MOST_CORRELATED:
        tables.append(correlation_table(summary))
    for table in tables:
        command = command_for("summary", {label: result}, f"--table {table.name}")
        yield PlannedTable.of(table, command)


def _refit_items(label: str, result: Result) -> Iterator[Item]:
    problem = result.problem
    if not len(problem.data):
        yield LeftOut("indirect and pulls", "the fit has no measurement")
        return
    # With new physics free as well, the fit without any measured input says nothing.
    full = not new_physics_parameters(result.summary) and bool(_measured_inputs(result))
    fits, found = {label: result}, functools.cache(partial(indirect, result, full=full))
    command = partial(command_for, "indirect", fits)
    yield analysis_table("indirect", indirect_table, found, command())
    if full:
        yield analysis_table("full", full_table, found, command("--full --table full"))
    if correlated_blocks(problem.data, inputs_of(problem.theory)):
        yield analysis_table("blocks", block_table, found, command("--table blocks"))
    yield planned_figure("pulls", fits, lambda: plot_pulls({label: found()}))
    yield planned_figure("measurements", fits, lambda: plot_measurements({label: found()}))


def _measured_inputs(result: Result) -> list[str]:
    inputs = inputs_of(result.problem.theory)
    return [name for name in inputs if name in result.ranges and measuring(result.problem, name)]


def _standard_model_items(label: str, result: Result) -> Iterator[Item]:
    fits, problem = {label: result}, result.problem
    budget = functools.cache(partial(error_budget, result))
    yield analysis_table("budget", budget_table, budget, command_for("budget", fits))
    if measuring(problem, "mW"):
        if "mt" in problem.sampled:
            yield planned_figure("mw-mt", fits, partial(plot_regions, fits, "mt", "mW"))
        if measuring(problem, "sin2_l"):
            yield planned_figure("mw-sin2", fits, partial(plot_regions, fits, "sin2_l", "mW"))
        yield planned_figure("posterior", fits, partial(plot_posterior, fits, "mW"), "mW")
    if len(measuring(problem, "mW")) > 1:
        yield planned_figure("average", fits, partial(plot_average, fits, "mW"))
    if "mH" in problem.sampled and (measuring(problem, "mW") or measuring(problem, "sin2_l")):
        yield planned_figure("blue-band", fits, partial(plot_blue_band, fits))
        if not measuring(problem, "mH"):
            yield planned_figure("posterior", fits, partial(plot_posterior, fits, "mH"), "mH")


def _new_physics_items(label: str, result: Result) -> Iterator[Item]:
    fits, names = {label: result}, new_physics_parameters(result.summary)
    if {"S", "T"} <= set(names):
        yield planned_figure("st", fits, partial(plot_st, fits))
    elif len(names) == 2:
        yield planned_figure("plane", fits, partial(plot_plane, fits, *names), *names)
    elif len(names) == 1:
        yield planned_figure("posterior", fits, partial(plot_posterior, fits, *names), *names)
    if wilson_coefficients(result.problem):
        found = functools.cache(partial(bounds, result))
        yield analysis_table("bounds", bounds_table, found, command_for("bounds", fits))
        yield planned_figure("smeft", fits, lambda: plot_bounds({label: found()}))


def _posterior_items(label: str, result: Result) -> Iterator[Item]:
    fits, parameters = {label: result}, main_parameters(result.summary)
    if len(parameters) > MOST_CORRELATED:
        remedy = command_for("summary", fits, "--table correlations --csv")
        yield LeftOut("correlations", f"there are {len(parameters)} parameters; use '{remedy}'")
    elif len(parameters) > 1:
        yield planned_figure("correlation", fits, partial(plot_correlation, fits))
    yield planned_figure("trace", fits, partial(plot_trace, fits))
    yield planned_figure("autocorrelation", fits, partial(plot_autocorrelation, fits))
    if (count := len(new_physics_parameters(result.summary) or parameters)) > MOST_IN_TRIANGLE:
        remedy = command_for("plot triangle", fits, "-q NAME,NAME")
        yield LeftOut("triangle", f"there are {count} parameters; use '{remedy}'")
    elif count > 2:
        yield planned_figure("triangle", fits, partial(plot_triangle, fits))


def _with_same_data(fits: Mapping[str, Result]) -> list[dict[str, Result]]:
    """Groups that a Bayes factor can compare. A Standard Model fit comes first in its own."""
    groups: list[dict[str, Result]] = []
    for label in sorted(fits, key=lambda label: bool(fits[label].problem.models)):
        data = fits[label].problem.data
        same = (g for g in groups if not data.differences(next(iter(g.values())).problem.data))
        if (group := next(same, None)) is None:
            groups.append(group := {})
        group[label] = fits[label]
    return [group for group in groups if len(group) > 1]


def _evidence_items(fits: Mapping[str, Result]) -> Iterator[Item]:
    found = functools.cache(partial(compare, fits))
    command = partial(command_for, "compare", fits)
    # Fits that may not be compared, as for their priors, are no failure of the report.
    table = partial(analysis_table, found=found, needs_model=False)
    yield table("comparison", comparison_table, command=command())
    if any(fit.summary.significance for fit in fits.values()):
        yield table("significance", significance_table, command=command("--table significance"))
    yield table("criteria", criteria_table, command=command("--table criteria"))
    first, *rivals = (set(new_physics_parameters(fit.summary)) for fit in fits.values())
    if any(names - first for names in rivals):
        yield planned_figure("prior-width", fits, lambda: plot_prior_width(found()))


def _calibration_items(path: Path, found: Calibration) -> Iterator[Item]:
    for table in calibration_tables(found):
        yield PlannedTable.of(table)
    command = f"ewfit plot roc {shlex.quote(shown_path(path))}"
    yield PlannedFigure("roc", partial(plot_roc, found), command, Caption(CAPTIONS["roc"]))


def _models_over_st(fits: Mapping[str, Result]) -> Iterator[Item]:
    """The fits of S and T, with the draws of every model that predicts one of them."""
    regions = {label: fit for label, fit in fits.items() if {"S", "T"} <= fit.ranges.keys()}
    shown = dict(regions)
    for label, fit in fits.items() if regions else ():
        # The chapter of a fit whose plug-in may not run says so.
        with contextlib.suppress(InputError):
            if {"S", "T"} & fit.problem.model.own_shifts.keys() & {*shifts_in_use(fit)}:
                shown[label] = fit
    if len(shown) > len(regions):
        yield planned_figure("st", shown, partial(plot_st, shown))


def _overlay_items(fits: Mapping[str, Result]) -> Iterator[Item]:
    """Fits that share their first new-physics parameters, or have none, are drawn together."""
    yield from _models_over_st(fits)
    sharing: dict[tuple[str, ...], dict[str, Result]] = {}
    for label, result in fits.items():
        names = new_physics_parameters(result.summary)[:2] or ["mW"] * ("mW" in result.names)
        if result.summary.parameters:
            sharing.setdefault(tuple(names), {})[label] = result
    for shared, group in sharing.items():
        if len(group) > 1 and len(shared) == 2:
            yield planned_figure("plane", group, partial(plot_plane, group, *shared), *shared)
        elif len(group) > 1 and shared:
            yield planned_figure(
                "posterior", group, partial(plot_posterior, group, *shared), *shared
            )
