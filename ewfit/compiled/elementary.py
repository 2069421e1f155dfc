"""Logarithm and exponential without branches or library calls.

Numba's wheels have no vector maths library, so one call of libm's `log` keeps a whole loop scalar.
These forms vectorise, and agree with libm to a few units in the last place.
"""

import math

import numpy as np

from ewfit.compiled.intrinsics import bits_of, float_from_bits

# ln 2 in two parts, the first with enough trailing zeros that its integer multiples are exact.
LN2_HIGH = math.floor(math.log(2) * 2**32) / 2**32
LN2_LOW = 1.9082149292705877e-10
MANTISSA_BITS = 52
EXPONENT_BIAS = 1023
SQRT_HALF_BITS = 0x3FE6A09E667F3BCD
SMALLEST_NORMAL = 2.0**-1022


def log(x: float) -> float:
    """Writes x = 2^k m with m near 1, and sums the series of ln m = 2 artanh((m-1)/(m+1))."""
    subnormal = x < SMALLEST_NORMAL
    bits = bits_of(x * 2.0**54 if subnormal else x)
    k = (bits - SQRT_HALF_BITS) >> MANTISSA_BITS
    m = float_from_bits(bits - (k << MANTISSA_BITS))
    s = (m - 1) / (m + 1)
    z = s * s
    z2 = z * z
    odd = 2 / 3 + z2 * (2 / 7 + z2 * (2 / 11 + z2 * (2 / 15 + z2 * (2 / 19))))
    even = 2 / 5 + z2 * (2 / 9 + z2 * (2 / 13 + z2 * (2 / 17 + z2 * (2 / 21))))
    power = k - (54.0 if subnormal else 0.0)
    value = power * LN2_HIGH + (2 * s + (s * (z * odd + z2 * even) + power * LN2_LOW))
    value = value if x < math.inf else x
    return value if x > 0 else -math.inf if x == 0 else math.nan


def log1p(x: float) -> float:
    """ln(1 + x), corrected for what the sum 1 + x rounds away."""
    u = 1 + x
    return log(u) + ((x - (u - 1)) / u if (u > 0) & (u < math.inf) else 0.0)


def exp(x: float) -> float:
    """Writes x = k ln 2 + r with |r| < 0.35, and sums the series of exp r."""
    # Beyond these limits the result is 0 or infinity anyway. A NaN is restored at the end.
    clipped = -750.0 if not x > -750.0 else 710.0 if x > 710.0 else x
    # AVX2 converts to 32-bit integers, but not to longer ones.
    k = np.int32(np.floor(clipped * (1 / math.log(2)) + 0.5))
    r = (clipped - k * LN2_HIGH) - k * LN2_LOW
    r2 = r * r
    even = 1 / 40320 + r2 * (1 / 3628800 + r2 * (1 / 479001600))
    even = 1 / 2 + r2 * (1 / 24 + r2 * (1 / 720 + r2 * even))
    odd = 1 / 362880 + r2 * (1 / 39916800 + r2 * (1 / 6227020800))
    odd = 1 / 6 + r2 * (1 / 120 + r2 * (1 / 5040 + r2 * odd))
    # 2^k in two factors, each of which is a normal number even where their product is not.
    half = k >> 1
    first = float_from_bits((half + EXPONENT_BIAS) << MANTISSA_BITS)
    second = float_from_bits((k - half + EXPONENT_BIAS) << MANTISSA_BITS)
    return (1 + (r + r2 * (even + r * odd))) * first * second if x == x else x


def sqrt(x: float) -> float:
    """The hardware's square root."""
    return math.sqrt(x)
