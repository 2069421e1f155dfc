"""Correlations and covariances, which HEPData keeps in tables of their own, a pair to a row."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.inputs.hepdata.table import HepdataTable, Place, TableColumn, bare, listed
from ewfit.inputs.hepdata.units import Unit, read_unit
from ewfit.inputs.parsing.numbers import parse_number
from ewfit.inputs.parsing.units import is_convertible, power_between

KINDS = ("correlation", "covariance")
# Of a coefficient: what printing two halves of a matrix, or a diagonal of ones, may change.
ROUNDING = 2e-3
_NOT_OBSERVED = re.compile(r"expected|asimov|predict|theory|\bSM\b|standard model", re.IGNORECASE)


class Matrix(NamedTuple):
    """Between the imported rows. `covers` is ``stat`` or ``syst``, if its words name just one."""

    values: Floats
    kind: str
    covers: str
    source: str
    rounding: float
    """Of its coefficients, as printed."""


class Wanted(NamedTuple):
    """A row of the measurements' table, with the spellings under which a matrix may have it."""

    name: str
    spellings: set[str]


def is_observed(column: TableColumn) -> bool:
    """In a ratio such as ``sigma/sigma(SM)``, only what is above the line counts."""
    texts = [
        each.partition("/")[0] for each in (column.name, *(q.value for q in column.qualifiers))
    ]
    words = " ".join(texts)
    return bool(re.search("observed|measured", words, re.I)) or not _NOT_OBSERVED.search(words)


def wanted_rows(
    table: HepdataTable, rows: Sequence[int], renamed: Mapping[int, str]
) -> list[Wanted]:
    def spellings(row: int) -> set[str]:
        if row in renamed:
            return {bare(renamed[row])}
        places = [axis.places[row] for axis in table.axes]
        return {bare(table.row_text(row))}.union(*(place.spellings for place in places))

    return [Wanted(table.row_name(row), spellings(row)) for row in rows]


def matrix_columns(
    matrix: HepdataTable, measured: TableColumn, names: Sequence[str]
) -> list[TableColumn]:
    """Those named, or else the one that goes with the measurements' column."""
    if names:
        return [matrix.find_column(name) for name in names]
    suited = [each for each in matrix.columns if is_observed(each) == is_observed(measured)]
    if len(matrix.columns) > 1:
        named = [each for each in suited if measured.name.lower() in each.name.lower()]
        suited = named or [each for each in suited if each.qualifiers == measured.qualifiers]
    if len(suited) != 1:
        known = listed([f"{k} {each.name!r}" for k, each in enumerate(matrix.columns, 1)])
        raise InputError(
            f"it is not clear which column of the matrix goes with {measured.name!r}; "
            f"choose from {known} with --matrix-column",
            matrix.location,
        )
    return suited


def read_matrix(
    table: HepdataTable,
    column: TableColumn,
    rows: Sequence[Wanted],
    kind: str | None,
    unit: Unit | None,
) -> Matrix:
    """A covariance is given in the square of `unit`, which is that of the measurements."""
    if len(table.axes) != 2:
        raise InputError(
            f"a matrix has two independent variables, and this table has {len(table.axes)}; "
            "give the record's table of correlations or covariances",
            table.location,
        )
    kind = kind or _kind(table, column)
    first, second = (_positions(table, axis.places, rows) for axis in table.axes)
    for k, row in enumerate(rows):
        if k not in first and k not in second:
            known = dict.fromkeys(repr(place.text) for axis in table.axes for place in axis.places)
            raise InputError(
                f"the matrix lacks {row.name}; it has {listed(list(known))}. A row such as the "
                "inclusive rate rests on the same events as the others, so leave it out. If it "
                "only has another name in the matrix, give that with --matrix-row ROW=NAME",
                table.location,
            )
    values, decimals = np.full((len(rows), len(rows)), np.nan), 2
    for i, j, entry in zip(first, second, column.entries, strict=True):
        if i is None or j is None or entry.is_missing:
            continue
        value = parse_number(entry.value.text(), entry.value.location)
        if not np.isnan(values[i, j]) and values[i, j] != value:
            message = f"the matrix has two values for {rows[i].name} and {rows[j].name}; keep one"
            raise InputError(message, entry.value.location)
        values[i, j] = value
        decimals = max(decimals, len(f"{value:.8f}".rstrip("0").partition(".")[2]))
    if kind == "correlation":
        values, rounding = _coefficients(values, table, column), 0.5 * 10.0**-decimals
    else:
        values, rounding = values * _scale(table, column, unit), ROUNDING / 4
    source = f"{Path(table.location.file).name}, column {column.name!r}"
    return Matrix(_completed(values, rows, table), kind, _covers(table, column), source, rounding)


def _texts(table: HepdataTable, column: TableColumn) -> list[str]:
    """What may say what the matrix is, the most specific first."""
    own = " ".join([column.name, *map(str, column.qualifiers)])
    return [own, table.about.get("name", ""), table.about.get("description", "")]


def _kind(table: HepdataTable, column: TableColumn) -> str:
    for text in _texts(table, column):
        words = {"correlation": r"(?<!un)corr(?!ect|esp)|\brho\b", "covariance": r"\bcov(?!er)"}
        found = [kind for kind, word in words.items() if re.search(word, text, re.IGNORECASE)]
        if len(found) == 1:
            return found[0]
    raise InputError(
        f"nothing says whether {column.name!r} holds correlations or covariances; "
        "say so with --matrix-kind correlation or --matrix-kind covariance",
        table.location,
    )


