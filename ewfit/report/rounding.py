"""The Particle Data Group's rounding (Review of Particle Physics, Introduction, section 5.3)."""

import math
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

# Enough digits for any two floats on a common decimal place.
_EXACT = Context(prec=700, rounding=ROUND_HALF_UP)


class Digits(NamedTuple):
    """Numbers written to the same decimal place, each to be multiplied by 10 ** `exponent`."""

    numbers: tuple[str, ...]
    exponent: int


def last_place(error: float) -> int:
    """The power of ten of the last digit that is kept beside this error.

    Leading digits from 100 to 354 keep two, 355 to 949 keep one, and 950 to 999 round up to 1000
    and keep two, which is the same place.
    """
    exact = _decimal(error)
    leading = int(exact.scaleb(2 - exact.adjusted()))
    return exact.adjusted() - (leading < 355)


def is_negligible(error: float, value: float) -> bool:
    """Whether an error is no more than the rounding that a few hundred operations gather."""
    return abs(error) <= 1e-13 * abs(value)


def round_to_error(numbers: Sequence[float], error: float, noise: float = 0.0) -> Digits:
    """Round `numbers` as a value with this error is. Without a usable error, keep eight digits.

    A place below their Monte Carlo error `noise` is dropped, unless it is the error's first.
    """
    if not (0 < error < math.inf and all(map(math.isfinite, numbers))):
        return Digits(tuple(f"{number:.8g}" for number in numbers), 0)
    if is_negligible(error, max(map(abs, numbers))):
        return Digits(tuple(f"{number:.15g}" for number in numbers), 0)
    place = last_place(error)
    if 0 < noise < math.inf:
        place = max(place, min(math.ceil(math.log10(noise)), _decimal(error).adjusted()))
    rounded = [_decimal(x).quantize(Decimal(1).scaleb(place), context=_EXACT) for x in numbers]
    size = max(number.adjusted() for number in rounded)
    exponent = size if size < -4 or (size > 5 and place > 0) else 0
    # Adding zero turns -0.00 into 0.00.
    scaled = [_EXACT.plus(number.scaleb(-exponent, _EXACT)) for number in rounded]
    return Digits(tuple(f"{number:f}" for number in scaled), exponent)


def _decimal(number: float) -> Decimal:
    """The number as it would be typed, so that 0.0355 is not 0.035499..."""
    return Decimal(f"{number:.15g}")
