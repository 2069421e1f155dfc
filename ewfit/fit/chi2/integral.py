"""The likelihood at given values of some parameters, with the others integrated over their priors.

Each row is done in the cheapest way that its integrand allows: by importance sampling of a Gaussian
at its minimum; by quadrature in one awkward parameter, with that for the others; or as a fit finds
its evidence. All nodes are fixed, so the same point always has the same value.
"""

import copy
import functools
import math
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Booleans, Floats, Integers
from ewfit.compiled.pipeline import Pipeline
from ewfit.errors import InputError
from ewfit.fit.chi2.minimiser import LARGEST_BATCH, Lowest, Minimiser
from ewfit.stats.density import Density
from ewfit.stats.family.curves import first_nodes, trace
from ewfit.stats.priors.correlated import CorrelatedGaussian, box_probability
from ewfit.stats.priors.flat import Flat
from ewfit.stats.priors.joint import JointPrior, Key, add_terms, names_of

PAIRS = (16, 128, 1024)
WANTED_ERROR = 0.003  # in ln L
# A Gaussian is cut by a bound that is nearer than so many of its widths.
CLEARANCE = 3.5
QUADRATURE_TOLERANCE = 0.003
FAR_ABOVE = 45.0
ROWS_AT_ONCE = 2000


class Integrals(NamedTuple):
    """ln L for each row, and whether it can be trusted."""

    values: Floats
    reliable: Booleans


@functools.cache
def normal_nodes(pairs: int, dimension: int) -> Floats:
    """Opposite pairs, as (side, pair, axis), with exactly the covariance of a unit Gaussian."""
    half = np.random.default_rng(0).standard_normal((max(pairs, 2 * dimension), dimension))
    half = half @ np.linalg.inv(np.linalg.cholesky(half.T @ half / len(half))).T
    return np.stack([half, -half])


def conditional_norm(prior: CorrelatedGaussian, is_given: Booleans, points: Floats) -> Floats:
    """ln of the prior of the rest given the others, plus half the whole prior's chi2."""
    given, rest = np.flatnonzero(is_given), np.flatnonzero(~is_given)
    correlation, z = np.array(prior.correlation), ((points - prior.mu) / prior.sigma)[:, given]
    precision = np.linalg.inv(correlation[np.ix_(given, given)])
    slopes = correlation[np.ix_(rest, given)] @ precision
    covariance = correlation[np.ix_(rest, rest)] - slopes @ correlation[np.ix_(given, rest)]
    volume = np.linalg.slogdet(2 * np.pi * covariance)[1] / 2 + np.log(prior.sigma[rest]).sum()
    ends = ((np.transpose(prior.ranges) - prior.mu) / prior.sigma)[:, None, rest] - z @ slopes.T
    mass = box_probability(covariance, ends[0], ends[1], 256) if np.isfinite(ends).any() else 1.0
    return ((z @ precision) * z).sum(axis=1) / 2 - volume - np.log(mass)


