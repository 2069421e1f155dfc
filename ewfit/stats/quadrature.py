"""Fixed rules for integrals, so that whatever rests on them is the same in every run."""

import numpy as np
from numpy.polynomial.legendre import leggauss

from ewfit.arrays import Floats

NODES, WEIGHTS = leggauss(5)


def panel_rule(starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
    """Gauss-Legendre nodes and weights for each panel, as (panel, node)."""
    half = (ends - starts)[:, None] / 2
    return starts[:, None] + half * (1 + NODES), half * WEIGHTS


def tanh_sinh_rule(n: int, tail: float) -> tuple[Floats, Floats]:
    """Nodes from `tail` to 1 - `tail`, and weights, for a function that is singular at 0 or 1."""
    reach = np.arcsinh(-np.log(tail) / np.pi)
    t = np.linspace(-reach, reach, n)
    nodes = 1 / (1 + np.exp(-np.pi * np.sinh(t)))
    weights = np.cosh(t) * nodes * (1 - nodes)
    return nodes, weights / weights.sum()


def spread_points(n: int, dimension: int) -> Floats:
    """n points that cover the unit cube evenly, as (point, axis).

    Each axis takes the middles of n equal cells, in the order of an irrational rotation.
    """
    primes = [p for p in range(2, 12 * dimension + 3) if all(p % q for q in range(2, p))]
    rotations = np.arange(1, n + 1)[:, None] * np.sqrt(primes[:dimension]) % 1
    return (rotations.argsort(axis=0).argsort(axis=0) + 0.5) / n
