import math

import numpy as np
import pytest
from scipy import stats

from ewfit.errors import InputError
from ewfit.stats.gibbs.conjugate import InverseGammaBlock, LinearTerm, NormalBlock
from ewfit.stats.gibbs.user_blocks import ConditionalBlock
from tests.stats.gibbs.checks import assert_law, assert_mean, assert_same_moments, run

INF = math.inf


def test_normal_block_gives_the_conjugate_posterior_in_independent_draws():
    rng = np.random.default_rng(2)
    design, observed = rng.normal(1, 1, (6, 3)), rng.normal(size=6)
    noise, prior = np.eye(6) + 0.5, np.array([[2, 0.8, 0], [0.8, 1, 0], [0, 0, 0.1]])
    names, prior_mean = ["a", "b", "c"], np.array([1.0, -1, 0.5])
    terms = [
        LinearTerm(names, design, observed, covariance=noise),
        LinearTerm.prior(names, prior_mean, prior),
    ]
    samples = run([NormalBlock(["c", "a", "b"], terms)], dict.fromkeys(names, 0))

    precision = design.T @ np.linalg.solve(noise, design) + np.linalg.inv(prior)
    pull = design.T @ np.linalg.solve(noise, observed) + np.linalg.solve(prior, prior_mean)
    white = (samples.points - np.linalg.solve(precision, pull)) @ np.linalg.cholesky(precision)
    assert samples.acceptance == 1
    np.testing.assert_allclose(np.cov(white.reshape(-1, 3).T), np.eye(3), atol=0.025)
    for k in range(3):
        assert_law(white[..., k], stats.norm.cdf)
        assert abs(np.mean(white[:, 1:, k] * white[:, :-1, k])) < 0.02


def test_unknown_mean_and_variance_give_student_and_inverse_gamma():
    y, shape, scale = np.array([1.2, 0.3, 2.9, 1.7, 0.8]), 1.5, 0.7
    terms = [LinearTerm("mean", np.ones(5), y, "variance")]
    blocks = [NormalBlock("mean", terms), InverseGammaBlock("variance", terms, shape, scale)]
    samples = run(blocks, {"mean": 50, "variance": 1}, order="random")
    shape, scale = shape + 4 / 2, scale + 5 * y.var() / 2
    assert_law(samples.draws("variance"), stats.invgamma(shape, scale=scale).cdf)
    assert_law(samples.draws("mean"), stats.t(2 * shape, y.mean(), (scale / shape / 5) ** 0.5).cdf)


@pytest.mark.parametrize(
    ("low", "high"),
    [(0, INF), (-INF, -3), (-0.05, 0.1), (-0.01, 2.1), (1, 1.5), (2, 4), (40, INF), (-900, -899)],
)
def test_one_truncated_variable_is_exact_at_any_depth(low, high):
    block = NormalBlock("x", [LinearTerm.prior("x", 3, 4)], 3 + 2 * low, 3 + 2 * high)
    draws = (run([block], {"x": 0}, draws=5000).draws("x") - 3) / 2
    assert_law(draws, stats.truncnorm(low, high).cdf)


@pytest.mark.parametrize("lower", [(0, -0.5), (2.5, 1.0), (6, 4)])
def test_correlated_variables_in_a_box_follow_quadrature(lower):
    covariance, upper = [[1, 0.9], [0.9, 1]], np.add(lower, [2, 1])
    block = NormalBlock(["x", "y"], [LinearTerm.prior(["x", "y"], 0, covariance)], lower, upper)
    samples = run([block], {"x": 0, "y": 0}, draws=5000)
    middles = (np.arange(400) + 0.5) / 400
    x, y = np.meshgrid(lower[0] + 2 * middles, lower[1] + middles)
    weights = stats.multivariate_normal([0, 0], covariance).pdf(np.dstack([x, y]))
    for moment in (lambda x, y: x, lambda x, y: y, np.multiply, lambda x, y: x * x):
        expected = np.average(moment(x, y), weights=weights)
        assert_mean(moment(samples.draws("x"), samples.draws("y")), expected)


