"""The items of a report that say what a fit means: its quality, its limits, and what drives it."""

import dataclasses
import functools
from collections.abc import Iterator
from functools import partial

from ewfit.analyses.goodness import goodness
from ewfit.analyses.impacts import impacts
from ewfit.analyses.limit.limits import limits_of
from ewfit.analyses.model_shifts import model_shifts, shifts_in_use
from ewfit.analyses.posteriors.off_peak import lep2_rows, low_energy_rows
from ewfit.analyses.reach.masses import reach
from ewfit.analyses.reach.result import Reach
from ewfit.errors import InputError, collected_warnings
from ewfit.files.privacy import without_folders
from ewfit.fit.result import Result
from ewfit.physics.eft import fields, one_loop, running
from ewfit.report.figures.impacts import plot_impacts
from ewfit.report.figures.off_peak import plot_lep2, plot_running_angle, plot_wy
from ewfit.report.figures.reach import plot_reach
from ewfit.report.paper.items import Item, LeftOut, PlannedTable
from ewfit.report.paper.planning import analysis_table, command_for, planned_figure
from ewfit.report.tables.goodness import goodness_table
from ewfit.report.tables.impacts import impacts_table
from ewfit.report.tables.limit import limit_table
from ewfit.report.tables.model_shifts import shifts_table
from ewfit.report.tables.reach import reach_table
from ewfit.report.tables.summary import new_physics_parameters
from ewfit.report.typesetting.references import papers_in
from ewfit.report.typesetting.table import Table

# They give a p-value to 0.016 or better, in seconds for up to so many parameters.
TOYS, MOST_FOR_TOYS = 1000, 30
# For more parameters than these, the impacts would fill pages.
MOST_IN_TABLE, MOST_FIGURES = 4, 3


def goodness_items(label: str, result: Result) -> Iterator[Item]:
    if result.problem.is_projection:
        yield LeftOut("goodness", "a projection's data are its own predictions")
    elif result.summary.dof < 1:
        yield LeftOut("goodness", "the fit has no degree of freedom")
    elif (count := len(new_physics_parameters(result.summary))) > MOST_FOR_TOYS:
        remedy = command_for("goodness", {label: result})
        yield LeftOut("goodness", f"it takes minutes for {count} new parameters; use '{remedy}'")
    else:
        found = functools.cache(partial(goodness, result, TOYS, threads=1))
        command = command_for("goodness", {label: result}, f"--toys {TOYS}")
        yield analysis_table("goodness", goodness_table, found, command, needs_model=False)


def impact_items(label: str, result: Result) -> Iterator[Item]:
    fits, names = {label: result}, new_physics_parameters(result.summary)
    if len(names) > MOST_IN_TABLE:
        remedy = command_for("impacts", fits, "-q NAME")
        yield LeftOut("impacts", f"there are {len(names)} new parameters; use '{remedy}'")
    elif len(result.problem.data) > 1:
        found = functools.cache(partial(impacts, result))
        yield analysis_table("impacts", impacts_table, found, command_for("impacts", fits))

        def draw(name: str) -> object:
            return plot_impacts({label: found()}, name)

        for name in names[:MOST_FIGURES]:
            yield planned_figure("impacts", fits, partial(draw, name), name)


def model_items(config: str, label: str, result: Result) -> Iterator[Item]:
    """Which of these apply is known only to the model, whose plug-in may be unable to run."""
    fits, problem = {label: result}, result.problem
    try:
        shifts = shifts_in_use(result)
        with collected_warnings():  # their tables have them
            limits = limits_of(problem) if len(problem.data) else []
    except InputError as error:
        yield LeftOut("shifts and limits", without_folders(str(error)))
        return
    if not set(shifts) <= problem.model.parameters.keys():
        found = functools.cache(partial(model_shifts, result))
        yield analysis_table("shifts", shifts_table, found, command_for("shifts", fits))
    for each in limits:
        table = limit_table(each)
        command = f"ewfit limit {config} {table.name.removeprefix('limit_')} --method profile"
        yield PlannedTable(table.name, lambda t=table: t, command, lambda e=each: e.converged)  # type: ignore[misc]
    if not limits:
        yield LeftOut("limits", "no new parameter's range starts at its SM value")


def reach_items(label: str, result: Result) -> Iterator[Item]:
    if {"smeft", "particle"} & set(result.summary.models):
        fits, found = {label: result}, functools.cache(partial(reach, {label: result}))
        yield analysis_table("reach", _cited_reach, found, command_for("reach", fits), False)
        yield planned_figure("reach", fits, lambda: plot_reach(found()))


def _cited_reach(found: Reach) -> Table:
    papers = papers_in(fields.REFERENCE, running.REFERENCE, one_loop.REFERENCE)
    return dataclasses.replace(reach_table(found), sources={"Heavy fields": papers})


def off_peak_items(label: str, result: Result) -> Iterator[Item]:
    fits = {label: result}
    if low_energy_rows(result):
        yield planned_figure("running", fits, partial(plot_running_angle, fits))
    if lep2_rows(result):
        yield planned_figure("lep2", fits, partial(plot_lep2, fits))
    if "universal" in result.summary.models and {"W", "Y"} <= result.ranges.keys():
        yield planned_figure("wy", fits, partial(plot_wy, fits))
