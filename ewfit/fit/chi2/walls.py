"""Minima on an edge of what a model allows, along which a search by slopes cannot slide.

A model says only whether it allows a point. So one parameter is made a function of the others, by
bisection onto the edge, and chi2 is minimised in those others.
"""

import numpy as np

from ewfit.arrays import Booleans, Floats, Integers
from ewfit.fit.chi2.surface import Surface
from ewfit.stats.family.least_squares import CONVERGED
from ewfit.stats.optimise import maximise

DISTANCES = 4.0 ** np.arange(-9, 12)  # in units of a parameter's scale
BISECTIONS = 32
ROUNDS = 4
SETTLED = 1e-4


def onto_edge(surface: Surface, inputs: Floats, k: int, outwards: float) -> tuple[Floats, Floats]:
    """Column k moved to the nearest edge that lies `outwards` of allowed points, and chi2 there."""
    inputs, chi2 = inputs.copy(), surface.chi2(inputs)
    start, began_inside = inputs[:, k].copy(), np.isfinite(chi2)
    inside = np.where(began_inside, start, np.nan)
    outside = np.where(began_inside, np.nan, start)

    def probe(which: Integers, values: Floats) -> None:
        inputs[which, k] = values
        found = surface.chi2(inputs[which])
        is_in = np.isfinite(found)
        inside[which[is_in]], chi2[which[is_in]] = values[is_in], found[is_in]
        outside[which[~is_in]] = values[~is_in]

    direction = np.where(began_inside, outwards, -outwards) * surface.scales[k]
    for distance in DISTANCES:
        if len(open_ := np.flatnonzero(np.isnan(inside + outside))):
            reached = start[open_] + distance * direction[open_]
            probe(open_, reached.clip(surface.lower[k], surface.upper[k]))
    closed = np.flatnonzero(np.isfinite(inside + outside))
    for _ in range(BISECTIONS):
        probe(closed, (inside[closed] + outside[closed]) / 2)
    inputs[:, k] = np.where(np.isnan(inside), start, inside)
    return inputs, chi2


def slide(surface: Surface, inputs: Floats, free: Integers, k: int, outwards: float) -> Floats:
    others = free[free != k]

    def placed(varied: Floats, which: Integers) -> tuple[Floats, Floats]:
        moved = inputs[which]
        moved[:, others] = varied
        return onto_edge(surface, moved, k, outwards)

    ends = inputs[:, others]
    if len(others):
        box = surface.lower[others], surface.upper[others]
        ends = maximise(lambda x, which: -placed(x, which)[1] / 2, ends, *box, 40).points
    return placed(ends, np.arange(len(inputs)))[0]


def ways_out(surface: Surface, inputs: Floats, free: Integers) -> Floats:
    """How far the edge is, as (row, direction): up each free parameter, and then down each."""
    axes = np.eye(inputs.shape[1])[free] * surface.scales[free, None]
    moves = DISTANCES[:10, None, None] * np.vstack([axes, -axes])
    probes = inputs[:, None, None] + moves
    probes[..., free] = probes[..., free].clip(surface.lower[free], surface.upper[free])
    is_out = np.isinf(surface.chi2(probes))
    return np.where(is_out.any(axis=1), is_out.argmax(axis=1), np.inf)


def along_walls(
    surface: Surface, inputs: Floats, free: Integers
) -> tuple[Floats, Floats, Booleans]:
    """Carry on searches that ended at a wall. Gives the inputs, chi2, and which have settled."""
    inputs, chi2 = inputs.copy(), surface.chi2(inputs)
    active, last = np.arange(len(inputs)), np.full(len(inputs), -1)
    for round_ in range(ROUNDS):
        distances = ways_out(surface, inputs[active], free)
        # In a corner, each round follows another of the edges that meet there.
        ways = (distances + 100 * (np.arange(2 * len(free)) == last[active, None])).argmin(axis=1)
        last[active], moved = ways, inputs[active]
        for way in np.unique(ways):
            k, outwards = int(free[way % len(free)]), 1.0 if way < len(free) else -1.0
            moved[ways == way] = slide(surface, moved[ways == way], free, k, outwards)
        found = surface.descend(moved, free)
        gain = chi2[active] - found.chi2
        inputs[active[gain > 0]], chi2[active[gain > 0]] = (each[gain > 0] for each in found[:2])
        has_left = (found.outcomes == CONVERGED) & (gain > 0)
        active = active[~has_left & ((gain > SETTLED) | (round_ == 0))]
        if not len(active):
            break
    return inputs, chi2, ~np.isin(np.arange(len(inputs)), active)
