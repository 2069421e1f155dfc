"""Errors that measurements share by naming one source, within a file or across files."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from ewfit.errors import InputError
from ewfit.inputs.measurement import Measurement, folded
from ewfit.inputs.parsing.correlation import MAX_MATRIX_SIZE

# Of all sources together. It bounds the work, which grows with the square of each source's rows.
MAX_SHARED_PAIRS = 10_000_000


def own_share(measurement: Measurement) -> float:
    """The share of its error that comes from no shared source, as an amplitude."""
    return measurement.own_error / _total(measurement)


def _total(measurement: Measurement) -> float:
    return math.hypot(measurement.own_error, *(shift for _, shift in measurement.shared_errors))


def shared_correlations(groups: Sequence[Sequence[Measurement]]) -> dict[tuple[str, str], float]:
    """The coefficients that shared errors give to measurements of different groups."""
    rows = [(k, each) for k, group in enumerate(groups) for each in group if each.shared_errors]
    sources: dict[str, dict[int, float]] = {}
    for index, (_, each) in enumerate(rows):
        total = _total(each)
        for source, shift in each.shared_errors:
            shares = sources.setdefault(folded(source), {})
            shares[index] = shift / total
            if len(shares) > MAX_MATRIX_SIZE:
                raise InputError(
                    f"the error {source!r} is shared by more measurements than the limit of "
                    f"{MAX_MATRIX_SIZE}; make it a parameter of a plug-in, with a Gaussian prior",
                    each.location,
                )
    if sum(math.comb(len(shares), 2) for shares in sources.values()) > MAX_SHARED_PAIRS:
        raise InputError(
            f"the shared errors link more pairs than the limit of {MAX_SHARED_PAIRS}; "
            "give their sum as a correlation matrix",
            rows[-1][1].location,
        )
    # Sources of the same rows are summed as one product of matrices.
    by_rows: dict[tuple[int, ...], list[list[float]]] = {}
    for shares in sources.values():
        by_rows.setdefault(tuple(shares), []).append(list(shares.values()))
    names = [each.name for _, each in rows]
    pairs: dict[tuple[str, str], float] = {}
    for indices, columns in by_rows.items():
        matrix = (np.transpose(columns) @ np.array(columns)).tolist()
        for (i, a), (j, b) in itertools.combinations(enumerate(indices), 2):
            if rows[a][0] != rows[b][0]:
                pair = min(names[a], names[b]), max(names[a], names[b])
                pairs[pair] = pairs.get(pair, 0.0) + matrix[i][j]
    return {pair: rho for pair, rho in pairs.items() if rho}
