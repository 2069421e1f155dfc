"""Stages made from scalar functions that take and return named tuples of floats.

A stage learns its rows when it runs, so moving them compiles nothing.
"""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.compiled.calls import call_stage, raise_failure
from ewfit.compiled.pipeline import Code, PythonCode, Stage
from ewfit.compiled.table import BLOCK, LOG_LIKELIHOOD, LOG_PRIOR
from ewfit.compiled.user_stage import UserStage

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


def first_rows(arguments: Sequence[Rows], result: Rows) -> list[int]:
    """What `load` and `store` read. They promise LLVM that the result overlaps no argument."""
    if any(rows.first < result.end and result.first < rows.end for rows in arguments):
        raise ValueError(f"the result, {result}, overlaps an argument")
    return [result.first, *(rows.first for rows in arguments)]


# Bound by `specialise`.
scalar_function: Callable[..., Any]
load: Callable[..., Any]
store: Callable[..., None]
choose: Callable[..., float]


def chosen_number(*arguments: Any) -> float:
    return choose(arguments)  # noqa: F821


def each_lane(table: Floats, n: int, rows: Integers, _: Floats) -> None:
    for lane in range(min(n, BLOCK)):
        store(table, rows, lane, scalar_function(*load(table, rows, lane)))  # noqa: F821


def each_open_lane(table: Floats, n: int, rows: Integers, _: Floats) -> None:
    """Leaves out the points that are ruled out, and hands those that raise to `UserStage`."""
    in_python = rows[0, -1]
    for lane in range(min(n, BLOCK)):
        if (table[LOG_PRIOR, lane] != -math.inf) & (table[LOG_LIKELIHOOD, lane] != -math.inf):
            try:
                store(table, rows, lane, scalar_function(*load(table, rows, lane)))  # noqa: F821
            except Exception:
                call_stage(in_python, table.ctypes.data, lane, 0)


def compile_loop(
    function: Callable[..., Any], records: tuple[Any, ...], result: Any, is_users: bool
) -> Code:
    """In `records`, `int` stands for an argument that is given in the place of a first row."""
    from ewfit.compiled.compiler import compile_stage, specialise
    from ewfit.compiled.intrinsics import record_loader, record_storer

    variant = str([getattr(record, "_fields", None) for record in (*records, result)])
    loop = specialise(
        each_open_lane if is_users else each_lane,
        "" if is_users else f"{function.__module__}.{function.__qualname__}{variant}",
        scalar_function=function,
        load=record_loader(records),
        store=record_storer(result),
    )
    code: Code = compile_stage(loop, None if is_users else function, variant)
    return code


@functools.cache
def formula_code(function: Callable[..., Any], records: tuple[Any, ...], result: Any) -> Code:
    return compile_loop(function, records, result, is_users=False)


def formula_stage(function: Callable[..., Any], arguments: tuple[Rows, ...], result: Rows) -> Stage:
    """The vectorised stage of a `formula` function. Those of the package are cached."""
    code = formula_code(function, tuple(rows.record for rows in arguments), result.record)
    return Stage(code, np.array([first_rows(arguments, result)], np.int64))


def single_user_code(function: Callable[..., Any], records: tuple[Any, ...], result: Any) -> Code:
    """The code for `user_stage`. Raises `NotCompilable`; `python_stage` still works then."""
    from ewfit.compiled.user_code import compiling, jit_with_helpers

    with compiling():
        return compile_loop(jit_with_helpers(function), records, result, is_users=True)


def joint_user_code(
    functions: Sequence[tuple[Callable[..., Any], int]], records: tuple[Any, ...]
) -> list[Code | Exception]:
    """One code for functions that give a number, each of so many of the `records`.

    Most of the time to compile a stage goes to its loop, which these share. In the place of the
    code, one that cannot be compiled has its `NotCompilable`.
    """
    from ewfit.compiled.compiler import specialise
    from ewfit.compiled.intrinsics import chooser
    from ewfit.compiled.user_code import NotCompilable, compiling, jit_in_place, jit_number

    jitted, errors = {}, {}
    helpers: dict[Any, Any] = {}
    for k, (function, taken) in enumerate(functions):
        try:
            jitted[k] = jit_number(function, records[:taken], helpers)
        except NotCompilable as error:
            errors[k] = error
    if not jitted:
        return list(errors.values())
    records = records[: max(functions[k][1] for k in jitted)]
    with compiling():
        choice = jit_in_place(specialise(chosen_number, "", choose=chooser(jitted)))
        code = compile_loop(choice, (int, *records), None, is_users=True)
    return [errors.get(k, code) for k in range(len(functions))]


def of_column(function: Callable[..., Any], arguments: Sequence[Rows]) -> Callable[..., Any]:
    """The function, of one column of the table as a list."""
    return lambda column: function(
        *((rows.record or float)(*column[rows.first : rows.end]) for rows in arguments)
    )


def user_stage(
    function: Callable[..., Any],
    arguments: tuple[Rows, ...],
    result: Rows,
    code: Code | None = None,
    choice: int | None = None,
    taken: int | None = None,
) -> UserStage:
    """The compiled stage of a user's function, which takes the first `taken` of the `arguments`.

    `code` is from `single_user_code`, or from `joint_user_code` with the function's place as
    `choice`.
    """
    code = code or single_user_code(
        function, tuple(rows.record for rows in arguments), result.record
    )
    rows = first_rows(arguments, result)
    return UserStage.of(
        code,
        rows if choice is None else [rows[0], choice, *rows[1:]],
        function,
        of_column(function, arguments[:taken]),
        range(result.first, result.end),
        max(rows.end for rows in (*arguments, result)),
    )


def python_stage(function: Callable[..., Any], arguments: tuple[Rows, ...], result: Rows) -> Stage:
    """The stage that calls `function` in the interpreter, at the points not yet ruled out."""

    # Most finite differences move only what the function does not take.
    @functools.lru_cache(REMEMBERED_CALLS)
    def remembered(*records: Any) -> Any:
        value = function(*records)
        raise_failure()  # it may have caught Ctrl-C, and so have given another value
        return value

    value_at = of_column(remembered, arguments)

    def each_lane_in_python(table: Floats, n: int) -> None:
        for lane, column in enumerate(table[:, :n].T.tolist()):
            if -math.inf not in (column[LOG_PRIOR], column[LOG_LIKELIHOOD]):
                table[result.first : result.end, lane] = value_at(column)

    return Stage(PythonCode(each_lane_in_python, max(rows.end for rows in (*arguments, result))))
