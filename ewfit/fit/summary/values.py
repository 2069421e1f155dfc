"""What a fit found, as plain values. A number that does not exist is NaN, and null in JSON."""

from dataclasses import dataclass, field
from typing import Any

from ewfit.display import Displayed
from ewfit.fit.summary.constraints import Constraints
from ewfit.physics.theory import Theory
from ewfit.serialise import jsonable
from ewfit.stats.significance import Significance
from ewfit.stats.summaries.diagnostics import Diagnostics
from ewfit.stats.summaries.intervals import Marginal


@dataclass(frozen=True)
class MeasurementSummary:
    """A measurement as the fit used it."""

    name: str
    value: float
    error_up: float
    error_down: float
    flat_error: float
    """The half-width of a flat error beside the Gaussian one, or zero."""
    inflation: float | None
    """The factor by which the fit widened the error, if it has an error on the error."""
    bound: str = ""
    """An upper limit or a flat window, as config text. The numbers above then only stand for it."""
    last_place: int | None = None
    """The power of ten of the last digit that was written, if that is known."""


@dataclass(frozen=True)
class QuantitySummary(Marginal, Diagnostics):
    """The posterior of one sampled parameter or stored observable."""

    tex: str
    unit: str
    prior: str | None
    """The prior as config text. None for an observable that is not sampled."""
    measurements: tuple[MeasurementSummary, ...]
    prior_driven: bool
    """The data leave it free along a flat direction, so its interval depends on the prior."""
    undefined: float
    """The share of draws at which it has no formula. The other fields describe the rest."""
    extrapolated: bool = False
    """It rests on a formula outside its range, in over 1 % of the posterior."""
    decouples: bool = False
    """A mass that the data allow up to the end of its prior, where its intervals therefore end."""


@dataclass(frozen=True)
class EvidenceSummary:
    """ln Z with its Monte Carlo error."""

    value: float
    error: float
    reliable: bool


@dataclass(frozen=True)
class ModeSummary:
    """One peak of the posterior, and the share of the draws in it."""

    point: dict[str, float]
    weight: float
    chain_weights: tuple[float, ...]


@dataclass(frozen=True)
class SearchSummary:
    """How thoroughly the modes were looked for, and how well the proposal covers them."""

    starts: int
    """The fresh starts against which the modes were checked."""
    finished: int
    """Those whose climb reached a peak within the limit on Newton steps."""
    smallest_basin: float
    """A mode that this share of the prior leads to is found 95 times in 100."""
    efficiency: float
    """The effective share of the proposal's draws."""
    tuning_stopped: bool
    """The fit of the proposal stalled, or reached its limit on rounds, short of its aim."""


@dataclass(frozen=True, repr=False)
class Summary(Displayed):
    """Everything that `ewfit summary` shows."""

    name: str
    title: str
    models: tuple[str, ...]
    method: str
    seed: int
    chains: int
    draws: int
    burn_in: int
    thin: int
    resumed_from: int
    """The draws per chain that came from a checkpoint."""
    converged: bool
    warnings: tuple[str, ...]
    """Each gives a cause and a remedy. The reasons for not converging come first."""
    acceptance: float
    parameters: tuple[str, ...]
    """The sampled parameters, which come first in `quantities`."""
    fixed: dict[str, float]
    quantities: dict[str, QuantitySummary]
    correlation: dict[str, dict[str, float]]
    chi2_min: float
    dof: int
    p_value: float
    map_point: dict[str, float]
    """Every quantity at the maximum of the joint posterior."""
    ml_point: dict[str, float]
    """Every quantity at the minimum of chi2."""
    ln_evidence: EvidenceSummary
    modes: tuple[ModeSummary, ...]
    """Heaviest first. There is always at least one."""
    jumps: int
    """How often the chains went from one mode to another. A long run counts only some."""
    flat_directions: tuple[dict[str, float], ...]
    """Combinations of parameters that the data leave free, as coefficients by name."""
    outside_range: dict[str, float]
    """The share of the posterior outside each range of validity that it leaves."""
    prior_cuts: tuple[str, ...] = ()
    """Where a model's `allowed` cuts the prior, in words."""
    search: SearchSummary | None = None
    """None in a result whose modes were not checked against fresh starts."""
    theory: Theory = field(default_factory=Theory)
    conventions: dict[str, Any] | None = None
    """The options without which a scenario's parameters have no meaning, such as their scale."""
    conventions_text: str = ""
    constraints: Constraints | None = None
    """None unless there are many new-physics parameters."""
    significance: Significance | None = None
    """Against the Standard Model. None for the SM, a single point, and an earlier version's fit."""
    moves: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The observables that each direct shift moves."""

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return jsonable(self)
