"""Point estimates and credible intervals of one quantity.

Everything is read off the sorted draws, with no smoothing, so it holds at any scale and right up to
a bound. `ess` is the number of independent draws, which says what is structure and what is noise.
"""

import functools
import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Booleans, Floats, Integers
from ewfit.stats.summaries.diagnostics import quantiles

# "68 %" is one standard deviation of a Gaussian.
LEVEL_68 = 0.6827
LEVEL_95 = 0.95

# The mode is the middle of the shortest interval that holds this share of a peak.
PEAK_SHARE = 0.2
# The density at an edge is that of the nearest draws, this share of them.
EDGE_SHARE = 0.01

# In standard deviations of the noise. A valley is the deepest of very many chance dips.
VALLEY_SIGNIFICANCE = 8
EDGE_SIGNIFICANCE = 4.5
# One value with this share of the draws is the quantity's own, and not a chain that stuck.
ATOM_SHARE = 0.02
# The positions at which an interval is tried.
POSITIONS = 1001
# The start of the shortest interval has an error that falls as the cube root of the draws. This
# gives its scatter within a factor of two, on 1,000 to 100,000 Gaussian or gamma draws.
WANDERING = 0.3

Interval = tuple[float, float]


@dataclass(frozen=True)
class Limit:
    """A one-sided interval: the quantity is below an upper limit, or above a lower one."""

    side: Literal["upper", "lower"]
    value: float


@dataclass(frozen=True)
class MonteCarloErrors:
    """The standard error of each number of a `Marginal`. A limit has that of its region's end."""

    mean: float
    sd: float
    median: float
    mode: float
    central68: Interval
    central95: Interval
    hdi68: tuple[Interval, ...]
    hdi95: tuple[Interval, ...]


class Piece(NamedTuple):
    """An interval, and the standard errors of its ends."""

    ends: Interval
    errors: Interval


@dataclass(frozen=True)
class Marginal:
    """The posterior of one quantity, in numbers."""

    mean: float
    sd: float
    median: float
    mode: float
    central68: Interval
    central95: Interval
    hdi68: tuple[Interval, ...]
    """The highest-density region, in one piece for each mode that it covers."""
    hdi95: tuple[Interval, ...]
    limit68: Limit | None
    """Set if the highest-density region is one piece that ends on one bound."""
    limit95: Limit | None
    mc_errors: MonteCarloErrors | None = field(default=None, kw_only=True)
    """None in a result that was stored without them."""


def describe(
    draws: ArrayLike, low: float = -math.inf, high: float = math.inf, ess: float | None = None
) -> Marginal:
    """The marginal of finite draws that a prior confines to [low, high]."""
    return Shape(np.sort(np.asarray(draws, float), axis=None), low, high, ess).marginal()


def between(ordered: Floats, start: float, share: float) -> Interval:
    """The interval that holds `share` of the draws, from the quantile `start` on."""
    low, high = quantiles(ordered, [start, min(start + share, 1)])
    return float(low), float(high)


def quantile_errors(
    ordered: Floats, start: float, share: float, ess: float, wandering: float = 0.0
) -> Interval:
    """Of the ends that `between` gives. `wandering` is the standard error of `start`."""
    levels = np.array([start, min(start + share, 1)])
    # A count below the quantile is binomial. Two of its errors each way steady the slope.
    shifts = 2 * np.sqrt(levels * (1 - levels) / ess + wandering**2)
    below, above = quantiles(ordered, np.clip([levels - shifts, levels + shifts], 0, 1))
    return float(above[0] - below[0]) / 4, float(above[1] - below[1]) / 4


def as_limit(pieces: tuple[Interval, ...], low: float, high: float) -> Limit | None:
    start, end = pieces[0]
    if len(pieces) > 1 or (start == low) == (end == high):
        return None
    return Limit("upper", end) if start == low else Limit("lower", start)


