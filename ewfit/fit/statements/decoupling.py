"""A mass that the data allow to be as large as its prior does has no upper limit."""

import dataclasses

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.summary.values import QuantitySummary
from ewfit.stats.priors.base import Prior
from ewfit.stats.priors.flat import FlatPower
from ewfit.stats.summaries.intervals import LEVEL_68, LEVEL_95, Limit

MASS_UNITS = ("eV", "keV", "MeV", "GeV", "TeV")
BINS = 20
# Of the highest likelihood: exp(-3.84 / 2), so what has more is not excluded at 95 %.
NOT_EXCLUDED = 0.147
# A likelihood that ends this much higher than it starts rises, beyond the noise of its bins.
RISING = 1.3


def decouples(quantity: QuantitySummary, prior: Prior, draws: Floats) -> bool:
    """In bins of equal prior probability, the draws count the marginal likelihood."""
    low, high = prior.ranges[0]
    if not 0 < low < high < np.inf:
        return False
    counts = np.histogram(draws, prior.ppf(np.linspace(0, 1, BINS + 1)))[0]
    # A plug-in's mass may have no unit, and then shows by its prior and its likelihood.
    is_like_mass = isinstance(prior, FlatPower) and counts[-1] > RISING * counts[0]
    is_mass = quantity.unit in MASS_UNITS or is_like_mass
    return bool(is_mass and counts[-1] > NOT_EXCLUDED * counts.max())


def without_upper_limit(quantity: QuantitySummary, prior: Prior, draws: Floats) -> QuantitySummary:
    """The intervals of a mass that decouples reach up to the end of its prior."""
    pieces, high = quantity.hdi95, prior.ranges[0][1]
    if not pieces or pieces[-1][1] == high or not decouples(quantity, prior, draws):
        return quantity
    if len(pieces) > 1:
        hdi95 = (*pieces[:-1], (pieces[-1][0], high))
        return dataclasses.replace(quantity, hdi95=hdi95, prior_driven=True, decouples=True)
    shares = np.array([1 - LEVEL_68, 1 - LEVEL_95])
    noise = np.sqrt(shares * (1 - shares) / np.fmin(len(draws), quantity.ess))
    below, at, above = np.quantile(draws, (shares + np.outer([-1, 0, 1], noise)).clip(0, 1))
    (low68, low95), (error68, error95) = at.tolist(), ((above - below) / 2).tolist()
    errors = quantity.mc_errors and dataclasses.replace(
        quantity.mc_errors, hdi68=((error68, 0.0),), hdi95=((error95, 0.0),)
    )
    return dataclasses.replace(
        quantity,
        mc_errors=errors,
        hdi68=((low68, high),),
        hdi95=((low95, high),),
        limit68=Limit("lower", low68),
        limit95=Limit("lower", low95),
        prior_driven=True,
        decouples=True,
    )
