"""The digits with which a measurement was published.

A place is a power of ten: the last place of 80.360 is -3.
"""

from collections.abc import Iterable
from decimal import Decimal

# An error with more digits than this was computed, and not published.
MOST_DIGITS = 4


def as_typed(number: float) -> Decimal:
    """The number as it would be typed, so that 0.0355 is not 0.035499..."""
    return Decimal(f"{number:.15g}")


def last_place_of(number: Decimal) -> int:
    return int(number.as_tuple().exponent)


def pdg_place(error: float) -> int:
    """The last place that the Particle Data Group's rounding keeps beside this error.

    Leading digits from 100 to 354 keep two, 355 to 949 keep one, and 950 to 999 round up to 1000
    and keep two, which is the same place (Review of Particle Physics, Introduction, section 5.3).
    """
    exact = as_typed(error)
    leading = int(exact.scaleb(2 - exact.adjusted()))
    return exact.adjusted() - (leading < 355)


def finest_place(places: Iterable[int | None], error: float) -> int | None:
    """The finest of the places that a paper could have printed beside this error."""
    lowest = as_typed(error).adjusted() - MOST_DIGITS + 1
    return min((place for place in places if place is not None and place >= lowest), default=None)


def published_place(value: float, errors: Iterable[float], typed: int | None = None) -> int:
    """The last place to print. `typed` is that of the text, which alone knows of trailing zeros.

    Without it, or beside a computed number such as a total error, the PDG's rule is the least.
    """
    errors = [error for error in errors if error > 0]
    error = min(errors)
    own = [last_place_of(as_typed(number).normalize()) for number in (value, *errors) if number]
    is_computed = any(finest_place([place], error) is None for place in own)
    is_known = finest_place([typed], error) is not None and not is_computed
    place = finest_place([typed, *own, None if is_known else pdg_place(error)], error)
    assert place is not None
    return place
