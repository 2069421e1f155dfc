"""Predict every observable at one point, without a fit.

A parameter that is not named takes today's central value, or its Standard Model value.

example: ewfit predict mt=173.3 T=0.1 --model oblique
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

from ewfit.cli.arguments import add_set_argument
from ewfit.cli.output import DONE, add_output_arguments, show
from ewfit.errors import InputError, Location, collected_warnings, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("values", nargs="*", metavar="NAME=VALUE", help="a parameter's value")
    parser.add_argument(
        "--model",
        action="append",
        metavar="NAME",
        help="a shipped scenario or a .py plug-in; several add their effects (default: sm)",
    )
    parser.add_argument(
        "--wcxf", type=Path, metavar="FILE", help="Wilson coefficients, which are run down to mZ"
    )
    parser.add_argument(
        "--no-running",
        action="store_true",
        help="take the coefficients of --wcxf as given at mZ, whatever the file's scale",
    )
    parser.add_argument(
        "--R_l",
        choices=("massless", "averaged"),
        help="its definition, as in a config (default: massless)",
    )
    add_set_argument(parser, "[theory], [parameters] or a scenario's section")
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.analyses.predict import predict
    from ewfit.inputs.points.wcxf import read_wcxf
    from ewfit.report.tables.prediction import prediction_table

    values = parse_values(arguments.values)
    models = [name.strip() for entry in arguments.model or [] for name in entry.split(",")]
    if arguments.no_running and not arguments.wcxf:
        raise InputError("--no-running is about a WCxf file; give one with --wcxf")
    overrides = arguments.set
    with collected_warnings() as warnings:
        if arguments.wcxf:
            given, scale = read_wcxf(arguments.wcxf, no_running=arguments.no_running)
            values, models = given | values, models or ["smeft"]
            overrides = with_scale(overrides, scale)
        prediction = predict(values, models or ["sm"], R_l=arguments.R_l, overrides=overrides)
    for message in warnings:
        warn(message)
    show(arguments, prediction.to_json() | {"warnings": warnings}, [prediction_table(prediction)])
    return DONE


def with_scale(overrides: list[str], scale: float | None) -> list[str]:
    """A WCxf file states its own scale and names, which no override may contradict."""
    from ewfit.inputs.points.point import read_overrides

    stated = {"scale": f"{scale or 0:g}", "flavour": "general"}
    for key, (text, location) in read_overrides(overrides).get("smeft", {}).items():
        if stated.get(key, text.lower()) != text.lower():
            raise InputError(f"a WCxf file has its own {key}; leave this out", location)
    return [*overrides, f"smeft.scale={scale!r}"] if scale else overrides


def parse_values(words: Iterable[str]) -> dict[str, float]:
    from ewfit.inputs.parsing.numbers import parse_number

    values = {}
    for word in words:
        name, _, text = (part.strip() for part in word.partition("="))
        if not name or not text:
            remedy = "write it without spaces, as mt=172.5"
            if Path(word).suffix.lower() in (".json", ".yaml", ".yml"):
                remedy = "give a WCxf file with --wcxf"
            raise InputError(f"{word!r} is not NAME=VALUE; {remedy}")
        if name in values:
            raise InputError(f"{name} is given twice; give it once")
        values[name] = parse_number(text, Location(name))
    return values
