"""Independent draws that resemble a boxed Gaussian, with a density that is known exactly.

The parameters are drawn in turn, each between its walls and given those before it, as in Genz,
J. Comput. Graph. Stat. 1 (1992) 141. The walls of those still to come are stood in for by their
sites. The parameters that the data tie most firmly to the others come last.
"""

import math

import numpy as np
from scipy.linalg import qr
from scipy.special import log_ndtr, ndtri_exp

from ewfit.arrays import Floats
from ewfit.stats.linear.boxed import LEAST_CAVITY, BoxedGaussian, Sites


def log_between(low: Floats, high: Floats) -> tuple[Floats, Floats, Floats]:
    """For a unit Normal: the sign that mirrors a range to below 0, then ln cdf and ln mass."""
    sign = np.where(low + high > 0, -1.0, 1.0)
    below, above = (log_ndtr(pick(sign * low, sign * high)) for pick in (np.minimum, np.maximum))
    return sign, below, above + np.log(-np.expm1(below - above))


class Sequential:
    """`order` lists the parameters from the last that is drawn to the first."""

    def __init__(self, boxed: BoxedGaussian, sites: Sites) -> None:
        rows, d = np.vstack([boxed.rows(), sites.rows()]), len(boxed.lower)
        units = 1 / np.sqrt(sites.precisions + 1 / (boxed.upper - boxed.lower) ** 2)
        self.order = qr(rows[:, :d] * units, mode="r", pivoting=True)[1]
        triangle = np.linalg.qr(rows[:, [*self.order, d]], mode="r")[:d]
        self.precisions = np.diagonal(triangle) ** 2
        self.couplings = -np.triu(triangle, 1) * np.diagonal(triangle)[:, None]
        self.sites = Sites(*(each[self.order] for each in sites))
        self.lower, self.upper = boxed.lower[self.order], boxed.upper[self.order]
        left = self.precisions - self.sites.precisions
        self.roots = np.sqrt(np.maximum(left, LEAST_CAVITY * self.precisions))

    def shifts(self, k: int, ordered: Floats) -> Floats:
        """Of parameter k's conditional, with its site. Points are (ordered parameter, point)."""
        return self.couplings[k, k + 1 : -1] @ ordered[k + 1 :] + self.couplings[k, -1]

    def standardised(self, k: int, shifts: Floats) -> tuple[Floats, Floats, Floats]:
        """The conditional without its site: its centre and its walls, in standard deviations."""
        centre = (shifts - self.sites.shifts[k]) / self.roots[k]
        return centre, *(wall[k] * self.roots[k] - centre for wall in (self.lower, self.upper))

    def sample(self, rng: np.random.Generator, n: int, spared: int = 0) -> tuple[Floats, Floats]:
        """Draws as (point, parameter), and their log-densities.

        The `spared` parameters that are drawn last keep their sites, and have no walls.
        """
        ordered, log_densities = np.empty((len(self.order), n)), np.zeros(n)
        for k in reversed(range(len(ordered))):
            shifts = self.shifts(k, ordered)
            if k < spared:
                root, z = math.sqrt(self.precisions[k]), rng.standard_normal(n)
                ordered[k] = (shifts / root + z) / root
            else:
                root, (centre, low, high) = self.roots[k], self.standardised(k, shifts)
                sign, below, log_mass = log_between(low, high)
                z = sign * ndtri_exp(np.logaddexp(below, log_mass - rng.standard_exponential(n)))
                ordered[k] = np.clip((centre + z) / root, self.lower[k], self.upper[k])
                log_densities -= log_mass
            log_densities += math.log(root / math.sqrt(2 * math.pi)) - z**2 / 2
        return ordered[np.argsort(self.order)].T, log_densities

    def log_density(self, points: Floats, spared: int = 0) -> Floats:
        """Of `sample`, at points inside the walls."""
        ordered, log_densities = points.T[self.order], np.zeros(len(points))
        for k in range(len(ordered)):
            shifts = self.shifts(k, ordered)
            if k < spared:
                root = math.sqrt(self.precisions[k])
                centre = shifts / root
            else:
                root, (centre, low, high) = self.roots[k], self.standardised(k, shifts)
                log_densities -= log_between(low, high)[2]
            z = ordered[k] * root - centre
            log_densities += math.log(root / math.sqrt(2 * math.pi)) - z**2 / 2
        return log_densities

    def weight_variances(self, points: Floats) -> Floats:
        """What each ordered parameter's walls add to the variance of ln(target / proposal)."""
        ordered, variances = points.T[self.order], np.empty(len(self.order))
        for k in range(len(ordered)):
            shifts = self.shifts(k, ordered)
            centre, low, high = self.standardised(k, shifts)
            log_weights = (centre**2 - shifts**2 / self.precisions[k]) / 2
            variances[k] = (log_weights + log_between(low, high)[2]).var()
        return variances
