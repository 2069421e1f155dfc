"""Compiles users' plain Python functions, together with the helpers that they call."""

import contextlib
import re
import sysconfig
import warnings
from collections.abc import Callable, Iterator
from types import CellType, CodeType, FunctionType
from typing import Any

import numba
from numba.core.errors import NumbaWarning

from ewfit.compiled.compiler import OPTIONS, register_marked_functions

LIBRARY_FOLDERS = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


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
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", NumbaWarning)
            register_marked_functions()
            yield
    except Exception as error:
        raise NotCompilable(str(error)) from error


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


def jit_with_helpers(function: Callable[..., Any], callers: tuple[Any, ...] = ()) -> Any:
    """A lazily compiled copy of `function`, which calls compiled copies of its helpers."""
    function = getattr(function, "py_func", function)
    if not isinstance(function, FunctionType) or function in callers:
        raise TypeError(f"{function!r} is recursive, or is not a plain function")

    def compiled(value: Any) -> Any:
        return jit_with_helpers(value, (*callers, function)) if is_helper(value) else value

    used = names_used(function.__code__) & function.__globals__.keys()
    copy = FunctionType(
        function.__code__,
        function.__globals__ | {name: compiled(function.__globals__[name]) for name in used},
        argdefs=function.__defaults__,
        closure=tuple(CellType(compiled(c.cell_contents)) for c in function.__closure__ or ()),
    )
    return numba.njit(forceinline=True, boundscheck=True, **OPTIONS)(copy)