def _covers(table: HepdataTable, column: TableColumn) -> str:
    for text in _texts(table, column):
        found = {word.lower() for word in re.findall(r"\b(stat(?!e)|sys|tot|full)", text, re.I)}
        if found:
            return {"stat": "stat", "sys": "syst"}.get("".join(found - {"tot", "full"}), "")
    return ""


def _positions(
    table: HepdataTable, places: Sequence[Place], rows: Sequence[Wanted]
) -> list[int | None]:
    """For each row of the matrix's table, the imported row that it names."""
    found: dict[Place, int | None] = {}
    for place in dict.fromkeys(places):
        matches = [k for k, row in enumerate(rows) if place.spellings & row.spellings]
        if len(matches) > 1:
            raise InputError(
                f"{place.text!r} in the matrix could be {rows[matches[0]].name} or "
                f"{rows[matches[1]].name}; give each its name there with --matrix-row ROW=NAME",
                table.location,
            )
        found[place] = matches[0] if matches else None
    return [found[place] for place in places]


def _coefficients(values: Floats, table: HepdataTable, column: TableColumn) -> Floats:
    diagonal = values.diagonal()[~np.isnan(values.diagonal())]
    unit = read_unit(column.unit) or Unit("")
    is_percent = np.allclose(diagonal, 100, ROUNDING) if len(diagonal) else unit.power == -2
    values = values / 100 if is_percent else values.copy()
    if np.any(abs(values.diagonal() - 1) > ROUNDING) or np.any(abs(values) > 1 + ROUNDING):
        raise InputError(
            f"{column.name!r} is no correlation matrix, which has 1 on its diagonal and nothing "
            "larger; if it is a covariance, say so with --matrix-kind covariance",
            table.location,
        )
    np.fill_diagonal(values, 1.0)
    return values


def _scale(table: HepdataTable, column: TableColumn, wanted: Unit | None) -> float:
    """A unit that cannot be read is taken as the measurements', whose errors then check it."""
    root = re.sub(r"(\^|\*\*)2$|²$", "", bare(column.unit)).strip("()")
    if not (column.unit and wanted and (unit := read_unit(root))):
        return 1.0
    if unit.name != wanted.name and not is_convertible(unit.name, wanted.name):
        raise InputError(
            f"the covariance is in {column.unit}, which does not suit the measurements; "
            "give the matrix that belongs to them",
            table.location,
        )
    # In "10^-6 GeV^2" the power of ten is not squared, as it is in "%^2".
    power = unit.power * (1 if "10" in root or "1e" in root.lower() else 2)
    return 10.0 ** (power + 2 * (power_between(unit.name, wanted.name) - wanted.power))


def _completed(values: Floats, rows: Sequence[Wanted], table: HepdataTable) -> Floats:
    """Both triangles, from either."""
    full = np.where(np.isnan(values), values.T, values)
    for i, j in np.argwhere(np.isnan(full)).tolist()[:1]:
        message = f"the matrix has no value for {rows[i].name} and {rows[j].name}; add it"
        raise InputError(message, table.location)
    sizes = np.sqrt(abs(np.outer(full.diagonal(), full.diagonal())))
    # One triangle is often filled with zeros.
    for triangle in (np.triu(full, 1), np.tril(full, -1)):
        if not triangle.any():
            return np.asarray(full + full.T - np.diag(full.diagonal()))
    for i, j in np.argwhere(abs(full - full.T) > ROUNDING * sizes).tolist()[:1]:
        raise InputError(
            f"the matrix is not symmetric: it has {full[i, j]:g} and {full[j, i]:g} for "
            f"{rows[i].name} and {rows[j].name}; correct one of them",
            table.location,
        )
    return np.asarray((full + full.T) / 2)


def combined(matrices: Sequence[Matrix]) -> Matrix:
    """The sum of covariances, of which a record may have one for each source."""
    first = matrices[0]
    if len(matrices) == 1:
        return first
    if any(each.kind == "correlation" for each in matrices):
        raise InputError("only covariances can be added up; give a single table of correlations")
    if len({each.source for each in matrices}) < len(matrices):
        raise InputError("one covariance is given twice; give each once")
    covers = {each.covers for each in matrices}
    return first._replace(
        values=np.sum([each.values for each in matrices], axis=0),
        covers=covers.pop() if len(covers) == 1 else "",
        source=" + ".join(each.source for each in matrices),
    )


def refuse_singular(correlation: Floats, rounding: float, source: str) -> None:
    """Rounding moves an eigenvalue of zero to either side, and a fit would rest on that noise."""
    smallest = np.linalg.eigvalsh(correlation)[0]
    noise = max(rounding * np.sqrt(len(correlation)), 1e-8)
    if smallest < -noise:
        raise InputError(
            f"the matrix in {source} is not positive definite (its smallest eigenvalue is "
            f"{smallest:.2g}); check that it belongs to these rows"
        )
    if smallest < noise:
        raise InputError(
            f"the matrix in {source} is singular, as that of a normalised distribution is: one "
            "row follows from the others, so leave one out"
        )
