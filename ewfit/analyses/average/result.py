"""What averaging the measurements of one observable gives."""

import math
from dataclasses import dataclass
from typing import Any

from ewfit.errors import InputError, unknown_name
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.rows import split_name
from ewfit.inputs.measurement import Measurement
from ewfit.serialise import jsonable

KINDS = ("weighted", "pdg", "common_scale", "hierarchical")
MOST_SHARED = 0.999


@dataclass(frozen=True)
class AverageValue:
    """An average. Its `sd` is infinite if the posterior's tails are too heavy to have one."""

    mean: float
    sd: float
    interval68: tuple[float, float]
    """The central interval."""
    has_several_peaks: bool = False


@dataclass(frozen=True)
class AveragedMeasurement:
    """A measurement, and what the hierarchical average makes of it."""

    name: str
    label: str
    value: float
    error: float
    independent_error: float
    """The part of `error` that it shares with no other, and which has the error on the error."""
    error_on_error: float
    inflation: float
    """The posterior mean of the factor on its whole error."""
    weight: float
    """Its share of the weighted average. Strong correlations can make it negative."""
    last_place: int | None = None
    """The power of ten of the last digit that was written, if that is known."""


@dataclass(frozen=True)
class Average:
    """The measurements of one observable, combined in four ways."""

    observable: str
    unit: str
    measurements: tuple[AveragedMeasurement, ...]
    contains: tuple[str, ...]
    """The experimental results behind the measurements, which a fit must not count again."""
    common_systematic: float
    weighted: AverageValue
    """The standard weighted average, with correlations."""
    error_sources: dict[str, float]
    """The parts of its error, which add in quadrature."""
    shared_errors: dict[str, float]
    """Its signed shift by each named source."""
    hierarchical_shared_errors: dict[str, float]
    """The same for the hierarchical average, with each error at its mean inflation."""
    correlated_with: tuple[tuple[str, str], ...]
    """Each averaged row that is correlated with a row of another observable, and that row."""
    chi2: float
    dof: int
    p_value: float
    scale_factor: float
    pdg: AverageValue
    """The weighted average, with its error multiplied by the PDG's `scale_factor`."""
    common_scale: AverageValue
    """One unknown factor multiplies all the variances."""
    common_inflation: float
    """The posterior mean of that factor's square root."""
    hierarchical: AverageValue
    """Each measurement has a factor of its own."""
    converged: bool
    warnings: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        """Plain values, with null for an infinite one."""
        return jsonable(self)

    def to_data(self, kind: str = "hierarchical") -> Data:
        """One of the averages as a Gaussian measurement, for a fit."""
        if kind not in KINDS:
            raise unknown_name("average", kind, KINDS)
        for ours, other in self.correlated_with[:1]:
            raise InputError(
                f"{ours} is correlated with {other}, and an average would drop that correlation; "
                "fit the measurements themselves or, if the other observable is not to be "
                f"fitted, leave it out with --exclude {split_name(other)[0]}"
            )
        estimate: AverageValue = getattr(self, kind)
        if math.isinf(estimate.sd):
            raise InputError(
                f"the {kind} average has no standard deviation, so no measurement can stand for "
                "it; take another average, or fit the measurements themselves"
            )
        if estimate.has_several_peaks:
            raise InputError(
                f"the {kind} average has separate peaks, so no Gaussian can stand for it; take "
                "another average, or fit the measurements themselves"
            )
        # Four digits of the error: more would be Monte Carlo noise.
        digits = 3 - math.floor(math.log10(estimate.sd))
        value, error = round(estimate.mean, digits), round(estimate.sd, digits)
        sources = ", ".join(each.name for each in self.measurements)
        shifts = self.hierarchical_shared_errors if kind == "hierarchical" else self.shared_errors
        # A Bayesian error can be the smaller, and no part may exceed the whole.
        share = MOST_SHARED * error / max(math.hypot(*shifts.values()), MOST_SHARED * error)
        shared = [(source, round(share * shift, digits + 1)) for source, shift in shifts.items()]
        combined = Measurement(
            self.observable,
            value,
            error,
            error,
            label="average",
            reference=f"ewfit, {kind} average of {sources}",
            contains=self.contains,
            shared_errors=tuple(each for each in shared if each[1]),
            stated_unit=self.unit or None,
        )
        return Data((combined,))
