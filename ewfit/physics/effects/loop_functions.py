"""One-loop contributions of scalars and fermions to S, T and U.

The scalar functions are those of Grimus, Lavoura, Ogreid and Osland, arXiv:0802.4353. Their
arguments are squared masses. They are integrated numerically, because their closed forms lose all
digits at TeV masses.
"""

import math

import numpy as np

from ewfit.arrays import Floats
from ewfit.compiled.formula import formula, log, log1p, routine, summation
from ewfit.physics.effects.context import Context

REFERENCE = "Grimus, Lavoura, Ogreid, Osland, arXiv:0802.4353"


def feynman_quadrature(n: int) -> tuple[Floats, Floats]:
    """Gauss-Legendre nodes and weights on (0, 1), crowded towards the logarithms at its ends."""
    nodes, weights = np.polynomial.legendre.leggauss(n)
    u = (nodes + 1) / 2
    return u**3 * (10 - 15 * u + 6 * u**2), 15 * weights * (u * (1 - u)) ** 2


# 32 nodes give G to 1e-8 for all masses from 50 GeV up.
N_NODES = 32
NODES, WEIGHTS = feynman_quadrature(N_NODES)
# Closer to equal masses than this, series take over from forms that cancel.
NEARLY_EQUAL = 0.02


@formula
def F(a: float, b: float) -> float:
    """The measure of the splitting between two masses that T is made of."""
    e2 = ((a - b) / (a + b)) ** 2
    if e2 < NEARLY_EQUAL**2:
        return (a + b) * e2 * (1 / 3 + e2 * (1 / 15 + e2 / 35))
    return (a + b) / 2 - a * b * log(a / b) / (a - b)


@summation
def threshold_integral(a: float, b: float, q: float, offset: float) -> float:
    """12 times the integral over x of (offset - (D - z)/q) ln(1 - z/D).

    Here D = x a + (1 - x) b and z = x (1 - x) q. It needs sqrt a + sqrt b > sqrt q.
    """
    total = 0.0
    for k in range(N_NODES):
        x = NODES[k]
        d = x * a + (1 - x) * b
        z = x * (1 - x) * q
        total += WEIGHTS[k] * (offset - (d - z) / q) * log1p(-z / d)
    return 12 * total


@routine
def splitting_integral(a: float, b: float) -> float:
    """12 times the integral over x of x (1 - x) ln(D/sqrt(a b)), in closed form."""
    e = (a - b) / (a + b)
    e2 = e * e
    if e2 < NEARLY_EQUAL**2:
        return e2 * (4 / 5 + e2 * (16 / 35 + e2 * (20 / 63)))
    return (log(a / b) / (2 * e) - 1) * (3 - 1 / e2) + 1 / 3


@formula
def G(a: float, b: float, q: float) -> float:
    """The loop of two scalars in the self-energy of a gauge boson of squared mass q."""
    return -2 + splitting_integral(a, b) + threshold_integral(a, b, q, 0.0)


@formula
def G_hat(a: float, q: float) -> float:
    """The loop of one scalar and the gauge boson itself."""
    return -2 + splitting_integral(a, q) + threshold_integral(a, q, q, 2.0)


@formula
def second_higgs(mass: float, sm: Context) -> tuple[float, float, float]:
    """S, T and U if the Higgs boson's gauge couplings passed wholly to a scalar of this mass."""
    new, old, z, w = mass**2, sm.mH**2, sm.mZ**2, sm.mW**2
    with_Z = G_hat(new, z) - G_hat(old, z)
    with_W = G_hat(new, w) - G_hat(old, w)
    splitting = F(z, new) - F(w, new) - (F(z, old) - F(w, old))
    return (
        (log(new / old) + with_Z) / (24 * math.pi),
        3 * splitting / (16 * math.pi**2 * sm.v**2 * sm.alpha),
        (with_W - with_Z) / (24 * math.pi),
    )


@formula
def chi(r: float) -> float:
    """The loop of two fermions whose squared masses have the ratio r."""
    ln_r = log(r)
    if abs(ln_r) < NEARLY_EQUAL:
        return ln_r**2 / 5
    logarithm = (r + 1) * (r**2 - 4 * r + 1) * ln_r / (r - 1) ** 3
    return logarithm - (5 * r**2 - 22 * r + 5) / (3 * (r - 1) ** 2)
