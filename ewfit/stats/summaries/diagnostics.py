"""Whether Markov chains have converged, and how many independent draws they are worth.

The estimators are those of Vehtari, Gelman, Simpson, Carpenter and Bürkner, arXiv:1903.08008.
Draws are arrays of shape (chain, draw).
"""

import functools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from ewfit.arrays import Floats, Integers

MAX_R_HAT = 1.01
MIN_ESS = 400

# Each half of a chain needs a variance.
MIN_DRAWS = 4
TAIL_PROBABILITY = 0.05

# Draws are tied in rank if their distances from the median agree to this many bits.
RANK_BITS = 12

# Up to this many draws, most bins hold one, and a table of every rank's score saves time.
MOST_TABULATED = 2**18

# Up to this lag, a dot product for each lag is cheaper than a Fourier transform for all.
DIRECT_LAGS = 128

# So many draws, with what is made of them, stay in the processor's cache.
CACHED_DRAWS = 2**15

# Single precision halves the memory traffic, and its rounding is far below the sampling noise.
Scores = NDArray[np.float32]


@dataclass(frozen=True)
class Diagnostics:
    """All are NaN for chains too short to tell."""

    r_hat: float
    """Rank-normalised split R-hat: the larger of that for location and that for scale."""
    ess: float
    """The effective sample size of the bulk."""
    ess_tail: float
    """The smaller effective sample size of the 5 % and 95 % quantiles."""
    autocorrelation_time: float
    """Kept draws per independent draw."""

    @property
    def converged(self) -> bool:
        return self.r_hat <= MAX_R_HAT and min(self.ess, self.ess_tail) >= MIN_ESS


def diagnose(draws: ArrayLike, *, ordered: Floats | None = None) -> Diagnostics:
    """R-hat and effective sample sizes of one quantity, whose draws must be finite.

    A caller that has the draws sorted already saves most of the time by passing them as `ordered`.
    """
    draws = np.atleast_2d(np.asarray(draws, float))
    if draws.shape[1] < MIN_DRAWS:
        return Diagnostics(math.nan, math.nan, math.nan, math.nan)
    if ordered is None:
        ordered = np.sort(draws, axis=None)
    halves = split_chains(draws)
    if ordered[0] == ordered[-1]:
        return Diagnostics(1.0, float(halves.size), float(halves.size), 1.0)

    tails = quantiles(ordered, [TAIL_PROBABILITY, 1 - TAIL_PROBABILITY])
    ess_tail = min(effective_draws(centre((halves <= edge).astype(np.float32))) for edge in tails)
    scores, folded_scores = map(centre, normal_scores(halves, ordered))
    ess = effective_draws(scores)
    r_hat = max(split_r_hat(scores), split_r_hat(folded_scores))
    return Diagnostics(r_hat, ess, ess_tail, halves.size / ess)


def autocorrelation(draws: ArrayLike, lags: int) -> Floats:
    """The autocorrelation function, averaged over chains, from lag 0 up to at most `lags`."""
    draws = np.atleast_2d(np.asarray(draws, float))
    covariance = autocovariance(draws - draws.mean(axis=1, keepdims=True))[: lags + 1]
    return covariance / covariance[0] if covariance[0] > 0 else np.ones_like(covariance)


def quantiles(ordered: Floats, probabilities: ArrayLike) -> Floats:
    """`numpy.quantile` for values that are already sorted."""
    position = np.asarray(probabilities) * (len(ordered) - 1)
    below, above = ordered[np.floor(position).astype(int)], ordered[np.ceil(position).astype(int)]
    return below + (above - below) * (position % 1)


def split_chains(draws: Floats) -> Floats:
    """Each half of a chain as a chain of its own, so that a drift shows as a disagreement."""
    half = draws.shape[1] // 2
    if draws.shape[1] % 2:
        draws = np.delete(draws, half, axis=1)
    return draws.reshape(-1, half)


