"""Turns results into strict JSON, and stored fields back into values."""

import dataclasses
import math
import os
import typing
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from ewfit.errors import InputError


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


def stored_fields(value: Any, but: Collection[str] = ()) -> dict[str, Any]:
    """A dataclass's fields as JSON, so that a new field is stored with no further edit."""
    names = [each.name for each in dataclasses.fields(value) if each.name not in but]
    return {name: jsonable(getattr(value, name), non_finite=str) for name in names}


def restored_fields(
    kind: Any, stored: Mapping[str, Any], but: Collection[str] = ()
) -> dict[str, Any]:
    """The inverse of `stored_fields`, as arguments for the dataclass `kind`.

    A field that an older file lacks is left to its default, which must therefore mean what such a
    file meant. A key that `kind` lacks is refused: to ignore it would be to fit something else.
    """
    from pydantic import TypeAdapter

    types, found = typing.get_type_hints(kind), {}
    for name, value in stored.items():
        if name in but:
            continue
        if name not in types:
            raise InputError(f"a later version has stored the setting {name!r}; upgrade ewfit")
        if dataclasses.is_dataclass(field_type := types[name]) and isinstance(field_type, type):
            found[name] = field_type(**restored_fields(field_type, value))
        else:
            found[name] = TypeAdapter(field_type).validate_python(value)
    return found
