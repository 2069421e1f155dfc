"""One quantile in a tail, with its Monte Carlo error, from any number of draws in fixed memory."""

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
        self.shares = np.empty((0, len(LEVELS)))
        """Of each stretch, the share that lies above each point of the grid."""
        self.add(first)

    def add(self, draws: Floats) -> None:
        """Draws as (chain, draw). What follows the last whole stretch is unused."""
        whole = draws[:, : draws.shape[1] // self.stretch * self.stretch].reshape(-1, self.stretch)
        rows, columns = np.nonzero(whole > self.grid[0])
        cells = rows * len(self.grid) + np.searchsorted(self.grid, whole[rows, columns]) - 1
        counts = np.bincount(cells, minlength=len(whole) * len(self.grid)).reshape(len(whole), -1)
        above = np.cumsum(counts[:, ::-1], axis=1)[:, ::-1]
        self.shares = np.vstack([self.shares, above / self.stretch])

    def at(self, tail: float) -> float:
        return float(np.interp(-tail, -self.shares.mean(axis=0), self.grid))

    @property
    def value(self) -> float:
        return self.at(self.tail)

    @property
    def error(self) -> float:
        nearest = np.abs(self.shares.mean(axis=0) - self.tail).argmin()
        share_error = self.shares[:, nearest].std(ddof=1) / math.sqrt(len(self.shares))
        smaller, larger = self.tail / SLOPE_FACTOR, self.tail * SLOPE_FACTOR
        return float(share_error * (self.at(smaller) - self.at(larger)) / (larger - smaller))
