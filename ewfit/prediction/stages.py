"""The stages that all tables and domains share. Rows and coefficients reach them as data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.compiled.calls import RECORD_LENGTH, call_stage
from ewfit.compiled.pipeline import Stage, stage
from ewfit.compiled.records import Rows
from ewfit.prediction.layout import Sum

# Terms in one pass over the lanes, which spares loads and stores of the target.
TERMS = 4


@stage
def add_terms(table: Floats, n: int, rows: Integers, reals: Floats) -> None:
    """A line has a target, whether it starts anew from the base, and `TERMS` terms."""
    for k in range(len(rows)):
        target, base = table[rows[k, 0]], reals[k, 0]
        w, x, y, z = table[rows[k, 2]], table[rows[k, 3]], table[rows[k, 4]], table[rows[k, 5]]
        a, b, c, d = reals[k, 1], reals[k, 2], reals[k, 3], reals[k, 4]
        if rows[k, 1]:
            for lane in range(n):
                target[lane] = base + a * w[lane] + b * x[lane] + c * y[lane] + d * z[lane]
        else:
            for lane in range(n):
                target[lane] += a * w[lane] + b * x[lane] + c * y[lane] + d * z[lane]


def sums_stage(sums: Sequence[Sum], zero_row: int) -> Stage:
    rows, reals = [], []
    for target, base, terms in sums:
        for start in range(0, len(terms) or 1, TERMS):
            padded = [*terms[start : start + TERMS], *[(zero_row, 0.0)] * TERMS][:TERMS]
            rows.append([target, start == 0, *(row for row, _ in padded)])
            reals.append([base, *(coefficient for _, coefficient in padded)])
    return add_terms(rows, reals)


@stage
def require_ranges(table: Floats, n: int, rows: Integers, ranges: Floats) -> None:
    """Make a logarithm minus infinity where a row is outside its range. A NaN does not count."""
    for k in range(len(rows)):
        values, logarithm = table[rows[k, 0]], table[rows[k, 1]]
        low, high = ranges[k, 0], ranges[k, 1]
        for lane in range(n):
            outside = (values[lane] < low) | (values[lane] > high)
            logarithm[lane] = -math.inf if outside else logarithm[lane]


def veto(ranges: Sequence[tuple[int, tuple[float, float]]], logarithm: int) -> Stage:
    return require_ranges([[row, logarithm] for row, _ in ranges], [ends for _, ends in ranges])


@stage
def zero_or_call(table: Floats, n: int, rows: Integers, ends: Floats) -> None:
    """The integers are a stage's record, the ends of its result, and the rows that have ranges."""
    outside = 0
    for k in range(len(ends)):
        values, low, high = table[rows[0, RECORD_LENGTH + 2 + k]], ends[k, 0], ends[k, 1]
        for lane in range(n):
            outside += (values[lane] < low) | (values[lane] > high)
    if outside:
        call_stage(rows[0, 0], table.ctypes.data, n, rows.ctypes.data)
    else:
        for row in range(rows[0, RECORD_LENGTH], rows[0, RECORD_LENGTH + 1]):
            values = table[row]
            for lane in range(n):
                values[lane] = 0.0


@dataclass(frozen=True, eq=False, kw_only=True)
class SkippedStage(Stage):
    """Runs `inner` only for a block with a point outside some ranges. It keeps that alive."""

    inner: Stage

    @classmethod
    def of(
        cls, inner: Stage, result: Rows, ranges: Sequence[tuple[int, tuple[float, float]]]
    ) -> "SkippedStage":
        integers = [*inner.record(), result.first, result.end, *(row for row, _ in ranges)]
        ends = np.array([each for _, each in ranges], np.float64)
        return cls(zero_or_call.compiled, np.array([integers], np.int64), ends, inner=inner)


@stage
def blank_outside(table: Floats, n: int, rows: Integers, ends: Floats) -> None:
    """Where the first row is outside its range, make the others NaN."""
    values, low, high = table[rows[0, 0]], ends[0, 0], ends[0, 1]
    for lane in range(n):
        if values[lane] < low or values[lane] > high:
            for k in range(1, rows.shape[1]):
                table[rows[0, k], lane] = math.nan
