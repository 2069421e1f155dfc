"""A user's own exclusion curve, from a table with a column for each of two parameters."""

import math
from pathlib import Path

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.inputs.points.number_table import NoHeader, is_numeric, name_and_unit, read_number_table
from ewfit.inputs.points.point_table import bare, unit_factor
from ewfit.physics.quantity import Quantity


def read_curve(path: Path, x: Quantity, y: Quantity) -> tuple[Floats, Floats]:
    """The points in the file's order, so that a contour may close. An empty cell is a break.

    Two columns that have other names, or none, are x and y.
    """
    header = f"{x.name},{y.name}"

    def is_title(cell: str) -> bool:
        return bool(cell) and not is_numeric(cell)

    try:
        table = read_number_table(path, lambda t: name_and_unit(t)[0] in (x.name, y.name), header)
    except NoHeader:
        try:
            table = read_number_table(path, lambda t: t in (x.name, y.name), header, True)
        except NoHeader:
            table = read_number_table(path, is_title, header)
    names = [name_and_unit(title)[0] for title in table.titles]
    if len(names) == 2:
        is_swapped = bare(names[0]) == bare(y.name) or bare(names[1]) == bare(x.name)
        chosen = [1, 0] if is_swapped and names != [x.name, y.name] else [0, 1]
    elif names.count(x.name) == names.count(y.name) == 1:
        chosen = [names.index(x.name), names.index(y.name)]
    else:
        message = f"cannot tell which two columns are the curve; name them {x.name} and {y.name}"
        raise InputError(message, table.location)
    first, second = table.numbers(chosen, blank=math.nan)
    return (
        first * unit_factor(table, table.titles[chosen[0]], x),
        second * unit_factor(table, table.titles[chosen[1]], y),
    )
