"""Compiles updates to C functions, which take the addresses of a generator and of a record."""

import itertools
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types

from ewfit.compiled.compiler import OPTIONS, OWN_OPTIONS, compile_entry, specialise
from ewfit.compiled.inner_functions import inner_function
from ewfit.compiled.intrinsics import intrinsic

WORD = ir.IntType(64)
GENERATOR = numba.typeof(np.random.default_rng(0))


def argument_loader(arguments: Any) -> Callable[..., Any]:
    """Compiled ``load(record)``: the inverse of `updates.flatten`, for values of that type."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        record = builder.inttoptr(args[0], WORD.as_pointer())
        words = (builder.load(builder.gep(record, [WORD(k)])) for k in itertools.count(1))

        def load(kind: Any) -> Any:
            if isinstance(kind, types.BaseTuple):
                return context.make_tuple(builder, kind, [load(field) for field in kind])
            word = next(words)
            if isinstance(kind, types.Float):
                return builder.bitcast(word, ir.DoubleType())
            if not isinstance(kind, types.Array):
                return context.cast(builder, word, types.int64, kind)
            shape, strides = list(itertools.islice(words, kind.ndim)), [WORD(8)]
            for length in shape[:0:-1]:
                strides.insert(0, builder.mul(strides[0], length))
            array = context.make_array(kind)(context, builder)
            data = builder.inttoptr(word, array.data.type)
            context.populate_array(
                array, data=data, shape=shape, strides=strides, itemsize=WORD(8), meminfo=None
            )
            return array._getvalue()

        return load(arguments)

    return intrinsic(lambda _, record: (arguments(types.int64), generate))


@intrinsic
def generator_at(_: Any, address: Any) -> Any:
    """The generator that `call_update` has put at `address`."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        pointer = builder.inttoptr(args[0], context.get_value_type(GENERATOR).as_pointer())
        generator = builder.load(pointer)
        if context.enable_nrt:
            context.nrt.incref(builder, GENERATOR, generator)
        return generator

    return GENERATOR(types.int64), generate


body: Callable[..., float]  # bound by `specialise`
load: Callable[..., Any]


def update_entry(rng: int, record: int) -> float:
    state, block = load(record)  # noqa: F821
    return body(generator_at(rng), state, block)  # noqa: F821


def compile_update(function: Callable[..., float], arguments: Any, cached: bool) -> Any:
    """The C function of an update. One that is not cached is a user's, and may allocate."""
    options = OWN_OPTIONS if cached else OPTIONS
    kind = numba.typeof(arguments)
    entry = specialise(
        update_entry,
        f"{function.__module__}.{function.__name__}{kind}",
        body=inner_function(function, options | {"forceinline": True}),
        load=argument_loader(kind),
    )
    return compile_entry(entry, "float64(int64, int64)", function if cached else None)
