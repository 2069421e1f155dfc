"""What `limit` finds."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from scipy.special import ndtri

from ewfit.physics.quantity import Parameter
from ewfit.physics.scenario import Conventions
from ewfit.serialise import jsonable

METHODS = {
    "posterior": "credible interval",
    "profile": "profile likelihood",
    "feldman_cousins": "Feldman-Cousins",
    "cls": "CLs",
}
WITH_TOYS = ("feldman_cousins", "cls")  # arXiv:physics/9711021 and arXiv:1007.1727
BANDS = (-2, -1, 0, 1, 2)
"""An expected limit is given at the quantiles of these many standard deviations."""

Cause = Literal["data", "range", "prior", "model"]


class End(NamedTuple):
    """One end of an interval, with its Monte Carlo error. Only the ``data`` set a limit.

    Otherwise it is the end of the parameter's ``range``, a quantile of what is mostly its
    ``prior``, or where the ``model`` has no formulas or allows nothing more.
    """

    value: float
    cause: Cause
    error: float = 0.0

    @property
    def limit(self) -> float | None:
        return self.value if self.cause == "data" else None


Piece = tuple[End, End]


@dataclass(frozen=True)
class Expected:
    """The quantiles `BANDS` of each end for data from the Standard Model; NaN where it has none."""

    lower: tuple[float, ...]
    upper: tuple[float, ...]
    relative_error: float
    """The Monte Carlo error of the median."""


@dataclass(frozen=True)
class LimitAt:
    """The values that are not excluded, at one value of the other parameter.

    If the model says nothing there, `gap` has the reason. `standard` is where the parameter comes
    nearest to the Standard Model. `toys` counts the pseudo-data sets that were fitted. `chi2_min`
    is the minimum here, against which each value is tested.
    """

    at: float | None
    pieces: tuple[Piece, ...] = ()
    gap: str = ""
    best: float = math.nan
    standard: float = math.nan
    expected: Expected | None = None
    prior_limited: bool = False
    toys: int = 0
    converged: bool = True
    chi2_min: float = math.nan

    @property
    def intervals(self) -> list[tuple[float | None, float | None]] | None:
        """The pieces as numbers, but None for a gap, and for an end at which the model stops."""
        ends = [[None if end.cause == "model" else end.value for end in p] for p in self.pieces]
        return None if self.gap else [(low, high) for low, high in ends]

    def to_json(self) -> dict[str, Any]:
        found = jsonable(self)
        del found["pieces"]
        ends = [[end._asdict() for end in piece] for piece in self.pieces]
        return {"at": self.at, "intervals": jsonable(self.intervals), "ends": ends} | found

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "LimitAt":
        def number(value: float | None) -> float:
            return math.nan if value is None else value

        bands = stored["expected"]
        return cls(
            stored["at"],
            tuple((End(**low), End(**high)) for low, high in stored["ends"]),
            stored["gap"],
            number(stored["best"]),
            number(stored["standard"]),
            bands
            and Expected(
                tuple(map(number, bands["lower"])),
                tuple(map(number, bands["upper"])),
                bands["relative_error"],
            ),
            stored["prior_limited"],
            stored["toys"],
            stored["converged"],
            number(stored["chi2_min"]),
        )


@dataclass(frozen=True)
class Limits:
    """Limits on `parameter`: one, or one for each value of the parameter `against`.

    `colliders` has the same for future data that lie on the Standard Model, by their titles.
    `gaps` are the ranges of `against` in which the model has no formulas.
    """

    name: str
    title: str
    parameter: Parameter = field(repr=False)
    against: Parameter | None = field(repr=False)
    method: str
    level: float
    limits: tuple[LimitAt, ...]
    colliders: dict[str, tuple[LimitAt, ...]]
    gaps: tuple[tuple[float, float], ...]
    is_projection: bool
    conventions: Conventions | None
    seed: int | None
    warnings: tuple[str, ...]
    chi2_sm: float = math.nan
    """The Standard Model's minimum on the data of `limits`, if the model has it as a limit."""

    def excess(self, found: LimitAt) -> float:
        """How far even the best fit there lies above the SM, if that excludes it. Else zero."""
        excess = found.chi2_min - self.chi2_sm
        return excess if excess > ndtri((1 + self.level) / 2) ** 2 else 0.0

    @property
    def converged(self) -> bool:
        return all(each.converged for curve in self.curves.values() for each in curve)

    @property
    def curves(self) -> dict[str, tuple[LimitAt, ...]]:
        return {"Projected" if self.is_projection else "Observed": self.limits, **self.colliders}

    @property
    def description(self) -> str:
        kind = "" if self.method == "posterior" else " CL,"
        return f"{100 * self.level:.6g} %{kind} {METHODS[self.method]}"

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "name": self.name,
            "parameter": self.parameter.name,
            "against": self.against and self.against.name,
            "method": self.method,
            "level": self.level,
            "limits": [each.to_json() for each in self.limits],
            "chi2_sm": jsonable(self.chi2_sm),
            "colliders": {k: [each.to_json() for each in v] for k, v in self.colliders.items()},
            "conventions": self.conventions and dict(self.conventions.values),
            "seed": self.seed,
            "converged": self.converged,
            "warnings": list(self.warnings),
        }
