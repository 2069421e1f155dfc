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
SUBDIVISIONS = 16
ABSENT = 1e15
CROSSING_TOLERANCE = 1e-5
# Offsets from a point that matters, in units of the parameter's scale.
LADDER = np.concatenate([[0.0], 3.0 ** np.arange(-1, 14), -(3.0 ** np.arange(-1, 14))])


class Curve(NamedTuple):
    x: Floats
    y: Floats

    def subdivided(self) -> "Curve":
        """With straight steps between the nodes, and `ABSENT` for an infinite height."""
        nodes = np.arange(len(self.x))
        steps = np.arange(nodes[-1] * SUBDIVISIONS + 1) / SUBDIVISIONS
        return Curve(*(np.interp(steps, nodes, each) for each in (self.x, self.y.clip(max=ABSENT))))

    def log_areas(self, cdf: Callable[[Floats], Floats] | None = None) -> Floats:
        """ln of the integral of exp(-y / 2) between neighbouring nodes, for a straight y.

        A prior comes as its `cdf`, since its density may diverge or vanish at an end.
        """
        with np.errstate(invalid="ignore", divide="ignore"):
            fall = np.maximum(np.abs(np.diff(self.y)) / 2, 1e-12)
            shape = np.log(np.diff(cdf(self.x) if cdf else self.x) * -np.expm1(-fall) / fall)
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
            # Where a curve ends high above its minimum, the place of that end hardly matters.
            finest = np.where(floor < 4 * REACH, 1e-10, 1e-2) * np.abs(x[1:])
            halve = np.flatnonzero((is_rough | np.isinf(slope)) & (width > finest))
        if not len(halve):
            break
        middles = (x[halve] + x[halve + 1]) / 2
        y = np.insert(y, halve + 1, function(curves[halve], middles))
        curves, x = np.insert(curves, halve + 1, curves[halve]), np.insert(x, halve + 1, middles)
    cuts = np.searchsorted(curves, np.arange(1, count))
    return list(map(Curve, np.split(x, cuts), np.split(y, cuts)))


def crossings(function: Heights | None, curves: list[Curve]) -> list[dict[int, float]]:
    """Where each curve passes through zero between finite nodes, by the node before that.

    With its `function` they are exact (the Illinois form of regula falsi), and else interpolated.
    """
    brackets = [
        (index, node, *curve.x[node : node + 2], *curve.y[node : node + 2])
        for index, curve in enumerate(curves)
        for node in np.flatnonzero(np.diff(curve.y <= 0))
        if np.isfinite(curve.y[node : node + 2]).all()
    ]
    columns = np.array(brackets, float).reshape(-1, 6).T
    (owners, nodes), (a, b, at_a, at_b) = columns[:2].astype(int), columns[2:]
    x, active = b - at_b * (b - a) / (at_b - at_a), np.arange(len(a))
    for _ in range(MOST_ROUNDS):
        if not (function and len(active)):
            break
        y = np.minimum(function(owners[active], x[active]), 1e6)
        has_passed = (y <= 0) != (at_b[active] <= 0)
        a[active] = np.where(has_passed, b[active], a[active])
        at_a[active] = np.where(has_passed, at_b[active], at_a[active] / 2)
        b[active], at_b[active] = x[active], y
        active = active[np.abs(y) > CROSSING_TOLERANCE]
        x[active] = (b - at_b * (b - a) / (at_b - at_a))[active]
    found: list[dict[int, float]] = [{} for _ in curves]
    for owner, node, zero in zip(owners.tolist(), nodes.tolist(), x.tolist(), strict=True):
        found[owner][node] = zero
    return found
