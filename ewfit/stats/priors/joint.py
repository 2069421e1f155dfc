"""The prior of a whole fit: a product of independent factors."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats, Integers
from ewfit.compiled.pipeline import Stage, stage
from ewfit.compiled.table import LOG_PRIOR
from ewfit.errors import InputError, unknown_name
from ewfit.stats.priors.base import BlockPrior, Prior, Term

Key = str | tuple[str, ...]
"""A parameter's name, or the names of several that share one prior."""
Factor = Prior | BlockPrior


def names_of(key: Key) -> tuple[str, ...]:
    return (key,) if isinstance(key, str) else key


@stage
def add_terms(table: Floats, n: int, rows: Integers, terms: Floats) -> None:
    """Add a `Term` for each parameter."""
    log_prior = table[LOG_PRIOR]
    for k in range(len(terms)):
        x = table[rows[0, k]]
        low, high, constant = terms[k, 0], terms[k, 1], terms[k, 2]
        centre, up, down = terms[k, 3], terms[k, 4], terms[k, 5]
        for lane in range(n):
            value = x[lane]
            z = (value - centre) * (up if value > centre else down)
            inside = (value >= low) & (value <= high)
            log_prior[lane] += constant - 0.5 * z * z if inside else -math.inf


class JointPrior(Mapping[Key, Factor]):
    """Maps each parameter, or tuple of parameters, to its prior.

    Points are arrays whose last axis runs over `names`.
    """

    def __init__(self, factors: Mapping[Key, Factor] | Mapping[str, Prior]) -> None:
        self._factors: dict[Key, Factor] = dict(factors.items())
        self.names = tuple(name for key in self for name in names_of(key))
        if twice := [name for name in self.names if self.names.count(name) > 1]:
            raise InputError(f"{twice[0]} has two priors; keep one")
        # Where each factor's parameters are along the last axis of a point.
        self._parts: list[tuple[int | slice, Factor]] = []
        for key, prior in self.items():
            names = names_of(key)
            if not isinstance(prior, Factor):
                raise InputError(f"{', '.join(names)} = {prior} is not a prior with a density")
            if len(names) != prior.dimension:
                raise InputError(f"{prior} is for {prior.dimension} parameters, not for {key}")
            first = self.names.index(names[0])
            where = first if isinstance(prior, Prior) else slice(first, first + len(names))
            self._parts.append((where, prior))
        ranges = [each for prior in self.values() for each in prior.ranges]
        self.lower: Floats = np.array([low for low, _ in ranges], float)
        self.upper: Floats = np.array([high for _, high in ranges], float)

    def __getitem__(self, key: Key) -> Factor:
        return self._factors[key]

    def __iter__(self) -> Iterator[Key]:
        return iter(self._factors)

    def __len__(self) -> int:
        return len(self._factors)

    def __repr__(self) -> str:
        return f"JointPrior({self._factors!r})"

    def marginal(self, name: str) -> Prior:
        """The prior of one parameter alone."""
        for key, prior in self.items():
            if name in names_of(key):
                return prior if isinstance(prior, Prior) else prior.marginal(key.index(name))
        raise unknown_name("sampled parameter", name, self.names)

    def log_density(self, points: ArrayLike) -> Floats:
        points = np.asarray(points, float)
        total = np.zeros(points.shape[:-1])
        for where, prior in self._parts:
            total += prior.log_density(points[..., where])
        return total[()]

    def sample(self, rng: np.random.Generator, n: int) -> Floats:
        """Independent draws, as (point, parameter)."""
        points = np.empty((n, len(self.names)))
        for where, prior in self._parts:
            points[:, where] = prior.sample(rng, n)
        return points

    @property
    def constrained(self) -> tuple[str, ...]:
        """The parameters whose priors are of the Gaussian family."""
        keys = [key for key, prior in self.items() if prior.is_constraint]
        return tuple(name for key in keys for name in names_of(key))

    @property
    def constraints(self) -> int:
        """How many terms the priors add to chi2."""
        return len(self.constrained)

    def residuals(self, points: ArrayLike) -> Floats:
        """Whitened distances from the constraints, whose last axis runs over `constrained`."""
        points = np.asarray(points, float)
        residuals = np.empty(points.shape)
        for where, prior in self._parts:
            residuals[..., where] = prior.residual(points[..., where])
        return residuals[..., [self.names.index(name) for name in self.constrained]]

    def chi2(self, points: ArrayLike) -> Floats:
        return (self.residuals(points) ** 2).sum(axis=-1)

    @property
    def information(self) -> Floats:
        """The Fisher matrix of the measurements that the constraints stand for."""
        matrix = np.zeros((len(self.names), len(self.names)))
        for where, prior in self._parts:
            matrix[where, where] = prior.information
        return matrix

    def stages(self, rows: Sequence[int]) -> list[Stage]:
        """Stages that add the log-density to `LOG_PRIOR`, given each parameter's row."""
        terms: list[Term] = []
        shapes: list[Stage] = []
        for _, prior in self._parts:
            own = rows[len(terms) : len(terms) + prior.dimension]
            if isinstance(prior, Prior):
                terms.append(prior.term())
                shapes += prior.shape_stages(own[0])
            else:
                terms += [Term(low, high) for low, high in prior.ranges]
                shapes += prior.shape_stages(own)
        return [add_terms(rows, terms), *shapes] if terms else []
