"""Point estimates and credible intervals of one quantity."""

from dataclasses import dataclass
from typing import Literal

# What physicists call 68 % and 95 %.
LEVEL_68 = 0.6827
LEVEL_95 = 0.95

Interval = tuple[float, float]


@dataclass(frozen=True)
class Limit:
    """A one-sided interval: the quantity is below an upper limit, or above a lower one."""

    side: Literal["upper", "lower"]
    value: float


@dataclass(frozen=True)
class Marginal:
    """The posterior of one quantity, in numbers."""

    mean: float
    sd: float
    median: float
    mode: float
    central68: Interval
    central95: Interval
    hdi68: tuple[Interval, ...]
    """The highest-density region, in one piece for each mode that it covers."""
    hdi95: tuple[Interval, ...]
    limit68: Limit | None
    """Set if the highest-density region is one piece that ends on one bound."""
    limit95: Limit | None
