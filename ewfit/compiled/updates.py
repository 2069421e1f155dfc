"""Updates: functions ``(rng, state, block) -> float`` that compiled code calls by address.

An update is bound to its arrays beforehand, so a loop over updates of any kinds is compiled once.
"""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.compiled.calls import C_UPDATE, failure, has_callbacks, keep

UpdateBody = Callable[[np.random.Generator, Floats, Any], float]


def flatten(value: Any) -> Iterator[int]:
    """Nested tuples as 64-bit words: an array is its address and shape, a number its bits."""
    if isinstance(value, tuple):
        for field in value:
            yield from flatten(field)
    elif isinstance(value, np.ndarray):
        if not value.flags.c_contiguous:
            raise ValueError("the arrays of an update must be C-contiguous")
        yield from (value.ctypes.data, *value.shape)
    else:
        yield int(np.float64(value).view(np.int64) if isinstance(value, float) else value)


class BoundUpdate:
    """A C function with its arguments, which it keeps alive. `address` is that of its record."""

    def __init__(self, code: Any, *arguments: Any) -> None:
        self.code, self.arguments = code, arguments
        function = ctypes.cast(getattr(code, "ctypes", code), ctypes.c_void_p).value
        self.record: Integers = np.array([function, *flatten(arguments)], np.int64)
        self.address: int = self.record.ctypes.data


class update:
    """Decorates ``function(rng, state, block)``, where `block` is a tuple of arrays and numbers.

    Calling the result with a state and a block binds them. The function cannot allocate or raise.
    """

    def __init__(self, function: UpdateBody, cached: bool = True) -> None:
        self.function, self.cached = function, cached
        self.__doc__ = function.__doc__
        self.compiled: dict[type, Any] = {}

    def __call__(self, state: Floats, block: Any) -> BoundUpdate:
        if type(block) not in self.compiled:
            from ewfit.compiled.update_compiler import compile_update

            code = compile_update(self.function, (state, block), self.cached)
            self.compiled[type(block)] = code
        return BoundUpdate(self.compiled[type(block)], state, block)


def python_update(function: Callable[[], float]) -> BoundUpdate:
    """An update that runs in the interpreter. If it raises, it gives NaN: see `calls`."""

    def call(_rng: int, _record: int) -> float:
        try:
            return function() if failure.error is None else np.nan
        except BaseException as error:
            keep(error)
            return np.nan

    has_callbacks.set()
    return BoundUpdate(C_UPDATE(call))
