"""Moves Gaussians to the part of themselves that lies inside a box.

At a peak in a corner, the curvature knows nothing of the walls: nearly all of Laplace's Gaussian
can lie outside. Expectation propagation (Cunningham, Hennig and Lacoste-Julien, arXiv:1111.6832)
gives the mean and covariance of what is left, however thin that is.
"""

import math

import numpy as np
from scipy import special

from ewfit.arrays import Floats
from ewfit.stats.proposal.mixture import Mixture

# Each sweep can halve a variance, and a corner may be a million times as narrow as the box.
MOST_SWEEPS, DAMPING, TOLERANCE = 200, 0.5, 0.01
# In standard deviations. Further out, the moments below lose their digits, and nothing is gained.
FURTHEST = 30.0


def cut_moments(low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """Mean and variance of a unit Gaussian between two ends."""
    sign = np.where(low > -high, -1.0, 1.0)  # mirrored into the lower tail, where ndtr is precise
    low, high = np.minimum(sign * low, sign * high), np.maximum(sign * low, sign * high)
    beyond = np.minimum(high + FURTHEST, 0)
    low, high = np.maximum(low - beyond, -1e3), np.minimum(high - beyond, 1e3)
    width = high - low
    with np.errstate(divide="ignore", invalid="ignore"):
        mass = (special.ndtr(high) - special.ndtr(low)) * math.sqrt(2 * math.pi)
        at_low, at_high = np.exp(-(low**2) / 2) / mass, np.exp(-(high**2) / 2) / mass
        mean = at_low - at_high
        variance = 1 + low * at_low - high * at_high - mean**2
    is_flat = width < 0.01
    mean = np.where(is_flat, (low + high) / 2, mean)
    return sign * (mean + beyond), np.where(is_flat, width**2 / 12, variance)


def within(mixture: Mixture, lower: Floats, upper: Floats) -> Mixture:
    """Each component with the moments that it has inside the box, and with its old weight."""
    units = 1 / np.linalg.norm(mixture.inverse_factors, axis=1)
    roots = mixture.inverse_factors * units[:, None]
    own, eye = roots.mT @ roots, np.eye(mixture.dimension)
    low, high = (lower - mixture.means) / units, (upper - mixture.means) / units
    # The Gaussian factor that stands for each pair of walls, in natural parameters.
    precisions, pulls = np.full(units.shape, 1e-13), np.zeros(units.shape)
    for _ in range(MOST_SWEEPS):
        covariances = np.linalg.inv(own + precisions[:, None] * eye)
        means, variances = np.matvec(covariances, pulls), np.diagonal(covariances, 0, 1, 2)
        others = np.maximum(1 / variances - precisions, 1e-6 / variances)
        centres, widths = (means / variances - pulls) / others, others**-0.5
        shift, shrinkage = cut_moments((low - centres) / widths, (high - centres) / widths)
        wanted_means, wanted = centres + widths * shift, shrinkage / others
        misses = np.abs(wanted / variances - 1) + np.abs(wanted_means - means) / np.sqrt(variances)
        if misses.max() < TOLERANCE:
            break
        precisions += DAMPING * (np.maximum(1 / wanted - others, 1e-13) - precisions)
        pulls += DAMPING * (wanted_means / wanted - centres * others - pulls)
    covariances = (covariances + covariances.mT) / 2 * units[:, None] * units[:, :, None]
    return Mixture.from_covariances(mixture.weights, mixture.means + units * means, covariances)
