"""A fit as the linear kernel sees it."""

import dataclasses
import math

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.density.posterior import Posterior
from ewfit.inputs.data import Data
from ewfit.stats.chains import Seeds, Tuning
from ewfit.stats.evidence.bridge import Evidence
from ewfit.stats.evidence.cross_checks import CrossCheck
from ewfit.stats.linear.annealing import annealed_evidence
from ewfit.stats.linear.evidence import linear_evidence
from ewfit.stats.linear.kernel import LinearKernel
from ewfit.stats.linear.method import Linear
from ewfit.stats.linear.stand_in import GaussianForm
from ewfit.stats.linear.verdicts import search_faults

PRIOR_DRAWS = 2048
# A prior whose range is so many times its width has tails. A flat one has 3.5.
TAILED = 8.0
# A stand-in that is too narrow costs far more than one that is too wide.
WIDENING = 1.5


def rough_whitening(data: Data) -> Floats:
    """Of Gaussians about as wide as the measurements, whatever their shapes."""
    errors = [
        np.sqrt(each.error_up * each.error_down + each.flat_error**2 / 3)
        * (1 + 2 * (each.error_on_error or 0))
        for each in data
    ]
    return np.linalg.inv(np.linalg.cholesky(data.correlation)) / errors


def gaussian_form(posterior: Posterior) -> GaussianForm:
    """In the coordinates of the posterior's `scale`."""
    scale, prior = posterior.scale, posterior.prior
    draws = scale.sample(np.random.default_rng(0), PRIOR_DRAWS)
    middle, widths = draws.mean(axis=0), draws.std(axis=0)
    ends = scale.back(middle + np.array([np.diag(widths), -np.diag(widths)]))
    above, below = prior.residuals(ends)
    has_tails = scale.density.upper - scale.density.lower > TAILED * widths
    others = np.diag(1 / (WIDENING * widths))[has_tails & ~np.isin(prior.names, prior.constrained)]
    return GaussianForm(
        np.array([posterior.predictor.rows[name] for name in posterior.measured], np.int64),
        posterior.problem.data.values,
        rough_whitening(posterior.problem.data),
        middle,
        widths,
        np.vstack([(above - below).T / (2 * widths), others]),
        np.append(prior.residuals(scale.back(middle)), np.zeros(len(others))),
    )


def linear_method(posterior: Posterior) -> Linear:
    return Linear(gaussian_form(posterior))


def linear_kernel(posterior: Posterior, tuning: Tuning) -> LinearKernel:
    """In the coordinates of the posterior's `scale`."""
    return linear_method(posterior).kernel(posterior.scale.density, tuning)


def evidence_without_fit(posterior: Posterior, seeds: Seeds) -> Evidence:
    tuning = linear_method(posterior).tune(posterior.scale.density, seeds.tuning())
    found = linear_evidence(linear_kernel(posterior, tuning), seeds.evidence())
    error = math.hypot(found.error, posterior.log_prior_norm_error)
    is_reliable = found.reliable and not search_faults(tuning)
    return dataclasses.replace(found, error=error, reliable=is_reliable)


def annealing_check(posterior: Posterior, seeds: Seeds) -> CrossCheck:
    tuning = linear_method(posterior).tune(posterior.scale.density, seeds.tuning())
    if faults := search_faults(tuning):
        return CrossCheck.judged(math.nan, math.nan, faults[0])
    return annealed_evidence(linear_kernel(posterior, tuning), seeds.modes())
