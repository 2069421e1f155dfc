"""What `indirect` finds."""

from dataclasses import dataclass
from typing import Any, Literal

from ewfit.analyses.common.cautions import Shares
from ewfit.physics.quantity import Quantity
from ewfit.serialise import jsonable

PullConvention = Literal["indirect", "fit"]
PULL_DEFINITIONS: dict[PullConvention, str] = {
    "indirect": "(measurement - indirect) / sqrt(sum of both variances)",
    "fit": "(fit - measurement) / measurement error",
}


@dataclass(frozen=True)
class Determination:
    """The posterior of one quantity in one fit."""

    mean: float
    sd: float
    central68: tuple[float, float]
    converged: bool
    prior_limited: bool
    """It depends on a parameter whose posterior the range of its prior cuts off."""
    prior_driven: bool
    """It lies on a flat direction. It is then `prior_limited` too."""
    outside_range: Shares
    """The ranges of the formulas that over 1 % of this fit leaves."""
    mc_error: float
    """The Monte Carlo error of the mean."""


@dataclass(frozen=True)
class IndirectEntry(Determination):
    """A measurement, with its quantity's posterior in the refit without it."""

    quantity: Quantity
    label: str
    value: float
    error_up: float
    error_down: float
    last_place: int | None
    """The power of ten of the last digit that was written, if that is known."""
    bound: str
    """A limit or a window, as written."""
    is_input: bool
    left_out: tuple[str, ...]
    given: tuple[str, ...]
    """The correlated measurements that stay in the refit, and which `pull_indirect` allows for."""
    fit: Determination
    """With every measurement."""
    full_indirect: Determination | None
    """With no direct measurement of any input. This and the next are None without `full`."""
    full_prediction: Determination | None
    """With only the measurements of the inputs."""
    pull: float
    """One of the next two, as the `pull_convention` says."""
    pull_indirect: float
    pull_fit: float


@dataclass(frozen=True)
class BlockPull:
    """Correlated measurements against their joint prediction from the refit without them all."""

    measurements: tuple[str, ...]
    chi2: float
    dof: int
    p_value: float
    pull: float
    """The p-value as a two-sided number of standard deviations."""
    converged: bool
    outside_range: Shares


@dataclass(frozen=True)
class Indirect:
    """Each measurement predicted without itself. The inputs come first."""

    name: str
    title: str
    by_block: bool
    pull_convention: PullConvention
    pull_definition: str
    indirect: dict[str, IndirectEntry]
    blocks: tuple[BlockPull, ...]
    converged: bool
    """The fit and every refit."""
    warnings: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return jsonable(self)
