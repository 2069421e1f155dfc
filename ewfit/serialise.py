"""Turns results into strict JSON."""

import dataclasses
import math
import os
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np


def jsonable(value: Any, non_finite: Callable[[float], Any] = lambda _: None) -> Any:
    """Dataclasses, arrays and paths as dicts, lists and text. NaN and infinity become None."""
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: jsonable(each, non_finite) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(each, non_finite) for each in value]
    if isinstance(value, float) and not math.isfinite(value):
        return non_finite(value)
    return os.fspath(value) if isinstance(value, os.PathLike) else value