def normal_scores(draws: Floats, ordered: Floats) -> tuple[Scores, Scores]:
    """The normal scores of the draws' ranks, and of the ranks of their distances from the median.

    The ranks come from counting, which is ten times as fast as sorting: a distance is filed under
    the leading bits of its floating-point form, and draws in one bin share their mean rank.
    """
    lower, median, upper = quantiles(ordered, [0.25, 0.5, 0.75])
    unit = (upper - lower or ordered[-1] - ordered[0]) / 64
    flat, bins = draws.ravel(), np.empty(draws.size, np.int64)
    for first in range(0, len(flat), CACHED_DRAWS):
        part = bins[first : first + CACHED_DRAWS]
        offsets = np.subtract(flat[first : first + CACHED_DRAWS], median, out=part.view(float))
        is_above = offsets > 0
        np.abs(offsets, out=offsets)
        offsets += unit
        part -= unit.view(np.int64)
        part >>= 52 - RANK_BITS
        part <<= 1
        part += is_above
    counts = np.bincount(bins)
    below, above = np.pad(counts, (0, len(counts) % 2)).reshape(-1, 2).T

    signed = scores_of_bins(np.concatenate([below[::-1], above]))
    by_bin = np.stack([signed[len(below) - 1 :: -1], signed[len(below) :]], axis=1).ravel()
    folded = scores_of_bins(below + above).repeat(2)
    places = bins.reshape(draws.shape)
    return by_bin.take(places, mode="wrap"), folded.take(places, mode="wrap")  # the quickest mode


def scores_of_bins(counts: Integers) -> Scores:
    """Eq. 14 for ascending bins that hold these numbers of draws."""
    ends = np.cumsum(counts)
    size, doubled_ranks = int(ends[-1]), 2 * ends - counts + 1
    if size <= MOST_TABULATED:
        return all_scores(size).take(doubled_ranks)
    scores, filled = np.zeros(len(counts), np.float32), np.flatnonzero(counts > 0)
    scores[filled] = scores_of_ranks(doubled_ranks[filled] / 2, size)
    return scores


def scores_of_ranks(ranks: Floats, size: int) -> Scores:
    return special.ndtri((ranks - 3 / 8) / (size + 1 / 4)).astype(np.float32)


@functools.lru_cache(maxsize=1)
def all_scores(size: int) -> Scores:
    """At twice the rank, which for ties can be half an integer. A fit's quantities share them."""
    return scores_of_ranks(np.arange(2 * size + 2) / 2, size)


class Centred(NamedTuple):
    """Chains less their means, the variance within them, and the total variance (eq. 3)."""

    chains: Scores
    within: float
    total: float


def centre(chains: Scores) -> Centred:
    """This works in place. A chain that never moves becomes exactly zero."""
    n, first = chains.shape[1], chains[:, :1]
    means = np.einsum("ij->i", chains)[:, None] / n
    for k in np.flatnonzero(chains[:, -1] == first[:, 0]):
        if (chains[k] == first[k]).all():
            means[k] = first[k]
    chains -= means
    biased = lagged_product(chains, 0)
    return Centred(chains, biased * n / (n - 1), biased + float(np.var(means, ddof=1, dtype=float)))


def lagged_product(centred: Scores, lag: int) -> float:
    products = np.vecdot(centred[:, lag:], centred[:, : centred.shape[1] - lag])
    return float(products.sum()) / centred.size


def autocovariance(centred: Floats | Scores) -> Floats:
    """The mean autocovariance of the chains at every lag."""
    from scipy import fft  # chains that mix well never get here

    n = centred.shape[1]
    padded = fft.next_fast_len(2 * n, real=True)
    power = sum(np.abs(fft.rfft(chain, padded)) ** 2 for chain in centred)
    return fft.irfft(power, padded)[:n].astype(float) / centred.size


def split_r_hat(scores: Centred) -> float:
    if scores.within == 0:
        return 1.0 if scores.total == 0 else math.inf
    return math.sqrt(scores.total / scores.within)


def effective_draws(scores: Centred) -> float:
    """Eqs. 10 to 13: the autocorrelations, summed in pairs while those are positive and fall."""
    centred, within, total = scores
    if total == 0:
        return float(centred.size)
    n = centred.shape[1]
    covariance: list[float] | Floats = []
    for lag in range(0, min(n - 1, DIRECT_LAGS), 2):
        covariance = [*covariance, lagged_product(centred, lag), lagged_product(centred, lag + 1)]
        if covariance[-2] + covariance[-1] <= 2 * (within - total):
            break
    else:
        covariance = autocovariance(centred)[: max(2, (n - 1) // 2 * 2)]

    correlation = 1 - (within - np.asarray(covariance)) / total
    correlation[0] = 1
    pairs = correlation[0::2] + correlation[1::2]
    end = int(np.argmax(pairs <= 0)) if (pairs <= 0).any() else len(pairs) - 1
    time = 2 * np.minimum.accumulate(pairs[:end]).sum() - 1 + max(correlation[2 * end], 0)
    return centred.size / max(float(time), 1 / math.log10(centred.size))
