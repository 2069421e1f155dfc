"""What a comparison of models found, as plain values."""

from dataclasses import dataclass
from typing import Any

from ewfit.analyses.common.cautions import Shares
from ewfit.serialise import jsonable
from ewfit.stats.evidence.cross_checks import CrossCheck
from ewfit.stats.evidence.decisions import Estimate
from ewfit.stats.significance import Significance


@dataclass(frozen=True)
class WidthPoint:
    """ln B with the new-physics priors `factor` times as wide."""

    factor: float
    ln_bayes_factor: Estimate
    reliable: bool
    priors: dict[str, str]
    """The model's own widened priors, as config text."""
    reference_priors: dict[str, str]
    cut: tuple[str, ...]
    """Those of the priors that end at the model's range, and so are not `factor` times as wide."""
    allowed_share: float | None
    """The share of the priors that the model allows, and over which they are normalised."""


@dataclass(frozen=True)
class Decision:
    """The choice between a model and the reference. Each is given by its `file`."""

    map: str
    minimum_cost: str
    threshold: float
    """The ln B above which the minimum-cost test picks the model."""
    is_marginal: bool
    """ln B is within two Monte Carlo errors of the threshold of either test."""


@dataclass(frozen=True)
class ComparedModel:
    """One fit. Bayes factors and differences are against the first, which is the reference."""

    file: str
    """The result's path, or its name if it is in memory."""
    label: str
    title: str
    converged: bool
    reliable: bool
    """Whether the weights behind the evidence are even enough to trust."""
    outside_range: Shares
    """The ranges of the formulas that over 1 % of the fit leaves."""
    priors: dict[str, str]
    """The prior or fixed value of each parameter in which the models differ."""
    ln_evidence: Estimate
    ln_bayes_factor: Estimate
    jeffreys: str | None
    """The strength of the evidence, for whichever of the two it favours."""
    prior_odds: float
    probability: float
    decision: Decision | None
    chi2_min: float
    dof: int
    delta_chi2: float
    significance: Significance | None
    """Against the Standard Model, whichever fit is the reference. None for the SM itself."""
    dic: float
    delta_dic: float
    ic: float
    delta_ic: float
    prior_width: tuple[WidthPoint, ...]
    cross_checks: dict[str, CrossCheck]
    """If asked for: ln Z by `laplace` and `prior_monte_carlo`, and ln B by `savage_dickey`."""


@dataclass(frozen=True)
class Comparison:
    """What `compare` returns."""

    models: tuple[ComparedModel, ...]
    shared_priors: dict[str, str]
    most_probable: str
    """The `file` that the MAP test picks among all the models."""
    cost_10: float
    cost_01: float
    converged: bool
    """Every fit, and every evidence."""
    warnings: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return jsonable(self)
