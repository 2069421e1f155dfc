"""Reads options, which are the fields of a frozen dataclass, from the text that a user wrote."""

import dataclasses
import math
import typing
from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from ewfit.errors import InputError, Location, unknown_name

Options = TypeVar("Options")


def option_names(kind: Any) -> list[str]:
    return [each.name for each in dataclasses.fields(kind)]


def read_options(
    kind: type[Options],
    texts: Mapping[str, Any],
    locations: Mapping[str, Location] | None = None,
) -> Options:
    """Each field of `kind` is a `Literal` of words, or a float. Keys and words have any case."""
    types, values = typing.get_type_hints(kind), {}
    names = {name.lower(): name for name in option_names(kind)}
    for key, text in texts.items():
        location = (locations or {}).get(key)
        if key.lower() not in names:
            raise unknown_name("key", key, names.values(), location)
        name = names[key.lower()]
        if text is not None:
            values[name] = read_value(name, types[name], str(text).strip(), location)
    return kind(**values)


def read_value(name: str, kind: Any, text: str, location: Location | None) -> Any:
    if typing.get_origin(kind) is Literal:
        choices = {str(choice).lower(): choice for choice in typing.get_args(kind)}
        if text.lower() not in choices:
            words = " or ".join(map(repr, choices.values()))
            raise InputError(f"{name} must be {words}, not {text!r}", location)
        return choices[text.lower()]
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{name} must be a finite number, not {text!r}", location)
    return number
