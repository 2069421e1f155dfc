"""Least squares inside a box, for many problems that share one pipeline of residuals.

It is the method of Levenberg and Marquardt, with a problem in each lane, so that the differences
and the linear algebra vectorise over problems. A pipeline gives -chi2 / 2 as its log-likelihood.
"""

import math
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.compiled.formula import formula, routine, sqrt
from ewfit.compiled.pipeline import kernel, run_stages
from ewfit.compiled.table import BLOCK, LOG_LIKELIHOOD, LOG_PRIOR, STRIDE

# How a search ended. One is AT_WALL if it ran into points without a chi2.
SEARCHING, CONVERGED, AT_WALL, NO_START = range(4)
# The columns of `Search.axes`. A curved parameter also gets a second derivative, since the slope
# alone says nothing where it vanishes, as that of a squared coupling does.
LOWER, UPPER, SCALE, IS_CURVED = range(4)
# The columns of `Search.state`.
CHI2, DAMPING, IDLE, OUTCOME = range(4)
# The rows of `LaneArrays.lanes`.
START, LOWEST, LENGTH, FORECAST, WALL, WEIGHT, BEND = range(7)

STEP = 1e-3  # of a parameter's scale
LEAST_DAMPING, TRUSTED_DAMPING = 1e-11, 1e-6
TOLERANCE = 1e-7
# After a step that gained less than this, and as much as was forecast, a hundredth is left.
LAST_GAIN = 1e-4
PATIENCE = 6
BACKTRACKS = 4
MOST_ITERATIONS = 300
STIFF = 1e14  # holds a parameter on its bound
LARGEST_JACOBIAN = 2**22  # floats


class Search(NamedTuple):
    """`inputs`, as (problem, column), go to the table's `rows`. The `free` columns are varied.

    The residuals are in `terms` rows from `first_term`. `curvatures` is empty, or takes half the
    Hessian of chi2 for each problem, in its lower triangle.
    """

    program: Integers
    table: Floats
    rows: Integers
    first_term: int
    terms: int
    free: Integers
    axes: Floats
    inputs: Floats
    state: Floats
    curvatures: Floats


class LaneArrays(NamedTuple):
    """The last axis runs over lanes. `used` says which slopes are not zero in every lane."""

    point: Floats
    gradient: Floats
    step: Floats
    stiffness: Floats
    target: Floats
    curvature: Floats
    factor: Floats
    residuals: Floats
    slopes: Floats
    used: Floats
    lanes: Floats


@formula
def chi2_at(table: Floats, lane: int) -> float:
    chi2 = -2 * (table[LOG_PRIOR, lane] + table[LOG_LIKELIHOOD, lane])
    return chi2 if chi2 < math.inf else math.inf


@routine
def differentiate(search: Search, work: LaneArrays, k: int, n: int) -> None:
    """The residuals' slopes in parameter k, from one step, or two if it is curved."""
    table, x, h = search.table, work.point[k], work.step[k]
    row, axis = table[search.rows[search.free[k]]], search.axes[k]
    weight, bend, blocked = work.lanes[WEIGHT], work.lanes[BEND], work.lanes[LENGTH]
    for lane in range(n):
        size = max(STEP * axis[SCALE], 1e-9 * abs(x[lane]))
        if axis[LOWER] > 0:  # a mass may be far below the scale that it had at the best fit
            size = min(size, 1e-4 * x[lane])
        size = min(size, (axis[UPPER] - axis[LOWER]) / 4)
        h[lane] = (x[lane] + (size if x[lane] + 2 * size <= axis[UPPER] else -size)) - x[lane]
        bend[lane] = blocked[lane] = 0.0
    for multiple in range(1, 2 + int(axis[IS_CURVED])):
        for lane in range(n):
            row[lane] = x[lane] + multiple * h[lane]
        run_stages(search.program, table, n)
        for lane in range(n):
            blocked[lane] += chi2_at(table, lane) == math.inf
            weight[lane] = 1 / h[lane]
        for i in range(search.terms):
            moved, base, slope = table[search.first_term + i], work.residuals[i], work.slopes[k, i]
            if multiple == 1:
                for lane in range(n):
                    slope[lane] = (moved[lane] - base[lane]) * weight[lane]
            else:
                for lane in range(n):
                    second = (moved[lane] - base[lane]) * weight[lane] - 2 * slope[lane]
                    slope[lane] -= second / 2
                    bend[lane] += base[lane] * second * weight[lane]
    gradient = work.gradient[k]
    for lane in range(n):
        row[lane], gradient[lane] = x[lane], 0.0
        work.curvature[k, k, lane] = max(bend[lane], 0.0)
        if blocked[lane]:
            work.lanes[WALL, lane], work.curvature[k, k, lane] = 1.0, 0.0
            for i in range(search.terms):
                work.slopes[k, i, lane] = 0.0
    for i in range(search.terms):
        base, slope, count = work.residuals[i], work.slopes[k, i], 0
        for lane in range(n):
            gradient[lane] += slope[lane] * base[lane]
            count += slope[lane] != 0
        work.used[k, i] = count
    for j in range(k + 1):
        entry = work.curvature[k, j]
        for lane in range(n if j < k else 0):
            entry[lane] = 0.0
        for i in range(search.terms):
            if work.used[k, i] and work.used[j, i]:
                own, other = work.slopes[k, i], work.slopes[j, i]
                for lane in range(n):
                    entry[lane] += own[lane] * other[lane]


