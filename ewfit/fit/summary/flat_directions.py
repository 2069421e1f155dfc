"""Combinations of parameters that the data leave to the prior.

The predictions are linearised at a few posterior draws, in units of the priors' local widths. A
direction is flat if chi2 hardly changes along it from one end of the prior to the other. Asking
that of most draws finds curved valleys too, and passes over a slope that vanishes at one point.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.density.posterior import Posterior
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.physics.standard_model.scheme import inputs_of

PROBES = 33
STEP = 1e-4  # in posterior standard deviations
# The data's curvature over the prior's, below which chi2 rises by under 1 across a flat prior.
FLAT = 1 / 3
# A parameter belongs to a direction that moves it by this share of its error from the data.
NOTICEABLE = 0.05
# An input is not listed for less than this, as it would only clutter the new physics.
NOTICEABLE_INPUT = 0.5
# A quantity depends on the prior if flat directions add this much to its variance: 5 % in error.
NOTICEABLE_VARIANCE = 0.1
# The distance between the projectors on two directions that are six degrees apart.
ALIKE = 0.15
# A longer list says less than that of the constrained directions does.
MOST_NAMED = 12


@dataclass(frozen=True)
class FlatDirections:
    """Each direction has 1 for its first parameter, which is in none of the others."""

    directions: tuple[dict[str, float], ...] = ()
    prior_driven: frozenset[str] = frozenset()
    """The parameters and stored observables that those directions move noticeably."""


class Linearisation:
    """The Gaussian approximation at one point, in the free parameters over their prior widths."""

    def __init__(self, residual_slopes: Floats, widths: Floats, free: list[int]) -> None:
        # The triangular factor has the same curvature, in no more rows than there are parameters.
        scaled = np.asarray(np.linalg.qr(residual_slopes * widths, mode="r"))
        data, nuisances = scaled[:, free], np.delete(scaled, free, axis=1)
        # Marginalising the constrained parameters adds their effects to the data's covariance.
        vectors, lengths, _ = np.linalg.svd(nuisances, full_matrices=False)
        absorbed = 1 - 1 / np.sqrt(1 + lengths**2)
        data = data - (vectors * absorbed) @ (vectors.T @ data)
        _, singular, self.axes = np.linalg.svd(data)
        self.curvatures = np.pad(singular**2, (0, len(free) - len(singular)))
        self.is_flat = self.curvatures < FLAT
        self.widths = widths[free]
        self.free = free

    def variances(self, slopes: Floats) -> tuple[Floats, Floats]:
        """Of quantities with these slopes: the part from flat directions, and the rest."""
        parts = ((slopes[:, self.free] * self.widths) @ self.axes.T) ** 2 / (1 + self.curvatures)
        return parts[:, self.is_flat].sum(axis=1), parts[:, ~self.is_flat].sum(axis=1)

    def named(self, names: list[str], inputs: Collection[str]) -> tuple[dict[str, float], ...]:
        """The flat directions in reduced row echelon form, led by the earliest parameters."""
        basis = self.axes[self.is_flat]
        pivots: list[int] = []
        for k in range(len(names)):
            chosen = basis[:, [*pivots, k]]
            if len(pivots) < len(basis) and np.linalg.svd(chosen)[1][-1] > 0.1 / len(names):
                pivots.append(k)
        rows = np.linalg.lstsq(basis[:, pivots], basis)[0]
        errors = np.sqrt((self.axes[~self.is_flat].T ** 2) @ (1 / self.curvatures[~self.is_flat]))
        least = errors * [NOTICEABLE_INPUT if name in inputs else NOTICEABLE for name in names]
        directions = []
        for pivot, row in zip(pivots, rows, strict=True):
            moved = np.abs(row) / np.abs(row).max() > np.maximum(least, 1e-6)
            coefficients = row * self.widths / self.widths[pivot]
            others = {names[k]: float(coefficients[k]) for k in np.flatnonzero(moved) if k != pivot}
            directions.append({names[pivot]: 1.0} | others)
        return tuple(directions)


def most_typical(candidates: list[Linearisation]) -> Linearisation:
    """The first, if its flat directions are like most of the others'; else the one most like them.

    The first is at the posterior's median. Where ridges cross, that lies along none of them.
    """
    bases = [each.axes[each.is_flat] for each in candidates]
    projectors = np.array([(basis.T @ basis).ravel() for basis in bases])
    overlaps = projectors @ projectors.T
    distances = np.sqrt(np.abs(overlaps.diagonal() + overlaps.diagonal()[:, None] - 2 * overlaps))
    is_alike = np.median(distances[0]) < ALIKE
    return candidates[0 if is_alike else np.sqrt(distances).sum(axis=1).argmin()]


def flat_directions(posterior: Posterior, points: Floats) -> FlatDirections:
    """The flat directions, from posterior draws given as (draw, parameter)."""
    names, inputs = list(posterior.names), inputs_of(posterior.problem.theory)
    priors = [posterior.prior.marginal(name) for name in names]
    # A Gaussian prior on an input or a theory error stands for knowledge, like a measurement.
    known = {name for name in posterior.prior.constrained if name in {*inputs, *THEORY_PARAMETERS}}
    order = [*posterior.problem.model.parameters]
    free_names = [name for name in order if name in names and name not in known]
    free_names.sort(key=lambda name: name in inputs)
    free = [names.index(name) for name in free_names]
    spread = points.std(axis=0)
    if not free or not posterior.measured or not (spread > 0).all():
        return FlatDirections()

    probes = points[np.linspace(0, len(points) - 1, PROBES).astype(int)]
    probes[0] = np.median(points[:: max(1, len(points) // 2000)], axis=0)
    steps = STEP * spread * np.where(probes > points.mean(axis=0), -1, 1)  # away from the edges
    widths = np.empty(probes.shape)
    for k, prior in enumerate(priors):
        with np.errstate(over="ignore"):  # far in a prior's tail, a probe is of no use
            local_width = np.exp(-prior.log_density(probes[:, k])) / math.sqrt(12)
        widths[:, k] = prior.sd if names[k] in known else local_width

    quantities = [*names, *posterior.stored]
    moved = probes[:, None] + steps[:, None] * np.eye(len(names) + 1, len(names), -1)
    predicted = posterior.predict(moved, quantities)
    row_of = {name: row for row, name in enumerate(quantities)}
    measured = predicted[[row_of[name] for name in posterior.measured]]
    differences = measured.reshape(len(measured), -1) - posterior.problem.data.values[:, None]
    residuals = posterior.likelihood.residuals(differences).reshape(measured.shape)
    residual_slopes, slopes = ((x[..., 1:] - x[..., :1]) / steps for x in (residuals, predicted))

    usable = np.isfinite(residual_slopes).all(axis=(0, 2)) & np.isfinite(widths).all(axis=1)
    local = {
        k: Linearisation(residual_slopes[:, k], widths[k], free) for k in np.flatnonzero(usable)
    }
    counts = sorted(each.is_flat.sum() for each in local.values())
    count = counts[len(counts) // 3] if counts else 0
    if not count:
        return FlatDirections()
    directions: tuple[dict[str, float], ...] = ()
    if count <= MOST_NAMED:
        typical = most_typical([each for each in local.values() if each.is_flat.sum() == count])
        directions = typical.named(free_names, inputs)
    flat_parts, rests = np.stack([each.variances(slopes[:, k]) for k, each in local.items()], 1)
    votes = np.mean(flat_parts > NOTICEABLE_VARIANCE * rests, axis=0)
    # An observable's variance also has the part that the constrained parameters bring.
    matters = np.median(flat_parts, axis=0) > NOTICEABLE_VARIANCE * predicted[..., 0].var(axis=1)
    driven = (votes > 0.5) & (matters | np.isin(quantities, free_names))
    return FlatDirections(
        directions, frozenset(np.array(quantities)[driven].tolist()).union(*directions)
    )
