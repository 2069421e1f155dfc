"""Bounds on Wilson coefficients, each fitted alone and all together."""

from dataclasses import dataclass
from typing import Any

from ewfit.analyses.common.cautions import Shares
from ewfit.physics.scenario import Conventions
from ewfit.serialise import jsonable


@dataclass(frozen=True)
class Bound:
    """The posterior of one coefficient in TeV^-2, with central intervals."""

    mean: float
    sd: float
    interval68: tuple[float, float]
    interval95: tuple[float, float]
    scale: float | None
    """The 95 % lower bound on Lambda in TeV, for C = ±1/Lambda²: from the interval's far end."""
    prior_driven: bool
    """The prior, and not the data, sets or cuts the interval."""
    converged: bool
    outside_range: Shares
    """The ranges of the formulas that over 1 % of this fit leaves."""
    lifted_by_loops: bool = False
    """It lies on a flat direction of the tree level, which only running and loops lift."""
    failure: str | None = None
    """Why the interval is too wide to be a bound. There is then no `scale`."""


@dataclass(frozen=True)
class CoefficientBounds:
    """One coefficient: with the others at zero, and with the others free."""

    name: str
    tex: str
    unit: str
    alone: Bound
    together: Bound


@dataclass(frozen=True)
class Bounds:
    """What `ewfit bounds` shows."""

    title: str
    coefficients: tuple[CoefficientBounds, ...]
    converged: bool
    warnings: tuple[str, ...]
    conventions: Conventions

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return jsonable(self) | {
            "coefficients": {each.name: jsonable(each) for each in self.coefficients},
            "conventions": dict(self.conventions.values),
        }
