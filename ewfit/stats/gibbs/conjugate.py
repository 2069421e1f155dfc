"""The conjugate blocks of a linear Gaussian model: Normal coefficients, Inverse-Gamma variances."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats, Integers
from ewfit.compiled.formula import formula
from ewfit.compiled.updates import BoundUpdate, update
from ewfit.errors import InputError
from ewfit.stats.gibbs.engine import Block, Workspace, name_tuple, positions
from ewfit.stats.gibbs.normal import FLAT_WIDTHS, BoxedNormal, boxed_normal, draw_point, reduce

KNOWN_VARIANCE = -1


def check_positive(name: str, value: ArrayLike) -> None:
    if not np.all((np.asarray(value, float) > 0) & np.isfinite(value)):
        raise InputError(f"{name} must be positive and finite, not {value!s}")


def whitening(covariance: ArrayLike, n: int) -> Floats:
    """The matrix that makes n errors independent and of unit size."""
    covariance = np.asarray(covariance, float)
    if covariance.shape != (n, n):
        raise InputError(f"the covariance must be {n} by {n}, not of shape {covariance.shape}")
    check_positive("every variance", np.diag(covariance))
    sd = np.sqrt(np.diag(covariance))
    correlation = covariance / np.outer(sd, sd)
    if not np.allclose(correlation, correlation.T) or np.linalg.eigvalsh(correlation)[0] < 1e-14:
        raise InputError("the covariance must be symmetric and positive definite")
    return np.linalg.inv(np.linalg.cholesky(correlation)) / sd


class LinearTerm:
    """The factor ``observed ~ Normal(design @ coefficients, variance * covariance)`` of a model.

    `coefficients` and `variance` name variables; without a name, the variance is 1. `covariance` is
    a matrix, or its diagonal, or one number for all of that.
    """

    def __init__(
        self,
        coefficients: str | Iterable[str],
        design: ArrayLike,
        observed: ArrayLike,
        variance: str | None = None,
        covariance: ArrayLike = 1.0,
    ) -> None:
        self.coefficients, self.variance = name_tuple(coefficients), variance
        design, observed = np.atleast_1d(design), np.atleast_1d(observed)
        self.size = len(observed)
        rows = np.column_stack([design, observed]) if len(design) == self.size > 0 else design[:0]
        if observed.ndim != 1 or rows.shape != (max(self.size, 1), len(self.coefficients) + 1):
            raise InputError(
                f"a design of shape {design.shape} does not fit observations of shape "
                f"{observed.shape} and {len(self.coefficients)} coefficients; "
                "it needs a row for each observation and a column for each coefficient"
            )
        if not np.isfinite(rows).all():
            row = np.flatnonzero(~np.isfinite(rows).all(axis=1))[0]
            raise InputError(f"observation {row} has a missing or infinite value; leave it out")
        if np.shape(covariance) in ((), (self.size,)):
            check_positive("every variance", covariance)
            rows = rows / np.sqrt(covariance)[..., None]
        else:
            rows = whitening(covariance, self.size) @ rows
        # A rotation leaves few rows with the same sum of squares, so more data cost no more time.
        self.rows: Floats = np.linalg.qr(rows).R.astype(float)

    @classmethod
    def prior(
        cls, coefficients: str | Iterable[str], mean: ArrayLike, covariance: ArrayLike
    ) -> "LinearTerm":
        """The factor ``coefficients ~ Normal(mean, covariance)``."""
        names = name_tuple(coefficients)
        return cls(names, np.eye(len(names)), for_each(names, mean, "mean"), None, covariance)


def for_each(names: Sequence[str], values: ArrayLike, what: str) -> Floats:
    """A number for each name, from as many or from one."""
    if np.shape(values) not in ((), (len(names),)):
        raise InputError(f"give one {what}, or one for each of {', '.join(names)}")
    return np.full(len(names), values, float)


def stack_terms(terms: Sequence[LinearTerm], first: Sequence[str]) -> tuple[list[str], Floats]:
    """All coefficients, from `first` on, and the terms' rows with a column for each and for y."""
    names = list(dict.fromkeys([*first, *(name for term in terms for name in term.coefficients)]))
    parts = [np.zeros((len(term.rows), len(names) + 1)) for term in terms]
    for part, term in zip(parts, terms, strict=True):
        part[:, [*positions(term.coefficients, names), -1]] = term.rows
    return names, np.vstack([np.zeros((0, len(names) + 1)), *parts])


@formula
def remainder(row: Floats, state: Floats, coefficients: Integers, first: int) -> float:
    """A row's observation, less what the coefficients from `first` on predict."""
    total = row[-1]
    for k in range(first, len(coefficients)):
        total -= row[k] * state[coefficients[k]]
    return total


class NormalArrays(NamedTuple):
    coefficients: Integers
    rows: Floats
    variances: Integers
    normal: BoxedNormal


@formula
def load_terms(block: NormalArrays, state: Floats) -> None:
    """Fill the first rows of the least-squares problem, and set its point to the current one."""
    normal, d = block.normal, len(block.normal.point)
    for i in range(len(block.rows)):
        variance = block.variances[i]
        weight = 1.0 if variance == KNOWN_VARIANCE else 1 / math.sqrt(state[variance])
        for k in range(d):
            normal.columns[k, i] = weight * block.rows[i, k]
        normal.columns[d, i] = weight * remainder(block.rows[i], state, block.coefficients, d)
    for k in range(d):
        normal.point[k] = min(max(state[block.coefficients[k]], normal.lower[k]), normal.upper[k])


