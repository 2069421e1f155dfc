"""Convert a HEPfit set-up into a config and its data files.

What cannot affect the fit is skipped and listed. What would change the likelihood, and ewfit
lacks, is refused. "ewfit MODEL.conf [MonteCarlo.conf]" runs a set-up without converting it.
"""

import argparse
import json
from pathlib import Path

from ewfit.cli.output import DONE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL.conf", help="HEPfit's model file")
    parser.add_argument(
        "monte_carlo", nargs="?", type=Path, metavar="MonteCarlo.conf", help="its Monte Carlo file"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE.cfg",
        help="the data files go beside it; default: <model file's name>.cfg",
    )
    parser.add_argument("--force", action="store_true", help="replace files that were edited")
    parser.add_argument("--json", action="store_true", help="one JSON document")


def run(arguments: argparse.Namespace) -> int:
    from ewfit.inputs.config.hepfit_setup import read_hepfit

    setup = read_hepfit(arguments.model, arguments.monte_carlo)
    output = arguments.output or f"{arguments.model.stem}.cfg"
    config, *data_files = map(str, setup.write(output, arguments.force))
    if arguments.json:
        skipped = [
            {"name": each.name, **vars(each.location), "reason": each.reason}
            for each in setup.skipped
        ]
        document = {
            "config": config,
            "data_files": data_files,
            "skipped": skipped,
            "notes": setup.notes,
        }
        print(json.dumps(document, indent=2))
    else:
        print(*(f"Wrote {file}" for file in (config, *data_files)), *setup.notes, sep="\n")
    return DONE
