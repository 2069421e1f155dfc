"""Chains move in ln x if the prior of x piles up over many scales, as a log-flat one does.

No mixture of a few Gaussians in x follows such a prior, and no step size suits it.
"""

import functools
from dataclasses import dataclass

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.compiled.formula import exp
from ewfit.compiled.pipeline import Pipeline, stage
from ewfit.compiled.table import LOG_PRIOR
from ewfit.stats.chains import STATISTICS, Kernel, Method, Tuning
from ewfit.stats.density import Density

PRIOR_DRAWS = 1024
# The prior's lowest tenth over its lower half, in width: 0.2 if it is flat, 0.15 if exponential.
PILED_UP = 0.1
SMALLEST = np.finfo(float).tiny


@stage
def exponentiate(table: Floats, n: int, rows: Integers, _: Floats) -> None:
    """x = exp(u) for each pair of rows (u, x), with the Jacobian."""
    log_prior = table[LOG_PRIOR]
    for k in range(len(rows)):
        u, x = table[rows[k, 0]], table[rows[k, 1]]
        for lane in range(n):
            x[lane] = exp(u[lane])
            log_prior[lane] += u[lane]


@dataclass(frozen=True, eq=False)
class LogScale:
    """A density in coordinates in which the parameters at `positions` are their logarithms."""

    original: Density
    positions: Integers

    @classmethod
    def of(cls, density: Density) -> "LogScale":
        """Most densities need no logarithm, and stay as they are."""
        if density.prior is None:
            return cls(density, np.zeros(0, np.int64))
        draws = density.prior.sample(np.random.default_rng(0), PRIOR_DRAWS)
        least, tenth, median = np.quantile(draws, [0, 0.1, 0.5], axis=0)
        is_piled_up = tenth - least < PILED_UP * (median - least)
        return cls(density, np.flatnonzero(is_piled_up & (density.lower >= 0)))

    @property
    def names(self) -> list[str]:
        """The parameters that are replaced by their logarithms."""
        return [self.original.names[k] for k in self.positions]

    def forth(self, points: Floats) -> Floats:
        """The coordinates of points whose last axis runs over the parameters."""
        if not self.names:
            return points
        moved = np.array(points, float)
        moved[..., self.positions] = np.log(moved[..., self.positions].clip(min=SMALLEST))
        return moved

    def back(self, coordinates: Floats) -> Floats:
        """The inverse of `forth`."""
        points, at = np.array(coordinates, float), self.positions
        bounds = self.original.lower[at], self.original.upper[at]
        points[..., at] = np.exp(points[..., at]).clip(*bounds)
        return points

    def sample(self, rng: np.random.Generator, n: int) -> Floats:
        """The coordinates of draws from the prior."""
        assert self.original.prior is not None
        return self.forth(self.original.prior.sample(rng, n))

    @functools.cached_property
    def density(self) -> Density:
        original, pipeline = self.original, self.original.pipeline
        if not self.names:
            return original
        rows = original.rows.copy()
        rows[self.positions] = pipeline.rows + np.arange(len(self.positions))
        first = exponentiate(np.column_stack([rows, original.rows])[self.positions])
        return Density(
            original.names,
            Pipeline([first, *pipeline.stages], rows.max() + 1, pipeline.constants),
            rows,
            self.forth(original.lower),
            self.forth(original.upper),
            prior=self,
            start=None if original.start is None else self.forth(original.start),
            explain=lambda point: original.fail_at(self.back(np.array([*point.values()]))),
            is_familiar=original.is_familiar,
            softer=tuple(LogScale(each, self.positions).density for each in original.softer),
        )


@dataclass(frozen=True)
class LogScaleKernel:
    """Its state is in the coordinates of `scale`, and its draws are not."""

    inner: Kernel
    scale: LogScale

    @property
    def names(self) -> tuple[str, ...]:
        return self.inner.names

    def initial_state(self, rng: np.random.Generator, chain: int) -> Floats:
        return self.inner.initial_state(rng, chain)

    def advance(
        self, state: Floats, rng: np.random.Generator, draws: Floats, thin: int, adapt: bool
    ) -> None:
        self.inner.advance(state, rng, draws, thin, adapt)
        log_prior = draws[len(self.names) + STATISTICS.index("log_prior")]
        log_prior -= draws[self.scale.positions].sum(axis=0)
        parameters = draws[: self.scale.original.dimension]
        parameters[:] = self.scale.back(parameters.T).T


@dataclass(frozen=True)
class OnLogScale:
    """A method that works in the coordinates of a density's `LogScale`. So does its tuning."""

    method: Method

    def tune(self, density: Density, rng: np.random.Generator) -> Tuning:
        return self.method.tune(LogScale.of(density).density, rng)

    def kernel(self, density: Density, tuning: Tuning) -> Kernel:
        scale = LogScale.of(density)
        inner = self.method.kernel(scale.density, tuning)
        return LogScaleKernel(inner, scale) if scale.names else inner
