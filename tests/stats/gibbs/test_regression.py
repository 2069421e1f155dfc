import runpy
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.peers.jags import regression_data, run_jags
from ewfit.errors import InputError
from ewfit.stats.gibbs.regression import linear_regression
from tests.conftest import ROOT
from tests.stats.gibbs.checks import assert_law, assert_mean, assert_same_moments

X, Y = regression_data()


@pytest.mark.skipif(not shutil.which("jags"), reason="JAGS is not installed")
def test_the_default_priors_give_the_posterior_of_jags():
    _, theirs = run_jags(X, Y, 40_000, "glm")
    samples = linear_regression(X, Y, draws=10_000, seed=1)
    for name, reference in zip(samples.names, theirs, strict=True):
        assert_same_moments(samples.draws(name), reference)


@pytest.mark.parametrize("centre", [False, True])
@pytest.mark.parametrize("one_at_a_time", [False, True])
def test_every_scheme_follows_quadrature_under_a_strong_prior(centre, one_at_a_time):
    """Given the variance, all is Gaussian, so one integral over it remains."""
    mean, prior = np.array([3.0, 1, 0]), np.array([[0.5, 0.1, 0], [0.1, 0.2, 0], [0, 0, 0.05]])
    samples = linear_regression(
        X,
        Y,
        prior_mean=mean,
        prior_covariance=prior,
        variance_shape=3,
        variance_scale=2,
        centre=centre,
        one_at_a_time=one_at_a_time,
        draws=10_000,
        seed=1,
    )
    design, variances = np.column_stack([np.ones(30), X]), np.geomspace(0.1, 10, 100)
    weights, moments = [], []
    for v in variances:
        marginal = design @ prior @ design.T + v * np.eye(30)
        gain = np.linalg.solve(marginal, design @ prior).T
        middle = mean + gain @ (Y - design @ mean)
        squares = np.diag(prior - gain @ design @ prior) + middle**2
        likelihood = stats.multivariate_normal.pdf(Y, design @ mean, marginal)
        weights.append(v * stats.invgamma.pdf(v, 3, scale=2) * likelihood)
        moments.append([[*middle, v], [*squares, v * v]])
    for name, (first, second) in zip(samples.names, np.average(moments, 0, weights).T, strict=True):
        assert_mean(samples.draws(name), first)
        assert_mean(samples.draws(name) ** 2, second)


@pytest.mark.parametrize("unit", [1, 1e7])
def test_collinear_predictors_work_through_the_prior(unit):
    twice = pd.DataFrame({"a": X[:, 0], "b": X[:, 0]}) * unit
    samples = linear_regression(twice, Y, draws=5000, seed=1)
    a, b = samples.draws("a"), samples.draws("b")
    assert_law(a - b, stats.norm(0, 2e5**0.5).cdf)
    assert_mean((a + b) * unit, stats.linregress(X[:, 0], Y).slope)


def test_more_predictors_than_observations():
    samples = linear_regression(X[:2], Y[:2], prior_covariance=4, draws=5000, seed=1)
    unseen = np.cross([1, *X[0]], [1, *X[1]])
    assert_law(samples.points[..., :3] @ unseen, stats.norm(0, 2 * np.linalg.norm(unseen)).cdf)


def test_the_example_shows_what_centring_and_blocking_gain(capsys):
    runpy.run_path(ROOT / "examples" / "linear_regression.py")
    rows = capsys.readouterr().out.splitlines()[1:]
    crawling, *others = (float(row.split()[-1].replace(",", "")) for row in rows)
    assert len(others) == 3 and min(others) > 90_000 > 50 * crawling


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((X, Y), {"variance_shape": 0}, "shape .* must be positive"),
        ((X, Y), {"variance_scale": -1}, "scale .* must be positive"),
        ((X, Y), {"prior_covariance": 0}, "variance must be positive"),
        ((X, Y[1:]), {}, "one row of predictors for each"),
        (([], []), {}, "one row of predictors for each"),
        (([1, None, 3], [1, 2, 3]), {}, "observation 1 has a missing"),
        ((["a", "b"], [1, 2]), {}, "must be numbers"),
        ((pd.DataFrame({"variance": Y}), Y), {}, "rename"),
    ],
)
def test_bad_input_is_named(arguments, options, message):
    with pytest.raises(InputError, match=message):
        linear_regression(*arguments, **options)
