"""Splits correlated errors into a part of each measurement's own, and sources that they share."""

import dataclasses
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.inputs.data import Data

# A step of the sampler costs the square of this for each measurement.
MOST_SOURCES = 40
# An own error is at least this share of the total, since a variance factor needs a variance.
LEAST_SHARE = 1e-3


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


def split_errors(data: Data, error_on_error: float) -> ErrorParts:
    """Independent errors, each with this error on it, and the shared rest."""
    errors = np.array([each.error for each in data])
    shares, remainder = np.ones(len(data)), np.array(data.correlation)
    for block in (block for block in data.blocks() if len(block) > 1):
        shares[block] = independent_variances(remainder[np.ix_(block, block)])
    sizes, directions = np.linalg.eigh(data.correlation - np.diag(shares))
    is_source = sizes > 1e-9
    if is_source.sum() > MOST_SOURCES:
        raise InputError(
            f"the correlations amount to {is_source.sum()} shared errors, and the limit is "
            f"{MOST_SOURCES}; average the measurements in groups",
            data.measurements[0].location,
        )
    own = errors * np.sqrt(np.maximum(shares, LEAST_SHARE**2))
    rows = (
        dataclasses.replace(each, error_up=error, error_down=error, error_on_error=error_on_error)
        for each, error in zip(data, own.tolist(), strict=True)
    )
    shifts = errors[:, None] * directions[:, is_source] * np.sqrt(sizes[is_source])
    return ErrorParts(Data(tuple(rows)), shifts)
