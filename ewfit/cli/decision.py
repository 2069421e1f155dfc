"""The flags that `compare` and `calibrate` share."""

import argparse


def numbers(text: str) -> list[float]:
    try:
        return [float(word) for word in text.split(",")]
    except ValueError:
        message = f"give numbers, like 0.1 or 0.1,2, not {text!r}"
        raise argparse.ArgumentTypeError(message) from None


def add_decision_arguments(parser: argparse.ArgumentParser, several_rivals: bool) -> None:
    add = parser.add_argument_group("decision (H0 is the first model)").add_argument
    if several_rivals:
        purpose = "p(H1) / p(H0): one number, or one for each model after the first; default: 1"
        add("--prior-odds", type=numbers, action="extend", metavar="X[,X]", help=purpose)
    else:
        add("--prior-odds", type=float, default=1.0, metavar="X", help="p(H1) / p(H0); default: 1")
    for flag, mistake in (("--cost-10", "H1 when H0"), ("--cost-01", "H0 when H1")):
        purpose = f"the cost of choosing {mistake} is true; default: 1"
        add(flag, type=float, default=1.0, metavar="C", help=purpose)
