"""How far a profile reaches beyond the posterior: to the SM's value, or as far as is asked."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from ewfit.analyses.posteriors.scales import AxisScale
from ewfit.analyses.profile.curves import POINTS
from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.fit.statements.decoupling import MASS_UNITS
from ewfit.physics.model import Model
from ewfit.physics.standard_model.parameters import is_new_physics
from ewfit.stats.summaries.intervals import Interval

Ranges = Mapping[str, Interval]
"""For some quantities, the lowest and the highest value to scan."""

POINTS_TO_SM = 30


def standard_value(model: Model, name: str) -> float | None:
    """Of a new-physics parameter or shift. The default of a new particle's mass is none."""
    if name in model.own_shifts:
        return 0.0
    if (parameter := model.parameters.get(name)) is None or not is_new_physics(name):
        return None
    is_mass = parameter.unit in MASS_UNITS and parameter.default > 0
    return parameter.default if parameter.has_sm_value and not is_mass else None


def check_ranges(model: Model, names: Sequence[str], ranges: Ranges) -> None:
    for name, (low, high) in ranges.items():
        if name not in names:
            raise InputError(f"{name} is given a range, but the profile is of {', '.join(names)}")
        if not -math.inf < low < high < math.inf:
            raise InputError(f"the range of {name} needs two finite ends, the lower one first")
        if (each := model.parameters.get(name)) and not each.low <= low < high <= each.high:
            raise InputError(
                f"{name} is {each.beyond_range} outside {each.low:g} to {each.high:g}; "
                "ask for a range within that"
            )


def spaced(ends: Sequence[float] | Floats, scale: AxisScale, count: int = POINTS) -> Floats:
    first, last = scale.place(ends)
    values = scale.value(np.linspace(first, last, count))
    values[[0, -1]] = ends
    return values


def extended(
    grid: Floats, scale: AxisScale, asked: Interval | None, sm: float | None, bounds: Interval
) -> Floats:
    """The values to show, with those of the `grid` that resolves the intervals."""
    if asked:
        even = spaced(asked, scale)
        # Where the grid is the finer of the two, it alone serves.
        is_finer = np.ptp(scale.place(grid)) < np.ptp(scale.place(asked))
        own = grid[(asked[0] < grid) & (grid < asked[1]) & is_finer]
        is_kept = (even < grid[0]) | (even > grid[-1]) | (not is_finer)
        return np.union1d([*asked, *even[is_kept]], own)
    if sm is None or scale.is_log or grid[0] <= sm <= grid[-1]:
        return grid
    end, other = (grid[0], grid[-1]) if sm < grid[0] else (grid[-1], grid[0])
    count = min(POINTS_TO_SM, 2 + int(abs(sm - end) / np.ptp(grid) * len(grid)))
    # The curve rises as far on its other side.
    mirrored = spaced([other, np.clip(other + end - sm, *bounds)], scale, count)
    return np.unique(np.concatenate([grid, spaced([sm, end], scale, count), mirrored]))
