"""What the direct measurements of a quantity say by themselves, in the fit's own likelihood."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.density.likelihood import Likelihood
from ewfit.inputs.data import Data
from ewfit.inputs.input_priors import priors_as_measurements
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.problem import Problem
from ewfit.physics.standard_model.electroweak import Electroweak, electroweak
from ewfit.physics.standard_model.parameters import INPUTS, Inputs, TheoryErrors
from ewfit.stats.summaries.intervals import LEVEL_68
from ewfit.stats.summaries.marginal_density import MarginalDensity

# Not a plug-in's own observables, whatever they are called.
ASYMMETRIES = {name for name in Electroweak._fields if name.startswith(("A_", "AFB_", "sin2_"))}
# A likelihood is followed this many errors beyond each measurement, for the sake of heavy tails.
REACH = 40
CURVE_POINTS, PLANE_POINTS = 2001, 161
# A curve or a plane ends where the likelihood has fallen to this share of its peak.
NEGLIGIBLE = 1e-5
FLOATS_AT_ONCE = 2**21


class Direct(NamedTuple):
    """The mean and the standard deviation of a quantity's likelihood."""

    value: float
    error: float


@dataclass(frozen=True, eq=False)
class DirectPlane:
    """The likelihood of two quantities together, as (y, x), over its peak."""

    x: Floats
    y: Floats
    density: Floats
    levels: tuple[float, float]
    """The `density` on the contours that hold 68 % and 95 % of it."""
    correlation: float


def measuring(problem: Problem, name: str) -> tuple[str, ...]:
    """The direct measurements of a quantity. For sin2_l those are all the asymmetries."""
    return tuple(each.name for each in priors_as_measurements(problem).data if measures(each, name))


def measures(measurement: Measurement, name: str) -> bool:
    quantity = measurement.quantity
    return quantity == name or (name == "sin2_l" and quantity in ASYMMETRIES)


def as_angle(quantity: str) -> tuple[float, float]:
    """An asymmetry as ``offset + slope * sin2_l``, when all effective angles move together."""
    inputs, step = Inputs(*(each.default for each in INPUTS.values())), 1e-4
    below, above = (
        electroweak(inputs, TheoryErrors(theory_sin2_l=d, theory_sin2_q=d, theory_sin2_b=d))
        for d in (-step, step)
    )
    slope = (getattr(above, quantity) - getattr(below, quantity)) / (2 * step)
    return getattr(below, quantity) - slope * below.sin2_l, slope


def is_gaussian(measurement: Measurement) -> bool:
    return not (measurement.is_asymmetric or measurement.flat_error or measurement.error_on_error)


class DirectData:
    """The measurements of some quantities, each a linear function of one of them."""

    def __init__(self, problem: Problem, names: Sequence[str]) -> None:
        everything = priors_as_measurements(problem).data
        others = (m.name for m in everything if not any(measures(m, name) for name in names))
        self.data: Data = everything.dropping(others)
        self.values, self.slopes = self.data.values, np.zeros((len(self.data), len(names)))
        """Each value less its offset, and its slopes as (measurement, quantity)."""
        angles = {q: as_angle(q) for q in {m.quantity for m in self.data} if q not in names}
        for k, each in enumerate(self.data):
            offset, slope = angles.get(each.quantity, (0.0, 1.0))
            self.values[k] -= offset
            measured = "sin2_l" if each.quantity in angles else each.quantity
            self.slopes[k, names.index(measured)] = slope
        self.errors = np.array([each.total_error for each in self.data])
        self.are_measured = bool(self.slopes.any(axis=0).all())
        self.is_gaussian = all(map(is_gaussian, self.data))

    def least_squares(self) -> tuple[Floats, Floats]:
        """The means and their covariance, if every measurement were Gaussian."""
        rows = np.column_stack([self.slopes, self.values]) / self.errors[:, None]
        for block, factor in Likelihood(self.data).cholesky_blocks:
            rows[block] = np.linalg.solve(factor, rows[block])
        covariance = np.linalg.inv(rows[:, :-1].T @ rows[:, :-1])
        return covariance @ rows[:, :-1].T @ rows[:, -1], covariance

    def relative_likelihood(self, points: Floats) -> Floats:
        """At points given as (quantity, point), over the highest."""
        likelihood = Likelihood(self.data)
        pieces = math.ceil(len(self.data) * points.shape[1] / FLOATS_AT_ONCE)
        logarithms = np.concatenate(
            [
                likelihood.log_likelihood(self.slopes @ piece - self.values[:, None])
                for piece in np.array_split(points, pieces, axis=1)
            ]
        )
        return np.exp(logarithms - logarithms.max())

    def curve(self, negligible: float) -> MarginalDensity:
        """The normalised likelihood of a single quantity, down to this share of its peak."""
        centres, widths = self.values / self.slopes[:, 0], self.errors / abs(self.slopes[:, 0])
        ends = (centres - REACH * widths).min(), (centres + REACH * widths).max()
        # Heavy tails can leave a peak at any measurement, however narrow.
        x = np.union1d(np.linspace(*ends, CURVE_POINTS), centres)
        for _ in range(3):
            kept = np.flatnonzero(self.relative_likelihood(x[None]) > negligible)
            low, high = x[max(kept[0] - 1, 0)], x[min(kept[-1] + 1, len(x) - 1)]
            x = np.union1d(np.linspace(low, high, CURVE_POINTS), centres.clip(low, high))
        y = self.relative_likelihood(x[None])
        return MarginalDensity(x, y / np.trapezoid(y, x))


def direct(problem: Problem, name: str) -> Direct | None:
    """What the measurements of a quantity give together, if it has any."""
    if not (measured := DirectData(problem, [name])).are_measured:
        return None
    if measured.is_gaussian:
        means, covariance = measured.least_squares()
        return Direct(means.item(), math.sqrt(covariance.item()))
    curve = measured.curve(NEGLIGIBLE**2)
    mean = float(np.trapezoid(curve.y * curve.x, curve.x))
    return Direct(mean, math.sqrt(np.trapezoid(curve.y * (curve.x - mean) ** 2, curve.x)))


def direct_density(problem: Problem, name: str) -> MarginalDensity | None:
    """The normalised likelihood of a quantity's measurements, if it has any."""
    measured = DirectData(problem, [name])
    return measured.curve(NEGLIGIBLE) if measured.are_measured else None


def direct_plane(problem: Problem, x: str, y: str) -> DirectPlane | None:
    """The likelihood of the measurements of two quantities, if both have some."""
    if not (measured := DirectData(problem, [x, y])).are_measured:
        return None
    alone = (DirectData(problem, [name]).curve(NEGLIGIBLE).x for name in (x, y))
    axes = [np.linspace(each[0], each[-1], PLANE_POINTS) for each in alone]
    points = np.reshape(np.meshgrid(*axes), (2, -1))
    density = measured.relative_likelihood(points)
    descending = np.sort(density)[::-1]
    inner, outer = np.interp([LEVEL_68, 0.95], descending.cumsum() / density.sum(), descending)
    covariance = np.cov(points, aweights=density, ddof=0)
    correlation = covariance[0, 1] / math.sqrt(covariance[0, 0] * covariance[1, 1])
    return DirectPlane(
        axes[0], axes[1], density.reshape(PLANE_POINTS, -1), (inner, outer), float(correlation)
    )
