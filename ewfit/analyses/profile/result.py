"""What `profile` finds."""

from dataclasses import dataclass, field
from typing import Any

from ewfit.analyses.common.cautions import Shares
from ewfit.arrays import Floats
from ewfit.physics.quantity import Quantity
from ewfit.serialise import jsonable
from ewfit.stats.summaries.intervals import Interval, Marginal

# Delta chi2 at 68.27 % and 95 %, by the number of quantities scanned.
THRESHOLDS = {1: (1.0, 3.841458820694124), 2: (2.295748928898636, 5.991464547107979)}


@dataclass(frozen=True, eq=False)
class ProfileCurve:
    """Delta chi2 over a grid. It is infinite at values that no allowed parameters give."""

    chi2_min: float
    best: float
    delta_chi2: Floats
    interval68: tuple[Interval, ...]
    interval95: tuple[Interval, ...]
    open_ends: tuple[float, ...]
    """The ends of `interval95` that a prior's range sets, rather than the data."""
    delta_chi2_sm: float | None = field(default=None, kw_only=True)
    """At the quantity's `sm_value`, with everything else profiled."""


@dataclass(frozen=True, eq=False)
class ProfileSurface:
    """Delta chi2 as (y, x), the way Matplotlib's contours take it."""

    chi2_min: float
    best: tuple[float, float]
    delta_chi2: Floats


@dataclass(frozen=True, eq=False)
class Profile(ProfileCurve):
    """The profile likelihood of one quantity, beside its posterior."""

    name: str
    title: str
    quantity: Quantity
    values: Floats
    is_log: bool
    """The values are spaced, and drawn, in the logarithm."""
    is_asked: bool
    """Their range is one that the user has asked for."""
    sm_value: float | None
    """Of a new-physics parameter or shift that has one."""
    without_theory: ProfileCurve | None
    """With the theory errors fixed at zero, if the fit has any."""
    bayesian: Marginal
    left_out: tuple[str, ...]
    prior_driven: bool
    """It lies on a flat direction, so the priors' ranges set its intervals."""
    outside_range: Shares
    """The ranges of the formulas that over 1 % of the fit leaves."""
    converged: bool
    """The fit, any refit, and the scan."""
    warnings: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return jsonable(self)


@dataclass(frozen=True, eq=False)
class Profile2D(ProfileSurface):
    """The profile likelihood of two quantities, with the profile of each alone."""

    name: str
    title: str
    x: Floats
    y: Floats
    levels: tuple[float, float]
    """Delta chi2 on the 68 % and 95 % contours."""
    without_theory: ProfileSurface | None
    profiles: tuple[Profile, Profile]
    outside_range: Shares
    converged: bool
    warnings: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return jsonable(self)
