"""One fit at each point of a grid of config values."""

import dataclasses
import itertools
import json
import logging
import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from ewfit.analyses.scan.result import STATISTICS, Moments, Scan, ScanPoint
from ewfit.errors import InputError, Location
from ewfit.fit.parallel.campaign import open_campaign, task_key
from ewfit.fit.parallel.executors import Scheduler
from ewfit.fit.run import run
from ewfit.fit.summary.values import EvidenceSummary
from ewfit.inputs.config.editable import Source, load_problem
from ewfit.inputs.config.grid import MAX_POINTS, Axis, make_axis, too_many_points
from ewfit.inputs.problem import Problem
from ewfit.physics.quantity import Quantity
from ewfit.physics.standard_model.parameters import is_new_physics
from ewfit.physics.standard_model.scheme import inputs_of

Values = str | Iterable[Any]


def scan(
    config: Source,
    grid: Mapping[str, Values] | Iterable[tuple[str, Values]],
    *,
    overrides: Iterable[str] | Mapping[str, Any] = (),
    show: Sequence[str] = (),
    output: str | os.PathLike[str] | None = None,
    scheduler: Scheduler = None,
    threads: int | None = None,
    force: bool = False,
    progress: Callable[[float], None] | None = None,
) -> Scan:
    """Fit a config at every combination of the values in `grid`, by ``section.key``.

    Each point is the fit that `run` gives with those settings and the same seed. The table has the
    quantities in `show`. With an `output` file, points that it already holds are not fitted again.
    """
    axes = [make_axis(*each) for each in (grid.items() if isinstance(grid, Mapping) else grid)]
    show = [name for name in ([show] if isinstance(show, str) else show) if name not in STATISTICS]
    problems = [storing(each, show) for each in grid_problems(config, axes, overrides)]
    quantities = described(problems, axes, show)
    with open_campaign(output, scheduler, threads, force) as campaign:
        seeded = [each.replace(seed=campaign.seed(each.seed)) for each in problems]
        results = campaign.run(fit_point, seeded, lambda each: task_key("scan", each), progress)
        settings = [axis.setting for axis in axes]
        places = itertools.product(*(axis.values for axis in axes))
        points = tuple(
            scan_point(dict(zip(settings, place, strict=True)), json.loads(arrays["json"].item()))
            for place, arrays in zip(places, results, strict=True)
        )
    if all(point.failure for point in points):
        raise InputError(f"no point of the scan can be fitted: {points[0].failure}")
    first = problems[0]
    return Scan(
        first.name,
        tuple(axes),
        points,
        quantities,
        tuple(show or main_parameters(problems)),
        all(
            each.data == first.data and each.theory.scheme == first.theory.scheme
            for each in problems
        ),
        campaign.resumed,
    )


def grid_problems(
    config: Source, axes: Sequence[Axis], overrides: Iterable[str] | Mapping[str, Any]
) -> list[Problem]:
    """All of them at once, so that a bad value is refused before any work is done."""
    settings = [axis.setting for axis in axes]
    if not axes:
        raise InputError("there is nothing to scan; give values, as in parameters.U=0, 0.1")
    addresses = [axis.address for axis in axes]
    if twice := [axis.setting for axis in axes if addresses.count(axis.address) > 1]:
        raise InputError(f"{twice[0]} is scanned twice; list all its values in one place")
    if math.prod(len(axis.values) for axis in axes) > MAX_POINTS:
        raise too_many_points()
    common = [overrides] if isinstance(overrides, str) else list(overrides)

    def problem_at(texts: tuple[str, ...]) -> Problem:
        point = dict(zip(settings, texts, strict=True))
        edits = [f"{setting}={text}" for setting, text in point.items()]
        try:
            if isinstance(overrides, Mapping):
                return load_problem(config, {**overrides, **point})
            return load_problem(config, [*common, *edits])
        except InputError as error:
            is_own = str(error.location).removeprefix("--set ") in edits
            cause = error.message if is_own else str(error)
            raise InputError(cause, Location(f"at {', '.join(edits)}")) from None

    first, *others = itertools.product(*(axis.texts for axis in axes))
    problems = [problem_at(first)]
    with notices_off():
        return problems + list(map(problem_at, others))


@contextmanager
def notices_off() -> Iterator[None]:
    """Every point would repeat them."""
    logger = logging.getLogger("ewfit")
    level = logger.level
    logger.setLevel(logging.WARNING)
    try:
        yield
    finally:
        logger.setLevel(level)


def stored_names(problem: Problem) -> list[str]:
    return [*problem.sampled, *(each.quantity for each in problem.data), *problem.observables]


def storing(problem: Problem, names: Iterable[str]) -> Problem:
    """The problem, storing as well those of these observables that its model has."""
    for name in names:
        if name not in (*stored_names(problem), *problem.fixed):
            with suppress(InputError):
                problem.model.quantity(name)
                problem = problem.replace(observables=(*problem.observables, name))
    return problem


def described(
    problems: Sequence[Problem], axes: Sequence[Axis], show: Iterable[str]
) -> dict[str, Quantity]:
    owners = {name: each for each in problems for name in stored_names(each)}
    for name in show:
        if name not in owners:
            problems[0].model.quantity(name, Location("--show"))
            raise InputError(f"{name} is fixed at every point; show one that is fitted")
    keys = [axis.setting.removeprefix("parameters.") for axis in axes]
    owners |= {key: each for each in problems for key in keys if key in each.fixed}
    return {name: owner.model.quantity(name) for name, owner in owners.items()}


def main_parameters(problems: Sequence[Problem]) -> list[str]:
    """The sampled parameters of new physics or, if there are none, the sampled inputs."""
    sampled = dict.fromkeys(name for each in problems for name in each.sampled)
    new = list(filter(is_new_physics, sampled))
    return new or [name for name in sampled if name in inputs_of(problems[0].theory)]


def fit_point(problem: Problem) -> dict[str, bytes]:
    """A task. A point that cannot be fitted, as in a forbidden region, does not stop the rest."""
    try:
        summary = run(problem, threads=1).summary
    except InputError as error:
        return {"json": json.dumps({"failure": str(error)}).encode()}
    fields = ("seed", "converged", "warnings", "chi2_min", "dof", "p_value")
    found = {name: getattr(summary, name) for name in fields} | {
        "ln_evidence": dataclasses.asdict(summary.ln_evidence),
        "quantities": {
            name: [each.mean, each.sd, each.ess, each.r_hat]
            for name, each in summary.quantities.items()
        },
    }
    return {"json": json.dumps(found, default=lambda number: number.item()).encode()}


def scan_point(values: dict[str, Any], found: dict[str, Any]) -> ScanPoint:
    if "failure" not in found:
        found["warnings"] = tuple(found["warnings"])
        found["ln_evidence"] = EvidenceSummary(**found["ln_evidence"])
        found["quantities"] = {name: Moments(*each) for name, each in found["quantities"].items()}
    return ScanPoint(values, **found)
