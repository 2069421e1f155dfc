"""Cells for numbers that come from draws. None has a digit below its Monte Carlo error."""

import math
from collections.abc import Iterable

from ewfit.fit.summary.values import MeasurementSummary, QuantitySummary, Summary
from ewfit.report.typesetting.cells import Cell, Content, Interval, Rounded, WithError
from ewfit.report.typesetting.rounding import matching_place


def measured_cell(measured: MeasurementSummary) -> Content:
    return measured.bound or WithError.measured(
        measured.value, measured.error_up, measured.error_down, measured.last_place
    )


def measured_place(measurements: Iterable[MeasurementSummary]) -> int | None:
    """The finest last place among them."""
    cells = map(measured_cell, measurements)
    return min((cell.place or 0 for cell in cells if isinstance(cell, WithError)), default=None)


def mean_and_sd(quantity: QuantitySummary, beside: int | None = None) -> Cell:
    """With digits that match its measurements', or else a last place `beside` it."""
    if quantity.sd == 0:
        return Rounded(quantity.mean, 0)
    errors = quantity.mc_errors
    # A result of version 0.1 has no errors stored, and the ESS gives that of its mean.
    noise = max(errors.mean, errors.sd) if errors else quantity.sd / math.sqrt(quantity.ess or 1)
    beside = measured_place(quantity.measurements) if beside is None else beside
    place = matching_place(quantity.sd, beside)
    return WithError(quantity.mean, quantity.sd, noise=noise, place=place)


def point_estimate(quantity: QuantitySummary, kind: str) -> Cell:
    """The `mean`, `median` or `mode`."""
    noise = getattr(quantity.mc_errors, kind) if quantity.mc_errors else 0
    return Rounded(getattr(quantity, kind), quantity.sd, noise)


def central_interval(quantity: QuantitySummary, percent: int) -> Cell:
    kind = f"central{percent}"
    noise = [getattr(quantity.mc_errors, kind)] if quantity.mc_errors else []
    return Interval([getattr(quantity, kind)], quantity.sd, noise)


def highest_density(quantity: QuantitySummary, percent: int) -> Cell:
    """The region, or the limit that it amounts to."""
    noise = getattr(quantity.mc_errors, f"hdi{percent}") if quantity.mc_errors else ()
    limit = quantity.limit68 if percent == 68 else quantity.limit95
    if limit is None:
        return Interval(quantity.hdi68 if percent == 68 else quantity.hdi95, quantity.sd, noise)
    ends = (None, limit.value) if limit.side == "upper" else (limit.value, None)
    # A long tail makes the sd larger than the limit, which would then be rounded away.
    is_known = quantity.decouples or (noise and max(noise[0]) < abs(limit.value) / 50)
    return Interval(
        [ends], min(quantity.sd, abs(limit.value) / 5) if is_known else quantity.sd, noise
    )


def correlation(summary: Summary, first: str, second: str) -> Cell:
    value = summary.correlation[first][second]
    ess = min(summary.quantities[name].ess for name in (first, second))
    return Rounded(value, 0.1, (1 - value**2) / math.sqrt(ess))


def mode_weight(summary: Summary, weight: float) -> Cell:
    ess = min(summary.quantities[name].ess for name in summary.parameters)
    return Rounded(weight, 0.01, math.sqrt(weight * max(1 - weight, 0) / ess))
