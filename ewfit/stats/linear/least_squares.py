"""Gauss-Newton descents in a box. A step takes d + 1 evaluations, where Newton's takes d²."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats

Residuals = Callable[[Floats], Floats]
"""From (point, parameter) to (point, residual). A point that is ruled out has NaN."""

# In widths. In a linear parameter the secant is the exact slope, whatever its length.
STEP = 1e-5
LENGTHS = 2.0 ** -np.array([0, 1, 2, 3, 5, 7, 10])
# A density need not be defined on the bound itself. In widths.
MARGIN = 1e-12
MOST_CLIPPINGS = 8


class Descent(NamedTuple):
    point: Floats
    chi2: float
    is_at_rest: bool


def slopes_at(residuals: Residuals, point: Floats, steps: Floats, box: Floats) -> Floats:
    """Forward differences, away from the nearer wall, as (residual, parameter)."""
    steps = np.where(box[1] - point > point - box[0], steps, -steps)
    values = residuals(np.vstack([point, point + np.diag(steps)]))
    if (failed := np.isnan(values[1:]).any(axis=1)).any():
        steps[failed] *= -1
        values[1:][failed] = residuals(point + np.diag(steps)[failed])
    return np.nan_to_num((values[1:] - values[0]).T / steps)


def cautious_step(slopes: Floats, residuals: Floats, room: Floats) -> Floats:
    """Minimises chi2 + |step|², holding each parameter at the wall that it runs into."""
    gradient = residuals @ slopes
    is_free = np.where(gradient > 0, -room[0], room[1]) > 0
    step = np.zeros(len(gradient))
    for _ in range(MOST_CLIPPINGS):
        free, left = slopes[:, is_free], residuals + slopes[:, ~is_free] @ step[~is_free]
        # The ridge grows where rounding would swallow it.
        gram = free @ free.T
        gram += np.diag(1 + 1e-13 * np.diagonal(gram))
        step[is_free] = -np.linalg.solve(gram, left) @ free
        is_inside = (step >= room[0]) & (step <= room[1])
        step, is_free = np.clip(step, *room), is_free & is_inside
        if is_inside.all():
            break
    return step


def exact_step(slopes: Floats, residuals: Floats, room: Floats) -> Floats:
    """Minimises chi2 (Stark and Parker, Comput. Stat. 10 (1995) 129)."""
    from scipy.optimize import lsq_linear

    # A slight ridge keeps flat directions from running to the walls on the slopes' rounding.
    d = slopes.shape[1]
    rows, wanted = np.vstack([slopes, 1e-3 * np.eye(d)]), np.append(-residuals, np.zeros(d))
    return np.asarray(lsq_linear(rows, wanted, tuple(room), "bvls", max_iter=10 * d).x)


def descend(
    residuals: Residuals,
    start: Floats,
    box: Floats,
    widths: Floats,
    solve: Callable[[Floats, Floats, Floats], Floats],
    least_gain: float,
    most_steps: int = 40,
) -> Descent:
    """Lower the sum of squares between the rows of `box`. `solve` works in units of `widths`."""
    box = box + MARGIN * widths * np.array([[1], [-1]])
    point = np.clip(start, *box)
    current = residuals(point[None])[0]
    chi2 = float(current @ current)
    if not chi2 < np.inf:
        return Descent(point, np.inf, False)
    for _ in range(most_steps):
        slopes = slopes_at(residuals, point, STEP * widths, box) * widths
        step = widths * solve(slopes, current, (box - point) / widths)
        trials = np.clip(point + LENGTHS[:, None] * step, *box)
        # Along a curved valley a long step leaves the floor, so each is also brought back to it.
        values = residuals(trials)
        if not (values[0] @ values[0] < chi2) and np.isfinite(values).all():
            back = [
                cautious_step(slopes, value, (box - trial) / widths)
                for trial, value in zip(trials, values, strict=True)
            ]
            mended = np.clip(trials + widths * np.array(back), *box)
            trials, values = np.vstack([trials, mended]), np.vstack([values, residuals(mended)])
        sums = np.nan_to_num((values**2).sum(axis=1), nan=np.inf)
        best = sums.argmin()
        gain = chi2 - sums[best]
        if gain > 0:
            point, current, chi2 = trials[best], values[best], float(sums[best])
        if gain < least_gain:
            return Descent(point, chi2, True)
    return Descent(point, chi2, False)
