"""What averaging the measurements of one observable gives."""

from dataclasses import dataclass
from typing import Any

from ewfit.serialise import jsonable


@dataclass(frozen=True)
class Estimate:
    """An average. Its `sd` is infinite if the posterior's tails are too heavy to have one."""

    mean: float
    sd: float
    interval68: tuple[float, float]
    """The central interval."""


@dataclass(frozen=True)
class AveragedMeasurement:
    """A measurement, and what the hierarchical average makes of it."""

    name: str
    label: str
    value: float
    error: float
    error_on_error: float | None
    inflation: float
    """The posterior mean of the factor on its error."""


@dataclass(frozen=True)
class Average:
    """The measurements of one observable, combined in four ways."""

    observable: str
    measurements: tuple[AveragedMeasurement, ...]
    common_systematic: float
    weighted: Estimate
    """The standard weighted average, with correlations."""
    chi2: float
    dof: int
    p_value: float
    scale_factor: float
    pdg: Estimate
    """The weighted average, with its error multiplied by the PDG's `scale_factor`."""
    common_scale: Estimate
    """One unknown factor multiplies all the variances."""
    common_inflation: float
    """The posterior mean of that factor's square root."""
    hierarchical: Estimate
    """Each measurement has a factor of its own."""
    converged: bool

    def to_json(self) -> dict[str, Any]:
        """Plain values, with null for an infinite one."""
        return jsonable(self)
