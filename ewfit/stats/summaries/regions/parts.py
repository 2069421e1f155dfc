"""Shares draws in a plane among as many Gaussians as their shape needs."""

import numpy as np

from ewfit.arrays import Floats
from ewfit.stats.summaries.regions.shape import evenly, has_moved, whiten

# Every part is halved up to this often, with so many steps of expectation-maximisation after each.
HALVINGS, STEPS = 5, 15
FITTED_DRAWS = 10_000
# A part needs this many of the fitted draws to be halved, and of all draws to be smoothed.
LEAST_TO_HALVE, LEAST_TO_SMOOTH = 60, 10
# More parts must raise the mean log-density of other draws by this much, since they add noise.
LEAST_GAIN = 0.002


def gaussian_parts(points: Floats, offset: float) -> list[Floats]:
    """Each draw goes to one part, at random by the parts' densities there.

    Parts are cut in two this many standard deviations from their middle.
    """
    whitened = whiten(points)[2]
    distinct = whitened[has_moved(points)]
    half = len(distinct) // 2
    if half < LEAST_TO_HALVE:
        return [points]
    fitted, others = (_terms(evenly(h, FITTED_DRAWS)) for h in (distinct[:half], distinct[half:]))
    shares = np.ones((1, fitted.shape[1]))
    best = _gaussians(shares, fitted)
    best_score = _shares(best, others)[1]
    for halvings in range(HALVINGS):
        shares = _halved(shares, fitted, offset)
        for _ in range(STEPS):
            gaussians = _gaussians(shares[shares.sum(axis=1) > 3], fitted)
            shares = _shares(gaussians, fitted)[0]
        if (score := _shares(gaussians, others)[1]) > best_score + LEAST_GAIN:
            best, best_score = gaussians, score
        elif halvings > 1:
            break
    chances = np.random.default_rng(0).random(len(points))
    labels = (_shares(best, _terms(whitened))[0].cumsum(axis=0) < chances).sum(axis=0)
    parts = (points[labels == label] for label in range(len(best)))
    return [part for part in parts if len(part) >= LEAST_TO_SMOOTH]


def _terms(points: Floats) -> Floats:
    """The logarithm of a Gaussian is a sum of these, and its moments are their means."""
    u, v = points.T
    return np.array([np.ones(len(u)), u, v, u * u, u * v, v * v])


def _moments(shares: Floats, terms: Floats) -> tuple[Floats, Floats, Floats]:
    """The number of draws, the mean and the covariance of each part."""
    sums = shares @ terms.T
    counts, means = sums[:, 0], sums[:, 1:3] / sums[:, :1]
    squares = (sums[:, [3, 4, 4, 5]] / sums[:, :1]).reshape(-1, 2, 2)
    covariances = squares - means[:, :, None] * means[:, None, :]
    # The ridge keeps a part of a few draws, or draws on a line, from collapsing.
    ridge = 1e-10 + 1e-3 * np.trace(covariances, axis1=1, axis2=2) / counts
    return counts, means, covariances + ridge[:, None, None] * np.eye(2)


def _gaussians(shares: Floats, terms: Floats) -> Floats:
    """The coefficients of the terms in each weighted Gaussian's logarithm, as (part, term)."""
    counts, means, covariances = _moments(shares, terms)
    precisions = np.linalg.inv(covariances)
    slopes = np.einsum("kij,kj->ki", precisions, means)
    constants = np.log(counts**2 / np.linalg.det(covariances)) - (slopes * means).sum(axis=1)
    curvatures = precisions.reshape(-1, 4)[:, [0, 1, 3]] * [-0.5, -1, -0.5]
    return np.column_stack([constants / 2, slopes, curvatures])


def _shares(gaussians: Floats, terms: Floats) -> tuple[Floats, float]:
    """Each part's share of each point, and the mean log-density up to a constant."""
    shares = gaussians @ terms
    highest = shares.max(axis=0)
    shares -= highest
    # Shares too small to matter would take the slow path of floating-point underflow.
    np.exp(shares.clip(min=-50, out=shares), out=shares)
    total = shares.sum(axis=0)
    shares /= total
    # A stray draw in a far tail must not decide the number of parts.
    heights = highest + np.log(total)
    return shares, float(heights.clip(min=np.median(heights) - 10).mean())


def _halved(shares: Floats, terms: Floats, offset: float) -> Floats:
    """Each part that has draws to spare is cut across its longest axis."""
    halves = []
    for share, count, mean, covariance in zip(shares, *_moments(shares, terms), strict=True):
        variances, directions = np.linalg.eigh(covariance)
        is_ahead = directions[:, 1] @ (terms[1:3] - mean[:, None]) > offset * variances[1] ** 0.5
        halves += [share * is_ahead, share * ~is_ahead] if count > LEAST_TO_HALVE else [share]
    return np.array(halves)
