"""The rough shape of draws in a plane, which are given as (point, 2)."""

import math

import numpy as np

from ewfit.arrays import Booleans, Floats

# Clusters are apart if the gap between them is this many of their own standard deviations.
GAP = 3.0
# The shares of a Gaussian within the rings that test for one. They are finest at the 95 % edge.
RINGS = np.array([0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.85, 0.92, 0.96, 0.99, 1])
SECTORS = 8
# A part of a ring may be off by this share, and by so many times the noise of independent draws.
NEARLY, NOISE = 0.1, 5.0


def evenly(points: Floats, most: int) -> Floats:
    return points[:: math.ceil(len(points) / most)]


def has_moved(points: Floats) -> Booleans:
    """False where a chain sticks and repeats its point."""
    return np.append(True, (points[1:, 0] != points[:-1, 0]) | (points[1:, 1] != points[:-1, 1]))


def is_gaussian(points: Floats) -> bool:
    """Whether each sector of each ring around the centre holds what a Gaussian's would."""
    u, v = whiten(points)[2].T
    rings = (u * u + v * v >= -2 * np.log1p(-RINGS[1:-1, None])).sum(axis=0)
    sectors = ((np.arctan2(v, u) / np.pi + 1) * SECTORS / 2).astype(int).clip(0, SECTORS - 1)
    counts = np.bincount(rings * SECTORS + sectors, minlength=(len(RINGS) - 1) * SECTORS)
    counts = counts.reshape(-1, SECTORS)
    expected = len(points) * np.diff(RINGS)[:, None] / SECTORS
    return bool(np.all(abs(counts - expected) < NEARLY * expected + NOISE * np.sqrt(expected)))


def whiten(points: Floats) -> tuple[Floats, Floats, Floats]:
    """The centre, the principal axes, and the points along them in standard deviations."""
    points = np.asfortranarray(points)  # sums down a column are then several times as fast
    centre = points.mean(axis=0)
    scale = np.maximum(points.std(axis=0), 1e-15 * abs(centre) + 1e-150)
    scaled = ((points - centre) / scale).T
    variances, directions = np.linalg.eigh(np.cov(scaled, ddof=0))
    # One quantity may be a linear function of the other.
    widths = np.sqrt(np.maximum(variances, 1e-10))
    whitened = ((directions / widths).T @ scaled).T
    return centre, scale[:, None] * directions * widths, whitened


def clusters(points: Floats) -> list[Floats]:
    """Splits the draws at wide empty gaps, so that each mode gets a grid of its own size."""
    moved = has_moved(points)  # a repeated point is no mode
    smallest = max(10, int(moved.sum()) // 500)
    if moved.sum() > 4 * smallest:
        for along in (*points.T, *whiten(points)[2].T):
            ordered = np.sort(along[moved])
            cut = smallest + int(np.diff(ordered[smallest - 1 : 1 - smallest]).argmax())
            spread = min(ordered[:cut].std(), ordered[cut:].std())
            if ordered[cut] - ordered[cut - 1] > GAP * spread > 0:
                below = along < ordered[cut]
                return clusters(points[below]) + clusters(points[~below])
    return [points]
