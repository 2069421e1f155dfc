"""The maximum of the posterior, the minimum of chi2, and its degrees of freedom."""

import math
from dataclasses import dataclass

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.density.windows import softened
from ewfit.stats.optimise import Maxima, maximise

# A singular value of the balanced slopes, over the largest, below which a direction is flat.
FLAT = 1e-4
# The slopes are taken at several draws, since one can vanish at a special point such as the peak.
PROBES = 5
# A step is this share of the posterior's width, but large enough to rise above rounding.
STEP, SMALLEST_STEP = 1e-4, 1e-6
# A smaller change of a prediction, relative to its size, is rounding.
ROUNDING = 1e-13
BALANCING_ROUNDS = 10
# A climb that is still under way is carried on, until it gains less than is printed of chi2.
MOST_CLIMBS, UNPRINTED_GAIN = 8, 0.002


@dataclass(frozen=True, eq=False)
class BestFit:
    """`dof` counts the terms of chi2, less the combinations of parameters that they depend on."""

    map_point: Floats
    ml_point: Floats
    chi2_min: float
    dof: int
    is_reached: bool
    """Whether chi2 had stopped falling within the limit on Newton steps."""

    @property
    def p_value(self) -> float:
        from scipy.special import chdtrc

        return float(chdtrc(self.dof, self.chi2_min)) if self.dof > 0 else math.nan


def minimise_chi2(posterior: Posterior, starts: Floats) -> Maxima:
    """Maxima of -chi2 / 2, from each row of `starts`, within the priors' bounds."""
    for softer in softened(posterior):
        starts = minimise_chi2(softer, starts).points
    density = posterior.density
    return maximise(lambda x, _: -posterior.chi2(x) / 2, starts, density.lower, density.upper)


def lowest_chi2(posterior: Posterior, starts: Floats) -> tuple[Floats, float, bool]:
    """The best point, its chi2, and whether that is a minimum."""
    height = -math.inf
    for _ in range(MOST_CLIMBS):
        minima = minimise_chi2(posterior, starts)
        best = minima.values.argmax()
        is_reached = minima.converged[best] or minima.values[best] - height < UNPRINTED_GAIN
        starts, height = minima.points[best], float(minima.values[best])
        if is_reached:
            break
    return starts, max(0.0, -2 * height), bool(is_reached)


def balanced_rank(slopes: Floats) -> int:
    """The rank, whatever the units of the rows and the columns (Ruiz, RAL-TR-2001-034)."""
    slopes = slopes[slopes.any(axis=1)][:, slopes.any(axis=0)]
    if not slopes.size:
        return 0
    for _ in range(BALANCING_ROUNDS):
        slopes = slopes / np.linalg.norm(slopes, axis=1, keepdims=True)
        slopes = slopes / np.linalg.norm(slopes, axis=0)
    return int(np.linalg.matrix_rank(slopes, rtol=FLAT))


def constrained_directions(posterior: Posterior, measured: list[str], draws: Floats) -> int:
    """The rank of the slopes of the measured quantities and the Gaussian priors.

    No error enters, so one very precise measurement cannot drown the others.
    """
    density, quantities = posterior.density, list(dict.fromkeys(measured))
    ranks = []
    widths = draws.std(axis=0)
    for point in draws[np.linspace(0, len(draws) - 1, PROBES).astype(int)]:
        size = np.minimum(density.upper - density.lower, np.maximum(np.abs(point), 1))
        steps = np.diag(np.maximum(STEP * widths, SMALLEST_STEP * size))
        ends = np.clip(point + np.array([steps, -steps]), density.lower, density.upper)
        predicted = np.moveaxis(posterior.predict(ends, quantities), 0, -1)
        above, below = np.concatenate([predicted, posterior.prior.residuals(ends)], axis=-1)
        changes = np.nan_to_num(above - below)
        ranks.append(balanced_rank((changes * (np.abs(changes) > ROUNDING * np.abs(above))).T))
    return int(np.median(ranks))


def fitted_terms(posterior: Posterior, draws: Floats) -> tuple[int, int]:
    """The number of terms in chi2, and of the combinations of parameters that they depend on."""
    # A flat window has no residual to add to chi2.
    measured = [each.quantity for each in posterior.problem.data if not each.is_window]
    terms = len(measured) + posterior.prior.constraints
    return terms, constrained_directions(posterior, measured, draws)


def best_fit(posterior: Posterior, starts: Floats, draws: Floats) -> BestFit:
    """Climb from `starts`: the known modes, then the best draw. Points are (point, parameter)."""
    density = posterior.density
    peaks = maximise(lambda x, _: density(x), starts, density.lower, density.upper)
    ml_point, chi2_min, is_reached = lowest_chi2(posterior, peaks.points)
    if posterior.chi2(starts[-1]) < chi2_min:  # the prior has drawn every climb away from it
        ml_point, chi2_min, is_reached = lowest_chi2(posterior, starts[-1])
    terms, rank = fitted_terms(posterior, draws)
    map_point = peaks.points[peaks.values.argmax()]
    return BestFit(map_point, ml_point, chi2_min, terms - rank, is_reached)
