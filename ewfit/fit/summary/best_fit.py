"""The maximum of the posterior, and the minimum of chi2."""

import math
from dataclasses import dataclass

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.posterior import Posterior
from ewfit.stats.optimise import Maxima, maximise

# An eigenvalue of the curvature, scaled to a unit diagonal, below which a direction is flat.
FLAT = 1e-6


@dataclass(frozen=True, eq=False)
class BestFit:
    """`dof` counts the terms of chi2, less the combinations of parameters that they depend on."""

    map_point: Floats
    ml_point: Floats
    chi2_min: float
    dof: int
    p_value: float


def minimise_chi2(posterior: Posterior, starts: Floats) -> Maxima:
    """Maxima of -chi2 / 2, from each row of `starts`, within the priors' bounds."""
    density = posterior.density
    return maximise(lambda x, _: -posterior.chi2(x) / 2, starts, density.lower, density.upper)


def constrained_directions(posterior: Posterior, point: Floats, curvature: Floats) -> int:
    """The rank of the derivatives of the whitened residuals."""
    density = posterior.density
    with np.errstate(divide="ignore"):
        sigma = np.abs(np.diagonal(curvature)) ** -0.5
    steps = 1e-3 * np.minimum(sigma, np.minimum(density.upper - density.lower, 1e3))
    ends = np.clip(
        point + np.array([np.diag(steps), -np.diag(steps)]), density.lower, density.upper
    )
    residuals = np.concatenate([np.moveaxis(posterior.residuals(ends), 0, -1),
                                posterior.prior.residuals(ends)], axis=-1)  # fmt: skip
    slopes = np.nan_to_num(residuals[0] - residuals[1])
    lengths = np.linalg.norm(slopes, axis=1)
    slopes = slopes[lengths > 1e-12] / lengths[lengths > 1e-12, None]
    return int((np.linalg.eigvalsh(slopes @ slopes.T) > FLAT).sum())


def best_fit(posterior: Posterior, starts: Floats) -> BestFit:
    """Climb from `starts`, given as (point, parameter): the known modes, and the best draws."""
    from scipy.special import chdtrc

    density = posterior.density
    peaks = maximise(lambda x, _: density(x), starts, density.lower, density.upper)
    minima = minimise_chi2(posterior, peaks.points)
    best = minima.values.argmax()
    ml_point, chi2_min = minima.points[best], max(0.0, -2 * float(minima.values[best]))
    terms = len(posterior.problem.data) + posterior.prior.constraints
    dof = terms - constrained_directions(posterior, ml_point, minima.curvatures[best])
    p_value = float(chdtrc(dof, chi2_min)) if dof > 0 else math.nan
    return BestFit(peaks.points[peaks.values.argmax()], ml_point, chi2_min, dof, p_value)
