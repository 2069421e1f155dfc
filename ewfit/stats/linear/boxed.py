"""A Gaussian cut by a box, and the uncut Gaussian that is most like it.

The second comes from expectation propagation (Cunningham, Hennig and Lacoste-Julien,
arXiv:1111.6832): each parameter's pair of walls is replaced by a Gaussian factor, its site, which
gives that parameter the mean and the variance that the walls would.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from ewfit.arrays import Floats

# The sites only guide the samplers, which are exact with any. Most settle in ten rounds.
MOST_ROUNDS, DAMPING, SETTLED = 60, 0.7, 0.01
# Where a marginal has fallen by this much, in ln, the rest of it is left out of its moments.
DEPTH = 25.0
NODES, WEIGHTS = np.polynomial.legendre.leggauss(40)
# What is left of a precision without its site is rounding, below this share of it.
LEAST_CAVITY = 1e-9


class Sites(NamedTuple):
    """A factor exp(shift z - precision z² / 2) for each parameter z."""

    precisions: Floats
    shifts: Floats

    def log_factors(self, points: Floats) -> Floats:
        return points * (self.shifts - self.precisions * points / 2)

    def rows(self) -> Floats:
        """As rows [design, residual] of a least-squares problem, which leaves out a constant."""
        roots = np.sqrt(self.precisions)
        return np.column_stack([np.diag(roots), -self.shifts / roots])


@dataclass(frozen=True, eq=False)
class BoxedGaussian:
    """The density exp(-|design z + residuals|² / 2) in a finite box. It is not normalised."""

    design: Floats
    residuals: Floats
    lower: Floats
    upper: Floats

    def log_density(self, points: Floats) -> Floats:
        """At points given as (point, parameter)."""
        inside = ((points >= self.lower) & (points <= self.upper)).all(axis=-1)
        squares = ((points @ self.design.T + self.residuals) ** 2).sum(axis=-1)
        return np.where(inside, -squares / 2, -np.inf)

    def rows(self) -> Floats:
        return np.column_stack([self.design, self.residuals])


class Uncut(NamedTuple):
    """A boxed Gaussian with sites in the place of its walls."""

    sites: Sites
    mean: Floats
    sds: Floats
    log_integral: float
    """What expectation propagation makes of the integral of the boxed Gaussian."""


def cut_moments(cavity: Sites, lower: Floats, upper: Floats) -> tuple[Floats, Floats, Floats]:
    """ln of the integral, the mean and the variance of each factor between its walls.

    By quadrature: the closed forms lose all their digits if a factor is flat, or far from its box.
    """
    precisions, shifts = cavity
    peak = np.clip(shifts / precisions, lower, upper)
    slope = shifts - precisions * peak
    reach = 2 * DEPTH / (np.abs(slope) + np.sqrt(slope**2 + 2 * DEPTH * precisions))
    low, high = np.maximum(lower - peak, -reach), np.minimum(upper - peak, reach)
    offsets = (low + high) / 2 + (high - low) / 2 * NODES[:, None]
    masses = WEIGHTS[:, None] * np.exp(Sites(precisions, slope).log_factors(offsets))
    total = masses.sum(axis=0)
    mean = (masses * offsets).sum(axis=0) / total
    variance = (masses * (offsets - mean) ** 2).sum(axis=0) / total
    return cavity.log_factors(peak) + np.log(total * (high - low) / 2), peak + mean, variance


def uncut(boxed: BoxedGaussian, sites: Sites | None = None) -> Uncut:
    """Expectation propagation, with all the sites updated at once. It can start from `sites`."""
    widths, d = boxed.upper - boxed.lower, len(boxed.lower)
    if sites is None:
        sites = Sites(12 / widths**2, 6 * (boxed.lower + boxed.upper) / widths**2)
    for round_ in range(1, MOST_ROUNDS + 1):
        # Orthogonalising, unlike forming the precision, keeps flat directions beside sharp ones.
        triangle = np.asarray(np.linalg.qr(np.vstack([boxed.rows(), sites.rows()]), mode="r"))
        factor = solve_triangular(triangle[:d, :d], np.eye(d))
        mean, variances = -factor @ triangle[:d, d], (factor**2).sum(axis=1)
        left = np.maximum(1 / variances - sites.precisions, LEAST_CAVITY / variances)
        cavity = Sites(left, mean / variances - sites.shifts)
        log_masses, cut_mean, cut_variances = cut_moments(cavity, boxed.lower, boxed.upper)
        change = np.abs(cut_mean - mean) / np.sqrt(variances) + np.abs(
            cut_variances / variances - 1
        )
        if change.max() < SETTLED or round_ == MOST_ROUNDS:
            break
        precisions = np.maximum(1 / cut_variances - left, LEAST_CAVITY / widths**2)
        wanted = np.array([precisions, cut_mean * (left + precisions) - cavity.shifts])
        sites = Sites(*(DAMPING * wanted + (1 - DAMPING) * np.array(sites)))

    # Each site is scaled to have, with its cavity, the integral that the walls have.
    log_scales = log_masses - (mean**2 / variances + np.log(2 * math.pi * variances)) / 2
    log_peak = sites.log_factors(mean).sum() - ((boxed.rows() @ np.append(mean, 1)) ** 2).sum() / 2
    log_volume = d / 2 * math.log(2 * math.pi) - np.log(np.abs(np.diagonal(triangle)[:d])).sum()
    log_integral = float(log_peak + log_volume + log_scales.sum())
    return Uncut(sites, cut_mean, np.sqrt(cut_variances), log_integral)
