"""The stages of a plug-in's functions: compiled where Numba can, and then held to Python."""

import functools
import logging
from collections.abc import Callable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.compiled.pipeline import Code, Pipeline, Stage
from ewfit.compiled.records import (
    Rows,
    joint_user_code,
    python_stage,
    single_user_code,
    user_stage,
)
from ewfit.compiled.user_stage import first_disagreement
from ewfit.errors import InputError
from ewfit.physics.scenario import Scenario
from ewfit.prediction.plugin_errors import checked, definition

logger = logging.getLogger(__name__)

# Python is about a hundred times slower than compiled code, so comparing one point in a thousand
# adds at most a tenth to the time of the plug-in's own functions.
POINTS_PER_COMPARISON = 1000
MOST_COMPARISONS = 32

points_seen: WeakKeyDictionary[Pipeline, int] = WeakKeyDictionary()


def name_of(function: Callable[..., Any]) -> str:
    return getattr(function, "__name__", "the function")


def may_compile(function: Callable[..., Any]) -> bool:
    """A plug-in keeps a function in Python with ``function.compile = False``."""
    return bool(getattr(function, "compile", True))


def arguments_taken(scenario: Scenario) -> dict[Callable[..., Any], int]:
    """Of each observable that may be compiled."""
    observables = (each for each in scenario.observables if may_compile(each.function))
    return {each.function: 2 + each.takes_predictions for each in observables}


@functools.cache
def observables_code(scenario: Scenario, records: tuple[Any, ...]) -> list[Code | Exception]:
    return joint_user_code(list(arguments_taken(scenario).items()), records)


@functools.cache
def function_code(function: Callable[..., Any], records: tuple[Any, ...], result: Any) -> Any:
    from ewfit.compiled.user_code import NotCompilable

    try:
        return single_user_code(function, records, result)
    except NotCompilable as error:
        return error


@functools.cache
def say_not_compiled(function: Callable[..., Any], file: str, reason: str) -> None:
    logger.info(
        f"{definition(function, file)}: Numba cannot compile {name_of(function)} ({reason}). "
        "It runs in Python, which is much slower."
    )


def plugin_stage(
    scenario: Scenario,
    function: Callable[..., Any],
    returns: type,
    arguments: tuple[Rows, ...],
    result: Rows,
) -> Stage:
    """The stage of one of a plug-in's functions. Asking again, on any rows, compiles nothing.

    An observable `returns` float, and is given (p, sm, predicted) even if it takes only two. All
    the observables share one code, but each has a stage of its own, which runs only that one.
    """
    file, records = scenario.file or "", tuple(rows.record for rows in arguments)
    taken, choice = len(arguments), None
    if returns is float:
        taken = next(
            2 + o.takes_predictions for o in scenario.observables if o.function is function
        )
    if may_compile(function):
        code: Any
        if returns is float:
            choice = list(arguments_taken(scenario)).index(function)
            code = observables_code(scenario, records)[choice]
        else:
            code = function_code(function, records, result.record)
        if not isinstance(code, Exception):
            return user_stage(function, arguments, result, code, choice, taken)
        say_not_compiled(function, file, getattr(code, "reason", ""))
    return python_stage(checked(function, returns, file), arguments[:taken], result)


def check_compiled(
    pipeline: Pipeline,
    names: Sequence[str],
    rows: Sequence[int] | Integers,
    points: Floats,
    every: int = POINTS_PER_COMPARISON,
) -> None:
    """Refuse a plug-in's function that, compiled, differs from Python at some of the points.

    `points` is (point, name), and `rows` are those of the names. Without a plug-in this is free.
    """
    earlier = points_seen.get(pipeline, 0)  # so that many small calls count as one large one
    points_seen[pipeline] = earlier + len(points)
    points = points[-earlier % every :: max(every, -(-len(points) // MOST_COMPARISONS))]
    if len(points) and (found := first_disagreement(pipeline, np.asarray(rows, np.int64), points)):
        function, values = found.function, points[found.point]
        point = ", ".join(f"{n} = {value:.9g}" for n, value in zip(names, values, strict=True))
        code = getattr(function, "py_func", function).__code__
        raise InputError(
            f"{name_of(function)} {found.words} (at {point}); to run it in Python, which is "
            f"slower, add this line below it: {name_of(function)}.compile = False",
            definition(function, code.co_filename),
        )
