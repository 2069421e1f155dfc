"""Correlation matrices, given in full or as one triangle."""

from collections.abc import Sequence

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError, Location
from ewfit.inputs.parsing.numbers import parse_number
from ewfit.inputs.parsing.text import Node

MAX_MATRIX_SIZE = 300
# Leaves room for a computed matrix that was saved with eight digits.
_TOLERANCE = 1e-7


def matrix_too_large(location: Location | None) -> InputError:
    return InputError(
        f"the correlation matrix is past the limit of {MAX_MATRIX_SIZE} rows; "
        "list each independent part under 'blocks'",
        location,
    )


def parse_correlation(node: Node, names: Sequence[str]) -> Floats:
    """The full matrix between `names`, symmetric and positive definite."""
    if len(names) > MAX_MATRIX_SIZE:
        raise matrix_too_large(node.location)
    rows = [_cells(row) for row in _rows(node)]
    matrix = np.full((len(names), len(names)), np.nan)
    places: dict[tuple[int, int], Location] = {}
    for (i, start), row in zip(_row_starts(rows, len(names), node.location), rows, strict=True):
        for j, cell in enumerate(row, start):
            if not cell.is_blank:
                matrix[i, j] = _coefficient(cell, names[i], names[j])
                places[i, j] = cell.location
    for i, j in np.argwhere(np.abs(matrix - matrix.T) > _TOLERANCE).tolist()[:1]:
        raise InputError(
            f"the correlation matrix is not symmetric: ({names[i]}, {names[j]}) is "
            f"{matrix[i, j]:g}, but ({names[j]}, {names[i]}) is {matrix[j, i]:g}; "
            "make them equal, or leave one triangle out",
            places[j, i],
        )
    matrix = np.fmin(matrix, matrix.T)
    np.fill_diagonal(matrix, 1.0)
    for i, j in np.argwhere(np.isnan(matrix)).tolist()[:1]:
        raise InputError(
            f"the correlation of {names[i]} and {names[j]} is missing; write 0 if there is none",
            node.location,
        )
    check_positive_definite(matrix, names, node.location)
    return matrix


def _rows(matrix: Node) -> list[Node]:
    """A matrix is a list, or a block of text with a row to a line."""
    if isinstance(matrix.content, str):
        return [Node(line, matrix.location) for line in matrix.text().splitlines() if line.strip()]
    return matrix.items()


def _cells(row: Node) -> list[Node]:
    """A row is a list, or numbers with spaces between them."""
    if isinstance(row.content, str):
        return [Node(word, row.location) for word in row.text().split()]
    return row.items()


def _row_starts(rows: list[list[Node]], size: int, location: Location) -> list[tuple[int, int]]:
    """Where each row begins in the matrix. A triangle may leave out the diagonal."""
    lengths = [len(row) for row in rows]
    rising = list(range(1, len(rows) + 1))
    if len(rows) == size:
        if lengths in (rising, [size] * size):
            return [(i, 0) for i in range(size)]
        if lengths == rising[::-1]:
            return [(i, i) for i in range(size)]
    elif len(rows) == size - 1 and lengths in (rising, rising[::-1]):
        ends = [row[-1] if lengths == rising else row[0] for row in rows]
        # With ones along its edge, it is a triangle that has its diagonal and lacks a row.
        if any(parse_number(end.text(), end.location) != 1 for end in ends):
            return [(i + 1, 0) if lengths == rising else (i, i + 1) for i in range(size - 1)]
    shape = ", ".join(map(str, lengths[:12])) + (", ..." if len(rows) > 12 else "")
    raise InputError(
        f"the correlation matrix has the wrong size: {len(rows)} rows, of lengths {shape}, for "
        f"{size} measurements; give {size} rows of {size} entries, or one triangle",
        location,
    )


def _coefficient(cell: Node, first: str, second: str) -> float:
    value = parse_number(cell.text(), cell.location)
    if first == second and abs(value - 1) > _TOLERANCE:
        fault = f"{first} with itself is {value:g}, where it must be 1"
    elif first != second and abs(value) > 1:
        fault = (
            f"{first} and {second} is {value:g}, outside -1 to 1, "
            "so the matrix is not positive definite"
        )
    else:
        return value
    raise InputError(
        f"the correlation of {fault}; give coefficients, not percentages or covariances",
        cell.location,
    )


def check_positive_definite(
    matrix: Floats, names: Sequence[str], location: Location | None
) -> None:
    eigenvalues, vectors = np.linalg.eigh(matrix)
    if eigenvalues[0] < 1e-12:
        weights = np.abs(vectors[:, 0])
        culprits = [names[i] for i in np.argsort(-weights)[:4] if weights[i] > 0.1 * weights.max()]
        raise InputError(
            f"the correlation matrix is not positive definite (its smallest eigenvalue is "
            f"{eigenvalues[0]:.2g}); check the signs and sizes between {', '.join(culprits)}",
            location,
        )