@formula
def draw_coefficients(rng: np.random.Generator, state: Floats, block: NormalArrays) -> float:
    load_terms(block, state)
    if not reduce(block.normal):
        return math.nan
    draw_point(rng, block.normal)
    for k in range(len(block.normal.point)):
        state[block.coefficients[k]] = block.normal.point[k]
    return 1.0


update_normal = update(draw_coefficients)


def has_full_rank(columns: Floats) -> bool:
    norms = np.linalg.norm(columns, axis=0)
    return bool(norms.all() and np.linalg.matrix_rank(columns / norms) == len(norms))


class NormalBlock(Block):
    """Draws coefficients together from their Normal conditional, truncated to their bounds.

    `terms` must include all that hold any of them. Their prior is flat, unless it is a term too.
    """

    def __init__(
        self,
        names: str | Iterable[str],
        terms: Sequence[LinearTerm],
        lower: ArrayLike = -math.inf,
        upper: ArrayLike = math.inf,
    ) -> None:
        self.names = name_tuple(names)
        self.lower = for_each(self.names, lower, "lower bound")
        self.upper = for_each(self.names, upper, "upper bound")
        if not (self.lower < self.upper).all():
            raise InputError(f"each lower bound must be below its upper one: {lower!s}, {upper!s}")
        terms = [term for term in terms if set(term.coefficients) & set(self.names)]
        for name, low, high in zip(self.names, self.lower, self.upper, strict=True):
            # This defines the Normal along directions that only the bounds limit.
            if (flat := FLAT_WIDTHS * (high - low)) < 1e100:
                terms.append(LinearTerm.prior(name, (low + high) / 2, flat**2))
        self.coefficients, rows = stack_terms(terms, self.names)
        d = len(self.names)
        if not has_full_rank(rows[:, :d]):
            raise InputError(
                f"the terms leave a combination of {', '.join(self.names)} undetermined; "
                "add a prior (LinearTerm.prior) or narrow it, or give both bounds"
            )
        # Rotated together, the terms that share a variance hold the block in their first d rows.
        variances = np.array([term.variance or "" for term in terms for _ in term.rows])
        self.groups = {
            str(name): np.linalg.qr(rows[variances == name], mode="r")[:d]
            for name in dict.fromkeys(variances)
        }

    def arrays(self, workspace: Workspace, more_rows: int = 0) -> NormalArrays:
        rows = np.vstack(list(self.groups.values()))
        variances = [workspace.positions([v])[0] if v else KNOWN_VARIANCE for v in self.groups]
        return NormalArrays(
            workspace.positions(self.coefficients),
            np.ascontiguousarray(rows),
            np.repeat(variances, [len(group) for group in self.groups.values()]),
            boxed_normal(len(rows) + more_rows, self.lower, self.upper),
        )

    def bind(self, workspace: Workspace) -> BoundUpdate:
        return update_normal(workspace.state, self.arrays(workspace))


@formula
def draw_variance(
    rng: np.random.Generator, shape: float, scale: float, size: int, squares: float
) -> float:
    """A variance with an Inverse-Gamma prior, given the sum of squares of `size` residuals."""
    return (scale + squares / 2) / rng.standard_gamma(shape + size / 2)


class InverseGammaArrays(NamedTuple):
    variance: int
    shape: float
    scale: float
    size: int
    coefficients: Integers
    rows: Floats


@update
def update_variance(rng: np.random.Generator, state: Floats, block: InverseGammaArrays) -> float:
    squares = 0.0
    for i in range(len(block.rows)):
        squares += remainder(block.rows[i], state, block.coefficients, 0) ** 2
    state[block.variance] = draw_variance(rng, block.shape, block.scale, block.size, squares)
    return 1.0 if state[block.variance] < math.inf else math.nan


class InverseGammaBlock(Block):
    """Draws the variance v of the `terms` that name it. Its prior is ∝ v^-(shape+1) e^(-scale/v).

    That is a Gamma prior on the precision 1/v, with `scale` as its rate.
    """

    def __init__(self, name: str, terms: Sequence[LinearTerm], shape: float, scale: float) -> None:
        check_positive(f"the shape of the Inverse-Gamma prior on {name}", shape)
        check_positive(f"the scale of the Inverse-Gamma prior on {name}", scale)
        self.names, self.shape, self.scale = (name,), float(shape), float(scale)
        terms = [term for term in terms if term.variance == name]
        if not terms:
            raise InputError(f"no term has {name} as its variance; give one variance={name!r}")
        self.size = sum(term.size for term in terms)
        self.coefficients, self.rows = stack_terms(terms, ())

    def bind(self, workspace: Workspace) -> BoundUpdate:
        variance = int(workspace.positions(self.names)[0])
        coefficients = workspace.positions(self.coefficients)
        arrays = InverseGammaArrays(
            variance, self.shape, self.scale, self.size, coefficients, self.rows
        )
        return update_variance(workspace.state, arrays)
