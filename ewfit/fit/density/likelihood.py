"""The normalised likelihood of the data, as a function of their predictions.

Each measurement becomes a standardised residual z, each correlated block of those is whitened, and
ln L = ln L_max - chi2 / 2, with chi2 the sum of their squares. For a term that is not Gaussian, z
is the signed root of -2 ln(L / L_max), so that the same sum holds.
"""

import functools
import math
from collections.abc import Sequence

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.compiled.formula import formula, log1p, sqrt
from ewfit.compiled.pipeline import Pipeline, Stage, stage
from ewfit.compiled.table import FIRST_FREE_ROW, LOG_LIKELIHOOD
from ewfit.inputs.data import Data
from ewfit.inputs.measurement import Measurement
from ewfit.stats.errors_on_errors import student_dof
from ewfit.stats.priors.gaussian_flat import log_gaussian_flat

# The variable Gaussian's variance, which is linear in the prediction, stops at this share of its
# central value. That is beyond ten standard deviations for every shipped measurement.
VARIANCE_FLOOR = 0.01


def log_peak(measurement: Measurement) -> float:
    """ln L of one measurement at its central value."""
    width = math.sqrt(measurement.error_up * measurement.error_down)
    if measurement.flat_error:
        return log_gaussian_flat(0.0, width, measurement.flat_error)
    if measurement.error_on_error:
        from scipy.special import betaln

        dof = student_dof(measurement.error_on_error)
        return -float(betaln(0.5, dof / 2)) - math.log(math.sqrt(dof) * width)
    return -math.log(math.sqrt(2 * math.pi) * width)


@stage
def standardise(table: Floats, n: int, rows: Integers, terms: Floats) -> None:
    """z = (prediction - value) / error."""
    for k in range(len(rows)):
        prediction, z = table[rows[k, 0]], table[rows[k, 1]]
        value, inverse_error = terms[k, 0], terms[k, 1]
        for lane in range(n):
            z[lane] = (prediction[lane] - value) * inverse_error


@stage
def vary_variance(table: Floats, n: int, rows: Integers, skews: Floats) -> None:
    """The variance is up * down + (up - down) * difference (Barlow, arXiv:physics/0406120)."""
    for k in range(rows.shape[1]):
        z, skew = table[rows[0, k]], skews[0, k]
        for lane in range(n):
            z[lane] /= sqrt(max(1 + skew * z[lane], VARIANCE_FLOOR))


@formula
def signed_root(deviance: float, sign: float) -> float:
    return math.copysign(sqrt(0.0 if deviance < 0 else deviance), sign)


@stage
def widen_tails(table: Floats, n: int, rows: Integers, dofs: Floats) -> None:
    """Student's t."""
    for k in range(rows.shape[1]):
        z, dof = table[rows[0, k]], dofs[0, k]
        for lane in range(n):
            z[lane] = signed_root((dof + 1) * log1p(z[lane] ** 2 / dof), z[lane])


@stage
def flatten_top(table: Floats, n: int, rows: Integers, half_widths: Floats) -> None:
    """A Gaussian convolved with a flat interval."""
    for k in range(rows.shape[1]):
        z, half_width = table[rows[0, k]], half_widths[0, k]
        peak = log_gaussian_flat(0.0, 1.0, half_width)
        for lane in range(n):
            fall = peak - log_gaussian_flat(z[lane], 1.0, half_width)
            z[lane] = signed_root(2 * fall, z[lane])


@stage
def whiten(table: Floats, n: int, rows: Integers, steps: Floats) -> None:
    """Forward substitution with a Cholesky factor, in place, as a list of row operations."""
    for k in range(len(rows)):
        target, source = table[rows[k, 0]], table[rows[k, 1]]
        keep, add = steps[k, 0], steps[k, 1]
        for lane in range(n):
            target[lane] = keep * target[lane] + add * source[lane]


