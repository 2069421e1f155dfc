"""Splits correlated errors into a part of each measurement's own, and sources that they share."""

import dataclasses
from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.inputs.data import Data
from ewfit.inputs.measurement import folded

# A step of the sampler costs the square of this for each measurement.
MOST_SOURCES = 40
# An own error is at least this share of the total, since a variance factor needs a variance.
LEAST_SHARE = 1e-3
ROUNDING = 1e-9


class ErrorParts(NamedTuple):
    """The covariance is that of `own`, plus ``shifts @ shifts.T``."""

    own: Data
    shifts: Floats
    """By how much one standard deviation of each source moves each value: (value, source)."""


def independent_variances(covariance: Floats) -> Floats:
    """A matrix does not say which part of an error is independent, so the most is taken.

    Each variance given all the others is scaled by one factor, the largest that leaves a covariance
    over. With n equal errors and a common correlation, that is 1 - rho of each variance.
    """
    precision = np.linalg.inv(covariance)
    roots = np.sqrt(np.diagonal(precision))
    return 1 / (roots**2 * np.linalg.eigvalsh(precision / np.outer(roots, roots))[-1])


def named_correlation(data: Data) -> Floats:
    """The part of the correlation matrix that comes from named sources in two or more rows."""
    parts = [{folded(name): shift / m.error for name, shift in m.shared_errors} for m in data]
    counts = Counter(name for row in parts for name in row)
    shifts = np.array([[row.get(name, 0) for name in counts if counts[name] > 1] for row in parts])
    return shifts @ shifts.T


def split_errors(data: Data, error_on_error: float) -> ErrorParts:
    """Independent errors, each with this error on it, and the shared rest."""
    errors = np.array([each.error for each in data])
    remainder = data.correlation - named_correlation(data)
    np.fill_diagonal(remainder, remainder.diagonal().clip(LEAST_SHARE**2))
    if np.linalg.eigvalsh(remainder)[0] <= 0:
        remainder = data.correlation
    shares = remainder.diagonal().copy()
    _, groups = connected_components(abs(remainder) > ROUNDING)
    for block in (np.flatnonzero(groups == k) for k in np.flatnonzero(np.bincount(groups) > 1)):
        shares[block] = independent_variances(remainder[np.ix_(block, block)])
    sizes, directions = np.linalg.eigh(data.correlation - np.diag(shares))
    is_source = sizes > ROUNDING
    if is_source.sum() > MOST_SOURCES:
        raise InputError(
            f"the correlations amount to {is_source.sum()} shared errors, and the limit is "
            f"{MOST_SOURCES}; average the measurements in groups",
            data.measurements[0].location,
        )
    own = errors * np.sqrt(np.maximum(shares, LEAST_SHARE**2))
    rows = (
        dataclasses.replace(
            each, error_up=error, error_down=error, error_on_error=error_on_error, shared_errors=()
        )
        for each, error in zip(data, own.tolist(), strict=True)
    )
    shifts = errors[:, None] * directions[:, is_source] * np.sqrt(sizes[is_source])
    return ErrorParts(Data(tuple(rows)), shifts)
