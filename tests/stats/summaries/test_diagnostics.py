import math

import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy.signal import lfilter

from ewfit.stats.summaries.diagnostics import autocorrelation, diagnose


def autoregressive(rho, shape, seed=0):
    noise = np.random.default_rng(seed).normal(size=shape)
    return lfilter([math.sqrt(1 - rho**2)], [1, -rho], noise, axis=1)


def with_rejections(shape, acceptance):
    rng = np.random.default_rng(1)
    moves = np.cumsum(rng.random(shape) < acceptance, axis=1)
    return np.take_along_axis(rng.normal(size=(shape[0], shape[1] + 1)), moves, axis=1)


CASES = {
    "independent": lambda: autoregressive(0, (4, 2000)),
    "correlated": lambda: autoregressive(0.9, (4, 3000)),
    "very slow": lambda: autoregressive(0.999, (3, 3000)),
    "antithetic": lambda: autoregressive(-0.5, (4, 1000)),
    "ties": lambda: with_rejections((4, 2000), 0.3),
    "heavy tails": lambda: np.random.default_rng(2).standard_cauchy((2, 2000)),
    "odd length": lambda: autoregressive(0.5, (4, 1001)),
    "one chain apart": lambda: autoregressive(0.2, (4, 500)) + np.array([[0], [0], [0], [1]]),
    "one chain wider": lambda: autoregressive(0.2, (4, 500)) * np.array([[1], [1], [1], [3]]),
    "distant modes": lambda: (
        autoregressive(0.8, (4, 2000)) + 300 * (with_rejections((4, 2000), 0.5) > 0.3)
    ),
    "narrow and far from zero": lambda: 91.1876 + 1e-9 * autoregressive(0.5, (4, 1000)),
}


@pytest.mark.parametrize("case", CASES)
def test_agrees_with_arviz(case):
    draws = CASES[case]()
    found = diagnose(draws)
    assert found.r_hat == pytest.approx(array_stats.rhat(draws, method="rank"), abs=1e-5)
    assert found.ess == pytest.approx(array_stats.ess(draws, method="bulk"), rel=1e-3)
    tail = array_stats.ess(draws, method="tail", prob=0.05)
    assert found.ess_tail == pytest.approx(tail, rel=1e-2)


def test_autocorrelation_of_an_autoregressive_chain():
    draws = autoregressive(0.8, (4, 50_000))
    assert autocorrelation(draws, 10) == pytest.approx(0.8 ** np.arange(11), abs=0.015)
    assert diagnose(draws).autocorrelation_time == pytest.approx(1.8 / 0.2, rel=0.06)


def test_what_counts_as_converged():
    assert diagnose(CASES["independent"]()).converged
    assert not diagnose(CASES["one chain apart"]()).converged
    assert not diagnose(CASES["one chain wider"]()).converged
    assert not diagnose(autoregressive(0, (4, 50))).converged


def test_a_single_chain_is_compared_with_itself():
    draws = autoregressive(0, (1, 4000))
    assert diagnose(draws).converged
    assert diagnose(draws + np.linspace(0, 1, 4000)).r_hat > 1.01


def test_chains_stuck_at_different_points():
    assert diagnose(np.repeat([[1.0], [2.0], [3.0]], 1000, axis=1)).r_hat == math.inf


@pytest.mark.parametrize("draws", range(1, 12))
def test_a_few_draws_never_pass(draws):
    assert not diagnose(autoregressive(0, (2, draws))).converged
