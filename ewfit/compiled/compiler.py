"""Compiles kernels and stages. Importing Numba is slow, so this is imported on first use."""

import hashlib
import threading
import types as python_types
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from ewfit.activity import activity
from ewfit.compiled import calls, elementary, formula
from ewfit.compiled.inner_functions import inner_function, register_inner
from ewfit.compiled.intrinsics import call_address, call_record, matrix_at
from ewfit.compiled.numba_internals import Cache, cached_cfunc, use_cache
from ewfit.compiled.table import STRIDE

# Fused multiply-adds and reciprocals, but none of the flags that assume away NaN and infinity.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract", "arcp"}}
# Code that does not allocate needs no reference counts, whose atomic updates make threads wait.
OWN_OPTIONS = OPTIONS | {"_nrt": False}
STAGE_SIGNATURE = "void(int64, int64, int64)"
UNBOUNDED_ROWS = 2**20

registering = threading.Lock()


def compile_as(function: Callable[..., Any], body: Callable[..., Any], **options: Any) -> None:
    """Make compiled code run `body` wherever it calls `function`."""
    register_inner(function, body, OWN_OPTIONS | {"forceinline": False} | options)


def call_stage(address: int, table: int, n: int, record: int) -> None:
    call_address(address, table, n, record)


compile_as(calls.call_stage, call_stage, forceinline=True)
compile_as(calls.call_update, lambda address, rng: call_record(address, rng))
compile_as(elementary.log, elementary.log, forceinline=True)
for name in ("log", "log1p", "exp", "sqrt"):
    compile_as(getattr(formula, name), getattr(elementary, name), forceinline=True)


def register_marked_functions() -> None:
    """Tell Numba about the functions marked since the last call."""
    with registering:
        while formula.unregistered:
            function, wishes = formula.unregistered.pop()
            fastmath = OPTIONS["fastmath"] | ({"reassoc"} if wishes.get("reorder") else set())
            compile_as(function, function, fastmath=fastmath, forceinline="inline" in wishes)


def is_in_package(function: Callable[..., Any]) -> bool:
    """Other code is never cached: it can depend on files that the cache's name does not cover."""
    return (function.__module__ or "").startswith("ewfit.")


def compile_kernel(function: Callable[..., Any], cached: bool = True) -> Any:
    """A dispatcher that Python can call, and that releases the GIL."""
    register_marked_functions()
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True, **OPTIONS)(function)
    if cached and is_in_package(function):
        use_cache(dispatcher, Cache(function, function))
    return dispatcher


def compile_entry(entry: Callable[..., Any], signature: str, own: Callable[..., Any] | None) -> Any:
    """The C function of `entry`, made around the function `own` or, if that is None, a user's."""
    register_marked_functions()
    described = f"Compiling {own.__name__}" if own else "Compiling the plug-in"
    with activity(described), calls.failures_raised():  # LLVM calls back into Python too
        if own is not None and is_in_package(own):
            return cached_cfunc(entry, signature, OWN_OPTIONS, Cache(entry, own))
        return numba.cfunc(signature, **(OPTIONS if own is None else OWN_OPTIONS))(entry)


def specialise(template: Callable[..., Any], key: str, **names: Any) -> Callable[..., Any]:
    """A copy of `template` that sees `names` as globals, and has a cache entry for each `key`."""
    copy = python_types.FunctionType(template.__code__, template.__globals__ | names)
    copy.__qualname__ = f"{template.__name__}_{hashlib.sha256(key.encode()).hexdigest()[:16]}"
    return copy


body: Callable[..., None]  # bound by `specialise`


def stage_entry(table: int, n: int, record: int) -> None:
    """The C entry point of a stage: rebuilds its arrays from the addresses in its record."""
    fields = matrix_at(record, 1, calls.RECORD_LENGTH, np.int64)
    body(  # noqa: F821
        matrix_at(table, UNBOUNDED_ROWS, STRIDE, np.float64),
        n,
        matrix_at(fields[0, 1], fields[0, 2], fields[0, 3], np.int64),
        matrix_at(fields[0, 4], fields[0, 5], fields[0, 6], np.float64),
    )


def compile_stage(
    function: Callable[..., None], own: Callable[..., Any] | None, variant: str = ""
) -> Any:
    """The C function that runs ``function(table, n, integers, reals)``.

    It is cached under `variant` and the name of `own`, the function that it was made from. That is
    None for users' code, which may allocate.
    """
    options = OPTIONS if own is None else OWN_OPTIONS
    inlined = inner_function(function, options | {"forceinline": True})
    key = f"{own.__module__}.{own.__qualname__}{variant}" if own else ""
    return compile_entry(specialise(stage_entry, key, body=inlined), STAGE_SIGNATURE, own)
