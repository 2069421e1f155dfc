"""The Particle Data Group's rounding (Review of Particle Physics, Introduction, section 5.3)."""

import math
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

from ewfit.inputs.parsing.digits import as_typed, pdg_place

# Enough digits for any two floats on a common decimal place.
_EXACT = Context(prec=700, rounding=ROUND_HALF_UP)


class Digits(NamedTuple):
    """Numbers written to the same decimal place, each to be multiplied by 10 ** `exponent`."""

    numbers: tuple[str, ...]
    exponent: int


def is_negligible(error: float, value: float) -> bool:
    """Whether an error is no more than the rounding that a few hundred operations gather."""
    return abs(error) <= 1e-13 * abs(value)


def matching_place(error: float, beside: int | None) -> int | None:
    """The last place for a posterior that stands beside a measurement with this last place.

    It has the measurement's, but at least the PDG's digits, and at most three of its own error.
    """
    if beside is None or not 0 < error < math.inf:
        return None
    return min(pdg_place(error), max(beside, as_typed(error).adjusted() - 2))


def round_to_error(
    numbers: Sequence[float], error: float, noise: float = 0.0, place: int | None = None
) -> Digits:
    """Round `numbers` as a value with this error is. Without a usable error, keep eight digits.

    `place` is the power of ten of the last digit, if that is not the PDG's.
    A place below their Monte Carlo error `noise` is dropped, unless it is the error's first.
    """
    if not (0 < error < math.inf and all(map(math.isfinite, numbers))):
        return Digits(tuple(f"{number:.8g}" for number in numbers), 0)
    if is_negligible(error, max(map(abs, numbers))):
        return Digits(tuple(f"{number:.15g}" for number in numbers), 0)
    place = pdg_place(error) if place is None else place
    if 0 < noise < math.inf:
        place = max(place, min(math.ceil(math.log10(noise)), as_typed(error).adjusted()))
    rounded = [as_typed(x).quantize(Decimal(1).scaleb(place), context=_EXACT) for x in numbers]
    size = max(number.adjusted() for number in rounded)
    exponent = size if size < -4 or (size > 5 and place > 0) else 0
    # Adding zero turns -0.00 into 0.00.
    scaled = [_EXACT.plus(number.scaleb(-exponent, _EXACT)) for number in rounded]
    return Digits(tuple(f"{number:f}" for number in scaled), exponent)
