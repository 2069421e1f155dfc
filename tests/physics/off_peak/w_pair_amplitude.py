"""e+e- to W+W- at tree level from explicit spinors and polarisations, as an outside reference."""

import itertools

import numpy as np

PAULI = np.array([[[1, 0], [0, 1]], [[0, 1], [1, 0]], [[0, -1j], [1j, 0]], [[1, 0], [0, -1]]])
METRIC = np.array([1, -1, -1, -1])
MZ, MW = 91.188, 80.356


def dot(a, b):
    return np.sum(METRIC * a * b)


def bar(a):
    """a_mu sigmabar^mu, which acts on left-handed spinors."""
    return np.tensordot(a, PAULI, 1)


def cross_section(sqrt_s, s2, mW=MW, vertex=0.0, kappa=0.0, DL=0.0, DR=0.0):
    """Up to a factor. `vertex` scales the W e nu coupling, and `kappa` both magnetic moments."""
    s, E = sqrt_s**2, sqrt_s / 2
    p, total = np.sqrt(E**2 - mW**2), 0.0
    electron, left, right = (
        np.array([E, 0, 0, E]),
        np.array([0, 1, -1j, 0]),
        np.array([0, 1, 1j, 0]),
    )
    for cos, weight in zip(*np.polynomial.legendre.leggauss(12), strict=True):
        n = np.array([np.sqrt(1 - cos**2), 0, cos])
        k1, k2 = np.r_[E, p * n], np.r_[E, -p * n]
        transverse = [np.array([0, cos, 0, -n[0]]), np.array([0, 0, 1, 0])]
        minus, plus = ([*transverse, np.r_[p, sign * E * n] / mW] for sign in (1, -1))
        for a, b in itertools.product(minus, plus):
            V = dot(a, b) * (k1 - k2) + (2 + kappa) * (dot(k2, a) * b - dot(k1, b) * a)
            q = electron - k1
            neutrino = (bar(b) @ bar(METRIC * q) @ bar(a))[0, 1] / dot(q, q) / 2 * (1 + vertex) ** 2
            exchanges = [-s2 / s + (g + s2) / (s - MZ**2) for g in (DL - 0.5, DR)]
            total += weight * abs(exchanges[0] * np.sum(left * V) - neutrino) ** 2
            total += weight * abs(exchanges[1] * np.sum(right * V)) ** 2
    return total * p
