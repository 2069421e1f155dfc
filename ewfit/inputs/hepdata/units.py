"""HEPData's units and collision energies, which are free text."""

import re
from typing import NamedTuple

from ewfit.inputs.hepdata.table import HepdataTable, TableColumn, bare, is_number
from ewfit.inputs.parsing.units import UNITS

_BY_LOWER_CASE = {unit.lower(): unit for unit in UNITS} | dict.fromkeys(["ub", "mub", "µb"], "μb")
_PLAIN = ("", "1", "none", "-", "dimensionless", "unitless")
_PERCENT = ("%", "pct", "percent")
_POWER = re.compile(r"(?:x|×|times)?(?:10(?:\^|\*\*)\(?|1e)([-+]?\d{1,2})\)?(.*)")
# A collision energy with no unit is in GeV above this, and in TeV up to it.
LARGEST_IN_TEV = 50


class Unit(NamedTuple):
    """One of ewfit's units, or none, times a power of ten."""

    name: str
    power: int = 0


def read_unit(text: str) -> Unit | None:
    """None for a unit that ewfit does not know."""
    written = re.sub(r"[\\\[\]~]|/c(\^|\*\*)?[2²]", "", bare(text).lower()).replace("−", "-")
    power = 0
    if found := _POWER.fullmatch(written):
        power, written = int(found[1]), found[2]
    if written in _PERCENT:
        return Unit("", power - 2)
    name = "" if written in _PLAIN else _BY_LOWER_CASE.get(written)
    return None if name is None else Unit(name, power)


def unit_within(text: str) -> str:
    """The unit that ends a name, as in ``m_W (MeV)``, or nothing."""
    found = re.search(r"[\[(]([^\[\]()]+)[\])]\$?$", text)
    return found[1] if found and read_unit(found[1]) else ""


def collision_energy(table: HepdataTable, column: TableColumn, row: int) -> float | None:
    """In TeV, if the row, the column or the record gives just one."""
    sources = [
        [(axis.places[row].text, axis.unit) for axis in table.axes if _is_energy(axis.name)],
        [(each.value, each.unit) for each in column.qualifiers if _is_energy(each.name)],
        [(each, "") for each in table.about.get("cmenergies", "").split("|") if each],
    ]
    energies = {_in_tev(*each) for each in next(filter(None, sources), [])}
    return energies.pop() if len(energies) == 1 else None


def _is_energy(name: str) -> bool:
    return re.sub(r"[\\()]", "", bare(name).lower()) in ("sqrts", "√s", "cmenergies", "energy")


def _in_tev(text: str, unit: str) -> float | None:
    found = re.fullmatch(r"(.*?)([gt]ev)?", bare(text.strip()).lower())
    if not (found and is_number(found[1])):
        return None
    value, unit = float(found[1]), found[2] or bare(unit).lower()
    is_in_tev = unit == "tev" or (unit != "gev" and value <= LARGEST_IN_TEV)
    return value if is_in_tev else value / 1000
