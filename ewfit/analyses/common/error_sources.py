"""Splits the variance of a weighted sum of measurements among the sources of their errors."""

from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.inputs.data import Data
from ewfit.inputs.measurement import folded


class Variances(NamedTuple):
    """They add up to the whole. Each has a last axis for the sums, if there are several."""

    own: Floats
    """By measurement. Rows with a stated correlation halve their covariance between them, so one
    can be negative."""
    shared: dict[str, Floats]
    """By named source."""


def covariance_of(data: Data) -> Floats:
    errors = np.array([each.total_error for each in data])
    covariance: Floats = data.correlation * np.outer(errors, errors)
    return covariance


def solved(data: Data, right: Floats) -> Floats:
    """The inverse of the covariance times `right`, for errors of any sizes."""
    errors = np.array([each.total_error for each in data])
    weights: Floats = (np.linalg.solve(data.correlation, (right.T / errors).T).T / errors).T
    return weights


def shifts_by_source(data: Data) -> dict[str, Floats]:
    """How each named source moves every measurement, under the first spelling of its name."""
    names: dict[str, str] = {}
    shifts: dict[str, Floats] = {}
    for index, each in enumerate(data):
        for source, shift in each.shared_errors:
            name = names.setdefault(folded(source), source)
            shifts.setdefault(name, np.zeros(len(data)))[index] = shift
    return shifts


def variances_by_source(data: Data, weights: Floats) -> Variances:
    """`weights` is (measurement) or (measurement, sum)."""
    shifts = shifts_by_source(data)
    unshared = covariance_of(data) - sum(np.outer(each, each) for each in shifts.values())
    shared = {name: (each @ weights) ** 2 for name, each in shifts.items()}
    return Variances(weights * (unshared @ weights), shared)
