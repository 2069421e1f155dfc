"""The best fit of many parameters, by Gauss-Newton steps that respect the priors' bounds."""

import functools

import numpy as np
from scipy.special import ndtr

from ewfit.arrays import Floats
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.density.windows import softened
from ewfit.fit.summary.best_fit import BestFit, fitted_terms
from ewfit.stats.linear.least_squares import STEP, Descent, descend, exact_step, slopes_at

# A tenth of the last digit that is printed of chi2.
LEAST_GAIN = 1e-3
MOST_STEPS = 200
# An open range counts as this many widths of the posterior.
OPEN_RANGE = 1e3
# Bounds ln prior from above near the start, so that its shape can be one more square.
HEADROOM = 1e3


def chi2_terms(posterior: Posterior, points: Floats) -> Floats:
    """The residuals whose squares add up to chi2, as (point, term). NaN where it is infinite."""
    terms = np.hstack([posterior.residuals(points).T, posterior.prior.residuals(points)])
    return np.where(posterior.density(points)[:, None] > -np.inf, terms, np.nan)


def lowest(posterior: Posterior, start: Floats, widths: Floats) -> Descent:
    box = np.array([posterior.density.lower, posterior.density.upper])
    for each in [*softened(posterior), posterior]:
        terms = functools.partial(chi2_terms, each)
        found = descend(terms, start, box, widths, exact_step, LEAST_GAIN, MOST_STEPS)
        start = found.point
    return found


def highest(posterior: Posterior, start: Floats, widths: Floats) -> Floats:
    """The peak of the posterior. It is the minimum of chi2, if all other priors are flat."""

    def shape(points: Floats) -> Floats:
        return posterior.prior.log_density(points) + posterior.prior.chi2(points) / 2

    def terms(points: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.column_stack(
                [chi2_terms(posterior, points), np.sqrt(top - 2 * shape(points))]
            )

    top, box = 2 * shape(start) + HEADROOM, [posterior.density.lower, posterior.density.upper]
    return descend(terms, start, np.array(box), widths, exact_step, LEAST_GAIN).point


def absorbed_terms(posterior: Posterior, point: Floats, widths: Floats) -> float:
    """By how much the parameters lower chi2 on average, within their bounds.

    A direction in which they can move the residuals by many standard deviations counts 1. One in
    which they can move them by r takes a unit Normal z to max(|z| - r, 0).
    """
    box = np.array([posterior.density.lower, posterior.density.upper])
    slopes = slopes_at(functools.partial(chi2_terms, posterior), point, STEP * widths, box)
    slopes *= np.where(np.isfinite(box[1] - box[0]), (box[1] - box[0]) / 2, OPEN_RANGE * widths)
    _, lengths, axes = np.linalg.svd(slopes, full_matrices=False)
    r = lengths * np.abs(axes).sum(axis=1)
    left = 2 * ((1 + r**2) * ndtr(-r) - r * np.exp(-(r**2) / 2) / np.sqrt(2 * np.pi))
    return float((1 - left).sum())


def linear_best_fit(posterior: Posterior, starts: Floats, draws: Floats) -> BestFit:
    """As `best_fit`. The first of the `starts` is the middle of the posterior."""
    widths = draws.std(axis=0)
    widths = np.where(widths > 0, widths, 1e-6 * (1 + np.abs(starts[0])))
    found = min((lowest(posterior, start, widths) for start in starts), key=lambda each: each.chi2)
    terms, rank = fitted_terms(posterior, draws)
    dof = terms - min(rank, round(absorbed_terms(posterior, starts[0], widths)))
    peak = highest(posterior, found.point, widths)
    return BestFit(peak, found.point, found.chi2, dof, found.is_at_rest)
