"""Finds the measurements that no point of the prior comes near: as a rule, slips of the pen."""

from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.fit.posterior import Posterior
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
        beyond = np.maximum(np.abs(self.predictions(points) - self.values) - self.flat, 0)
        return np.nan_to_num(beyond / self.errors, nan=np.inf, posinf=np.inf)

    def gaussian(self, points: Floats) -> Floats:
        """A log-likelihood that needs every measurement."""
        return -((self.pulls(points) ** 2).sum(axis=1) + self.posterior.prior.chi2(points)) / 2

    def tolerant(self, points: Floats) -> Floats:
        """One that gives up a few measurements, to satisfy the others."""
        deviance = np.log1p(self.pulls(points) ** 2).sum(axis=1)
        return -(deviance + self.posterior.prior.chi2(points)) / 2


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
    start = today if np.isfinite(distances.tolerant(today)[0]) else best
    point = maximise(lambda x, _: distances.tolerant(x), start, density.lower, density.upper).points
    pulls, predictions = distances.pulls(point)[0], distances.predictions(point)[0]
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
    for count in (0, FEW_STARTS, fresh_start_count(density, 1)):
        if count:
            starts = scale.back(scattered_starts(scale.density, rng, count))
        if not len(starts):
            return
        found = maximise(lambda x, _: distances.gaussian(x), starts, density.lower, density.upper)
        if -2 * found.values.max() < hopeless:
            return
    if named := misfits(posterior, found.points[found.values.argmax()]):
        first, *others = named
        also = "".join(f". Likewise, {each}" for each in others)
        raise InputError(
            f"no point of the prior fits the data: {first}{also}. Correct the value, its error or "
            "its unit, or widen the priors",
            first.measurement.location,
        )
