"""Sorts draws in linear time, by using that they are spread smoothly.

Sorting is the largest cost of a summary, and this is up to five times as fast as `numpy.sort`.
"""

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.compiled.formula import formula
from ewfit.compiled.pipeline import kernel

# Fewer values than this are not worth loading compiled code for.
FEWEST = 2**15
PROBES = 2000
MEAN_BUCKET = 24
# NumPy sorts rows of twice this length in vector registers.
WINDOW = 128


@formula
def bucket_of(value: float, low: float, scale: float, last: float) -> int:
    return int(min(max((value - low) * scale, 0.0), last))


@kernel
def distribute(values: Floats, low: float, scale: float, ends: Integers, into: Floats) -> None:
    """Order the values by their buckets, which are equally wide, and note where each ends."""
    last = len(ends) - 1.0
    for value in values:
        ends[bucket_of(value, low, scale, last)] += 1
    total = 0
    for k in range(len(ends)):
        ends[k], total = total, total + ends[k]
    for value in values:
        k = bucket_of(value, low, scale, last)
        into[ends[k]] = value
        ends[k] += 1


def sorted_draws(draws: Floats) -> Floats:
    """What ``numpy.sort(draws, axis=None)`` gives, for draws that are all finite."""
    values = np.require(draws, float, ["C", "W"]).ravel()
    if len(values) < FEWEST:
        return np.sort(values)
    low, high = np.sort(values[:: len(values) // PROBES])[[1, -2]]
    ends = np.zeros(len(values) // MEAN_BUCKET, np.int64)
    if not 1e-290 < high - low < np.inf:
        return np.sort(values)

    # Padded with infinity, to whole rows at either shift.
    ordered = np.empty(len(values) + -len(values) % (2 * WINDOW) + WINDOW)
    ordered[len(values) :] = np.inf
    distribute(values, low, len(ends) / (high - low), ends, ordered)
    sizes = np.diff(ends, prepend=0)
    for k in np.flatnonzero(sizes > WINDOW):
        ordered[ends[k] - sizes[k] : ends[k]].sort()
    # Every other bucket lies wholly within a row at one of the two shifts.
    for rows in (ordered[:-WINDOW], ordered[WINDOW:]):
        rows.reshape(-1, 2 * WINDOW).sort()
    return ordered[: len(values)]
