"""Makes a `Density` of a user's own Python function."""

import logging
import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats, Integers
from ewfit.compiled.pipeline import Pipeline, PythonCode, Stage, stage
from ewfit.compiled.table import FIRST_FREE_ROW, LOG_LIKELIHOOD, LOG_PRIOR
from ewfit.errors import InputError
from ewfit.stats.density import Density, ProperPrior

logger = logging.getLogger(__name__)

LogDensity = Callable[[Floats], float]

function: LogDensity  # bound by `specialise`


def call_in_each_lane(table: Floats, n: int, rows: Integers, _: Floats) -> None:
    point = np.empty(rows.shape[1])
    for lane in range(n):
        if table[LOG_PRIOR, lane] > -math.inf:
            for i in range(len(point)):
                point[i] = table[rows[0, i], lane]
            try:
                table[LOG_LIKELIHOOD, lane] = function(point)  # noqa: F821
            except Exception:
                table[LOG_LIKELIHOOD, lane] = math.nan


@stage
def inside_bounds(table: Floats, n: int, rows: Integers, bounds: Floats) -> None:
    """Rule out the points that are not between the two rows of `bounds`."""
    for i in range(rows.shape[1]):
        for lane in range(n):
            if not bounds[0, i] <= table[rows[0, i], lane] <= bounds[1, i]:
                table[LOG_PRIOR, lane] = -math.inf


def function_stage(log_density: LogDensity, rows: Integers) -> Stage:
    """The stage that calls `log_density`: compiled, if Numba can compile it."""
    from ewfit.compiled.compiler import compile_stage, specialise
    from ewfit.compiled.user_code import NotCompilable, compiling, jit_with_helpers

    def call_in_python(table: Floats, n: int) -> None:
        for lane in np.flatnonzero(table[LOG_PRIOR, :n] > -math.inf):
            table[LOG_LIKELIHOOD, lane] = np.asarray(log_density(table[rows, lane]), float).item()

    try:
        with compiling():
            loop = specialise(call_in_each_lane, "", function=jit_with_helpers(log_density))
            return Stage(compile_stage(loop, None), rows[None])
    except NotCompilable:
        logger.info("Numba cannot compile the log-density, so it runs in Python, more slowly.")
        return Stage(PythonCode(call_in_python, FIRST_FREE_ROW + len(rows)))


def assemble(
    log_density: LogDensity,
    names: Sequence[str],
    bounds: Floats,
    prior: ProperPrior | None,
    start: Floats | None,
) -> Density:
    def explain(point: dict[str, float]) -> None:
        """Compiled code turns an exception into a NaN. In Python it is raised again."""
        try:
            with np.errstate(all="ignore"):
                log_density(np.array(list(point.values())))
        except Exception as error:
            error.add_note(f"raised by the log-density at {point}")
            raise

    rows = FIRST_FREE_ROW + np.arange(len(names))
    first = prior.stages(rows.tolist()) if prior else [inside_bounds(rows, bounds)]
    pipeline = Pipeline([*first, function_stage(log_density, rows)], FIRST_FREE_ROW + len(names))
    return Density(tuple(names), pipeline, rows, bounds[0], bounds[1], prior, start, explain)


def density_from_function(
    log_density: LogDensity,
    start: ArrayLike,
    names: Sequence[str] | None = None,
    lower: ArrayLike = -math.inf,
    upper: ArrayLike = math.inf,
) -> Density:
    """The density with logarithm ``log_density(x)``, up to a constant, for a one-dimensional x.

    The function is never called outside `lower` and `upper`, and may return minus infinity.
    """
    start = np.array(start, float, ndmin=1)
    names = names or [f"x{i}" for i in range(len(start))]
    bounds = np.array([np.broadcast_to(bound, start.shape) for bound in (lower, upper)], float)
    if start.shape != (len(names),) or len(set(names)) < len(names):
        raise InputError(f"the start needs one number for each of the distinct names {names}")
    if not np.all((bounds[0] <= start) & (start <= bounds[1]) & (bounds[0] < bounds[1])):
        raise InputError(f"the start {start.tolist()} must lie between the bounds")
    return assemble(log_density, names, bounds, None, start)


def density_from_likelihood(
    log_likelihood: LogDensity, prior: ProperPrior, start: ArrayLike | None = None
) -> Density:
    """The posterior, whose evidence is meaningful if the likelihood is normalised."""
    bounds = np.array([prior.lower, prior.upper], float)
    first = None if start is None else np.array(start, float, ndmin=1)
    return assemble(log_likelihood, prior.names, bounds, prior, first)
