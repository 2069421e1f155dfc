"""The axes of a scan: a config key, and the values that it takes."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ewfit.errors import InputError, Location
from ewfit.inputs.config.editable import as_text
from ewfit.inputs.config.syntax import key_name, section_name, unquoted
from ewfit.inputs.parsing.numbers import parse_count, parse_number
from ewfit.inputs.parsing.text import Node

MAX_POINTS = 10_000
_SPACED = re.compile(r"(linspace|geomspace)\s*\((.*)\)", re.IGNORECASE | re.DOTALL)
_TEMPLATE = re.compile(r"([^{}]*)\{([^{}]+)\}((?:[^{}]|\{\})*)")


@dataclass(frozen=True)
class Axis:
    """`values` are all numbers or all text. `texts` are what the config gets for each."""

    setting: str
    values: tuple[float, ...] | tuple[str, ...]
    texts: tuple[str, ...]
    is_template: bool

    @property
    def address(self) -> tuple[str, str]:
        """The same for every spelling of the setting."""
        section, _, key = self.setting.partition(".")
        return section, key_name(section, key)

    @property
    def is_numeric(self) -> bool:
        return not isinstance(self.values[0], str)


def too_many_points(location: Location | None = None) -> InputError:
    return InputError(f"the grid is past the limit of {MAX_POINTS:,} points; thin it", location)


def make_axis(setting: str, values: str | Iterable[Any]) -> Axis:
    """From a sequence, or from text: ``1, 2``, ``linspace(1, 2, 5)`` or ``flat(-{1, 2}, {})``."""
    location = Location(f"{setting}={values}" if isinstance(values, str) else setting)
    section, dot, key = setting.strip().partition(".")
    if not (dot and key):
        raise InputError(f"write {setting!r} as section.key, like parameters.mH", location)
    section = section_name(section, location)
    before = after = ""
    if isinstance(values, str):
        if template := _TEMPLATE.fullmatch(values):
            before, values, after = template.groups()
        elif {"{", "}"} & set(values):
            message = "put the values in one pair of braces, and {} wherever they recur"
            raise InputError(message, location)
        items = listed_values(values, location)
    else:
        items = list(map(as_text, values))
    if not items:
        raise InputError("there are no values; list them, as in parameters.U=0, 0.1", location)
    if len(items) > MAX_POINTS:
        raise too_many_points(location)
    texts = tuple((before + item + after.replace("{}", item)).strip() for item in items)
    setting, is_template = f"{section}.{key.strip()}", bool((before + after).strip())
    try:
        return Axis(setting, tuple(map(parse_number, items)), texts, is_template)
    except InputError:
        return Axis(setting, tuple(items), texts, is_template)


def listed_values(text: str, location: Location) -> list[str]:
    items: list[str] = []
    for item in split_at_commas(text, location):
        spaced = _SPACED.fullmatch(item)
        if spaced:
            items += spaced_values(spaced[1].lower(), spaced[2], location)
        elif re.fullmatch(r"[-+\d.eE]+(:[-+\d.eE]+)+", item):
            raise InputError("write a range as linspace(first, last, count)", location)
        elif item:
            items.append(unquoted(Node(item, location)).text())
        if len(items) > MAX_POINTS:
            raise too_many_points(location)
    return items


def split_at_commas(text: str, location: Location) -> list[str]:
    """A comma between brackets or double quotes belongs to its value."""
    parts, start, depth = [], 0, 0
    for mark in re.finditer(r'"[^"]*"|[][(),]', text):
        depth += (mark[0] in "([") - (mark[0] in ")]")
        if mark[0] == "," and depth == 0:
            parts.append(text[start : mark.start()].strip())
            start = mark.end()
    if depth:
        raise InputError("the brackets do not match; check each ( and )", location)
    return [*parts, text[start:].strip()]


def spaced_values(kind: str, arguments: str, location: Location) -> list[str]:
    words = arguments.split(",")
    if len(words) != 3:
        raise InputError(f"write {kind}(first, last, count)", location)
    first, last = (parse_number(word.strip(), location) for word in words[:2])
    count = parse_count(words[2].strip(), location)
    if count > MAX_POINTS:
        raise too_many_points(location)
    if count < 2 or not 0 < abs(last - first) < math.inf:
        raise InputError(f"{kind} needs two different ends, and a count of 2 or more", location)
    if kind == "geomspace":
        if not first * last > 0:
            raise InputError("geomspace needs two ends of one sign, and neither zero", location)
        spaced = np.geomspace(first, last, count)
    else:
        spaced = np.linspace(first, last, count)
        spaced[np.abs(spaced) < 1e-12 * abs(last - first)] = 0.0
    # Twelve digits drop the rounding noise, so that a finer grid finds the points of a coarser one.
    return [f"{value:.12g}" for value in spaced]
