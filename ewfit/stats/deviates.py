"""Rows of random deviates, in vector instructions.

NumPy's generators give one deviate per call, which costs more than the electroweak formulas do.
Here each row takes one key from such a generator, and is the stretch of SplitMix64 that starts
there (Steele, Lea and Flood, OOPSLA 2014), whose terms do not depend on one another.
"""

import math

import numpy as np

from ewfit.arrays import Floats
from ewfit.compiled.formula import formula, log, routine, sqrt

GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)
FIRST_MIXER, SECOND_MIXER = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
BITS_OF_ONE = np.float64(1).view(np.uint64)


@formula
def new_key(rng: np.random.Generator) -> np.uint64:
    return np.uint64(rng.random() * 2.0**53) * FIRST_MIXER


@formula
def uniform_at(key: np.uint64, index: int) -> float:
    """A term of the sequence, strictly between 0 and 1."""
    z = key + np.uint64(index) * GOLDEN_GAMMA
    z = (z ^ (z >> np.uint64(30))) * FIRST_MIXER
    z = (z ^ (z >> np.uint64(27))) * SECOND_MIXER
    mantissa = (z ^ (z >> np.uint64(31))) >> np.uint64(12)
    # AVX2 cannot convert 64-bit integers, so the bits are read as a number from 1 to 2.
    return float(np.uint64(BITS_OF_ONE | mantissa).view(np.float64)) - (1 - 2.0**-53)


@formula
def on_circle(uniform: float) -> tuple[float, float]:
    """Cosine and sine of 2 pi (uniform - 1/2), from the series for an eighth of that angle."""
    t = (uniform - 0.5) * (math.pi / 4)
    z = t * t
    tail = 1 / 362880 + z * (-1 / 39916800 + z * (1 / 6227020800))
    sine = t + t * z * (-1 / 6 + z * (1 / 120 + z * (-1 / 5040 + z * tail)))
    tail = 1 / 40320 + z * (-1 / 3628800 + z * (1 / 479001600))
    cosine = 1 + z * (-1 / 2 + z * (1 / 24 + z * (-1 / 720 + z * tail)))
    cosine, sine = 1 - 2 * sine * sine, 2 * sine * cosine
    cosine, sine = 1 - 2 * sine * sine, 2 * sine * cosine
    return 1 - 2 * sine * sine, 2 * sine * cosine


@routine
def fill_uniform(rng: np.random.Generator, row: Floats, n: int) -> None:
    key = new_key(rng)
    for lane in range(n):
        row[lane] = uniform_at(key, lane)


@routine
def fill_exponential(rng: np.random.Generator, row: Floats, n: int) -> None:
    key = new_key(rng)
    for lane in range(n):
        row[lane] = -log(uniform_at(key, lane))


@routine
def fill_normal(rng: np.random.Generator, first: Floats, second: Floats, n: int) -> None:
    """Two rows of unit normals (Box and Muller, Ann. Math. Statist. 29 (1958) 610)."""
    key = new_key(rng)
    # Short loops let the processor work on several lanes' long chains of operations at once.
    for lane in range(n):
        first[lane], second[lane] = uniform_at(key, 2 * lane), uniform_at(key, 2 * lane + 1)
    for lane in range(n):
        first[lane] = sqrt(-2 * log(first[lane]))
    for lane in range(n):
        radius, (cosine, sine) = first[lane], on_circle(second[lane])
        first[lane], second[lane] = radius * cosine, radius * sine
