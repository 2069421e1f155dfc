"""Comparisons of draws with what they should be, within their Monte Carlo errors."""

import math

from scipy import stats

from ewfit.stats.gibbs.engine import Gibbs
from ewfit.stats.summaries.diagnostics import diagnose


def run(blocks, start, draws=10_000, thin=1, **options):
    return Gibbs(blocks, start, **options).sample(draws=draws, thin=thin, seed=1)


def error_of_mean(draws):
    return draws.std() / math.sqrt(diagnose(draws).ess)


def assert_mean(draws, expected, error_of_expected=0.0):
    assert abs(draws.mean() - expected) < 4 * math.hypot(error_of_mean(draws), error_of_expected)


def assert_same_moments(draws, reference):
    """The mean and the variance of two sets of chains."""
    for power in (1, 2):
        ours, theirs = ((each - reference.mean()) ** power for each in (draws, reference))
        assert_mean(ours, theirs.mean(), error_of_mean(theirs))


def assert_law(draws, cdf):
    """A KS test on nearly independent draws."""
    ess = diagnose(draws).ess
    assert ess > 400
    assert stats.kstest(draws[:, :: math.ceil(2 * draws.size / ess)].ravel(), cdf).pvalue > 1e-3
