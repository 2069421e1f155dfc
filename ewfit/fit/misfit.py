"""Finds the measurements that no point of the prior comes near: as a rule, slips of the pen."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.fit.density.many_parameters import has_many_parameters
from ewfit.fit.density.posterior import Posterior
from ewfit.inputs.measurement import Measurement
from ewfit.stats.optimise import maximise
from ewfit.stats.proposal.peaks import scattered_starts
from ewfit.stats.proposal.search import fresh_start_count

# In standard deviations. Real tensions reach 7, and a scan over fixed values some tens.
REFUSED_PULL, NAMED_PULL = 100, 10
# The edge of a flat error counts as no sharper than this share of it, so that climbs do not stall.
SOFTEST_EDGE = 1 / 30
MOST_NAMED = 3
# Most fits that can be satisfied show it from a few starts.
FEW_STARTS = 8
LEAST_GAIN = 0.01


class Misfit(NamedTuple):
    """A measurement, and what the fit predicts for it from the others."""

    measurement: Measurement
    prediction: float
    pull: float

    def __str__(self) -> str:
        return (
            f"{self.measurement.name} = {self.measurement.value_text()} is {self.pull:,.0f} "
            f"standard deviations from {self.prediction:.6g}, which the rest of the fit allows"
        )


class Distances:
    """How far each prediction is from its measurement, whatever their correlations."""

    def __init__(self, posterior: Posterior) -> None:
        self.posterior, data = posterior, posterior.problem.data
        self.quantities = list(dict.fromkeys(posterior.measured))
        row_of = {name: row for row, name in enumerate(self.quantities)}
        self.rows = [row_of[name] for name in posterior.measured]
        self.values, self.flat = data.values, np.array([each.flat_error for each in data])
        # An error on the error says that the measurement may be far off.
        errors = [np.inf if m.error_on_error else max(m.error_up, m.error_down) for m in data]
        self.errors = np.maximum(errors, SOFTEST_EDGE * self.flat)

    def predictions(self, points: Floats) -> Floats:
        """As (point, measurement)."""
        return self.posterior.predict(points, self.quantities)[self.rows].T

    def pulls(self, points: Floats) -> Floats:
        """With their signs. NaN where there is no prediction."""
        differences = self.predictions(points) - self.values
        return (differences - np.clip(differences, -self.flat, self.flat)) / self.errors

    def gaussian(self, points: Floats) -> Floats:
        """Terms, as (point, term), whose sum of squares needs every measurement."""
        return np.hstack([self.pulls(points), self.posterior.prior.residuals(points)])

    def tolerant(self, points: Floats) -> Floats:
        """Terms that give up a few measurements, to satisfy the others."""
        pulls = self.pulls(points)
        tamed = np.copysign(np.sqrt(np.log1p(pulls**2)), pulls)
        return np.hstack([tamed, self.posterior.prior.residuals(points)])

    def lowest(self, terms: Callable[[Floats], Floats], starts: Floats) -> tuple[Floats, float]:
        """The point with the least sum of squares that these starts lead to, and that sum."""
        density, prior = self.posterior.density, self.posterior.prior
        if has_many_parameters(self.posterior):
            from ewfit.stats.linear.least_squares import cautious_step, descend

            box = np.array([density.lower, density.upper])
            widths = np.array([prior.marginal(name).sd for name in prior.names])
            ends = [descend(terms, x, box, widths, cautious_step, LEAST_GAIN) for x in starts]
            return min(ends, key=lambda each: each.chi2)[:2]

        def height(points: Floats, _: object) -> Floats:
            sums = (terms(points) ** 2).sum(axis=1)
            return np.where(np.isnan(sums), -np.inf, -sums / 2)

        found = maximise(height, starts, density.lower, density.upper)
        return found.points[found.values.argmax()], -2 * float(found.values.max())


def hopeless_chi2(posterior: Posterior, pull: float) -> float:
    """One measurement with this pull, beside others that are each three errors off."""
    return pull**2 + 9 * len(posterior.measured)


def misfits(posterior: Posterior, best: Floats) -> list[Misfit]:
    """The worst first. `best` is the best point found.

    There, a precise measurement that is wrong is met, and the others bear the strain. So the climb
    starts from today's values if it can, and gives up what it cannot satisfy.
    """
    density, distances = posterior.density, Distances(posterior)
    today = np.atleast_2d(np.asarray(density.start))
    start = today if np.isfinite(distances.tolerant(today)).all() else best[None]
    point = distances.lowest(distances.tolerant, start)[0][None]
    pulls, predictions = np.abs(distances.pulls(point)[0]), distances.predictions(point)[0]
    measurements = posterior.problem.data.measurements
    worst = np.argsort(-pulls)[:MOST_NAMED].tolist()
    return [
        Misfit(measurements[k], predictions[k], pulls[k]) for k in worst if pulls[k] > NAMED_PULL
    ]


def misfit_warnings(posterior: Posterior, ml_point: Floats, chi2_min: float) -> list[str]:
    if chi2_min < hopeless_chi2(posterior, NAMED_PULL):
        return []
    return [f"the model does not fit the data: {each}" for each in misfits(posterior, ml_point)]


def refuse_misfit(posterior: Posterior) -> None:
    """Raise if every point that can be found is a hundred standard deviations from the data."""
    density, hopeless = posterior.density, hopeless_chi2(posterior, REFUSED_PULL)
    starts = np.atleast_2d(np.asarray(density.start))
    if not posterior.measured or posterior.chi2(starts)[0] < hopeless:
        return
    distances, scale = Distances(posterior), posterior.scale
    rng = np.random.default_rng(0)  # whether a fit is refused does not depend on its seed
    for count in (0, FEW_STARTS, fresh_start_count(replace(density, is_familiar=False), 1)):
        if count:
            starts = scale.back(scattered_starts(scale.density, rng, count))
        if not len(starts):
            return
        best, chi2 = distances.lowest(distances.gaussian, starts)
        if chi2 < hopeless:
            return
    if named := misfits(posterior, best):
        first, *others = named
        also = "".join(f". Likewise, {each}" for each in others)
        raise InputError(
            f"no point of the prior fits the data: {first}{also}. Correct the value, its error or "
            "its unit, or widen the priors",
            first.measurement.location,
        )
