"""A user's compiled function, beside the Python function that says what it means."""

import functools
import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.compiled.calls import call_stage, failures_raised
from ewfit.compiled.pipeline import Code, Pipeline, PythonCode, Stage
from ewfit.compiled.table import BLOCK, LOG_LIKELIHOOD, LOG_PRIOR

logger = logging.getLogger(__name__)

# A table in single precision keeps a product so in NumPy, and not in Numba.
RELATIVE_TOLERANCE = 1e-6
# Rounding matters more where terms cancel, and at a step. How much is found by moving the arguments
# by some thousand units in the last place, several times.
NUDGE, NUDGES = 1e-12, 8

OfColumn = Callable[[list[float]], Any]


def in_python(function: OfColumn, column: list[float]) -> Floats | Exception:
    """The function's numbers, with NaN for one that is not real, or else what it raises."""
    try:
        with np.errstate(all="ignore"):
            values = np.array(function(column), complex).ravel()
    except Exception as error:
        return error
    return np.where(values.imag == 0, values.real, math.nan)


@functools.cache
def say_slow(name: str) -> None:
    logger.info(
        f"At some points {name} runs in Python, which is much slower, as it needs integers of "
        "more than 64 bits. Write large numbers as floats, such as 1000.0."
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class UserStage(Stage):
    """Where the compiled code raises, it calls the last of its integers, with the lane as n.

    Python then gives the result. If that raises too, the log-likelihood is NaN.
    """

    function: Callable[..., Any]
    of_column: OfColumn
    result: range
    fallback: PythonCode

    @classmethod
    def of(
        cls,
        code: Code,
        integers: Sequence[int],
        function: Callable[..., Any],
        of_column: OfColumn,
        result: range,
        rows: int,
    ) -> "UserStage":
        """`of_column` is `function`, as one of a column of the first `rows` rows of the table."""

        def one_lane(table: Floats, lane: int) -> None:
            values = in_python(of_column, table[:, lane].tolist())
            if isinstance(values, Exception):
                table[LOG_LIKELIHOOD, lane] = math.nan
            else:
                say_slow(getattr(function, "__name__", "a function"))
                table[result, lane] = values

        fallback = PythonCode(one_lane, rows)
        return cls(
            code,
            np.array([[*integers, fallback.address]], np.int64),
            function=function,
            of_column=of_column,
            result=result,
            fallback=fallback,
        )

    def agrees(self, column: Floats, python: Floats | Exception, after: Floats) -> bool:
        """Whether the compiled code, which left `column` as `after`, did what Python does."""
        compiled = after[self.result]
        if isinstance(python, Exception):
            has_failed = np.isnan(after[LOG_LIKELIHOOD]) or not (compiled > -math.inf).all()
            # Python stops at exp(1000), where floats go on to the right limit.
            return has_failed or isinstance(python, OverflowError)
        with np.errstate(all="ignore"):
            excess = abs(compiled - python) - RELATIVE_TOLERANCE * abs(python)
            differs = ~(excess <= 0) & (np.isfinite(compiled) | np.isfinite(python))
            rng = np.random.default_rng(0)
            for _ in range(NUDGES if differs.any() else 0):
                nudged = column * (1 + NUDGE * rng.standard_normal(len(column)))
                if not isinstance(near := in_python(self.of_column, nudged.tolist()), Exception):
                    differs &= ~(excess <= abs(near - python))
        return not differs.any()


@dataclass(frozen=True)
class Disagreement:
    """A point at which a compiled function and the Python function differ."""

    function: Callable[..., Any]
    point: int
    words: str


def describe(python: Floats | Exception, compiled: Floats) -> str:
    if isinstance(python, Exception):
        return f"raises {type(python).__name__} in Python, but not when it is compiled"
    with np.errstate(all="ignore"):
        gap = np.nan_to_num(abs(python - compiled) / (abs(python) + abs(compiled)), nan=2.0)
    k = np.where((python == compiled) | np.isnan(python) & np.isnan(compiled), 0, gap).argmax()
    return f"gives {python[k]:.9g} in Python, but {compiled[k]:.9g} when it is compiled"


def first_disagreement(pipeline: Pipeline, rows: Integers, points: Floats) -> Disagreement | None:
    """Run a pipeline at up to `BLOCK` points, as (point, row), with each user's function twice."""
    if not any(isinstance(each, UserStage) for each in pipeline.stages):
        return None
    table, n = pipeline.new_table(), min(len(points), BLOCK)
    table[rows, :n] = points[:n].T
    with failures_raised():
        for each, record in zip(pipeline.stages, pipeline.program, strict=True):
            if not isinstance(each, UserStage):
                call_stage(record[0], table.ctypes.data, n, record.ctypes.data)
                continue
            before = table[:, :n].T.copy()
            lanes = np.flatnonzero(np.isfinite(before[:, LOG_PRIOR] + before[:, LOG_LIKELIHOOD]))
            # Python goes first, because Ctrl-C can stop it in an endless loop.
            python = [in_python(each.of_column, column) for column in before[lanes].tolist()]
            call_stage(record[0], table.ctypes.data, n, record.ctypes.data)
            compiled = table[each.result.start : each.result.stop].T
            for lane, values in zip(lanes.tolist(), python, strict=True):
                if isinstance(values, np.ndarray) and values.tolist() == compiled[lane].tolist():
                    continue
                if not each.agrees(before[lane], values, table[:, lane]):
                    return Disagreement(each.function, lane, describe(values, compiled[lane]))
    return None
