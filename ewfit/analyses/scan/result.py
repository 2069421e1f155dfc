"""What a scan found, as plain values. A number that does not exist is NaN, and null in JSON."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import unknown_name
from ewfit.fit.summary.values import EvidenceSummary
from ewfit.inputs.config.grid import Axis
from ewfit.physics.quantity import Quantity
from ewfit.serialise import jsonable

STATISTICS = ("chi2_min", "p_value", "ln_evidence")


@dataclass(frozen=True)
class Moments:
    """One quantity's posterior at one point."""

    mean: float
    sd: float
    ess: float
    r_hat: float


@dataclass(frozen=True)
class ScanPoint:
    """The fit at one point of the grid. `failure` says why there is none."""

    values: dict[str, float | str]
    seed: int | None = None
    converged: bool = False
    failure: str | None = None
    warnings: tuple[str, ...] = ()
    chi2_min: float = math.nan
    dof: int | None = None
    p_value: float = math.nan
    ln_evidence: EvidenceSummary = field(default=EvidenceSummary(math.nan, math.nan, False))
    quantities: dict[str, Moments] = field(default_factory=dict)

    def estimate(self, name: str) -> tuple[float, float]:
        """A quantity's mean and standard deviation, or one of the `STATISTICS` and its error."""
        if name == "ln_evidence":
            return self.ln_evidence.value, self.ln_evidence.error
        if name in STATISTICS:
            return getattr(self, name), 0.0
        found = self.quantities.get(name)
        return (found.mean, found.sd) if found else (math.nan, math.nan)


@dataclass(frozen=True)
class Scan:
    """Fits over a grid. In `points`, the last axis runs fastest."""

    name: str
    axes: tuple[Axis, ...]
    points: tuple[ScanPoint, ...] = field(repr=False)
    quantities: dict[str, Quantity] = field(repr=False)
    """All that any point stores, and the parameters that an axis sets."""
    shown: tuple[str, ...]
    """The quantities of the table."""
    same_data: bool
    """Whether all points fit the same measurements, so that their evidences compare."""
    resumed: int
    """How many points came from the campaign file."""

    @property
    def converged(self) -> bool:
        return all(point.converged for point in self.points)

    def grid(self, name: str) -> tuple[Floats, Floats]:
        """The two numbers of `ScanPoint.estimate`, as arrays with a dimension for each axis."""
        known = dict.fromkeys([*STATISTICS, *(q for each in self.points for q in each.quantities)])
        if name not in known:
            raise unknown_name("quantity", name, known)
        values, errors = np.array([point.estimate(name) for point in self.points]).T
        shape = [len(axis.values) for axis in self.axes]
        return values.reshape(shape), errors.reshape(shape)

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return jsonable(
            {
                "name": self.name,
                "converged": self.converged,
                "resumed": self.resumed,
                "axes": {axis.setting: axis.values for axis in self.axes},
                "points": self.points,
            }
        )
