"""Reads options, which are the fields of a frozen dataclass, from the text that a user wrote."""

import dataclasses
import math
import types
import typing
from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from ewfit.errors import InputError, Location, unknown_name

Options = TypeVar("Options")


def fields_of(kind: Any) -> tuple[dataclasses.Field[Any], ...]:
    return dataclasses.fields(kind)


def option_names(kind: Any) -> list[str]:
    return [each.name for each in fields_of(kind)]


def read_options(
    kind: type[Options],
    texts: Mapping[str, Any],
    locations: Mapping[str, Location] | None = None,
) -> Options:
    """Each field of `kind` is a `Literal` of words, a float or a text, or else None by default.

    Keys and words have any case. A field's metadata may have a ``check`` that refuses a value.
    """
    checks = {each.name: each.metadata.get("check") for each in fields_of(kind)}
    hints, values = typing.get_type_hints(kind), {}
    names = {name.lower(): name for name in option_names(kind)}
    for key, text in texts.items():
        location = (locations or {}).get(key)
        if key.lower() not in names:
            raise unknown_name("key", key, names.values(), location)
        name = names[key.lower()]
        if text is not None:
            values[name] = read_value(name, hints[name], str(text).strip(), location)
            try:
                if check := checks[name]:
                    check(values[name])
            except InputError as error:
                raise InputError(error.message, location) from None
    return kind(**values)


def read_value(name: str, kind: Any, text: str, location: Location | None) -> Any:
    if typing.get_origin(kind) in (typing.Union, types.UnionType):
        kind = typing.get_args(kind)[0]
    if kind is str:
        return text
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