class Integrator:
    """Integrates over the sampled parameters that are not `given`."""

    def __init__(self, minimiser: Minimiser, given: tuple[str, ...]) -> None:
        self.minimiser, self.given = minimiser, given
        self.free = minimiser.free_beside(given)
        self.constant = minimiser.terms.likelihood.log_norm
        """The integrand is exp(constant - chi2 / 2), times the priors that are `shaped`."""
        self.shaped: list[Key] = []
        self.held_constraints: list[Key] = []
        for key, prior in minimiser.prior.items():
            held = sum(name in given for name in names_of(key))
            if not held and (prior.is_constraint or isinstance(prior, Flat)):
                inside = self.own(minimiser.draws[0], key)
                self.constant += float(prior.log_density(inside) + prior.chi2(inside) / 2)
            elif not held:
                self.shaped.append(key)
            elif prior.is_constraint:
                self.held_constraints.append(key)
            elif held < prior.dimension:
                raise InputError(f"{', '.join(key)} share one prior; give all of them, or none")

    def own(self, points: Floats, key: Key) -> Floats:
        index = self.minimiser.names.index
        return points[..., index(key) if isinstance(key, str) else [*map(index, key)]]

    def held_priors(self, points: Floats) -> Floats:
        """What takes the priors of the given parameters out of exp(-chi2 / 2)."""
        total = np.zeros(len(points))
        for key in self.held_constraints:
            prior, is_given = self.minimiser.prior[key], np.isin(names_of(key), self.given)
            if isinstance(prior, CorrelatedGaussian) and not is_given.all():
                total += conditional_norm(prior, is_given, self.own(points, key))
            else:
                total += prior.chi2(self.own(points, key)) / 2
        return total

    def log_integrand(self, inputs: Floats) -> Floats:
        minimiser, free = self.minimiser, self.free
        values = self.constant - minimiser.chi2(inputs) / 2
        for key in self.shaped:
            values += minimiser.prior[key].log_density(self.own(inputs, key))
        varied = inputs[..., free]
        is_out = (varied < minimiser.lower[free]) | (varied > minimiser.upper[free])
        return np.where(is_out.any(axis=-1), -np.inf, values)

    def above(self, lowest: Lowest, progress: Callable[[float], None] | None = None) -> Integrals:
        """For the minima at rows of the given parameters."""
        count = len(lowest.chi2)
        found, size = Integrals(np.empty(count), np.empty(count, bool)), ROWS_AT_ONCE
        if (curved := self.minimiser.is_curved[self.free].sum()) > 0:
            size = size // 100 if curved == 1 else 1
        for first in range(0, count, size):
            rows = slice(first, first + size)
            part = self.of_batch(Lowest._make(each[rows] for each in lowest))
            found.values[rows], found.reliable[rows] = part
            if progress:
                progress(min(1, (first + size) / count))
        return found

    def of_batch(self, lowest: Lowest) -> Integrals:
        found, unsolved, inputs, is_awkward = self.if_gaussian(lowest, None, self.free)
        for k, column in enumerate(self.free.tolist() if len(unsolved) else ()):
            if len(rows := unsolved[is_awkward[:, k] & (is_awkward.sum(axis=1) == 1)]):
                found.values[rows], found.reliable[rows] = self.along(inputs[rows], column)
        for row in np.flatnonzero(~found.reliable):
            found.values[row], found.reliable[row] = self.as_evidence(inputs[row])
        is_finite = np.isfinite(found.values)
        found.values[is_finite] += self.held_priors(inputs[is_finite])
        return found

    def roughly(self, lowest: Lowest, values: Floats | None, best: Floats) -> Integrals:
        """For the nodes of a quadrature, by Gaussians alone, and with the given priors left in.

        Far above the `best` chi2, a node only has to show which way the curve runs.
        """
        is_far = lowest.chi2 > best + FAR_ABOVE
        near = lowest._replace(chi2=np.where(is_far, np.inf, lowest.chi2))
        found, unsolved, inputs, _ = self.if_gaussian(near, values, self.free)
        rough = np.union1d(np.flatnonzero(is_far), unsolved)
        volume = np.log(math.sqrt(2 * math.pi) * self.minimiser.scales[self.free]).sum()
        found.values[rough] = self.log_integrand(inputs[rough]) + volume
        return found

    def if_gaussian(
        self, lowest: Lowest, values: Floats | None, free: Integers
    ) -> tuple[Integrals, Integers, Floats, Booleans]:
        """The rows that a Gaussian can do, the others, all inputs, and the others' obstacles."""
        inputs = lowest.points
        if values is not None:
            inputs = np.hstack([inputs, np.broadcast_to(values, (len(inputs), values.shape[-1]))])
        found = Integrals(np.full(len(inputs), -np.inf), np.isinf(lowest.chi2))
        is_awkward = np.tile(self.minimiser.is_curved[free], (len(inputs), 1))
        rows = np.flatnonzero(~found.reliable)
        if not len(free):
            found.values[rows], found.reliable[rows] = self.log_integrand(inputs[rows]), True
        elif not is_awkward.any():
            batch = max(1, LARGEST_BATCH // (4 * inputs.shape[1] * max(PAIRS[0], 2 * len(free))))
            for first in range(0, len(rows), batch):
                part = rows[first : first + batch]
                found.values[part], found.reliable[part], is_awkward[part] = self.around(
                    inputs[part], free
                )
        unsolved = np.flatnonzero(~found.reliable)
        return found, unsolved, inputs, is_awkward[unsolved]

    def around(self, inputs: Floats, free: Integers) -> tuple[Floats, Booleans, Booleans]:
        """Importance sampling at the minima. Also says which parameters have a bound too near."""
        minimiser, scales = self.minimiser, self.minimiser.scales[free]
        curvatures = minimiser.descend(inputs, free, with_curvatures=True).curvatures
        curvatures = np.nan_to_num(curvatures * np.outer(scales, scales)) + 1e-9 * np.eye(len(free))
        roots = np.linalg.inv(np.linalg.cholesky(curvatures)) * scales
        room = np.minimum(
            inputs[:, free] - minimiser.lower[free], minimiser.upper[free] - inputs[:, free]
        )
        is_cut = room < CLEARANCE * np.linalg.norm(roots, axis=1)
        volumes = np.log(math.sqrt(2 * math.pi) * np.diagonal(roots, 0, 1, 2)).sum(axis=1)
        values, errors = np.full(len(inputs), -np.inf), np.full(len(inputs), np.inf)
        for pairs in PAIRS:
            nodes = normal_nodes(pairs, len(free))
            rows = np.flatnonzero(~is_cut.any(axis=1) & ~(errors < WANTED_ERROR))
            batch = max(1, LARGEST_BATCH // (2 * nodes.shape[1] * inputs.shape[1]))
            for first in range(0, len(rows), batch):
                part = rows[first : first + batch]
                moved = np.repeat(inputs[part, None], 2 * nodes.shape[1], axis=1)
                moved[..., free] += nodes.reshape(-1, len(free)) @ roots[part]
                logs = self.log_integrand(moved).reshape(len(part), 2, -1) + (nodes**2).sum(2) / 2
                with np.errstate(invalid="ignore"):
                    top = logs.max(axis=(1, 2))
                    weights = np.exp(logs - top[:, None, None]).mean(axis=1)
                mean = weights.mean(axis=1)
                values[part] = top + np.log(mean) + volumes[part]
                errors[part] = weights.std(axis=1) / mean / math.sqrt(nodes.shape[1])
        return values, errors < 3 * WANTED_ERROR, is_cut

    def along(self, inputs: Floats, k: int) -> Integrals:
        """Quadrature in parameter k, where a Gaussian can do the others."""
        minimiser = self.minimiser
        name, is_doubtful = minimiser.names[k], np.zeros(len(inputs), bool)
        lowest = minimiser.chi2(inputs)

        def height(rows: Integers, x: Floats) -> Floats:
            held = {each: self.own(inputs[rows], each) for each in self.given} | {name: x}
            minima = minimiser.minimise(held)
            found = inner.roughly(minima, None, lowest[rows])
            is_doubtful[rows[~found.reliable]] = True
            return -2 * found.values

        inner = copy.copy(self)
        inner.free = self.free[self.free != k]
        inner.shaped = [key for key in self.shaped if key != name]
        cdf = minimiser.prior.marginal(name).cdf if name in self.shaped else None
        nodes = first_nodes(inputs[:, k], minimiser.scales[k], spanning_nodes(minimiser, name))
        curves = trace(height, nodes, QUADRATURE_TOLERANCE)
        values = np.array(
            [np.logaddexp.reduce(each.subdivided().log_areas(cdf)) for each in curves]
        )
        return Integrals(values, ~is_doubtful)

    def as_evidence(self, inputs: Floats) -> tuple[float, bool]:
        """One row, with the search for peaks and the mixture that a fit would use."""
        from ewfit.stats.evidence.bridge import estimate_evidence
        from ewfit.stats.proposal.approximation import approximate

        minimiser, free = self.minimiser, self.free
        shaped = JointPrior({key: minimiser.prior[key] for key in self.shaped})
        names = tuple(minimiser.names[k] for k in free)
        row_of = dict(zip(minimiser.names, minimiser.rows.tolist(), strict=False))
        # It only supplies starting points, for which the marginals will do.
        drawn = JointPrior({name: minimiser.prior.marginal(name) for name in names})
        box = [(minimiser.lower[k], minimiser.upper[k], 0, 0, 0, 0) for k in free]
        shared = minimiser.pipeline
        held = dict(zip(minimiser.rows.tolist(), inputs.tolist(), strict=False))
        stages = [
            add_terms(minimiser.rows[free], box),
            *shaped.stages([row_of[name] for name in shaped.names]),
            *shared.stages,
        ]
        density = Density(
            names,
            Pipeline(stages, shared.rows, shared.constants | held),
            minimiser.rows[free],
            minimiser.lower[free],
            minimiser.upper[free],
            drawn,
            inputs[free],
        )
        rng = np.random.default_rng(0)
        with suppress(InputError, np.linalg.LinAlgError):
            mixture = approximate(density, rng, inputs[None, free]).mixture
            evidence = estimate_evidence(density, mixture, rng)
            return self.constant + evidence.value, bool(evidence.reliable)
        return math.nan, False


def spanning_nodes(minimiser: Minimiser, name: str) -> Floats:
    """Values of a sampled parameter over its whole range: evenly, by its prior, and by decades."""
    k = minimiser.names.index(name)
    by_prior = minimiser.prior.marginal(name).ppf(np.linspace(1e-9, 1 - 1e-9, 13))
    margin = 4 * np.ptp(by_prior)
    low, high = np.nan_to_num(
        [minimiser.lower[k], minimiser.upper[k]],
        neginf=by_prior[0] - margin,
        posinf=by_prior[-1] + margin,
    )
    decades = np.geomspace(low, high, 13) if 0 < 10 * low < high else np.empty(0)
    return np.concatenate([np.linspace(low, high, 13), by_prior[1:-1], decades]).clip(low, high)
