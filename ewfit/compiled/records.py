"""Stages made from scalar functions that take and return named tuples of floats."""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ewfit.arrays import Floats, Integers
from ewfit.compiled.pipeline import PythonCode, Stage
from ewfit.compiled.table import BLOCK, LOG_LIKELIHOOD, LOG_PRIOR

REMEMBERED_CALLS = 1024


@dataclass(frozen=True)
class Rows:
    """Consecutive table rows that hold a named tuple or, if `record` is None, one number."""

    record: Any
    first: int

    @property
    def fields(self) -> tuple[str, ...]:
        return self.record._fields if self.record else ("",)

    @property
    def end(self) -> int:
        """The row after the last."""
        return self.first + len(self.fields)

    def by_name(self) -> dict[str, int]:
        return {name: self.first + k for k, name in enumerate(self.fields)}


# Bound by `specialise`.
scalar_function: Callable[..., Any]
load: Callable[..., Any]
store: Callable[..., None]


def each_lane(table: Floats, n: int, _integers: Integers, _reals: Floats) -> None:
    for lane in range(min(n, BLOCK)):
        store(table, lane, scalar_function(*load(table, lane)))  # noqa: F821


def each_lane_guarded(table: Floats, n: int, _integers: Integers, _reals: Floats) -> None:
    for lane in range(min(n, BLOCK)):
        try:
            store(table, lane, scalar_function(*load(table, lane)))  # noqa: F821
        except Exception:
            if table[LOG_LIKELIHOOD, lane] != -math.inf:
                table[LOG_LIKELIHOOD, lane] = math.nan


def compile_loop(
    template: Callable[..., None],
    function: Callable[..., Any],
    arguments: Sequence[Rows],
    result: Rows,
    key: str | None,
) -> Stage:
    from ewfit.compiled.compiler import compile_stage, specialise
    from ewfit.compiled.intrinsics import record_loader, record_storer

    loop = specialise(
        template,
        key or "",
        scalar_function=function,
        load=record_loader([(rows.record, rows.first) for rows in arguments]),
        store=record_storer(result.record, result.first),
    )
    return Stage(compile_stage(loop, key))


@functools.cache
def formula_stage(function: Callable[..., Any], arguments: tuple[Rows, ...], result: Rows) -> Stage:
    """The cached, vectorised stage of one of ewfit's own `formula` functions.

    The rows are compiled in, so they must not depend on the config.
    """
    layout = [(rows.fields, rows.first) for rows in (*arguments, result)]
    key = f"{function.__module__}.{function.__qualname__}{layout}"
    return compile_loop(each_lane, function, arguments, result, key)


def user_stage(function: Callable[..., Any], arguments: tuple[Rows, ...], result: Rows) -> Stage:
    """The stage of a user's function. Where that raises, the log-likelihood is NaN.

    Raises `NotCompilable` if Numba cannot compile it; `python_stage` still works then.
    """
    from ewfit.compiled.user_code import compiling, jit_with_helpers

    with compiling():
        return compile_loop(each_lane_guarded, jit_with_helpers(function), arguments, result, None)


def python_stage(function: Callable[..., Any], arguments: tuple[Rows, ...], result: Rows) -> Stage:
    """The stage that calls `function` in the interpreter, at the points not yet ruled out."""
    # Most finite differences move only what the function does not take.
    remembered = functools.lru_cache(REMEMBERED_CALLS)(function)

    def each_lane_in_python(table: Floats, n: int) -> None:
        for lane, column in enumerate(table[:, :n].T.tolist()):
            if -math.inf not in (column[LOG_PRIOR], column[LOG_LIKELIHOOD]):
                records = [rows.record(*column[rows.first : rows.end]) for rows in arguments]
                table[result.first : result.end, lane] = remembered(*records)

    return Stage(PythonCode(each_lane_in_python, max(rows.end for rows in (*arguments, result))))
