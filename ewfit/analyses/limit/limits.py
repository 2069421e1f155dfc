"""Limits on a parameter, alone or against another."""

import dataclasses
import json
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ewfit.analyses.common.cautions import issued
from ewfit.analyses.likelihood.function import checked_problem
from ewfit.analyses.limit.result import METHODS, WITH_TOYS, LimitAt, Limits
from ewfit.analyses.limit.task import LimitTask, gaps_along, perform_limit
from ewfit.errors import InputError, collected_warnings, unknown_name, warn
from ewfit.fit.checks.formula_gaps import in_gap
from ewfit.fit.chi2.minimiser import Minimiser
from ewfit.fit.chi2.standard_model import standard_fit
from ewfit.fit.chi2.surface import standard_parameters
from ewfit.fit.parallel.campaign import open_campaign, task_key
from ewfit.fit.parallel.executors import Scheduler
from ewfit.inputs.config.editable import Source, load_problem
from ewfit.inputs.config.grid import make_axis
from ewfit.inputs.problem import Problem
from ewfit.stats.priors.joint import names_of

Against = str | Mapping[str, str | Iterable[float]]
"""``"M=geomspace(1, 1000, 50)"``, or a mapping from one parameter to such text or to numbers."""

# Starting a worker takes as long as several limits do, and much longer than one without toys.
FEWEST_FOR_WORKERS = 8
HIGHEST_LEVEL = 0.9999


def axis_of(problem: Problem, against: Against, name: str) -> tuple[str, list[float]]:
    if isinstance(against, str):
        other, equals, text = against.partition("=")
        if not equals:
            raise InputError(f'{against!r} has no "="; write it as "M=geomspace(10, 1000, 20)"')
        against = {other: text}
    if len(against) != 1:
        raise InputError("a limit is set against one other parameter; give one name and its values")
    ((other, values),) = against.items()
    other = other.strip().removeprefix("parameters.")
    if other == name:
        raise InputError(f"the limit is on {name}, so it must be against another parameter")
    _ = problem.with_prior(other, math.nan).model  # refuses what cannot be set
    axis = make_axis(f"parameters.{other}", values)
    if not axis.is_numeric or axis.is_template:
        raise InputError(f"the values of {other} must be plain numbers, as in {other}=100, 200")
    return other, [float(value) for value in axis.values]


def check_request(problem: Problem, name: str, method: str, level: float, precision: float) -> None:
    if method not in METHODS:
        raise unknown_name("method", method, METHODS)
    if not 0.5 <= level <= HIGHEST_LEVEL:
        raise InputError(f"the level must be from 0.5 to {HIGHEST_LEVEL}, like 0.95, not {level:g}")
    if not 1e-4 <= precision <= 0.5:
        raise InputError(f"the precision must be from 0.0001 to 0.5, like 0.01, not {precision:g}")
    if name not in problem.model.parameters and problem.model.observable(name):
        raise InputError(
            f"{name} is predicted, not a parameter; for its interval use ewfit profile"
        )
    problem.model.parameter(name)
    if name not in problem.sampled:
        raise InputError(
            f"{name} is fixed, so it has no range to set a limit in; give it one, "
            f"as with --set 'parameters.{name}=flat(LOW, HIGH)'"
        )
    if method == "cls" and name in standard_parameters(problem):
        raise InputError(
            f"CLs compares a value with the Standard Model, of which {name} is itself a parameter; "
            "use the method feldman_cousins"
        )


def future_problems(problem: Problem, colliders: Sequence[str]) -> dict[str, Problem]:
    """By each collider's title, the problem with its data, which lie on the Standard Model."""
    from ewfit.analyses.projection.outlooks import projected  # it loads the samplers
    from ewfit.inputs.projections.colliders import find_collider

    found = {}
    for name in [colliders] if isinstance(colliders, str) else dict.fromkeys(colliders):
        collider = find_collider(name)
        title = f"{collider.title} ({collider.name})" if collider.title in found else collider.title
        found[title] = projected(problem, collider, {}, centre="sm")
    return found


