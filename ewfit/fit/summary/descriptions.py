"""One pass over a result's draws, a quantity at a time, so that memory does not grow with them."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from ewfit.activity import activity
from ewfit.arrays import Floats
from ewfit.fit.summary.sampled_fit import SampledFit
from ewfit.stats.chains import available_cores
from ewfit.stats.summaries.diagnostics import Diagnostics, diagnose
from ewfit.stats.summaries.intervals import Marginal, Shape

# What needs whole points, rather than one quantity at a time, uses at most about this many.
MOST_POINTS = 2**17
# With hundreds of quantities they are fewer, to hold about this many numbers.
MOST_FLOATS, FEWEST_POINTS = 2**23, 2**15
# The threads together work on at most this many draws, at about 40 bytes each.
DRAWS_AT_ONCE = 2**21
# A quantity that varies by less than this, relative to its size, is constant but for rounding.
ROUNDING = 1e-14

NAN = math.nan
UNDEFINED = Marginal(NAN, NAN, NAN, NAN, (NAN, NAN), (NAN, NAN), (), (), None, None)


@dataclass(frozen=True)
class Description:
    """The draws of one quantity, in numbers."""

    marginal: Marginal
    diagnostics: Diagnostics
    undefined: float
    """The share of the draws at which it has no formula."""
    edge_heights: tuple[float, float]
    """The density at each bound, over the highest."""


@dataclass(frozen=True, eq=False)
class DescribedDraws:
    """Every stored quantity in numbers, and the draws that the rest of a summary needs."""

    descriptions: dict[str, Description]
    correlation: dict[str, dict[str, float]]
    step: int
    chains: Floats
    """The parameters at one draw in `step`, as (chain, draw, parameter)."""


def describe_draws(draws: Floats, low: float, high: float) -> Description:
    size = draws.size
    if not np.isfinite(draws).all():
        draws = draws[np.isfinite(draws)]
    if not draws.size:
        return Description(UNDEFINED, Diagnostics(NAN, NAN, NAN, NAN), 1.0, (0.0, 0.0))
    ordered = np.sort(draws, axis=None)
    if ordered[-1] - ordered[0] < ROUNDING * abs(ordered[0]):
        ordered[:] = ordered[len(ordered) // 2]
    diagnostics = diagnose(draws, ordered=ordered)
    shape = Shape(ordered, low, high, diagnostics.ess, diagnostics.ess_tail)
    return Description(shape.marginal(), diagnostics, 1 - draws.size / size, shape.edge_heights())


def standardise(values: Floats, marginal: Marginal) -> None:
    """Make the values a centred unit vector, in place. If they are constant, that is NaN."""
    with np.errstate(divide="ignore", invalid="ignore"):
        values -= values.mean()
        values /= marginal.sd
        values /= math.sqrt(np.einsum("ij,ij", values, values))


def describe_result(result: SampledFit, threads: int | None = None) -> DescribedDraws:
    names, lengths = result.names, result.problem.lengths
    size = lengths.chains * lengths.draws
    step = math.ceil(size / np.clip(MOST_FLOATS // len(names), FEWEST_POINTS, MOST_POINTS))
    shape = (lengths.chains, math.ceil(lengths.draws / step))
    parameters, vectors = np.empty((len(result.ranges), *shape)), np.empty((len(names), *shape))

    def visit(row: int) -> Description:
        draws = result.draws(names[row])
        vectors[row] = draws[:, ::step]
        if row < len(parameters):
            parameters[row] = vectors[row]
        description = describe_draws(draws, *result.bounds(names[row]))
        standardise(vectors[row], description.marginal)
        return description

    threads = min(threads or available_cores(), max(1, DRAWS_AT_ONCE // size))
    descriptions = []
    with activity("Describing the draws") as report, ThreadPoolExecutor(threads) as pool:
        for description in (pool.map if threads > 1 else map)(visit, range(len(names))):
            descriptions.append(description)
            report(len(descriptions) / len(names))

    flat = vectors.reshape(len(names), -1)
    with np.errstate(invalid="ignore"):
        matrix = np.clip(flat @ flat.T, -1, 1)
    np.fill_diagonal(matrix, np.diagonal(matrix).round())
    rows = (dict(zip(names, row, strict=True)) for row in matrix.tolist())
    return DescribedDraws(
        dict(zip(names, descriptions, strict=True)),
        dict(zip(names, rows, strict=True)),
        step,
        np.ascontiguousarray(np.moveaxis(parameters, 0, -1)),
    )
