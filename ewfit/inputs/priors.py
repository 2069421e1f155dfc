"""Priors as a config writes them: ``flat(-1, 1)``, ``gaussian(0.1177, 0.001, low=0.11)``."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ewfit.errors import InputError, Location, unknown_name
from ewfit.inputs.parsing.correlation import parse_correlation
from ewfit.inputs.parsing.numbers import parse_number, parse_quoted
from ewfit.inputs.parsing.text import Node
from ewfit.stats.priors.correlated import CorrelatedGaussian
from ewfit.stats.priors.flat import Flat, FlatPower, LogFlat
from ewfit.stats.priors.flat_in import flat_in
from ewfit.stats.priors.gaussian import Gaussian, SplitGaussian
from ewfit.stats.priors.gaussian_flat import GaussianFlat
from ewfit.stats.priors.joint import Key
from ewfit.stats.priors.maxent import MOMENTS, Maxent
from ewfit.stats.priors.placeholders import DeclaredPrior, Jeffreys, JointJeffreys, Reference
from ewfit.stats.priors.tabulated import Tabulated, TabulatedGrid

MAX_DEPTH = 64
_CALL = re.compile(r"([A-Za-z][\w -]*)\((.*)\)", re.DOTALL)
_NOWHERE = Location("")


def _jeffreys(low: Any, high: Any) -> Jeffreys | JointJeffreys:
    return JointJeffreys(low, high) if np.ndim(low) or np.ndim(high) else Jeffreys(low, high)


def _tabulated(knots: Any, densities: Any) -> Tabulated | TabulatedGrid:
    if np.ndim(densities) < 2 and not (isinstance(knots, list) and knots and np.ndim(knots[0])):
        return Tabulated(knots, densities)
    return TabulatedGrid(knots if isinstance(knots, list) else [knots], densities)


class Signature(NamedTuple):
    """A prior's maker, with its arguments. Options are always written with their names."""

    make: Callable[..., DeclaredPrior]
    arguments: tuple[str, ...] = ("low", "high")
    options: tuple[str, ...] = ()
    takes_lists: bool = False


_CUTS = ("low", "high")
SIGNATURES = {
    "flat": Signature(Flat),
    "log_flat": Signature(LogFlat),
    "flat_power": Signature(FlatPower, ("low", "high", "power")),
    "flat_in": Signature(flat_in, ("function", "low", "high")),
    "gaussian": Signature(Gaussian, ("mu", "sigma"), _CUTS),
    "split_gaussian": Signature(SplitGaussian, ("mode", "up", "down"), _CUTS),
    "gaussian_flat": Signature(GaussianFlat, ("mu", "sigma", "half_width"), _CUTS),
    "correlated_gaussian": Signature(
        CorrelatedGaussian, ("mu", "sigma", "correlation"), _CUTS, True
    ),
    "maxent": Signature(Maxent, options=MOMENTS),
    "tabulated": Signature(_tabulated, ("knots", "densities"), takes_lists=True),
    "jeffreys": Signature(_jeffreys, takes_lists=True),
    "reference": Signature(Reference),
}
# Other programs' names are not accepted, since their arguments differ from one to the next.
CALLED_ELSEWHERE = {
    "uniform": "flat",
    "loguniform": "log_flat",
    "log_uniform": "log_flat",
    "norm": "gaussian",
    "normal": "gaussian",
}


def parse_entry(
    key: str, text: str, location: Location | None = None
) -> tuple[Key, DeclaredPrior | float]:
    """A line of ``[parameters]``, whose key is one name or several with commas between them."""
    names = tuple(name.strip() for name in key.split(","))
    if "" in names or len(set(names)) < len(names):
        raise InputError(f"{key!r} has a blank or repeated name; list each once", location)
    prior = parse_prior(text, location)
    if len(names) > 1 and isinstance(prior, Jeffreys):
        prior = JointJeffreys([prior.low] * len(names), [prior.high] * len(names))
    dimension = 1 if isinstance(prior, float) else prior.dimension
    if dimension != len(names):
        remedy = "give each a line of its own" if dimension == 1 else "name each, as in S, T = ..."
        raise InputError(
            f"the value is for {dimension} parameter{'s' * (dimension > 1)}, "
            f"but the key names {len(names)}; {remedy}",
            location,
        )
    return (names if dimension > 1 else names[0]), prior


def parse_prior(text: str, location: Location | None = None) -> DeclaredPrior | float:
    """A prior, or the number at which a parameter is fixed. No part of the text is run as code."""
    text = text.strip()
    try:
        call = _CALL.fullmatch(text)
        return _call(call[1].strip(), call[2]) if call else _fixed_value(text)
    except InputError as error:
        raise InputError(error.message, location) from None