def checked_along(
    problem: Problem, other: str | None, values: Sequence[float | None], method: str
) -> Problem:
    """The problem, if its data suit its model at the ends of the curve and in its middle."""
    # A gap in the parameter's own range splits an interval, but would reshape a posterior.
    checks = [in_gap] if method == "posterior" else []
    if other is None:
        return checked_problem(problem, *checks)
    gaps = gaps_along(problem, other)
    valid = sorted(x for x in values if x is not None and not any(g.covers(x) for g in gaps))
    for value in dict.fromkeys([*valid[:1], *valid[len(valid) // 2 :][:1], *valid[-1:]]):
        there = problem.with_prior(other, value)
        try:
            problem = problem.replace(data=checked_problem(there, *checks).data)
        except InputError:
            # A value at which the model allows no point is a gap in the curve.
            if np.isfinite(Minimiser(there).best.chi2):
                raise
    return problem


def warn_of_own_gaps(problem: Problem, name: str) -> None:
    """An interval leaves them out, which would read as an exclusion."""
    key = next(key for key in problem.priors if name in names_of(key))
    low, high = problem.priors[key].ranges[names_of(key).index(name)]
    gaps = problem.model.gaps(each.quantity for each in problem.data)
    ranges = [(max(low, gap.low), min(high, gap.high)) for gap in gaps if gap.parameter == name]
    if spans := [f"from {start:g} to {end:g}" for start, end in sorted(ranges) if start < end]:
        warn(
            f"the model has no prediction for {name} {' and '.join(spans)}, "
            "so those values are neither allowed nor excluded"
        )


def standard_chi2(problem: Problem) -> float:
    try:
        return standard_fit(Minimiser(problem)).chi2
    except InputError:  # a plug-in that has no Standard Model limit
        return math.nan


def cautions(result: Limits, precision: float) -> list[str]:
    name, other = result.parameter.name, result.against and result.against.name
    limits = [each for curve in result.curves.values() for each in curve]

    def where(chosen: Iterable[LimitAt]) -> str:
        values = [f"{each.at:g}" for each in chosen if each.at is not None]
        return f" at {other} = {', '.join(values[:6])}{', ...' * (len(values) > 6)}" * bool(values)

    found = []
    if unfit := [each for each in result.limits if result.excess(each)]:
        found.append(
            f"every value of {name}{where(unfit)} fits significantly worse than the Standard "
            "Model; the interval only holds the least bad of them"
        )
    if bad := [each for each in limits if not each.converged]:
        found.append(
            f"the limit on {name}{where(bad)} has not converged to {100 * precision:g} %; "
            "narrow the priors of the other parameters, or ask for a lower precision"
        )
    if rough := [x for x in limits if x.expected and x.expected.relative_error > precision]:
        worst = max(each.expected.relative_error for each in rough if each.expected)
        found.append(f"the expected limit{where(rough)} has a Monte Carlo error of {worst:.1%}")
    return found


def limit(
    source: Source,
    name: str,
    against: Against | None = None,
    *,
    method: str = "posterior",
    level: float = 0.95,
    expected: bool = False,
    colliders: Sequence[str] = (),
    precision: float = 0.01,
    overrides: Iterable[str] | Mapping[str, Any] = (),
    campaign: str | os.PathLike[str] | None = None,
    scheduler: Scheduler = None,
    threads: int | None = None,
    force: bool = False,
    progress: Callable[[float], None] | None = None,
) -> Limits:
    """The values of the parameter `name`, within its prior's range, that are not excluded.

    `method` is ``posterior``, ``profile``, ``feldman_cousins`` or ``cls``. `expected` adds limits
    for data from the Standard Model, and `colliders` those of future data. `precision` bounds the
    relative Monte Carlo error. Finished limits are kept in the file `campaign`, and so resume.
    """
    problem = load_problem(source, overrides)
    method = method.lower().replace("-", "_")
    check_request(problem, name, method, level, precision)
    other, values = (None, [None]) if against is None else axis_of(problem, against, name)
    if other is not None and other not in problem.model.parameters:
        problem = problem.with_prior(other, float(np.asarray(values)[0]))
    problems = {"": problem}
    with collected_warnings() as messages:
        if colliders:
            problems |= future_problems(problem, colliders)
        problems = {k: checked_along(each, other, values, method) for k, each in problems.items()}
        warn_of_own_gaps(problem, name)
        is_quick = method not in WITH_TOYS and not expected
        if threads is None and (is_quick or len(values) * len(problems) < FEWEST_FOR_WORKERS):
            threads = 1
        with open_campaign(campaign, scheduler, threads, force) as running:
            seed = running.seed(problem.seed)
            tasks = [
                LimitTask(
                    each, name, other, at, method, level, expected and not key, precision, seed
                )
                for key, each in problems.items()
                for at in values
            ]
            keys = {id(task): task_key("limit", *vars(task).values()) for task in tasks}
            results = running.run(perform_limit, tasks, lambda task: keys[id(task)], progress)
            found = [LimitAt.from_json(json.loads(str(each["limit"]))) for each in results]
    if other is None and found[0].gap:
        raise InputError(
            f"there is no limit on {name}: {found[0].gap}; change its other parameters"
        )
    curves = {key: tuple(found[k * len(values) :][: len(values)]) for k, key in enumerate(problems)}
    result = Limits(
        problem.name,
        problem.title,
        problem.model.parameters[name],
        problem.model.parameters[other] if other else None,
        method,
        level,
        curves.pop(""),
        curves,
        tuple((gap.low, gap.high) for gap in gaps_along(problem, other)),
        problem.is_projection,
        problem.conventions,
        seed,
        problem.warnings,
        standard_chi2(problems[""]),
    )
    said = issued([*messages, *cautions(result, precision)])
    return dataclasses.replace(result, warnings=(*problem.warnings, *said))


def limits_of(problem: Problem) -> list[Limits]:
    """For a report: profile limits on each new parameter whose range starts at its SM value."""
    ranges = {key: prior.ranges[0] for key, prior in problem.priors.items() if isinstance(key, str)}
    bounded = [
        name
        for name, each in problem.model.parameters.items()
        if name not in standard_parameters(problem)
        and each.has_sm_value
        and each.default in ranges.get(name, ())
    ]
    return [limit(problem, name, method="profile") for name in bounded]
