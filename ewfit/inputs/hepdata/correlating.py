"""Joins a matrix to the errors of the rows, once it is clear which errors it belongs to."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.inputs.hepdata import matrices
from ewfit.inputs.hepdata.reading import read_table
from ewfit.inputs.hepdata.row_errors import RowError, added, chosen_parts
from ewfit.inputs.hepdata.table import HepdataTable, TableColumn, listed
from ewfit.inputs.hepdata.units import read_unit

ALL_ERRORS = "all"
# By this share a covariance's root may differ from the error that it belongs to.
MISMATCH = 0.05


class MatrixChoice(NamedTuple):
    """What the user has said of the matrix."""

    files: Sequence[Path]
    columns: Sequence[str]
    kind: str | None
    rows: Mapping[int, str]
    errors: Sequence[str]


def correlated(
    table: HepdataTable,
    column: TableColumn,
    totals: Mapping[int, RowError],
    units: Sequence[str],
    choice: MatrixChoice,
) -> tuple[dict[int, RowError], Floats, str]:
    """The rows' errors, their correlations, and a sentence on where those came from."""
    wanted = matrices.wanted_rows(table, list(totals), choice.rows)
    unit = read_unit(units[0]) if len(set(units)) == 1 else None
    matrix = matrices.combined(
        [
            matrices.read_matrix(own, each, wanted, choice.kind, unit)
            for own in map(read_table, choice.files)
            for each in matrices.matrix_columns(own, column, choice.columns)
        ]
    )
    totals, labels = dict(totals), [each for each in choice.errors if each != ALL_ERRORS]
    if not choice.errors:
        _refuse_partial(matrix, column, totals)
    if np.any(matrix.values.diagonal() <= 0):
        raise InputError(f"{matrix.source} has a variance that is not positive; check the table")
    roots = np.sqrt(matrix.values.diagonal())
    shares = np.ones(len(totals))
    for k, (row, total) in enumerate(totals.items()):
        if not total.up:
            if matrix.kind == "covariance":
                totals[row] = RowError(float(roots[k]), float(roots[k]), "the covariance")
            continue
        part = added(chosen_parts(column, row, labels)) if labels else total
        shares[k] = min((part.up + part.down) / (total.up + total.down), 1.0)
        low, high = sorted([part.up, part.down])
        is_near = (1 - MISMATCH) * low <= roots[k] <= (1 + MISMATCH) * high
        if matrix.kind == "covariance" and not is_near and ALL_ERRORS not in choice.errors:
            raise InputError(
                f"the covariance gives {table.row_name(row)} an error of {roots[k]:.3g}, and the "
                f"table {(low + high) / 2:.3g}; give every source's covariance, each with "
                f"--matrix and none beside their total, or {_remedy(column)}"
            )
    correlation = matrix.values / np.outer(roots, roots) * np.outer(shares, shares)
    np.fill_diagonal(correlation, 1.0)
    matrices.refuse_singular(correlation, matrix.rounding, matrix.source)
    covered = f"the errors {', '.join(labels)}; the others are uncorrelated" if labels else ""
    note = f"The {matrix.kind} is from {matrix.source}, for {covered or 'the whole errors'}."
    return totals, correlation.round(12), note


def _remedy(column: TableColumn) -> str:
    labels = listed([repr(each) for each in column.error_labels])
    return (
        f"name the errors that the matrix belongs to with --matrix-errors, out of {labels} or "
        f"{ALL_ERRORS!r}"
    )


def _refuse_partial(
    matrix: matrices.Matrix, column: TableColumn, totals: Mapping[int, RowError]
) -> None:
    """A covariance is checked by its size instead."""
    if matrix.kind == "covariance" or not matrix.covers:
        return
    if any(
        matrix.covers[:3] not in each.made_of.lower() or "," in each.made_of
        for each in totals.values()
    ):
        raise InputError(
            f"{matrix.source} seems to hold the correlations of the {matrix.covers} errors alone; "
            + _remedy(column)
        )
