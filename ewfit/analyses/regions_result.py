"""What `regions` finds: the draws behind a figure of two quantities."""

from dataclasses import dataclass

from ewfit.arrays import Floats
from ewfit.stats.intervals import Interval


@dataclass(frozen=True, eq=False)
class Region:
    """Draws of two quantities in one fit, with the ranges of their priors."""

    x: Floats
    y: Floats
    bounds: tuple[Interval, Interval]
    converged: bool


@dataclass(frozen=True)
class Direct:
    """What the direct measurements of a quantity give together."""

    value: float
    error: float


@dataclass(frozen=True)
class Regions:
    """Two quantities as measured, as predicted without those measurements, and in the full fit."""

    direct_x: Direct | None
    direct_y: Direct | None
    indirect: Region
    indirect_without_mH: Region | None
    """None unless mH is sampled and measured."""
    full: Region
