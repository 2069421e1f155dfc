"""The limits that data drawn from the Standard Model would give."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import ndtr

from ewfit.analyses.limit.result import BANDS, Expected, Piece
from ewfit.analyses.limit.tested import Tested
from ewfit.arrays import Floats
from ewfit.fit.chi2.lines import ToyLines

NODES = np.array([-3, -2, -1, -0.5, 0, 0.5, 1, 2, 3])
GROUPS, MOST_LINES = 6, 384
OPEN = 1e100  # stands for an end that the data do not set

Regions = Callable[[Floats], Sequence[tuple[Piece, ...]]]
"""The intervals for each of some sets of data, given as (set, term)."""


def nearest_ends(tested: Tested, pieces: tuple[Piece, ...]) -> tuple[float, float]:
    """The lower and upper limit of the interval that is nearest to the SM."""
    standard = tested.standard
    low, high = min(pieces, key=lambda p: max(p[0].value - standard, standard - p[1].value))
    return (-OPEN if low.limit is None else low.value, OPEN if high.limit is None else high.value)


def quantiles(limits: Floats, weights: Floats) -> Floats:
    order = limits.argsort(axis=None)
    ordered, shares = limits.ravel()[order], weights.ravel()[order] / weights.sum()
    # In a linear model all lines give the same limits, so their distribution is a staircase.
    # Averaging over nearby quantiles finds the middle of a step, and not one of its ends.
    found = [
        np.interp(ndtr(np.add(BANDS, shift)), shares.cumsum() - shares / 2, ordered)
        for shift in np.linspace(-0.0125, 0.0125, 11)
    ]
    return np.where(np.abs(found).max(axis=0) < 1e-20 * OPEN, np.mean(found, axis=0), np.nan)


def as_expected(bands: Floats, error: float) -> Expected:
    return Expected(tuple(bands[0].tolist()), tuple(bands[1].tolist()), error)


def expected_limits(tested: Tested, regions: Regions, precision: float, seed: int) -> Expected:
    """From lines of pseudo-experiments, as many as the median needs."""
    rng, limits, weights = np.random.default_rng([seed, 0]), list[Floats](), list[Floats]()
    while True:
        count = max(GROUPS, sum(map(len, weights)))
        lines = ToyLines(tested.terms, tested.terms.draw_noise(rng, count), tested.signal, NODES)
        found = [
            nearest_ends(tested, each) for each in regions(lines.values(tested.standard_values))
        ]
        on_edges = np.array([lines.on_edges(side, order=1) for side in np.transpose(found)])
        limits.append((on_edges[..., 1:] + on_edges[..., :-1]) / 2)
        weights.append(lines.weights)
        sides, shares = np.concatenate(limits, axis=1), np.vstack(weights)
        bands = np.array([quantiles(side, shares) for side in sides])
        error = 0.0
        for side, median in zip(sides, bands[:, BANDS.index(0)], strict=True):
            parts = [quantiles(side[k::GROUPS], shares[k::GROUPS]) for k in range(GROUPS)]
            spread = np.std([each[BANDS.index(0)] for each in parts], ddof=1) / math.sqrt(GROUPS)
            size = min(abs(median), abs(median - tested.standard))
            error = max(error, float(spread / size)) if size > 0 else error
        if error < 0.8 * precision or len(shares) >= MOST_LINES:
            return as_expected(bands, error)


def shifted_limits(tested: Tested, regions: Regions) -> Expected:
    """From five sets of data, each so many standard deviations of signal off the SM."""
    lines = ToyLines(tested.terms, np.zeros((1, len(tested.terms))), tested.signal, np.array(BANDS))
    found = regions(lines.values(tested.standard_values))
    bands = np.sort([nearest_ends(tested, each) for each in found], axis=0).T
    errors = [tested.relative_error(each) for each in found]
    return as_expected(np.where(np.abs(bands) < OPEN, bands, np.nan), errors[BANDS.index(0)])
