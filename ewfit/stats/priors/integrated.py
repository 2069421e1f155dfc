"""Priors whose density has a formula, but whose distribution function has none."""

import functools
import math
from abc import abstractmethod

import numpy as np

from ewfit.arrays import Floats
from ewfit.stats.priors.base import Prior, Term
from ewfit.stats.quadrature import panel_rule

NEWTON_STEPS = 3


class IntegratedPrior(Prior):
    """Normalises a smooth shape, and finds its quantiles, by quadrature."""

    @abstractmethod
    def _log_shape(self, x: Floats) -> Floats:
        """The log-density up to a constant, as `shape_stages` add it."""

    @abstractmethod
    def _panels(self) -> Floats:
        """Edges that cover all the probability, so close that the shape barely bends between."""

    @functools.cached_property
    def _table(self) -> tuple[Floats, Floats, float]:
        """The edges, the probability below each, and the logarithm of the shape's integral."""
        edges = self._panels()
        x, weights = panel_rule(edges[:-1], edges[1:])
        log_shape = self._log_shape(x)
        peak = log_shape.max()
        below = np.cumsum(np.r_[0, (weights * np.exp(log_shape - peak)).sum(axis=1)])
        return edges, below / below[-1], float(peak) + math.log(below[-1])

    def term(self) -> Term:
        return Term(self.low, self.high, -self._table[2])

    def _log_density(self, x: Floats) -> Floats:
        return self.term().constant + self._log_shape(x)

    def _mass(self, starts: Floats, ends: Floats) -> Floats:
        x, weights = panel_rule(starts, ends)
        return (weights * np.exp(self._log_density(x))).sum(axis=1)

    def _cdf(self, x: Floats) -> Floats:
        edges, below, _ = self._table
        x = x.clip(edges[0], edges[-1])
        panel = np.searchsorted(edges, x, "right") - 1
        return below[panel] + self._mass(edges[panel], x)

    def _ppf(self, q: Floats) -> Floats:
        edges, below, _ = self._table
        panel = np.searchsorted(below, q) - 1
        start, end, wanted = edges[panel], edges[panel + 1], q - below[panel]
        x = start + (end - start) * wanted / (below[panel + 1] - below[panel])
        for _step in range(NEWTON_STEPS):
            step = (wanted - self._mass(start, x)) * np.exp(-self._log_density(x))
            x = (x + step).clip(start, end)
        return x
