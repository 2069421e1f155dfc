"""Pseudo-experiments in lines, which give small probabilities precisely from few fits.

A test depends on the noise mostly through one direction, that of the signal. So each draw of the
noise is extended to a line in that direction. A statistic is computed at a few points of the line,
and is integrated along it with the noise's exact density. The mean over lines is unbiased whatever
the direction and the model, and their scatter gives its error. In the analysis of structural
reliability this is known as line sampling.
"""

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.chi2.terms import Terms

CELL = 0.025  # in standard deviations
# Beyond the points that are fitted, cells widen up to this distance, for errors with heavy tails.
FURTHEST = 200.0
LINES_AT_ONCE = 32


class ToyLines:
    """Lines along `direction`, through `noise` as (line, term). `nodes` are the points to fit.

    Distances are in standard deviations, from each line's middle. A positive one adds signal.
    """

    def __init__(self, terms: Terms, noise: Floats, direction: Floats, nodes: Floats) -> None:
        self.nodes = nodes
        if not np.abs(terms.whitening @ direction).max() > 1e-9:
            direction = 1 / np.abs(terms.whitening).max(axis=0)  # without a signal any will do
        whitened = terms.whitening @ direction
        self.step = direction / np.linalg.norm(whitened)
        along = noise @ terms.whitening.T @ whitened / np.linalg.norm(whitened)
        self.middles = noise - np.outer(along, self.step)

        inner = np.linspace(nodes[0], nodes[-1], round(np.ptp(nodes) / CELL) + 1)
        outer = np.geomspace(CELL, FURTHEST, 40)
        self.edges = np.concatenate([nodes[0] - outer[::-1], inner, nodes[-1] + outer])
        centres = np.outer((self.edges[1:] + self.edges[:-1]) / 2, self.step)
        batches = np.split(self.middles, range(LINES_AT_ONCE, len(noise), LINES_AT_ONCE))
        chi2 = np.vstack([terms.chi2(each[:, None] - centres) for each in batches])
        weights = np.exp((chi2.min(axis=1, keepdims=True) - chi2) / 2) * np.diff(self.edges)
        self.weights = weights / weights.sum(axis=1, keepdims=True)
        """The probability of each cell between `edges`, as (line, cell)."""

    def values(self, expected: Floats) -> Floats:
        """The pseudo-data around these true expectations, as (line × node, term)."""
        values = expected - self.middles[:, None] + np.outer(self.nodes, self.step)
        return values.reshape(-1, len(expected))

    def on_edges(self, at_nodes: Floats, order: int) -> Floats:
        """A statistic of `values`, as (line, edge), by polynomials through the nearest nodes."""
        nodes, edges = self.nodes, self.edges.clip(self.nodes[0], self.nodes[-1])
        first = (np.searchsorted(nodes, edges) - (order + 1) // 2).clip(0, len(nodes) - order - 1)
        by_line, total = at_nodes.reshape(-1, len(nodes)), np.zeros(1)
        for own in first + np.arange(order + 1)[:, None]:
            others = first + (own - first + np.arange(1, order + 1)[:, None]) % (order + 1)
            basis = ((edges - nodes[others]) / (nodes[own] - nodes[others])).prod(axis=0)
            total = total + basis * by_line[:, own]
        return total

    def above(self, on_edges: Floats, threshold: float) -> Floats:
        """On each line, the probability that a statistic exceeds the threshold."""
        left, right = on_edges[:, :-1], on_edges[:, 1:]
        rise = np.maximum(np.abs(right - left), 1e-100)
        shares = ((np.maximum(left, right) - threshold) / rise).clip(0, 1)
        return (self.weights * shares).sum(axis=1)
