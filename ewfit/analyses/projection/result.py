"""What a projection gives."""

from dataclasses import dataclass
from typing import Any

from ewfit.physics.quantity import Quantity
from ewfit.serialise import jsonable


@dataclass(frozen=True)
class ErrorShare:
    """The share of a quantity's variance that comes from one error."""

    source: str
    kind: str
    """``collider``, ``today``, ``extraction``, ``prediction`` or ``prior``."""
    share: float


@dataclass(frozen=True)
class Discovery:
    """How far the Standard Model's best fit to the pseudo-data falls short of the model's."""

    delta_chi2: float
    dof: int
    sigmas: float
    """The median significance to expect, by Wilks' theorem."""


@dataclass(frozen=True)
class Outlook:
    """The posterior of each quantity with one collider's errors and one theory scenario."""

    title: str
    collider: str
    theory: str | None
    """None for today's fit, which keeps its own theory errors."""
    mean: dict[str, float]
    sd: dict[str, float]
    prior_limited: tuple[str, ...]
    """The quantities whose errors depend on the range of a prior."""
    limited_by: dict[str, tuple[ErrorShare, ...]]
    """Unless the prior sets it, the errors that give over 1 % of a variance, the largest first."""
    discovery: Discovery | None
    """None where the pseudo-data are those of the Standard Model."""
    converged: bool
    left_out: tuple[str, ...]
    """The measurements that the model does not predict, or cannot be fitted to."""
    recalled: tuple[str, ...]
    """The measurements whose errors have not been checked against a source."""


@dataclass(frozen=True)
class Projection:
    """Fits to data that lie exactly on the predictions of the model, or of the Standard Model."""

    name: str
    title: str
    at: dict[str, float]
    centre: str
    quantities: dict[str, Quantity]
    colliders: dict[str, Outlook]
    """By the collider's name or, if theory scenarios were asked for, by ``collider/scenario``."""
    warnings: tuple[str, ...]
    converged: bool

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return jsonable(self)
