"""The one place that calls Numba. Importing it is slow, so it is imported on first use."""

import functools
import hashlib
import logging
import types as python_types
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import overload, register_jitable

from ewfit.compiled import elementary, formula, pipeline, updates
from ewfit.compiled.cache import cache_folder
from ewfit.compiled.defaults import allow_omitted_fields
from ewfit.compiled.intrinsics import call_address, call_record, matrix_at
from ewfit.compiled.table import STRIDE

logger = logging.getLogger(__name__)

# Fused multiply-adds and reciprocals, but none of the flags that assume away NaN and infinity.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract", "arcp"}}
# Code that does not allocate needs no reference counts, whose atomic updates make threads wait.
OWN_OPTIONS = OPTIONS | {"_nrt": False}
STAGE_SIGNATURE = "void(int64, int64, int64)"
UNBOUNDED_ROWS = 2**20


def compile_as(function: Callable[..., Any], body: Callable[..., Any], **options: Any) -> None:
    """Make compiled code run `body` wherever it calls `function`."""
    overload(function, jit_options=OWN_OPTIONS | options, strict=False)(lambda *_: body)


def call_stage(address: int, table: int, n: int, record: int) -> None:
    call_address(address, table, n, record)


allow_omitted_fields()
compile_as(pipeline.call_stage, call_stage, forceinline=True)
compile_as(updates.call_update, lambda address, rng: call_record(address, rng))
compile_as(elementary.log, elementary.log, forceinline=True)
for name in ("log", "log1p", "exp", "sqrt"):
    compile_as(getattr(formula, name), getattr(elementary, name), forceinline=True)


def register_marked_functions() -> None:
    """Tell Numba about the functions marked since the last call."""
    while formula.unregistered:
        function, wishes = formula.unregistered.pop()
        fastmath = OPTIONS["fastmath"] | ({"reassoc"} if wishes.get("reorder") else set())
        options = OWN_OPTIONS | {"fastmath": fastmath, "forceinline": "inline" in wishes}
        register_jitable(**options)(function)


class CompilationNotice(event.Listener):  # type: ignore[misc]
    """Says, once, why the first run is slow."""

    def __init__(self) -> None:
        self.given = False

    def on_start(self, started: Any) -> None:
        if not self.given and started.data["dispatcher"].py_func.__module__.startswith("ewfit."):
            self.given = True
            logger.info("Compiling with Numba; ewfit's own code is cached for later runs.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", CompilationNotice())


def build(decorator: Callable[..., Any], function: Callable[..., Any], cached: bool) -> Any:
    """Apply a Numba decorator, with the cache in ewfit's folder and the user's left alone."""
    folder = cache_folder() if cached else None
    with global_compiler_lock:
        register_marked_functions()
        previous = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(folder or previous)
        try:
            return decorator(cache=folder is not None)(function)
        finally:
            numba.config.CACHE_DIR = previous


def compile_kernel(function: Callable[..., Any], cached: bool = True) -> Any:
    """A dispatcher that Python can call, and that releases the GIL."""
    jit = functools.partial(numba.njit, nogil=True, no_cfunc_wrapper=True, **OPTIONS)
    return build(jit, function, cached)


def specialise(template: Callable[..., Any], key: str, **names: Any) -> Callable[..., Any]:
    """A copy of `template` that sees `names` as globals, and has a cache entry for each `key`."""
    copy = python_types.FunctionType(template.__code__, template.__globals__ | names)
    copy.__qualname__ = f"{template.__name__}_{hashlib.sha256(key.encode()).hexdigest()[:16]}"
    return copy


body: Callable[..., None]  # bound by `specialise`


def stage_entry(table: int, n: int, record: int) -> None:
    """The C entry point of a stage: rebuilds its arrays from the addresses in its record."""
    fields = matrix_at(record, 1, pipeline.RECORD_LENGTH, np.int64)
    body(  # noqa: F821
        matrix_at(table, UNBOUNDED_ROWS, STRIDE, np.float64),
        n,
        matrix_at(fields[0, 1], fields[0, 2], fields[0, 3], np.int64),
        matrix_at(fields[0, 4], fields[0, 5], fields[0, 6], np.float64),
    )


def compile_stage(function: Callable[..., None], key: str | None) -> Any:
    """The C function that runs ``function(table, n, integers, reals)``.

    `key` names it in the cache. Users' code has none: it can depend on files that ewfit cannot
    watch, so it is compiled afresh in each process.
    """
    options = OPTIONS if key is None else OWN_OPTIONS
    inlined = numba.njit(forceinline=True, no_cpython_wrapper=True, **options)(function)
    entry = specialise(stage_entry, key or "", body=inlined)
    cfunc = functools.partial(numba.cfunc, STAGE_SIGNATURE, **options)
    return build(cfunc, entry, cached=key is not None)
