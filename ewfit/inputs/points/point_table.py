"""Tells the parameters in a table of points from the table's own columns."""

import difflib
import re
from collections.abc import Collection
from pathlib import Path

from ewfit.arrays import Floats
from ewfit.errors import InputError, unknown_name, warn
from ewfit.inputs.points.number_table import (
    NoHeader,
    NumberTable,
    is_numeric,
    name_and_unit,
    read_number_table,
)
from ewfit.inputs.problem import Problem
from ewfit.physics.model import scenarios_with_parameter
from ewfit.physics.quantity import Quantity
from ewfit.physics.standard_model.parameters import INPUTS, THEORY_PARAMETERS

# As similar as "mtop" is to "mt".
SIMILAR = 0.65
ENERGY_UNITS = {"keV": 1e-6, "MeV": 1e-3, "GeV": 1.0, "TeV": 1e3}


def bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def lookalike(name: str, parameters: Collection[str]) -> str | None:
    """The parameter that this name may be a misspelling of."""
    own, by_bare = bare(name), {bare(each): each for each in reversed([*parameters])}
    close = difflib.get_close_matches(own, by_bare, cutoff=SIMILAR)
    close = [each for each in close if len(own) >= min(len(each), 3)]
    close += [each for each in by_bare if len(own) >= 3 and each.startswith(own)]
    return by_bare[close[0]] if close else None


def unit_factor(table: NumberTable, title: str, quantity: Quantity) -> float:
    """What turns a column's numbers into the quantity's own unit."""
    unit = name_and_unit(title)[1]
    if unit in (None, quantity.unit) or (unit in ("", "1", "-") and not quantity.unit):
        return 1.0
    if unit in ENERGY_UNITS and quantity.unit in ENERGY_UNITS:
        return ENERGY_UNITS[unit] / ENERGY_UNITS[quantity.unit]
    own = f"is in {quantity.unit}" if quantity.unit else "has no unit"
    raise InputError(
        f"column {title!r} is in {unit}, but {quantity.name} {own}; convert it, and name it "
        f"{quantity.name}",
        table.location,
    )


def read_points(
    path: Path, problem: Problem, keep: Collection[str] = ()
) -> tuple[NumberTable, dict[str, Floats]]:
    """The table, and its parameters' values. The columns to `keep` are never parameters."""
    model = problem.model
    known = [*problem.sampled, *model.parameters, *(n for s in model.scenarios for n in s.unlisted)]
    known = list(dict.fromkeys(known))
    bare_names = set(map(bare, known))
    own = [n for n in problem.sampled if n not in INPUTS and n not in THEORY_PARAMETERS]
    example = ",".join((own or ["mt", "mH"])[:3])

    def is_wanted(title: str) -> bool:
        return title not in keep and bare(name_and_unit(title)[0]) in bare_names

    try:
        table = read_number_table(path, is_wanted, example)
    except NoHeader:
        # All its names may be misspelt.
        table = read_number_table(path, lambda t: bool(lookalike(t[:40], known)), example)
    for title in set(keep).difference(table.titles):
        raise unknown_name("column to keep", title, table.titles, table.location)

    chosen: dict[str, int] = {}
    names = {k: name_and_unit(t)[0] for k, t in enumerate(table.titles) if t not in keep}
    for k, name in names.items():
        if name in known and chosen.setdefault(name, k) != k:
            raise InputError(f"duplicate column {name!r}; keep one of them", table.location)
    absent = [name for name in known if name not in chosen]
    for k, name in names.items():
        if name not in chosen and any(map(is_numeric, table.columns[k][:20])):
            check_own_column(table, table.titles[k], name, problem, absent)
    if not chosen:
        raise InputError(f"no column is a parameter; name them as in {example}", table.location)

    values = table.numbers(list(chosen.values()))
    factors = [
        unit_factor(table, table.titles[k], model.parameters.get(name) or Quantity(name))
        for name, k in chosen.items()
    ]
    return table, {name: x * f for name, x, f in zip(chosen, values, factors, strict=True)}


def check_own_column(
    table: NumberTable, title: str, name: str, problem: Problem, absent: list[str]
) -> None:
    """A column of numbers that is no parameter. It may have been meant as one."""
    meant = lookalike(name, absent)
    is_elsewhere = problem.model.observable(name) or scenarios_with_parameter(name)
    if meant and (not is_elsewhere or bare(meant) == bare(name)):
        raise InputError(
            f"column {title!r} is not a parameter; did you mean {meant!r}? Rename it or, if it is "
            f"a column of your own, pass it through with --keep '{title}'",
            table.location,
        )
    if is_elsewhere:
        warn(
            f"column {title} is not a parameter of model {problem.model.name}, so it has no "
            f"effect on chi2; --keep '{title}' says that this is meant"
        )