class Shape:
    """Sorted draws, cut into peaks at the valleys that noise cannot explain."""

    def __init__(
        self,
        ordered: Floats,
        low: float = -math.inf,
        high: float = math.inf,
        ess: float | None = None,
        ess_tail: float | None = None,
    ) -> None:
        self.ordered, self.low, self.high = ordered, low, high
        self.ess = min(ess, len(ordered)) if ess and ess > 0 else len(ordered)
        self.ess_tail = min(ess_tail, self.ess) if ess_tail and ess_tail > 0 else self.ess
        # Bins of equal content: the wider a bin, the lower the density, and all are equally noisy.
        self.bins = int(np.clip(math.sqrt(self.ess), 1, 400))
        edges = np.linspace(0, len(ordered) - 1, self.bins + 1).astype(int)
        self.widths = np.diff(ordered[edges])
        noise = math.sqrt(self.bins / self.ess)
        depths = np.log(np.maximum(self.widths, np.finfo(float).tiny))
        stuck = stuck_bins(ordered, edges, math.ceil(noise * edges[1]))
        if stuck.any() and not stuck.all():
            bins = np.arange(self.bins)
            depths = np.maximum(depths, np.interp(bins, bins[~stuck], depths[~stuck]))
        self.valleys = valleys(depths, VALLEY_SIGNIFICANCE * noise)
        cuts = [
            edges[k] + 1 + int(np.argmax(np.diff(ordered[edges[k] : edges[k + 1] + 1])))
            for k in self.valleys
        ]
        self.peaks = np.split(ordered, cuts)

    def marginal(self) -> Marginal:
        ordered = self.ordered
        median = float(quantiles(ordered, 0.5))
        offsets = ordered - median  # so that a constant has an sd of exactly zero
        shift = float(offsets.mean())
        variance = max(float(np.einsum("i,i", offsets, offsets)) / len(ordered) - shift**2, 0)
        sd, kurtosis = math.sqrt(variance), 1.0
        if 0 < sd < math.inf:
            offsets -= shift
            offsets *= 1 / sd
            offsets *= offsets
            kurtosis = max(float(np.einsum("i,i", offsets, offsets)) / len(ordered), 1)
        pieces68, pieces95 = self.densest_pieces(LEVEL_68), self.densest_pieces(LEVEL_95)
        hdi68, hdi95 = (tuple(piece.ends for piece in each) for each in (pieces68, pieces95))
        mode, mode_error = self.mode()
        errors = MonteCarloErrors(
            mean=sd / math.sqrt(self.ess),
            sd=sd * math.sqrt((kurtosis - 1) / (4 * self.ess_tail)),
            median=quantile_errors(ordered, 0.5, 0, self.ess)[0],
            mode=mode_error,
            central68=quantile_errors(ordered, (1 - LEVEL_68) / 2, LEVEL_68, self.ess),
            central95=quantile_errors(ordered, (1 - LEVEL_95) / 2, LEVEL_95, self.ess_tail),
            hdi68=tuple(piece.errors for piece in pieces68),
            hdi95=tuple(piece.errors for piece in pieces95),
        )
        return Marginal(
            mean=median + shift,
            sd=sd,
            median=median,
            mode=mode,
            central68=between(ordered, (1 - LEVEL_68) / 2, LEVEL_68),
            central95=between(ordered, (1 - LEVEL_95) / 2, LEVEL_95),
            hdi68=hdi68,
            hdi95=hdi95,
            limit68=as_limit(hdi68, self.low, self.high),
            limit95=as_limit(hdi95, self.low, self.high),
            mc_errors=errors,
        )

    def highest_density(self, level: float) -> tuple[Interval, ...]:
        """The shortest region that holds `level` of the draws."""
        return tuple(piece.ends for piece in self.densest_pieces(level))

    def densest_pieces(self, level: float) -> tuple[Piece, ...]:
        # The narrowest bins say how much of each peak belongs to the region.
        taken = np.empty(self.bins)
        taken[np.argsort(self.widths)] = np.clip(level * self.bins - np.arange(self.bins), 0, 1)
        counts = [
            each.sum() / self.bins * len(self.ordered) for each in np.split(taken, self.valleys)
        ]
        pieces = [
            self.shortest_piece(peak, min(count / len(peak), 1))
            for peak, count in zip(self.peaks, counts, strict=True)
            if count > 0
        ]
        return tuple(pieces)

    @functools.cached_property
    def summit(self) -> tuple[Piece, float]:
        """The densest part of the highest peak, and the density there."""
        summits = [self.shortest_piece(peak, PEAK_SHARE) for peak in self.peaks]
        heights = [
            PEAK_SHARE * len(peak) / len(self.ordered) / (end - start) if end > start else math.inf
            for peak, ((start, end), _) in zip(self.peaks, summits, strict=True)
        ]
        return summits[int(np.argmax(heights))], max(heights)

    def mode(self) -> tuple[float, float]:
        """With its standard error."""
        ((start, end), errors), _ = self.summit
        if start == self.low or end == self.high:
            return start if start == self.low else end, 0.0
        return (start + end) / 2, sum(errors) / 2

    def edge_heights(self) -> tuple[float, float]:
        """The density at the lower and the upper bound, relative to the highest."""
        first, last = quantiles(self.ordered, [EDGE_SHARE, 1 - EDGE_SHARE])
        _, height = self.summit
        with np.errstate(divide="ignore", invalid="ignore"):
            lower, upper = EDGE_SHARE / height / np.array([first - self.low, self.high - last])
        return float(lower), float(upper)

    def shortest(self, peak: Floats, share: float) -> Interval:
        return self.shortest_piece(peak, share).ends

    def shortest_piece(self, peak: Floats, share: float) -> Piece:
        """The shortest interval that holds `share` of a peak.

        Among those that noise cannot tell apart, it is the one that starts or ends with the draws;
        if both or neither do, the middle one. So a flat density gets its central interval.
        """
        starts = np.linspace(0, 1 - share, POSITIONS)
        widths = quantiles(peak, np.minimum(starts + share, 1)) - quantiles(peak, starts)
        best = int(np.argmin(widths))
        ess = self.ess * len(peak) / len(self.ordered)

        def noise(shift: float) -> float:
            return widths[best] * math.sqrt(2 * shift / ess) / share

        at_start, at_end = (
            widths[k] - widths[best] <= EDGE_SIGNIFICANCE * noise(abs(starts[k] - starts[best]))
            for k in (0, -1)
        )
        wandering = 0.0
        if at_start and at_end:
            start = (1 - share) / 2
        elif at_start or at_end:
            start = 0 if at_start else 1 - share
        else:
            reach = min(share, 1 - share)
            alike = starts[widths <= widths[best] + noise(reach)]
            start, spread = float(np.median(alike)), alike[-1] - alike[0]
            wandering = WANDERING * spread * (spread / reach) ** (1 / 3)
        first, last = between(peak, start, share)
        tail_ess = ess * self.ess_tail / self.ess
        errors = quantile_errors(peak, start, share, tail_ess, wandering)

        # The outermost draw stands for the bound, if the draws run right up to that.
        margin = min(max(EDGE_SHARE, 10 / ess), 0.5)
        inner_low, inner_high = quantiles(peak, [margin, 1 - margin])
        if start == 0 and first - self.low <= inner_low - first:
            first = self.low
        if start == 1 - share and self.high - last <= last - inner_high:
            last = self.high
        return Piece((first, last), errors)


def stuck_bins(ordered: Floats, edges: Integers, repeats: int) -> Booleans:
    """The bins in which a chain stayed on one point for so long that it would pass for a peak."""
    step = max(repeats, 2)
    coarse = ordered[::step]
    tied = np.flatnonzero(coarse[1:] == coarse[:-1])
    first, last = (np.searchsorted(ordered, coarse[tied], side) for side in ("left", "right"))
    tied = tied[last - first < ATOM_SHARE * len(ordered)]
    return np.histogram(np.append(tied, tied + 1) * step, edges)[0] > 0


def valleys(depths: Floats, significance: float) -> list[int]:
    """The deepest bin between each two peaks that both rise by `significance` from it."""
    found: list[int] = []
    top, bottom = 0, 0
    for k, depth in enumerate(depths):
        if depths[bottom] - max(depths[top], depth) > significance:
            found.append(bottom)
            top = bottom = k
        elif depth < depths[top]:
            top = bottom = k
        elif depth > depths[bottom]:
            bottom = k
    return found