@routine
def subtract_product(target: Floats, first: Floats, second: Floats, n: int) -> None:
    for lane in range(n):
        target[lane] -= first[lane] * second[lane]


@routine
def solve(work: LaneArrays, size: int, n: int) -> None:
    """The step, by Cholesky's method. `stiffness` pulls it to `target`. Pivots are inverted."""
    factor, step = work.factor, work.step
    for k in range(size):
        for j in range(k + 1):
            entry, given, pivot = factor[k, j], work.curvature[k, j], factor[j, j]
            for lane in range(n):
                entry[lane] = given[lane]
            for i in range(j):
                subtract_product(entry, factor[k, i], factor[j, i], n)
            if j < k:
                for lane in range(n):
                    entry[lane] *= pivot[lane]
        pivot, stiffness, target = factor[k, k], work.stiffness[k], work.target[k]
        for lane in range(n):
            pivot[lane] = 1 / sqrt(max(pivot[lane], 0.0) + stiffness[lane])
            step[k, lane] = stiffness[lane] * target[lane] - work.gradient[k, lane]
        for j in range(k):
            subtract_product(step[k], factor[k, j], step[j], n)
        for lane in range(n):
            step[k, lane] *= pivot[lane]
    for k in range(size - 1, -1, -1):
        for j in range(k + 1, size):
            subtract_product(step[k], factor[j, k], step[j], n)
        for lane in range(n):
            step[k, lane] *= factor[k, k, lane]


@routine
def propose(search: Search, work: LaneArrays, problems: Integers, n: int) -> None:
    """A damped step. What presses on a bound is held, and so is the first to reach one."""
    size, axes = len(search.free), search.axes
    for k in range(size):
        for lane in range(n):
            x, slope = work.point[k, lane], work.gradient[k, lane]
            presses = (x <= axes[k, LOWER] and slope >= 0) or (x >= axes[k, UPPER] and slope <= 0)
            weight = STIFF if presses else search.state[problems[lane], DAMPING]
            work.stiffness[k, lane] = weight * (work.curvature[k, k, lane] + axes[k, SCALE] ** -2)
            work.target[k, lane] = 0.0
    for _ in range(size + 1):
        solve(work, size, n)
        is_inside = True
        for lane in range(n):
            first, share = -1, 1 - 1e-9
            for k in range(size):
                x, step = work.point[k, lane], work.step[k, lane]
                room = (axes[k, UPPER] if step > 0 else axes[k, LOWER]) - x
                is_held = work.stiffness[k, lane] * axes[k, SCALE] ** 2 >= STIFF / 2
                if abs(room) < share * abs(step) and not is_held:
                    first, share = k, room / step
            if first >= 0:
                is_inside = False
                work.target[first, lane] = share * work.step[first, lane] * (1 + 1e-9)
                own = work.curvature[first, first, lane] + axes[first, SCALE] ** -2
                work.stiffness[first, lane] = STIFF * own
        if is_inside:
            break


