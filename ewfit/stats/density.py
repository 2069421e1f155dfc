"""A log-density in the form that samplers, optimisers and the evidence all work on."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, NoReturn, Protocol

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats, Integers
from ewfit.compiled.calls import raise_failure
from ewfit.compiled.formula import formula, routine
from ewfit.compiled.pipeline import Pipeline, Stage, copy_lanes, run_stages
from ewfit.compiled.table import LOG_LIKELIHOOD, LOG_PRIOR
from ewfit.errors import InputError


class DensityError(InputError):
    """The log-density is NaN or plus infinity at `point`."""

    point: dict[str, float]


class Drawable(Protocol):
    """What a density needs of its normalised prior."""

    def sample(self, rng: np.random.Generator, n: int) -> Floats:
        """Independent draws, as (point, parameter)."""


class ProperPrior(Drawable, Protocol):
    """A normalised prior from which a density can be made."""

    @property
    def names(self) -> tuple[str, ...]: ...

    @property
    def lower(self) -> Floats: ...

    @property
    def upper(self) -> Floats: ...

    def stages(self, rows: Sequence[int]) -> list[Stage]:
        """Stages that add the log-density to `LOG_PRIOR`, given each parameter's row."""


class Target(NamedTuple):
    """A density as compiled code sees it. The table is scratch space for one thread."""

    program: Integers
    table: Floats
    rows: Integers


@dataclass(frozen=True, eq=False)
class Density:
    """Log-prior plus log-likelihood, as a pipeline that reads each parameter from its row.

    Points are arrays whose last axis runs over `names`.
    """

    names: tuple[str, ...]
    pipeline: Pipeline
    rows: Integers
    lower: Floats
    upper: Floats
    prior: Drawable | None = None
    start: Floats | None = None
    """Where to begin. With a proper prior it is only one more guess; without one it is required."""
    explain: Callable[[dict[str, float]], None] | None = None
    """Called at a point with a NaN density, to raise a better error if it knows one."""
    is_familiar: bool = False
    """Its kind is known to have wide basins, so fewer fresh starts check the search for modes."""
    softer: tuple["Density", ...] = ()
    """Forms of it whose sharp edges are ever less blurred. Climbs pass through these first."""

    @property
    def dimension(self) -> int:
        return len(self.names)

    def target(self) -> Target:
        """The argument of `evaluate_block`, with a new table."""
        return Target(self.pipeline.program, self.pipeline.new_table(), self.rows)

    def read(self, points: ArrayLike, rows: ArrayLike) -> Floats:
        """Rows of the work table at each point, as (row, ...). Not checked for NaN."""
        points = np.asarray(points, float)
        inputs = points.reshape(math.prod(points.shape[:-1]), points.shape[-1]).T
        values = self.pipeline.evaluate(self.rows, inputs, rows)
        return values.reshape(len(values), *points.shape[:-1])

    def parts(self, points: ArrayLike) -> tuple[Floats, Floats]:
        """Log-prior and log-likelihood. Outside the prior, both are minus infinity."""
        log_prior, log_likelihood = self.read(points, [LOG_PRIOR, LOG_LIKELIHOOD])
        log_likelihood = np.where(log_prior == -np.inf, -np.inf, log_likelihood)
        is_number = (log_prior < np.inf) & (log_likelihood < np.inf)
        if not is_number.all():
            self.fail_at(np.asarray(points)[~is_number][0])
        return log_prior, log_likelihood

    def __call__(self, points: ArrayLike) -> Floats:
        """The log-density. A NaN raises `DensityError`."""
        log_prior, log_likelihood = self.parts(points)
        return log_prior + log_likelihood

    def fail_at(self, point: Floats) -> NoReturn:
        """Raise the error for a point at which the density is not a number."""
        raise_failure()
        values = dict(zip(self.names, point.tolist(), strict=True))
        if self.explain:
            self.explain(values)
        shown = ", ".join(f"{name} = {value:.10g}" for name, value in values.items())
        error = DensityError(
            f"the log-density is NaN or +inf at {shown}; "
            "correct the model there, or keep that region out of the prior"
        )
        error.point = values
        raise error


@routine
def evaluate_block(target: Target, points: Floats, n: int) -> None:
    """Fill the target's table for the first n columns of `points`, which is (parameter, lane)."""
    for k in range(len(target.rows)):
        copy_lanes(points[k], target.table[target.rows[k]], n)
    run_stages(target.program, target.table, n)


@formula
def log_density_at(table: Floats, lane: int) -> float:
    """The log-density of an evaluated lane. A kernel must stop unless it is below infinity."""
    log_prior = table[LOG_PRIOR, lane]
    return log_prior if log_prior == -np.inf else log_prior + table[LOG_LIKELIHOOD, lane]
