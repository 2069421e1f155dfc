"""Marks plain functions as callable from compiled code, without importing Numba."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

# Marked functions that Numba has not been told about yet, with their compile options.
unregistered: list[tuple[Callable[..., Any], dict[str, bool]]] = []


def formula(function: Function) -> Function:
    """A small function that is inlined into its compiled callers, so their loops can vectorise."""
    unregistered.append((function, {"inline": True}))
    return function


def routine(function: Function) -> Function:
    """A function with loops of its own, which compiled code calls without inlining it."""
    unregistered.append((function, {}))
    return function


def summation(function: Function) -> Function:
    """A function whose sums may be reordered, which lets a long sum vectorise.

    It is inlined, and no `routine` may call it. Fresh code would call one copy of it and cached
    code another, optimised anew, and a seed would not give the same draws in a first run.
    """
    unregistered.append((function, {"reorder": True, "inline": True}))
    return function


# The functions below give NaN or infinity where `math` would raise, as compiled code does.
# Compiled, log, log1p and exp are the vectorisable forms of `elementary`.


def log(x: float) -> float:
    """Natural logarithm."""
    return math.log(x) if x > 0 else -math.inf if x == 0 else math.nan


def log1p(x: float) -> float:
    """ln(1 + x), accurate for small x."""
    return math.log1p(x) if x > -1 else -math.inf if x == -1 else math.nan


def exp(x: float) -> float:
    """Exponential."""
    return math.inf if x > 709.78 else math.exp(x)


def sqrt(x: float) -> float:
    """Square root."""
    return math.sqrt(x) if x >= 0 else math.nan
