"""Newton's method inside a box, from many starting points at once.

Derivatives are finite differences, whose steps follow the function's own curvature: nothing needs
scaling, and one iteration for all the starts costs two vectorised calls. SciPy's minimisers take
one start and one point at a time, which for a compiled density is a hundred times slower.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Booleans, Floats, Integers

Objective = Callable[[Floats, Integers], Floats]
"""``function(points, which)``: a value for each row of `points`, which belongs to start `which`.

It is on the scale of a log-density, and may be minus infinity.
"""

# A step's second difference aims at this: well above rounding, well inside the quadratic region.
SECOND_DIFFERENCE = 1e-3
STEP_LENGTHS = 2.0 ** np.array([4, 2, 1, 0, -1, -2, -3, -4, -6, -8, -11])
# Without curvature a Newton step has no scale, so these many difference steps are tried as well.
PLAIN_LENGTHS = np.array([1.0, 8.0, 64.0, 512.0])
TOLERANCE = 1e-7
# A start is at rest after so many iterations without gain, or one if its differences were sound.
PATIENCE = 5
CREEPING_STEPS = 3
# Bounds the memory of one call, in floats.
LARGEST_CALL = 2**21


class Maxima(NamedTuple):
    """Where each start ended. `curvatures` are minus the Hessians."""

    points: Floats
    values: Floats
    gradients: Floats
    curvatures: Floats
    converged: Booleans


def evaluate(function: Objective, points: Floats, which: Integers) -> Floats:
    """The function on points given as (start, point, parameter)."""
    starts, each, dimension = points.shape
    return function(points.reshape(-1, dimension), np.repeat(which, each)).reshape(starts, each)


def differences(
    function: Objective, centres: Floats, steps: Floats, which: Integers
) -> tuple[Floats, Floats]:
    """Gradient and curvature, in units of the steps. Not finite where the support ends."""
    dimension = centres.shape[1]
    axes = np.eye(dimension)
    i, j = np.triu_indices(dimension, 1)
    half = np.vstack([axes, axes[i] + axes[j]])
    stencil = np.vstack([np.zeros(dimension), half, -half])
    values = evaluate(function, centres[:, None] + steps[:, None] * stencil, which)
    with np.errstate(invalid="ignore"):
        forward, backward = np.split(values[:, 1:] - values[:, :1], 2, axis=1)
        second = -(forward + backward)
        curvature = np.where(axes, second[:, :dimension, None], 0.0)
        mixed = (second[:, dimension:] - second[:, i] - second[:, j]) / 2
        curvature[:, i, j] = curvature[:, j, i] = mixed
        return (forward - backward)[:, :dimension] / 2, curvature


def step_change(gradient: Floats, curvature: Floats, values: Floats) -> Floats:
    """The factor by which each step should change. Rounding errors grow with the value."""
    size = np.abs(values[:, None])
    second = np.abs(np.diagonal(curvature, axis1=1, axis2=2)) / (SECOND_DIFFERENCE + 1e-7 * size)
    excess = np.maximum(np.sqrt(second), np.abs(gradient) / (0.1 + 0.01 * size))
    return np.where(np.isfinite(excess), 1 / np.clip(excess, 1e-2, 1e4), 0.1)


def newton_direction(
    gradient: Floats, curvature: Floats, at_lower: Booleans, at_upper: Booleans
) -> Floats:
    """An uphill direction that leaves alone the parameters that press against a bound."""
    held = (at_lower & (gradient <= 0)) | (at_upper & (gradient >= 0))
    while True:
        free = ~held
        eigenvalues, vectors = np.linalg.eigh(curvature * (free[:, :, None] & free[:, None, :]))
        # The absolute value turns the pull of a saddle point into a push.
        stiffness = np.maximum(np.abs(eigenvalues), 1e-9 * SECOND_DIFFERENCE)
        along = np.einsum("sij,si->sj", vectors, gradient * free) / stiffness
        direction = np.einsum("sij,sj->si", vectors, along) * free
        outwards = (at_lower & (direction < 0)) | (at_upper & (direction > 0))
        if not outwards.any():
            return direction
        held |= outwards


def line_search(
    function: Objective,
    points: Floats,
    direction: Floats,
    steps: Floats,
    box: Floats,
    which: Integers,
) -> tuple[Floats, Floats]:
    """The best of several step lengths, among them the one that just reaches a bound."""
    plain = PLAIN_LENGTHS / np.maximum(np.abs(direction).max(axis=1, keepdims=True), 1)
    direction = direction * steps
    with np.errstate(divide="ignore", invalid="ignore"):
        room = np.where(direction > 0, box[1] - points, points - box[0]) / np.abs(direction)
    to_bound = np.fmin.reduce(room, axis=1, initial=STEP_LENGTHS[0]) * (1 + 1e-9)
    lengths = np.column_stack([np.tile(STEP_LENGTHS, (len(points), 1)), plain, to_bound])
    trials = np.clip(points[:, None] + lengths[:, :, None] * direction[:, None], *box)
    values = evaluate(function, trials, which)
    best = np.arange(len(points)), values.argmax(axis=1)
    return trials[best], values[best]


def climb(
    function: Objective, found: Maxima, steps: Floats, box: Floats, which: Integers
) -> tuple[Booleans, Booleans]:
    """One iteration for the starts `which`, in place.

    Says which of them gained nothing, and which had difference steps of about the right size.
    """
    points, values, step = found.points[which], found.values[which], steps[which]
    centres = np.clip(points, box[0] + 1.01 * step, box[1] - 1.01 * step)
    gradient, curvature = differences(function, centres, step, which)
    change = step_change(gradient, curvature, values)
    # Where the stencil left the support, the last derivatives that were finite still serve.
    area = step[:, :, None] * step[:, None, :]
    curvature = np.where(np.isfinite(curvature), curvature, found.curvatures[which] * area)
    gradient = gradient - np.einsum("sij,sj->si", curvature, (points - centres) / step)
    at_edge = ~np.isfinite(gradient)
    gradient = np.where(at_edge, found.gradients[which] * step, gradient)
    found.gradients[which], found.curvatures[which] = gradient / step, curvature / area

    direction = newton_direction(
        gradient, curvature, at_edge | (points <= box[0]), at_edge | (points >= box[1])
    )
    better, better_values = line_search(function, points, direction, step, box, which)
    gain = better_values - values
    found.points[which[gain > 0]] = better[gain > 0]
    found.values[which[gain > 0]] = better_values[gain > 0]

    smallest, largest = 1e-13 * np.abs(points) + 1e-100, np.minimum(1e-2 * (box[1] - box[0]), 1e50)
    steps[which] = np.clip(step * change, np.minimum(smallest, largest), largest)
    step_was_right = (np.abs(np.log(steps[which] / step)) < np.log(5)).all(axis=1)
    return gain < TOLERANCE + 1e-12 * np.abs(values), step_was_right


def maximise(
    function: Objective,
    starts: ArrayLike,
    lower: ArrayLike = -np.inf,
    upper: ArrayLike = np.inf,
    iterations: int = 100,
    creep: float = 0.0,
) -> Maxima:
    """Climb from each row of `starts` to a local maximum, between `lower` and `upper`.

    A start at which the function is minus infinity stays where it is, and has not converged. One
    that gains less than `creep` in `CREEPING_STEPS` is on a level ridge, and at rest.
    """
    points = np.array(starts, float, ndmin=2)
    count, dimension = points.shape
    box = np.array([np.broadcast_to(bound, dimension) for bound in (lower, upper)], float)
    width = box[1] - box[0]
    # A density need not be defined on the bound itself.
    box += np.array([[1], [-1]]) * 1e-13 * np.where(np.isfinite(width), width, 1.0)
    points = np.clip(points, *box)
    found = Maxima(
        points,
        np.array(function(points, np.arange(count)), float),
        np.zeros((count, dimension)),
        np.zeros((count, dimension, dimension)),
        np.full(count, dimension == 0),
    )
    steps = 1e-4 * np.minimum(width, np.abs(points) + 1e-2)
    idle = np.zeros(count, np.int64)
    group = max(1, LARGEST_CALL // (dimension + 1) ** 3)
    earlier = np.full((CREEPING_STEPS, count), -np.inf)
    for iteration in range(iterations):
        earlier[iteration % CREEPING_STEPS] = found.values
        climbing = np.flatnonzero(~found.converged & np.isfinite(found.values))
        if not len(climbing):
            break
        for first in range(0, len(climbing), group):
            which = climbing[first : first + group]
            is_idle, step_was_right = climb(function, found, steps, box, which)
            idle[which] = (idle[which] + 1) * is_idle
            found.converged[which] = (is_idle & step_was_right) | (idle[which] >= PATIENCE)
            if creep:
                gains = found.values[which] - earlier[(iteration + 1) % CREEPING_STEPS, which]
                found.converged[which] |= gains < creep
    return found
