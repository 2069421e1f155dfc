"""Many curves like chi2 along one parameter, traced together on nodes that follow their dips."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats, Integers

Heights = Callable[[Integers, Floats], Floats]
"""``function(curves, x)``: each of these curves at its x. Infinite where it has no value."""

# A stretch that stays this far above a curve's minimum holds no probability worth counting.
REACH = 25.0
MOST_ROUNDS = 24
# Offsets from a point that matters, in units of the parameter's scale.
LADDER = np.concatenate([[0.0], 3.0 ** np.arange(-1, 14), -(3.0 ** np.arange(-1, 14))])


class Curve(NamedTuple):
    x: Floats
    y: Floats

    def log_areas(self) -> Floats:
        """ln of the integral of exp(-y / 2) between neighbouring nodes, for a straight y."""
        with np.errstate(invalid="ignore", divide="ignore"):
            fall = np.maximum(np.abs(np.diff(self.y)) / 2, 1e-12)
            shape = np.log(np.diff(self.x) * -np.expm1(-fall) / fall)
            return np.fmax(shape - np.minimum(self.y[1:], self.y[:-1]) / 2, -np.inf)


def first_nodes(centres: Floats, scale: float, shared: Floats) -> Floats:
    """For each curve, a ladder around its centre and the `shared` nodes, which span the range."""
    ladders = np.clip(centres[:, None] + scale * LADDER, shared.min(), shared.max())
    return np.hstack([ladders, np.tile(shared, (len(centres), 1))])


def trace(function: Heights, nodes: Floats, tolerance: float) -> list[Curve]:
    """From `nodes`, as (curve, node), until a straight line is within `tolerance` near the minima.

    Steps are also halved beside each dip that might be deep, and where a curve ends.
    """
    count = len(nodes)
    nodes = np.sort(nodes, axis=1)
    is_new = np.diff(nodes, axis=1, prepend=-np.inf) > 1e-12 * np.abs(nodes)
    curves, x = np.nonzero(is_new)[0], nodes[is_new]
    y = function(curves, x)
    for _ in range(MOST_ROUNDS):
        lowest = np.minimum.reduceat(y, np.searchsorted(curves, np.arange(count)))[curves]
        with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
            height, width = y - lowest, np.where(np.diff(curves), np.nan, np.diff(x))
            slope = np.diff(y) / width
            bend = np.abs(np.diff(slope) / (width[1:] + width[:-1]))
            bend = np.pad(np.where(np.isfinite(bend), bend, 0.0), 1)
            sag = np.maximum(bend[1:], bend[:-1]) * width**2 / 4
            floor = np.maximum(np.minimum(height[1:], height[:-1]) - 4 * sag, 0)
            is_rough = (floor < REACH) & (sag > tolerance * np.exp(floor / 4))
            halve = np.flatnonzero((is_rough | np.isinf(slope)) & (width > 1e-10 * np.abs(x[1:])))
        if not len(halve):
            break
        middles = (x[halve] + x[halve + 1]) / 2
        y = np.insert(y, halve + 1, function(curves[halve], middles))
        curves, x = np.insert(curves, halve + 1, curves[halve]), np.insert(x, halve + 1, middles)
    cuts = np.searchsorted(curves, np.arange(1, count))
    return list(map(Curve, np.split(x, cuts), np.split(y, cuts)))
