"""What the figures of data away from the Z pole show."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ewfit.analyses.common.direct import direct
from ewfit.analyses.common.refit import leave_out, quick_fit
from ewfit.analyses.posteriors.bands import only_sampling
from ewfit.arrays import Floats
from ewfit.fit.result import Result
from ewfit.inputs.measurement import Measurement
from ewfit.physics.model import Model
from ewfit.physics.off_peak.catalogue import AT_LEP2, LEP2_SERIES, LOW_ENERGY
from ewfit.physics.off_peak.low_energy import MSBAR_OFFSET, STANDARD_VALUES
from ewfit.physics.off_peak.running import MEASURED_AT, running_angle
from ewfit.physics.standard_model.scheme import inputs_of
from ewfit.prediction.predictions import full_point, predictions
from ewfit.stats.priors.gaussian import Gaussian

# The prior of W and of Y under one kind of data: fifty times as wide as the weakest band.
WIDE = Gaussian(0.0, 0.1)


class AnglePoint(NamedTuple):
    """A measurement as a value of the MS-bar angle. That of the Z pole has no `measurement`."""

    scale: float
    value: float
    error: float
    measurement: Measurement | None


class RunningAngle(NamedTuple):
    """`sin2_msbar` is the Standard Model's, at the fit's inputs."""

    sin2_msbar: float
    points: list[AnglePoint]


class Ratios(NamedTuple):
    """One series of LEP 2, over the Standard Model. The errors are (lower and upper, point)."""

    sqrt_s: Floats
    measured: Floats
    errors: Floats
    fitted: Floats
    fitted_errors: Floats


@dataclass(frozen=True)
class Ellipse:
    """The mean and covariance of W and Y. Along a flat direction it is as long as their prior."""

    centre: Floats
    covariance: Floats
    converged: bool

    def outline(self, points: int = 721) -> Floats:
        """At one standard deviation, as (coordinate, point)."""
        angles = np.linspace(0, 2 * np.pi, points)
        circle = np.array([np.cos(angles), np.sin(angles)])
        return np.asarray(self.centre[:, None] + np.linalg.cholesky(self.covariance) @ circle)


def shipped_rows(result: Result) -> list[Measurement]:
    """The measurements, less bounds, and those of a plug-in's observables that have our names."""
    rows = (row for row in result.problem.data if not row.is_bound)
    return [row for row in rows if row.quantity not in LOW_ENERGY or is_ours(result, row.quantity)]


def is_ours(result: Result, name: str) -> bool:
    return result.quantity(name).description == LOW_ENERGY[name].description


def low_energy_rows(result: Result) -> list[Measurement]:
    """Those that measure the weak angle."""
    return [row for row in shipped_rows(result) if row.quantity in MEASURED_AT]


def lep2_rows(result: Result) -> list[Measurement]:
    return [row for row in shipped_rows(result) if row.quantity in AT_LEP2]


def standard_values(result: Result, names: list[str]) -> dict[str, float]:
    """Without new physics, at the posterior means of the inputs."""
    problem = result.problem
    inputs = {
        name: problem.fixed[name] if name in problem.fixed else float(result.draws(name).mean())
        for name in inputs_of(problem.theory)
    }
    model = Model(theory=problem.theory)
    return predictions(model, full_point(model, inputs), names)


def measured_angles(result: Result) -> RunningAngle:
    """Each measurement lies off the curve by the change of the angle that would explain it."""
    rows = low_energy_rows(result)
    standard = standard_values(result, ["sin2_msbar", "mZ", *(row.quantity for row in rows)])
    points = []
    for row in rows:
        scale, slope = MEASURED_AT[row.quantity], STANDARD_VALUES[row.quantity].per_angle
        change = (row.value - standard[row.quantity]) / slope
        value = float(running_angle(scale, standard["sin2_msbar"])) + change
        points.append(AnglePoint(scale, value, row.total_error / abs(slope), row))
    if pole := direct(result.problem, "sin2_l"):
        points.append(AnglePoint(standard["mZ"], pole.value - MSBAR_OFFSET, pole.error, None))
    return RunningAngle(standard["sin2_msbar"], points)


def lep2_ratios(result: Result) -> Iterator[tuple[str, Ratios]]:
    rows = sorted(lep2_rows(result), key=lambda row: AT_LEP2[row.quantity].sqrt_s)
    standard = standard_values(result, [row.quantity for row in rows])
    for series in LEP2_SERIES:
        if own := [row for row in rows if AT_LEP2[row.quantity].series == series]:
            values = np.array([standard[row.quantity] for row in own])
            draws = result.points([row.quantity for row in own])
            errors = np.transpose([row.shown_errors[::-1] for row in own])
            ratios = Ratios(
                np.array([AT_LEP2[row.quantity].sqrt_s for row in own]),
                np.array([row.value for row in own]) / values,
                errors / values,
                draws.mean(axis=0) / values,
                draws.std(axis=0) / values,
            )
            yield series, ratios


def kind_of(row: Measurement) -> str:
    if row.quantity in AT_LEP2:
        return "LEP 2"
    return "Low energy" if row.quantity in LOW_ENERGY.keys() - {"sin2_msbar"} else "W and Z"


def w_y_ellipses(result: Result) -> dict[str, Ellipse]:
    """A refit for each kind of data, with only the inputs beside it and no other new physics."""
    problem = result.problem
    rows = [row for row in problem.data if row.quantity not in inputs_of(problem.theory)]
    found = {}
    for kind in ("W and Z", "Low energy", "LEP 2"):
        if any(kind_of(row) == kind for row in rows):
            alone = leave_out(problem, [row.name for row in rows if kind_of(row) != kind])
            alone = only_sampling(alone, {"W": WIDE, "Y": WIDE})
            fitted, converged = quick_fit(alone.replace(seed=result.seed))
            draws = fitted.points(["W", "Y"])
            found[kind] = Ellipse(draws.mean(axis=0), np.cov(draws.T), converged)
    return found
