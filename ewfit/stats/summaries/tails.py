"""A quantile in a tail, with its Monte Carlo error, from any number of weighted draws."""

import math

import numpy as np

from ewfit.arrays import Floats

# The quantile is looked for between these levels of the first draws, counted from its own end.
LEVELS = np.geomspace(0.3, 0.005, 257)
# The density at the quantile is that between tails this much smaller and larger.
SLOPE_FACTOR = 1.15


class TailQuantile:
    """The value that a share `tail` of the draws exceed.

    The error comes from the scatter of stretches of `stretch` draws, so it allows for chains that
    linger in a spike.
    """

    def __init__(self, first: Floats, tail: float, stretch: int) -> None:
        self.tail, self.stretch = tail, stretch
        self.grid = np.quantile(first, 1 - LEVELS)
        self.totals, self.above = np.empty(0), np.empty((0, len(LEVELS)))
        """The weight of each stretch, and the part of it that lies above each point of the grid."""
        self.add(first, np.ones(first.shape))

    def add(self, draws: Floats, weights: Floats) -> None:
        """Both as (chain, draw). What follows a chain's last whole stretch is unused."""
        used, points = draws.shape[1] // self.stretch * self.stretch, len(self.grid)
        draws, weights = (each[:, :used].reshape(-1, self.stretch) for each in (draws, weights))
        high = np.nonzero(draws > self.grid[0])
        cells = high[0] * points + np.searchsorted(self.grid, draws[high]) - 1
        sums = np.bincount(cells, weights[high], len(draws) * points).reshape(-1, points)
        self.above = np.vstack([self.above, np.cumsum(sums[:, ::-1], axis=1)[:, ::-1]])
        self.totals = np.append(self.totals, weights.sum(axis=1))

    @property
    def shares(self) -> Floats:
        return self.above.sum(axis=0) / self.totals.sum()

    def at(self, tail: float) -> float:
        return float(np.interp(-tail, -self.shares, self.grid))

    @property
    def value(self) -> float:
        return self.at(self.tail)

    @property
    def error(self) -> float:
        k = np.abs(self.shares - self.tail).argmin()
        misses = self.above[:, k] - self.shares[k] * self.totals
        share_error = misses.std(ddof=1) * math.sqrt(len(misses)) / self.totals.sum()
        smaller, larger = self.tail / SLOPE_FACTOR, self.tail * SLOPE_FACTOR
        return float(share_error * (self.at(smaller) - self.at(larger)) / (larger - smaller))