@stage
def add_chi2(table: Floats, n: int, rows: Integers, log_norm: Floats) -> None:
    """Add ln L from the whitened rows, except where the likelihood is already zero."""
    first, count = rows[0, 0], rows[0, 1]
    log_likelihood, total = table[LOG_LIKELIHOOD], table[first + count]
    for lane in range(n):
        total[lane] = 0.0
    # Four rows in one pass spare loads and stores of the total.
    for k in range(first, first + count - 3, 4):
        w, x, y, z = table[k], table[k + 1], table[k + 2], table[k + 3]
        for lane in range(n):
            total[lane] += (w[lane] ** 2 + x[lane] ** 2) + (y[lane] ** 2 + z[lane] ** 2)
    for k in range(count - count % 4, count):
        z = table[first + k]
        for lane in range(n):
            total[lane] += z[lane] ** 2
    peak = log_norm[0, 0]
    for lane in range(n):
        before = log_likelihood[lane]
        log_likelihood[lane] = before if before == -math.inf else before + peak - total[lane] / 2


class Likelihood:
    """The likelihood of `data`. Its stages need `n_rows` rows, which start with the residuals."""

    def __init__(self, data: Data) -> None:
        self.data = data
        self.n_rows = len(data) + 1
        self.widths = np.sqrt([each.error_up * each.error_down for each in data])
        self.cholesky_blocks = [
            (block, np.linalg.cholesky(data.block_correlation(block)))
            for block in data.blocks()
            if len(block) > 1
        ]
        self.log_norm = sum(map(log_peak, data), 0.0) - sum(
            float(np.log(np.diagonal(factor)).sum()) for _, factor in self.cholesky_blocks
        )
        """ln L where every prediction equals its measurement."""

    def stages(self, sources: Sequence[int], first_row: int, values: Floats) -> list[Stage]:
        """Stages that compare the predictions in the rows `sources` with `values`."""
        stages = [
            standardise(
                np.reshape([(row, first_row + k) for k, row in enumerate(sources)], (-1, 2)),
                np.column_stack([values, 1 / self.widths]),
            )
        ]
        reshaping: dict[stage, dict[int, float]] = {}
        for row, (each, width) in enumerate(zip(self.data, self.widths, strict=True), first_row):
            if each.is_asymmetric:
                skew = (each.error_up - each.error_down) / width
                reshaping.setdefault(vary_variance, {})[row] = skew
            if each.error_on_error:
                reshaping.setdefault(widen_tails, {})[row] = student_dof(each.error_on_error)
            if each.flat_error:
                reshaping.setdefault(flatten_top, {})[row] = each.flat_error / width
        stages += [kind(list(rows), list(rows.values())) for kind, rows in reshaping.items()]

        pairs, steps = [], []
        for block, factor in self.cholesky_blocks:
            for i in range(1, len(block)):
                keep = 1 / factor[i, i]
                for j in np.flatnonzero(factor[i, :i]):
                    pairs.append((first_row + block[i], first_row + block[j]))
                    steps.append((keep, -factor[i, j] / factor[i, i]))
                    keep = 1.0
        stages.append(whiten(np.reshape(pairs, (-1, 2)), np.reshape(steps, (-1, 2))))
        return [*stages, add_chi2([first_row, len(self.data)], [self.log_norm])]

    @functools.cached_property
    def on_differences(self) -> Pipeline:
        sources = FIRST_FREE_ROW + np.arange(len(self.data))
        first_row = FIRST_FREE_ROW + len(self.data)
        stages = self.stages(sources.tolist(), first_row, np.zeros(len(self.data)))
        return Pipeline(stages, first_row + self.n_rows)

    def log_likelihood(self, differences: Floats) -> Floats:
        """ln L, for prediction minus value given as (measurement, point)."""
        sources = FIRST_FREE_ROW + np.arange(len(self.data))
        return self.on_differences.evaluate(sources, differences, [LOG_LIKELIHOOD])[0]

    def residuals(self, differences: Floats) -> Floats:
        """The whitened residuals, in the shape of `differences`."""
        sources = FIRST_FREE_ROW + np.arange(len(self.data))
        return self.on_differences.evaluate(sources, differences, sources + len(self.data))