def test_a_direction_that_only_the_bounds_limit_is_flat():
    block = NormalBlock(["x", "y"], [LinearTerm(["x", "y"], [[1e4, 1e4]], [0])], -1, [1, 3])
    samples = run([block], {"x": 0, "y": 0}, draws=5000)
    assert_law(samples.draws("x"), stats.uniform(-1, 2).cdf)
    assert_law(1e4 * (samples.draws("x") + samples.draws("y")), stats.norm.cdf)


DESIGN = np.array([[1, 0.5], [1, -1.0], [1, 2.0]])


def simulate_data(state, rng):
    sd = math.sqrt(state[2])
    return [rng.normal(state[0] + state[1] * DESIGN[i, 1], sd) for i in range(3)]


SIMULATE = ConditionalBlock(["y0", "y1", "y2"], simulate_data)


def geweke_test(shape):
    """Redrawing the data between sweeps must leave the joint law of a forward simulation.

    Geweke, J. Am. Stat. Assoc. 99, 799. The data are variables here: X β - y ~ Normal(0, v).
    """
    names = ["a", "b", "v", "y0", "y1", "y2"]
    terms = [
        LinearTerm(["a", "b", *names[3:]], np.hstack([DESIGN, -np.eye(3)]), np.zeros(3), "v"),
        LinearTerm.prior(["a", "b"], [1, 0], [1, 0.25]),
    ]
    blocks = [
        NormalBlock(["a", "b"], terms, lower=[-INF, 0.2]),
        InverseGammaBlock("v", terms, shape, 3),
        SIMULATE,
    ]
    chain = np.moveaxis(run(blocks, dict.fromkeys(names, 1), draws=20_000).points, -1, 0)

    rng, size = np.random.default_rng(3), chain[0].shape
    a, b = rng.normal(1, 1, size), stats.truncnorm(0.4, INF, 0, 0.5).rvs(size, rng)
    v = 3 / rng.gamma(4, size=size)
    forward = [a, b, v, *(rng.normal(a + b * x, v**0.5) for x in DESIGN[:, 1])]

    def statistics(a, b, v, y0, y1, y2):
        return a, b, np.log(v), y2, a * y0, b * y2, (y1 - a + b) / v**0.5

    for ours, theirs in zip(statistics(*chain), statistics(*forward), strict=True):
        assert_same_moments(ours, theirs)


def test_geweke_joint_distribution():
    geweke_test(shape=4)


def test_geweke_test_notices_a_shape_that_is_off_by_a_half():
    with pytest.raises(AssertionError):
        geweke_test(shape=4.5)


TERM = LinearTerm("x", [1, 1], [0, 1], "v")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: InverseGammaBlock("v", [TERM], 0, 1), "shape .* must be positive"),
        (lambda: InverseGammaBlock("v", [TERM], 1, math.nan), "scale .* must be positive"),
        (lambda: InverseGammaBlock("w", [TERM], 1, 1), "no term has w"),
        (lambda: LinearTerm.prior("x", 0, -1), "variance must be positive"),
        (lambda: LinearTerm.prior(["x", "y"], 0, [[1, 2], [2, 1]]), "positive definite"),
        (lambda: LinearTerm.prior(["x", "y"], [0, 0, 0], 1), "one for each of x, y"),
        (lambda: LinearTerm(["x", "y"], [1, 1, 1], [0, 1, 2]), "column for each coefficient"),
        (lambda: LinearTerm("x", [1, 1], [0, 1, 2]), "row for each observation"),
        (lambda: LinearTerm("x", [1, 1], [0, math.nan]), "observation 1 has a missing"),
        (lambda: NormalBlock("x", [TERM], 1, 1), "lower bound must be below"),
        (lambda: NormalBlock("y", [TERM]), "undetermined"),
        (lambda: NormalBlock(["x", "y"], [LinearTerm(["x", "y"], [[1, 1]], 0)]), "undetermined"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises(InputError, match=message):
        make()
