"""One row of a HEPData table as a measurement, in its observable's unit."""

import dataclasses
import difflib
import re

from ewfit.errors import InputError, warn
from ewfit.inputs.datafiles.rows import split_name
from ewfit.inputs.datafiles.units import in_unit, known_unit
from ewfit.inputs.hepdata.row_errors import RowError
from ewfit.inputs.hepdata.table import HepdataTable, TableColumn, bare
from ewfit.inputs.hepdata.units import Unit, collision_energy, read_unit, unit_within
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.parsing.digits import finest_place
from ewfit.inputs.parsing.numbers import parse_number, parse_quoted
from ewfit.inputs.parsing.units import UNITS, is_convertible, shifted
from ewfit.physics.catalogue import OBSERVABLES
from ewfit.physics.higgs.names import DEFAULT_ENERGY, HiggsRate, parse_rate

# Signs of a cross section in part of phase space, or times a branching ratio.
_RESTRICTED = re.compile(
    r"\|\s*y|\\vert\s*y|yrap|fid(ucial|\b)|\bBR\b|\\mathcal\s*\{?B|(\\times|\\cdot|[×·*])\W*B\b",
    re.IGNORECASE,
)
_BIN = re.compile(r"p_?T|(?<![A-Z])PTH?(?![A-Z])|(?i:jet|m_?jj)|\d-?J(?![a-z])")


def row_unit(table: HepdataTable, column: TableColumn, row: int, stated: str | None) -> str:
    """As it is written. A table of unlike quantities has it in each row's name."""
    if stated is not None:
        return stated
    return column.unit or unit_within(column.name) or unit_within(table.row_text(row))


def measurement_of(
    table: HepdataTable,
    column: TableColumn,
    row: int,
    name: str,
    error: RowError,
    written_unit: str,
) -> Measurement:
    entry, row_name = column.entries[row], table.row_name(row)
    location = entry.value.location
    observable, label = split_name(name)
    if not re.fullmatch(r"[^\s,;=#]+", name) or not observable:
        raise InputError(f"{name!r} cannot be the name of an observable; write one such as mW")
    if not error.up:
        raise InputError(
            f"{row_name} has no error in {column.name!r}; choose another column, or give the "
            "record's covariance with --matrix",
            location,
        )
    sqrt_s = None
    if rate := parse_rate(observable):
        _check_phase_space(table, column, row, observable, rate)
        sqrt_s = collision_energy(table, column, row)
        if sqrt_s is None and not observable.endswith("TeV"):
            warn(
                f"the table gives no single collision energy, so {DEFAULT_ENERGY:g} TeV is taken; "
                f"for another, map to a name such as {observable}_8TeV"
            )
    named = Measurement(observable, 0, 1, 1, label, sqrt_s=sqrt_s, location=location)
    own = known_unit(named)
    if own is None:
        nearest = difflib.get_close_matches(observable, OBSERVABLES, 1, 0.75)
        warn(
            f"ewfit does not predict {observable}, so only an average or a plug-in can use it"
            + "".join(f"; did you mean {each}?" for each in nearest)
        )
    unit = _checked_unit(written_unit, named, own, row_name)
    value = parse_number(entry.value.text(), location)
    # Twelve digits keep the noise of adding errors out of the file.
    value, up, down = (shifted(float(f"{x:.12g}"), unit.power) for x in (value, *error[:2]))
    stated = unit.name or ("" if unit.power and not own else None)
    place = parse_quoted(entry.value.text(), location).last_place
    place = finest_place([None if place is None else place + unit.power], min(up, down))
    found = dataclasses.replace(
        named, value=value, error_up=up, error_down=down, stated_unit=stated, last_place=place
    )
    return found if own is None else in_unit(found, own)


def _checked_unit(written: str, named: Measurement, own: str | None, row_name: str) -> Unit:
    unit = read_unit(written)
    if unit is None and own is None:
        warn(f"ewfit does not know the unit {written!r}, so the numbers stand as they are")
        return Unit("")
    if unit is None:
        raise InputError(
            f"ewfit does not know the unit {written!r} of {row_name}; if it is one of "
            f"{', '.join(UNITS)}, % or 1, say so with --unit",
            named.location,
        )
    if own is not None and unit.name and not is_convertible(unit.name, own):
        wanted = f"is in {own}" if own else "has no unit"
        raise InputError(
            f"{row_name} is in {written}, and {named.observable} {wanted}; "
            "choose another column or observable",
            named.location,
        )
    if own and not unit.name:
        warn(f"the table gives no unit, so {named.observable} is taken in {own}; see --unit")
    return unit


def _check_phase_space(
    table: HepdataTable, column: TableColumn, row: int, observable: str, rate: HiggsRate
) -> None:
    """ewfit predicts the rates of whole production modes."""
    texts = [column.name, table.row_text(row), *map(str, column.qualifiers)]
    if not rate.channels:
        if found := next(filter(_RESTRICTED.search, texts), None):
            raise InputError(
                f"{observable} is a total cross section, and {found!r} is for part of phase space "
                "or for one decay; take the table's ratio to the Standard Model as a signal "
                "strength, such as mu_ggF_gamgam",
                table.location,
            )
        if _RESTRICTED.search(table.about.get("description", "")):
            warn(
                "the description speaks of a restricted phase space or of branching ratios; "
                f"check that {observable} is a total cross section"
            )
    if _BIN.search(bare(table.row_text(row))):
        cause = (
            f"{table.row_name(row)} is a kinematic bin, and {observable} a whole production mode"
        )
        if not rate.channels:
            raise InputError(f"{cause}; take a table by production mode", table.location)
        warn(f"{cause}; that holds only in a model that scales all its bins alike")
