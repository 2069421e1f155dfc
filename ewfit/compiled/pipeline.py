"""Stages, which each fill some rows of the work table, and pipelines, which run them in order.

A pipeline calls its stages by address. So a sampler is compiled once for all models, and a fit
compiles only the stages that it uses.
"""

import ctypes
import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, ParamSpec, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ewfit.activity import activity
from ewfit.arrays import Floats, Integers
from ewfit.compiled.calls import (
    C_STAGE,
    RECORD_LENGTH,
    call_stage,
    failure,
    failures_raised,
    has_callbacks,
    keep,
)
from ewfit.compiled.formula import routine
from ewfit.compiled.table import BLOCK, LOG_LIKELIHOOD, LOG_PRIOR, STRIDE, new_table

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")
StageBody = Callable[[Floats, int, Integers, Floats], None]


class kernel(Generic[Arguments, Returned]):
    """Decorates a function that Python calls: compiled on first use, cached, free of the GIL."""

    def __init__(self, function: Callable[Arguments, Returned]) -> None:
        self.function = function
        self.__doc__ = function.__doc__

    @functools.cached_property
    def compiled(self) -> Any:
        from ewfit.compiled.compiler import compile_kernel

        return compile_kernel(self.function)

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        if not self.compiled.overloads:
            with activity(f"Compiling {self.function.__name__}"), failures_raised():
                return self.compiled(*args, **kwargs)
        if not has_callbacks.is_set():
            return self.compiled(*args, **kwargs)
        with failures_raised():
            return self.compiled(*args, **kwargs)


class Code(Protocol):
    """Something that can be called as a stage."""

    @property
    def address(self) -> int: ...


@dataclass(frozen=True, eq=False)
class Stage:
    """Code, with the two-dimensional arrays of row numbers and coefficients that it reads."""

    code: Code
    integers: Integers = field(default_factory=lambda: np.zeros((0, 0), np.int64))
    reals: Floats = field(default_factory=lambda: np.zeros((0, 0)))

    def record(self) -> list[int]:
        integers, reals = self.integers, self.reals
        return [
            *(self.code.address, integers.ctypes.data, *integers.shape),
            *(reals.ctypes.data, *reals.shape),
        ]


class stage:
    """Decorates ``function(table, n, integers, reals)``, which works on the first n lanes.

    Calling the result with the two arrays gives a `Stage`. The function cannot allocate or raise.
    """

    def __init__(self, function: StageBody) -> None:
        self.function = function
        self.__doc__ = function.__doc__

    @functools.cached_property
    def compiled(self) -> Any:
        from ewfit.compiled.compiler import compile_stage

        return compile_stage(self.function, self.function)

    def __call__(self, integers: ArrayLike = (), reals: ArrayLike = ()) -> Stage:
        return Stage(
            self.compiled,
            np.array(integers, np.int64, order="C", ndmin=2),
            np.array(reals, np.float64, order="C", ndmin=2),
        )


class PythonCode:
    """Runs ``function(table, n)`` in the interpreter, on the first `rows` rows of the table."""

    def __init__(self, function: Callable[[Floats, int], None], rows: int) -> None:
        memory = ctypes.c_double * (rows * STRIDE)

        def call(address: int, n: int, _record: int) -> None:
            table = np.ctypeslib.as_array(memory.from_address(address)).reshape(rows, STRIDE)
            try:
                if failure.error is None:
                    function(table, n)
                    return
            except BaseException as error:
                keep(error)
            table[LOG_PRIOR, :BLOCK] = np.nan  # stops the sampler, whose caller raises the error

        has_callbacks.set()
        self.callback = C_STAGE(call)
        self.address = ctypes.cast(self.callback, ctypes.c_void_p).value or 0


@routine
def run_stages(program: Integers, table: Floats, n: int) -> None:
    """Run a pipeline's program on the first n lanes, whose input rows are already filled."""
    for lane in range(n):
        table[LOG_PRIOR, lane] = 0.0
        table[LOG_LIKELIHOOD, lane] = 0.0
    for k in range(len(program)):
        record = program.ctypes.data + k * program.strides[0]
        call_stage(program[k, 0], table.ctypes.data, n, record)


@routine
def copy_lanes(source: Floats, target: Floats, n: int) -> None:
    """Copy the first n entries of one row to another."""
    for lane in range(n):
        target[lane] = source[lane]


@kernel
def run_blocks(
    program: Integers,
    table: Floats,
    input_rows: Integers,
    inputs: Floats,
    output_rows: Integers,
    outputs: Floats,
) -> None:
    for start in range(0, inputs.shape[1], BLOCK):
        n = min(BLOCK, inputs.shape[1] - start)
        for k in range(len(input_rows)):
            copy_lanes(inputs[k, start:], table[input_rows[k]], n)
        run_stages(program, table, n)
        for k in range(len(output_rows)):
            copy_lanes(table[output_rows[k]], outputs[k, start:], n)


class Pipeline:
    """Stages that run in order on a table of `rows` rows, some of which hold constants."""

    def __init__(
        self, stages: Sequence[Stage], rows: int, constants: Mapping[int, float] | None = None
    ) -> None:
        self.stages = tuple(stages)
        self.rows = rows
        self.constants = dict(constants or {})
        records = [each.record() for each in self.stages]
        self.program: Integers = np.array(records, np.int64).reshape(-1, RECORD_LENGTH)

    @functools.cached_property
    def is_compiled(self) -> bool:
        """False if a stage runs in the interpreter, and so is slow and holds the GIL."""
        return not any(isinstance(each.code, PythonCode) for each in self.stages)

    def new_table(self) -> Floats:
        """A table with the constants filled in. Each thread needs its own."""
        table = new_table(self.rows)
        table[list(self.constants)] = np.fromiter(self.constants.values(), float)[:, None]
        return table

    def evaluate(self, input_rows: ArrayLike, inputs: Floats, output_rows: ArrayLike) -> Floats:
        """The output rows, as (row, point), for inputs given as (row, point)."""
        input_rows, output_rows = np.array(input_rows, np.int64), np.array(output_rows, np.int64)
        inputs = np.require(inputs, np.float64, ["C", "W"])
        if inputs.ndim != 2 or len(inputs) != len(input_rows):
            raise ValueError(f"expected {len(input_rows)} rows of inputs, not {inputs.shape}")
        outputs = np.empty((len(output_rows), inputs.shape[1]))
        run_blocks(self.program, self.new_table(), input_rows, inputs, output_rows, outputs)
        return outputs
