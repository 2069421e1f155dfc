"""The scale on which a quantity is drawn, and in which its density is taken."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.stats.priors.flat import FlatPower

if TYPE_CHECKING:
    from ewfit.fit.result import Result

LogNames = str | Sequence[str] | None
"""The quantities to draw on logarithmic axes. None means those with a ``log_flat`` prior."""


@dataclass(frozen=True)
class AxisScale:
    """A place along the axis is a value or, if `is_log`, its decimal logarithm."""

    is_log: bool = False

    def place(self, values: ArrayLike) -> Floats:
        values = np.asarray(values, float)
        with np.errstate(divide="ignore"):
            return np.log10(values.clip(min=0)) if self.is_log else values

    def value(self, places: ArrayLike) -> Floats:
        places = np.asarray(places, float)
        return 10.0**places if self.is_log else places

    def stretch(self, places: Floats) -> Floats:
        """What turns a density in the value into one in the place."""
        return math.log(10) * self.value(places) if self.is_log else np.ones(len(places))

    def bounds(self, result: "Result", name: str) -> tuple[float, float]:
        low, high = self.place(result.bounds(name)).tolist()
        return low, high


LINEAR = AxisScale()


def axis_scales(
    results: Iterable["Result"], names: Sequence[str], log: LogNames
) -> list[AxisScale]:
    """The scale of each quantity in a figure of all these results."""
    results = list(results)
    if log is None:
        return [AxisScale(all(_is_log_flat(each, name) for each in results)) for name in names]
    log = [log] if isinstance(log, str) else log
    for name in log:
        if name not in names:
            raise InputError(
                f"{name} is to have a logarithmic axis, but the figure shows {', '.join(names)}"
            )
        if (least := min(each.draws(name).min() for each in results)) <= 0:
            raise InputError(f"{name} reaches {least:.2g}, so it cannot have a logarithmic axis")
    return [AxisScale(name in log) for name in names]


def _is_log_flat(result: "Result", name: str) -> bool:
    prior = result.problem.priors.get(name)
    return isinstance(prior, FlatPower) and prior.power == 0
