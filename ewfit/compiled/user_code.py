"""Compiles users' plain Python functions, together with the helpers that they call."""

import contextlib
import inspect
import re
import sysconfig
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from types import CellType, CodeType, FunctionType
from typing import Any

import numba

from ewfit.compiled.calls import failures_raised
from ewfit.compiled.compiler import register_marked_functions
from ewfit.compiled.intrinsics import record_type
from ewfit.compiled.numba_internals import REWRITTEN

LIBRARY_FOLDERS = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
# No fastmath, so that it rounds as Python does.
USER_OPTIONS = {"error_model": "numpy", "fastmath": False, "boundscheck": True, "forceinline": True}

#: The dispatchers that have been made within `compiling`.
made: ContextVar[list[Any]] = ContextVar("made")


class NotCompilable(Exception):
    """Numba cannot compile a user's function. The cause is Numba's own error."""

    @property
    def reason(self) -> str:
        """The line of Numba's long message that says what it could not do."""
        lines = re.sub(r"\x1b\[[0-9;]*m", "", str(self)).splitlines()
        telling = (line.strip() for line in lines if not line.startswith("Failed in"))
        first = next(filter(None, telling), "no reason given").partition(": Cannot determine")[0]
        return re.sub(r"type Module\(<module '([\w.]+)'.*", r"module \1", first)


@contextlib.contextmanager
def compiling() -> Iterator[None]:
    """Turns any failure to compile into `NotCompilable`: Numba's errors share no base class."""
    token = made.set([])
    try:
        with warnings.catch_warnings(), failures_raised():
            warnings.simplefilter("ignore", numba.NumbaWarning)
            register_marked_functions()
            yield
        for function in (each.py_func for each in made.get() if each.signatures):
            if function.__code__ not in function.__globals__[REWRITTEN]:
                raise TypeError(f"Numba {numba.__version__} would not give it Python's integers")
    except Exception as error:
        raise NotCompilable(str(error)) from error
    finally:
        made.reset(token)


def names_used(code: CodeType) -> set[str]:
    nested = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return set(code.co_names).union(*map(names_used, nested))


def is_helper(value: Any) -> bool:
    """Whether this is a plain function of the user's, as opposed to one from a library."""
    return (
        isinstance(value, FunctionType)
        and not value.__code__.co_filename.startswith(LIBRARY_FOLDERS)
        and not (value.__module__ or "").startswith("ewfit.")
    )


def jit_in_place(function: Callable[..., Any]) -> Any:
    """Compiled into its callers, and with no wrapper by which Python could call it."""
    return numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **USER_OPTIONS)(function)


def jit_with_helpers(function: Callable[..., Any], known: dict[Any, Any] | None = None) -> Any:
    """Within `compiling`: a lazily compiled copy, which calls compiled copies of its helpers.

    Only compiled code can call it. Functions that are given the same `known` share their helpers.
    """
    function, known = getattr(function, "py_func", function), {} if known is None else known
    if known.get(function):
        return known[function]
    if not isinstance(function, FunctionType) or function in known:
        raise TypeError(f"{function!r} is recursive, or is not a plain function")
    known[function] = None

    def compiled(value: Any) -> Any:
        return jit_with_helpers(value, known) if is_helper(value) else value

    used = names_used(function.__code__) & function.__globals__.keys()
    helpers = {name: compiled(function.__globals__[name]) for name in used}
    copy = FunctionType(
        function.__code__,
        function.__globals__ | helpers | {REWRITTEN: set()},
        argdefs=function.__defaults__,
        closure=tuple(CellType(compiled(c.cell_contents)) for c in function.__closure__ or ()),
    )
    known[function] = jit_in_place(copy)
    made.get().append(known[function])
    return known[function]


def jit_number(function: Callable[..., Any], records: Sequence[Any], known: dict[Any, Any]) -> Any:
    """`jit_with_helpers` and its signature, compiled at once to give a real number from these."""
    with compiling():
        jitted = jit_with_helpers(function, known)
        others = list(inspect.signature(jitted.py_func).parameters.values())[len(records) :]
        omitted = [numba.types.Omitted(each.default) for each in others]
        arguments = (*map(record_type, records), *omitted)
        jitted.compile(arguments)
        signature = next(each for each in jitted.nopython_signatures if each.args == arguments)
        real = numba.types.Float | numba.types.Integer | numba.types.Boolean
        if not isinstance(signature.return_type, real):
            raise TypeError("it does not always return a real number")
    return jitted, signature
