"""Makes the coefficients of ``formulas = griffin`` from a table of GRIFFIN's output.

    python -m tools.fit_griffin TABLE.csv

The table has the columns `region` (core or wide), the five inputs, and the fields of `Polynomials`,
in GeV and with running widths. Lines that start with # are comments. Core rows lie near today's
inputs, and wide rows fill the box of `griffin/terms.py`. Every fifth row is left out of the fit,
and the largest residuals of those rows are printed.
"""

import argparse
import csv
import textwrap
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ewfit.arrays import Booleans, Floats
from ewfit.physics.standard_model import griffin
from ewfit.physics.standard_model.griffin.terms import RELATIVES, Polynomials, clipped, terms
from ewfit.physics.standard_model.parameters import Inputs

OUTPUT = Path(griffin.__file__).with_name("coefficients.py")
HEADER = '''"""A fit to the output of GRIFFIN (Chen, Freitas, arXiv:2211.16272).

Written by tools/fit_griffin.py, for the terms of griffin/terms.py.
"""
'''
GROUP = 11
# One polynomial serves both regions, so there is no seam. Future colliders need the core closer.
CORE_WEIGHT = 12.0
LEFT_OUT_EVERY = 5


def read_table(path: Path) -> tuple[dict[str, Floats], Booleans]:
    """The columns, and which rows are in the core."""
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    rows = list(csv.DictReader(line for line in lines if not line.startswith("#")))
    names = (*Inputs._fields, *Polynomials._fields)
    columns = {name: np.array([float(row[name]) for row in rows]) for name in names}
    return columns, np.array([row["region"] == "core" for row in rows])


def design_matrix(columns: Mapping[str, Floats]) -> Floats:
    points = [Inputs(*each) for each in zip(*map(columns.get, Inputs._fields), strict=True)]
    if outside := [each for each in points if clipped(each) != each]:
        raise SystemExit(f"{outside[0]} is outside the box; widen that in griffin/terms.py")
    return np.array([np.ravel(terms(each, np.log(each.mH))) for each in points])


def fit(
    columns: Mapping[str, Floats], weights: Floats
) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """The coefficients by weighted least squares, and the residuals of every row."""
    design, coefficients, residuals = design_matrix(columns), {}, {}
    for name in Polynomials._fields:
        relative = RELATIVES.get(name)
        target = columns[name] - (columns[relative] if relative else 0.0)
        used = design[:, :GROUP] if relative else design
        coefficients[name], _, rank, _ = np.linalg.lstsq(used * weights[:, None], target * weights)
        if rank < used.shape[1]:
            raise SystemExit("the table has too few different rows to fix every coefficient")
        residuals[name] = used @ coefficients[name] - target + residuals.get(relative or "", 0.0)
    return coefficients, residuals


def module_text(coefficients: Mapping[str, Floats]) -> str:
    lines = [HEADER, "# fmt: off"]
    for name, values in coefficients.items():
        lines.append(f"{name.upper()} = (")
        for group in values.reshape(-1, GROUP):
            text = "(" + ", ".join(f"{value:.10e}" for value in group) + "),"
            lines += textwrap.wrap(text, 100, initial_indent=" " * 4, subsequent_indent=" " * 5)
        lines.append(")")
    return "\n".join([*lines, "# fmt: on", ""])


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("table", type=Path)
    parser.add_argument("--output", type=Path, default=OUTPUT)
    options = parser.parse_args(arguments)
    columns, is_core = read_table(options.table)
    is_left_out = np.arange(len(is_core)) % LEFT_OUT_EVERY == LEFT_OUT_EVERY - 1
    coefficients, residuals = fit(columns, np.where(is_core, CORE_WEIGHT, 1.0) * ~is_left_out)
    options.output.write_text(module_text(coefficients), encoding="utf-8")
    print(f"{'left out':<10} {'core':>8} {'wide':>8}")
    for name, values in residuals.items():
        largest = (abs(values[is_left_out & rows]).max(initial=0) for rows in (is_core, ~is_core))
        print(f"{name:<10}", *(f"{each:8.1e}" for each in largest))


if __name__ == "__main__":
    main()
