"""Chooses the tables and figures that suit a set of results."""

import functools
import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from matplotlib.axes import Axes

from ewfit.analyses.bounds import bounds, wilson_coefficients
from ewfit.analyses.budget import error_budget
from ewfit.analyses.indirect import indirect
from ewfit.analyses.refit import measuring
from ewfit.fit.result import Result
from ewfit.inputs.data_file import data_text
from ewfit.report.figures.average import plot_average
from ewfit.report.figures.bounds import plot_bounds
from ewfit.report.figures.chains import plot_autocorrelation, plot_trace
from ewfit.report.figures.distributions import plot_correlation, plot_triangle
from ewfit.report.figures.plane import plot_plane, plot_regions, plot_st
from ewfit.report.figures.posterior import plot_posterior
from ewfit.report.figures.profile import plot_blue_band
from ewfit.report.figures.pulls import plot_measurements, plot_pulls
from ewfit.report.paper.captions import CAPTIONS
from ewfit.report.paper.items import Caption, Chapter, PlannedFigure, PlannedTable
from ewfit.report.tables.bounds import bounds_table
from ewfit.report.tables.budget import budget_table
from ewfit.report.tables.indirect import block_table, full_table, indirect_table
from ewfit.report.tables.sources import inputs_table, references_table
from ewfit.report.tables.summary import (
    MOST_CORRELATIONS,
    convergence_warnings,
    correlation_table,
    main_parameters,
    new_physics_parameters,
    priors_table,
    summary_tables,
)

Item = PlannedTable | PlannedFigure
Drawer = Callable[[], Axes]
# A report shows a triangle plot only up to this size. `ewfit plot` draws larger ones.
MOST_IN_TRIANGLE = 8


def plan_chapters(fits: Mapping[str, Result]) -> list[Chapter]:
    """One chapter for each result, then what they share."""
    chapters = []
    taken = {"comparison", "all"}
    for label, result in fits.items():
        slug = re.sub(r"[^A-Za-z0-9_]+", "-", label).strip("-")[-40:] or "fit"
        while slug.lower() in taken:
            slug += f"-{len(taken) - 1}"
        taken.add(slug.lower())
        chapters.append(_fit_chapter(slug, label, result))
    if len(fits) > 1:
        chapters.append(Chapter("comparison", "Comparison", list(_comparison_items(fits))))
    references = PlannedTable("references", partial(references_table, fits.values()))
    return [*chapters, Chapter("all", "References", [references])]


def _fit_chapter(slug: str, label: str, result: Result) -> Chapter:
    summary, problem = result.summary, result.problem
    items = [*_result_items(label, result), *_refit_items(label, result)]
    if new_physics_parameters(summary):
        items += _new_physics_items(label, result)
    else:
        items += _standard_model_items(label, result)
    items += _posterior_items(label, result)
    return Chapter(
        slug,
        f"{label}: {summary.title}" if summary.title else label,
        items,
        warnings=[*convergence_warnings(summary), *summary.warnings],
        config=problem.config_text,
        command=f"ewfit reproduce/{slug}.cfg --set sampler.seed={result.seed}",
        downloads={
            f"reproduce/{slug}.cfg": problem.config_text,
            f"reproduce/{slug}-data.yaml": data_text(problem.data),
        },
    )


def _command(words: str, fits: Mapping[str, Result], options: str = "") -> str:
    files = (shlex.quote(str(fit.path or f"{label}.h5")) for label, fit in fits.items())
    return " ".join(["ewfit", words, *files, options]).strip()


def _figure(kind: str, fits: Mapping[str, Result], make: Drawer, *names: str) -> PlannedFigure:
    options = f"-q {','.join(names)}" if names else ""
    command = _command(f"plot {kind}", fits, options)
    return PlannedFigure("-".join([kind, *names]), make, command, Caption(CAPTIONS[kind]))


