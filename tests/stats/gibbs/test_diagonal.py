"""The regression's quick block, against the conditional in closed form."""

import numpy as np
import pytest

from ewfit.stats.gibbs.conjugate import LinearTerm
from ewfit.stats.gibbs.diagonal import DiagonalBlock
from ewfit.stats.gibbs.engine import Workspace, run_sweeps

DRAWS = 20_000


@pytest.mark.parametrize("observations", [2, 12])
@pytest.mark.parametrize("variance", [1e-7, 1e-4, 0.7, 300.0, 1e7])
def test_the_conditional_is_right_at_any_variance(observations, variance):
    rng, names = np.random.default_rng(3), ("a", "b", "c")
    design, observed = rng.normal(2, 1, (observations, 3)), rng.normal(5, 1, observations)
    prior_mean, prior_covariance = np.array([1.0, -2.0, 0.5]), np.diag([1.0, 4.0, 0.2]) + 0.3
    data = LinearTerm(names, design, observed, "v")
    block = DiagonalBlock(data, LinearTerm.prior(names, prior_mean, prior_covariance), 2.0)
    state, draws = np.array([0, 0, 0, variance]), np.empty((5, DRAWS))
    bound = block.bind(Workspace((*names, "v"), state, np.zeros(0), False, rng))
    assert run_sweeps(np.array([bound.address]), False, state, rng, draws, 1) == -1

    precision = design.T @ design / variance + np.linalg.inv(prior_covariance)
    pull = observed @ design / variance + np.linalg.solve(prior_covariance, prior_mean)
    white = (draws[:3].T - np.linalg.solve(precision, pull)) @ np.linalg.cholesky(precision)
    # Four standard errors of independent draws.
    assert white.mean(axis=0) == pytest.approx(0, abs=4 / DRAWS**0.5)
    assert np.cov(white.T) == pytest.approx(np.eye(3), abs=4 * (2 / DRAWS) ** 0.5)