@routine
def descend(search: Search, work: LaneArrays, problems: Integers, n: int) -> None:
    """Take the longest of a few shares of the step that lowers chi2."""
    lanes, axes, length = work.lanes, search.axes, 1.0
    for lane in range(n):
        lanes[LENGTH, lane] = lanes[FORECAST, lane] = 0.0
    for k in range(len(search.free)):
        subtract_product(lanes[FORECAST], work.gradient[k], work.step[k], n)
    for _ in range(BACKTRACKS):
        for k in range(len(search.free)):
            row, x, step = search.table[search.rows[search.free[k]]], work.point[k], work.step[k]
            for lane in range(n):
                row[lane] = min(max(x[lane] + length * step[lane], axes[k, LOWER]), axes[k, UPPER])
        run_stages(search.program, search.table, n)
        waiting = 0
        for lane in range(n):
            if lanes[LENGTH, lane] == 0 and lanes[START, lane] < math.inf:
                chi2 = chi2_at(search.table, lane)
                if chi2 < lanes[START, lane]:
                    lanes[LENGTH, lane], lanes[LOWEST, lane] = length, chi2
                    for column in search.free:
                        moved = search.table[search.rows[column], lane]
                        search.inputs[problems[lane], column] = moved
                elif abs(lanes[FORECAST, lane]) > TOLERANCE:
                    waiting += 1
                    lanes[WALL, lane] += chi2 == math.inf
        if not waiting:
            break
        length /= 4


@routine
def judge(state: Floats, lanes: Floats, lane: int) -> None:
    """Update one problem's state after an iteration."""
    chi2, forecast, length = lanes[LOWEST, lane], lanes[FORECAST, lane], lanes[LENGTH, lane]
    gain, tolerance = lanes[START, lane] - chi2, TOLERANCE + 1e-12 * chi2
    is_wall = lanes[WALL, lane] > 0
    is_sound = state[DAMPING] <= TRUSTED_DAMPING and not is_wall
    is_last = 0 <= forecast < LAST_GAIN and abs(gain - forecast) < 0.1 * forecast + tolerance
    state[CHI2] = chi2
    # The sign remembers a wall, which the shorter steps that follow may no longer reach.
    idle = abs(state[IDLE]) + 1 if gain < (1e-3 if is_wall else tolerance) else 0.0
    state[IDLE] = -idle if is_wall or state[IDLE] < 0 else idle
    if length == 1 and gain > forecast / 4:
        state[DAMPING] = max(state[DAMPING] / 30, LEAST_DAMPING)
    else:
        state[DAMPING] = min(max(state[DAMPING] * (4 if length else 100), 1e-5), 1e8)
    if chi2 == math.inf:
        state[OUTCOME] = NO_START
    elif is_sound and is_last:
        state[OUTCOME] = CONVERGED
    elif idle >= PATIENCE:
        state[OUTCOME] = AT_WALL if state[IDLE] < 0 else CONVERGED


@kernel
def iterate(search: Search, work: LaneArrays, active: Integers) -> None:
    table, size, count = search.table, len(search.free), len(active)
    width = min(BLOCK, work.point.shape[1])
    for _ in range(MOST_ITERATIONS):
        remaining = 0
        for first in range(0, count, width):
            n, problems = min(width, count - first), active[first:]
            for lane in range(n):
                for column in range(len(search.rows)):
                    table[search.rows[column], lane] = search.inputs[problems[lane], column]
                for k in range(size):
                    work.point[k, lane] = search.inputs[problems[lane], search.free[k]]
            run_stages(search.program, table, n)
            for lane in range(n):
                work.lanes[START, lane] = work.lanes[LOWEST, lane] = chi2_at(table, lane)
                work.lanes[WALL, lane] = 0.0
            for i in range(search.terms):
                for lane in range(n):
                    work.residuals[i, lane] = table[search.first_term + i, lane]
            for k in range(size):
                differentiate(search, work, k, n)
            propose(search, work, problems, n)
            descend(search, work, problems, n)
            for lane in range(n):
                problem = problems[lane]
                judge(search.state[problem], work.lanes, lane)
                if search.state[problem, OUTCOME] == SEARCHING:
                    active[remaining] = problem
                    remaining += 1
                for k in range(size if len(search.curvatures) else 0):
                    for j in range(k + 1):
                        search.curvatures[problem, k, j] = work.curvature[k, j, lane]
        count = remaining
        if not count:
            break


def least_squares(search: Search) -> None:
    """Move each problem's free inputs to a local minimum, and fill in its state."""
    size, terms, count = len(search.free), search.terms, len(search.inputs)
    lanes = min(count, STRIDE, max(8, LARGEST_JACOBIAN // (1 + size * (size + terms))))
    shapes: list[tuple[int, ...]] = [(size, lanes)] * 5 + [(size, size, lanes)] * 2
    shapes += [(terms, lanes), (size, terms, lanes), (size, terms), (BEND + 1, lanes)]
    work = LaneArrays._make(map(np.empty, shapes))
    search.state[:] = 0.0, LEAST_DAMPING, 0.0, SEARCHING
    if count:
        iterate(search, work, np.arange(count))