def _usage(name: str) -> str:
    signature = SIGNATURES[name]
    options = f", optionally with {'=, '.join(signature.options)}=" if signature.options else ""
    return f"write {name}({', '.join(signature.arguments)}){options}"


def _fixed_value(text: str) -> float:
    if word := re.match(r"[A-Za-z_]+", text):
        name = word[0].lower()
        if name in SIGNATURES:
            raise InputError(f"{text[:60]!r} is not a complete prior; {_usage(name)}")
        if name not in ("nan", "inf", "infinity"):
            raise unknown_name("prior", word[0], SIGNATURES)
    try:
        return parse_number(text)
    except InputError as error:
        try:
            parse_quoted(text)
        except InputError:
            raise InputError(f"{error}, or give a prior such as flat(low, high)") from None
        raise InputError(
            f"{text!r} is neither a bare number nor a prior; write gaussian(mu, sigma) for a "
            "Gaussian prior, or put a measurement under [measurements]"
        ) from None


def _call(written: str, inside: str) -> DeclaredPrior:
    name = written.lower()
    if name in CALLED_ELSEWHERE:
        raise InputError(f"unknown prior {written!r}; {_usage(CALLED_ELSEWHERE[name])}")
    if name not in SIGNATURES:
        raise unknown_name("prior", written, SIGNATURES)
    signature, given = SIGNATURES[name], _arguments(name, inside)
    values: dict[str, Any] = {}
    for key, node in given.items():
        if key == "function":
            values[key] = node.text().lower()
        elif key == "correlation":
            if (count := len(given["mu"].items())) < 2:
                raise InputError(f"{name} is for two parameters or more; use gaussian for one")
            values[key] = parse_correlation(node, [f"parameter {k + 1}" for k in range(count)])
        elif signature.takes_lists:
            values[key] = _numbers(node, key)
        elif not isinstance(node.content, str):
            raise InputError(f"{name} is for one parameter, and takes no lists; {_usage(name)}")
        else:
            values[key] = parse_number(node.text(), infinite=True)
    return signature.make(**values)


def _arguments(name: str, inside: str) -> dict[str, Node]:
    signature, parts = SIGNATURES[name], _split(inside)
    unnamed = [part for part in parts if "=" not in part]
    if len(unnamed) > len(signature.arguments):
        commas = "; numbers take a decimal point" if re.search(r"\d,\d", inside) else ""
        raise InputError(f"{name} has too many values; {_usage(name)}{commas}")
    if parts[: len(unnamed)] != unnamed:
        raise InputError(f"a value of {name} has no name, after one that has; {_usage(name)}")
    given = dict(zip(signature.arguments, map(_node, unnamed), strict=False))
    for part in parts[len(unnamed) :]:
        written, _, value = part.partition("=")
        key = written.strip().lower()
        if key not in signature.arguments + signature.options:
            raise unknown_name(
                f"{name} argument", written.strip(), signature.arguments + signature.options
            )
        if key in given:
            raise InputError(f"{key} is given twice; {_usage(name)}")
        given[key] = _node(value.strip())
    if missing := [key for key in signature.arguments if key not in given]:
        raise InputError(f"{name} lacks {' and '.join(missing)}; {_usage(name)}")
    return given


def _split(text: str) -> list[str]:
    """The parts between the commas that are in no square brackets. A last comma is let pass."""
    parts, start, depth = [], 0, 0
    for mark in re.finditer(r"[\[\],]", text):
        depth += {"[": 1, "]": -1, ",": 0}[mark[0]]
        if depth > MAX_DEPTH:
            raise InputError(f"lists are nested deeper than the limit of {MAX_DEPTH}")
        if depth < 0:
            break
        if mark[0] == "," and depth == 0:
            parts.append(text[start : mark.start()].strip())
            start = mark.end()
    if depth:
        raise InputError("the square brackets do not match; check each [ and ]")
    return [*parts, last] if (last := text[start:].strip()) else parts


def _node(text: str) -> Node:
    is_list = text.startswith("[") and text.endswith("]")
    return Node(list(map(_node, _split(text[1:-1]))) if is_list else text, _NOWHERE)


def _numbers(node: Node, key: str) -> Any:
    """A number or nested lists of numbers. Only the knots of a table may be ragged."""
    if isinstance(node.content, str):
        return parse_number(node.text(), infinite=True)
    items = [_numbers(item, "axis" if key == "knots" else key) for item in node.items()]
    shapes = {np.ndim(item) if key == "knots" else np.shape(item) for item in items}
    if len(shapes) > 1:
        raise InputError(f"the lists in {key} differ in length or depth; make them alike")
    return items
