"""Stated Monte Carlo errors against the scatter of repeated samples."""

import math

import numpy as np
from pytest import approx

from ewfit.stats.summaries.intervals import describe
from ewfit.stats.summaries.tails import TailQuantile


def test_a_quantile_and_its_error_for_chains_that_linger():
    """Each exponential draw stands four times, which doubles the error."""
    draws = np.random.default_rng(1).exponential(size=(2, 4, 25_000)).repeat(4, axis=2)
    quantile = TailQuantile(draws[0], 0.05, 1000)
    quantile.add(draws[1], np.ones(draws[1].shape))
    error = math.sqrt(0.05 * 0.95 / 200_000) / 0.05
    assert quantile.error == approx(error, rel=0.12)  # four times the error of 800 stretches' sd
    assert quantile.value == approx(-math.log(0.05), abs=3 * error)


def test_weighted_draws_add_to_those_of_chains():
    """They come from an exponential law that is three times as wide."""
    rng = np.random.default_rng(1)
    quantile = TailQuantile(rng.exponential(size=(4, 1000)), 0.05, 250)
    first_error, wide = quantile.error, rng.exponential(3, size=(4, 50_000))
    quantile.add(wide, 3 * np.exp(-2 * wide / 3))
    assert quantile.error < first_error / 7
    assert quantile.value == approx(-math.log(0.05), abs=3 * quantile.error)


def test_the_errors_of_a_marginal_match_its_scatter():
    def numbers(each):
        return [each.mean, each.sd, each.median, *each.central95, each.mode, *each.hdi95[0]]

    rng = np.random.default_rng(1)
    marginals = [describe(rng.standard_normal(4000)) for _ in range(100)]
    stated = np.median([numbers(each.mc_errors) for each in marginals], axis=0)
    ratios = np.std([numbers(each) for each in marginals], axis=0) / stated
    # The scatter of 100 samples is known to 7 %. The last three errors are rough by design.
    assert ratios[:5] == approx(1, abs=0.25)
    assert np.log2(ratios[5:]) == approx(0, abs=1)
