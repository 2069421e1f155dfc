"""Says for each point whether its chi2 can be used, and if not, why."""

import functools
from collections.abc import Iterable

import numpy as np

from ewfit.arrays import Booleans, Floats, Integers
from ewfit.compiled.table import LOG_PRIOR
from ewfit.fit.chi2.minimiser import Lowest, Minimiser
from ewfit.physics.quantity import Quantity
from ewfit.prediction import first_order
from ewfit.prediction.predictor import Predictor

STATUSES = ("ok", "extrapolated", "not converged", "not allowed", "outside range")
OK, EXTRAPOLATED, NOT_CONVERGED, NOT_ALLOWED, OUTSIDE_RANGE = range(len(STATUSES))
MEANINGS = {
    EXTRAPOLATED: "have an input outside the range of the Standard Model's formulas, or shifts too "
    "large for first order, so their chi2 is extrapolated",
    NOT_CONVERGED: "did not reach a minimum, so their chi2 may be too high",
    NOT_ALLOWED: "are not allowed by the model, and have no chi2",
    OUTSIDE_RANGE: "are outside the range of the model's formulas, and have no chi2",
}
# Shifts that are too large for first order are far more than this from any data on them.
LARGE_CHI2 = 1000.0


class Validity:
    """The ranges that some quantities declare, for points over a minimiser's `names`."""

    def __init__(self, minimiser: Minimiser, quantities: Iterable[Quantity]) -> None:
        self.low, self.high = np.outer([-np.inf, np.inf], np.ones(len(minimiser.names)))
        self.holds_for_fixed = True
        for quantity in quantities:
            for name, (low, high) in quantity.validity.items():
                if name in minimiser.names:
                    k = minimiser.names.index(name)
                    self.low[k], self.high[k] = max(self.low[k], low), min(self.high[k], high)
                elif name in minimiser.fixed and not low <= minimiser.fixed[name] <= high:
                    self.holds_for_fixed = False

    def fails_at(self, points: Floats) -> Booleans:
        is_out = ((points < self.low) | (points > self.high)).any(axis=-1)
        return np.asarray(is_out | (not self.holds_for_fixed))


class Judge:
    """Parameters declare where a scenario's formulas fail, and observables where they stretch."""

    def __init__(self, minimiser: Minimiser) -> None:
        self.minimiser, model = minimiser, minimiser.problem.model
        self.measured = minimiser.predictor.quantities
        self.scenario = Validity(minimiser, model.parameters.values())
        observables = [
            model.quantity(name) for name in self.measured if name not in model.parameters
        ]
        self.standard = Validity(minimiser, observables)

    @functools.cached_property
    def shifts(self) -> Predictor | None:
        """What shows a failure of first order, if the data depend on it."""
        model = self.minimiser.problem.model
        if not any("predicted.mW" in sector.gives for sector in model.chain(self.measured)):
            return None
        needs = [name for name in first_order.NEEDS if model.is_intermediate(name)]
        is_complete = len(needs) == len(first_order.NEEDS)
        return Predictor(model, needs, self.minimiser.fixed, hold=True) if is_complete else None

    def statuses(self, lowest: Lowest) -> Integers:
        minimiser, points = self.minimiser, lowest.points
        statuses = np.where(self.standard.fails_at(points), EXTRAPOLATED, OK)
        is_far = np.isfinite(lowest.chi2) & (lowest.chi2 > minimiser.best.chi2 + LARGE_CHI2)
        if is_far.any() and self.shifts:
            far = np.flatnonzero(is_far)
            found = self.shifts.at(minimiser.names, points[far].T)
            values = dict(zip(self.shifts.quantities, found, strict=True))
            for *_, where in first_order.excessive_changes(values):
                statuses[far[where]] = EXTRAPOLATED
        statuses[~lowest.converged] = NOT_CONVERGED
        if len(none := np.flatnonzero(np.isinf(lowest.chi2))):
            statuses[none] = OUTSIDE_RANGE
            none = none[minimiser.is_inside(points[none])]
            rows = minimiser.rows[: len(minimiser.names)]
            prior = minimiser.pipeline.evaluate(rows, points[none].T, [LOG_PRIOR])[0]
            statuses[none[prior == -np.inf]] = NOT_ALLOWED
        statuses[self.scenario.fails_at(points) & (statuses != NOT_ALLOWED)] = OUTSIDE_RANGE
        return statuses