def _result_items(label: str, result: Result) -> Iterator[Item]:
    """The tables that need nothing but the file."""
    summary = result.summary
    yield PlannedTable("inputs", partial(inputs_table, result))
    tables = [*summary_tables(summary)[0], priors_table(summary)]
    if len(new_physics_parameters(summary)) > MOST_CORRELATIONS:
        tables.append(correlation_table(summary))
    for table in tables:
        command = _command("summary", {label: result}, f"--table {table.name}")
        yield PlannedTable(table.name, lambda table=table: table, command)


def _refit_items(label: str, result: Result) -> Iterator[Item]:
    if not len(result.problem.data):
        return
    fits, found = {label: result}, functools.cache(partial(indirect, result))
    command = partial(_command, "indirect", fits)
    yield PlannedTable("indirect", lambda: indirect_table(found()), command())
    if not new_physics_parameters(result.summary):
        yield PlannedTable("full", lambda: full_table(found()), command("--table full"))
    if any(len(block) > 1 for block in result.problem.data.blocks()):
        yield PlannedTable("blocks", lambda: block_table(found()), command("--table blocks"))
    yield _figure("pulls", fits, lambda: plot_pulls({label: found()}))
    yield _figure("measurements", fits, lambda: plot_measurements({label: found()}))


def _standard_model_items(label: str, result: Result) -> Iterator[Item]:
    fits, problem = {label: result}, result.problem
    yield PlannedTable(
        "budget", lambda: budget_table(error_budget(result)), _command("budget", fits)
    )
    if measuring(problem, "mW"):
        if "mt" in problem.sampled:
            yield _figure("mw-mt", fits, partial(plot_regions, fits, "mt", "mW"))
        if measuring(problem, "sin2_l"):
            yield _figure("mw-sin2", fits, partial(plot_regions, fits, "sin2_l", "mW"))
        yield _figure("posterior", fits, partial(plot_posterior, fits, "mW"), "mW")
    if len(measuring(problem, "mW")) > 1:
        yield _figure("average", fits, partial(plot_average, fits, "mW"))
    if "mH" in problem.sampled:
        yield _figure("blue-band", fits, partial(plot_blue_band, fits))
        if not measuring(problem, "mH"):
            yield _figure("posterior", fits, partial(plot_posterior, fits, "mH"), "mH")


def _new_physics_items(label: str, result: Result) -> Iterator[Item]:
    fits, names = {label: result}, new_physics_parameters(result.summary)
    if {"S", "T"} <= set(names):
        yield _figure("st", fits, partial(plot_st, fits))
    elif len(names) == 2:
        yield _figure("plane", fits, partial(plot_plane, fits, *names), *names)
    elif len(names) == 1:
        yield _figure("posterior", fits, partial(plot_posterior, fits, *names), *names)
    if wilson_coefficients(result.problem):
        found = functools.cache(partial(bounds, result))
        yield PlannedTable("bounds", lambda: bounds_table(found()), _command("bounds", fits))
        yield _figure("smeft", fits, lambda: plot_bounds({label: found()}))


def _posterior_items(label: str, result: Result) -> Iterator[Item]:
    fits, parameters = {label: result}, main_parameters(result.summary)
    if len(parameters) > 1:
        yield _figure("correlation", fits, partial(plot_correlation, fits))
    yield _figure("trace", fits, partial(plot_trace, fits))
    yield _figure("autocorrelation", fits, partial(plot_autocorrelation, fits))
    if 2 < len(new_physics_parameters(result.summary) or parameters) <= MOST_IN_TRIANGLE:
        yield _figure("triangle", fits, partial(plot_triangle, fits))


def _comparison_items(fits: Mapping[str, Result]) -> Iterator[Item]:
    sharing: dict[tuple[str, ...], dict[str, Result]] = {}
    for label, result in fits.items():
        sharing.setdefault(tuple(new_physics_parameters(result.summary)[:2]), {})[label] = result
    for names, group in sharing.items():
        if len(group) > 1 and len(names) == 2:
            yield _figure("plane", group, partial(plot_plane, group, *names), *names)
        elif len(group) > 1 and all((name := (*names, "mW")[0]) in r.names for r in group.values()):
            yield _figure("posterior", group, partial(plot_posterior, group, name), name)
