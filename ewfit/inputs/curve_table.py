"""A user's own exclusion curve, from a table with a column for each of two parameters."""

import math
from pathlib import Path

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.inputs.number_table import name_and_unit, read_number_table
from ewfit.inputs.point_table import unit_factor
from ewfit.physics.quantity import Quantity


def read_curve(path: Path, x: Quantity, y: Quantity) -> tuple[Floats, Floats]:
    """The points in the file's order, so that a contour may close. An empty cell is a break."""
    header = f"{x.name},{y.name}"
    table = read_number_table(path, lambda t: name_and_unit(t)[0] in (x.name, y.name), header)
    names = [name_and_unit(title)[0] for title in table.titles]
    for each in (x, y):
        if names.count(each.name) != 1:
            message = f"a curve needs one column {each.name}; name its columns {header}"
            raise InputError(message, table.location)
    chosen = [names.index(x.name), names.index(y.name)]
    first, second = table.numbers(chosen, blank=math.nan)
    return (
        first * unit_factor(table, table.titles[chosen[0]], x),
        second * unit_factor(table, table.titles[chosen[1]], y),
    )
