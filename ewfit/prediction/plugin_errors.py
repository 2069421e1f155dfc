"""Turns what goes wrong in a plug-in into an error at the user's line."""

import cmath
import inspect
import numbers
import re
import sys
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np

from ewfit.errors import InputError, Location, unknown_name
from ewfit.physics.effects.direct_shifts import DirectShifts
from ewfit.physics.effects.shifts import Shifts
from ewfit.physics.off_peak.contact_terms import ContactTerms

RESULTS: dict[str, Any] = {kind.__name__: kind for kind in (Shifts, ContactTerms, DirectShifts)}
WANTED = {bool: "True or False", float: "a number"} | {k: f"{n}(...)" for n, k in RESULTS.items()}
RECORDS = {"Parameters": "parameter", "Context": "field of sm", "Electroweak": "observable"}


def blame(error: BaseException, file: str, occasion: str = "") -> InputError:
    """The error at the innermost line of the plug-in that it passed through."""
    if isinstance(error, SyntaxError) and error.filename == file:
        return InputError(f"{type(error).__name__}: {error.msg}", Location(file, error.lineno))
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == file]
    return InputError(describe(error) + occasion, Location(file, lines[-1] if lines else None))


def describe(error: BaseException) -> str:
    """The exception's message or, for a misspelt field, the nearest names."""
    if isinstance(error, AttributeError) and type(error.obj).__name__ in RECORDS:
        record: Any = error.obj
        return unknown_name(
            RECORDS[type(record).__name__], error.name or "", record._fields
        ).message
    keyword = re.match(r"(\w+)\.__new__\(\) got an unexpected keyword argument '(\w+)'", str(error))
    if keyword and keyword[1] in RESULTS:
        return unknown_name(
            f"field of {keyword[1]}", keyword[2], RESULTS[keyword[1]]._fields
        ).message
    return f"{type(error).__name__}: {error}"


def definition(function: Callable[..., Any], file: str) -> Location:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return Location(file, code.co_firstlineno if code and code.co_filename == file else None)


def is_number(value: Any) -> bool:
    if isinstance(value, float):
        return True
    return np.ndim(value) == 0 and np.asarray(value).dtype.kind in "biufc"


def check_returned(value: Any, kind: type, function: Callable[..., Any], file: str) -> None:
    """Refuse a result of the wrong type."""
    fault, is_record = None, kind in RESULTS.values()
    if not (isinstance(value, kind) if is_record else is_number(value)):
        fault = f"must return {WANTED[kind]}, not {type(value).__name__}"
    elif kind is bool and value not in (True, False):
        fault = f"must return {WANTED[kind]}, not {value}"
    elif is_record and not all(map(is_number, value)):
        name = next(name for name, field in value._asdict().items() if not is_number(field))
        fault = f"must give a number for {name}, not {type(getattr(value, name)).__name__}"
    if fault:
        name = getattr(function, "__name__", "the function")
        raise InputError(f"{name} {fault}", definition(function, file))


def is_bad(value: Any) -> bool:
    """Whether this is a number, but not a real and finite one."""
    return isinstance(value, numbers.Complex) and (
        isinstance(value, complex) or not cmath.isfinite(value)
    )


def bad_part(value: Any) -> str | None:
    """What is not real and finite in a function's result, in words."""
    if not isinstance(value, Shifts | ContactTerms | DirectShifts):
        return f"the result is {value}" if is_bad(value) else None
    for name, field, default in zip(value._fields, value, type(value)(), strict=True):
        if field != default and is_bad(field):
            return f"{name} is {field}"
    return None


def first_bad_line(
    function: Callable[..., Any], arguments: tuple[Any, ...], file: str
) -> int | None:
    """The line of the plug-in that first makes a number that is not real and finite."""
    current: dict[FrameType, int] = {}
    found: list[int] = []

    def trace(frame: FrameType, event: str, returned: Any) -> Any:
        if frame.f_code.co_filename != file:
            return None
        is_result = event == "return" and bad_part(returned) is not None
        if frame in current and (is_result or any(map(is_bad, frame.f_locals.values()))):
            found.append(current[frame])
        if event == "line":
            current[frame] = frame.f_lineno
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        function(*arguments)
    finally:
        sys.settrace(previous)
    return found[0] if found else None


def checked(function: Callable[..., Any], kind: type, file: str) -> Callable[..., Any]:
    """A plug-in's function of ``(p, ...)``, whose every failure is an `InputError`."""

    def occasion(p: Any) -> str:
        point = ", ".join(f"{name} = {value:.6g}" for name, value in p._asdict().items())
        return f" (at {point}); correct it, or keep out such points by the priors or allowed(p, sm)"

    def call(*arguments: Any) -> Any:
        with np.errstate(all="ignore"):
            try:
                value = function(*arguments)
            except (Exception, SystemExit) as error:
                raise blame(error, file, occasion(arguments[0])) from error
            check_returned(value, kind, function, file)
            if fault := bad_part(value):
                location = Location(file, first_bad_line(function, arguments, file))
                raise InputError(fault + occasion(arguments[0]), location)
        return value

    return call
