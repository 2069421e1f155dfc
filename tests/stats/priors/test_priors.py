"""Every prior of one parameter, against quadrature and SciPy."""

import math
import pickle

import numpy as np
import pytest
from scipy import integrate, stats

import ewfit
from ewfit import InputError
from ewfit.compiled.pipeline import Pipeline
from ewfit.compiled.table import FIRST_FREE_ROW, LOG_PRIOR
from ewfit.inputs.priors import parse_prior

INF = math.inf


def truncated_normal(mu, sigma, low=-INF, high=INF):
    return stats.truncnorm((low - mu) / sigma, (high - mu) / sigma, mu, sigma).logpdf


def convolved(x):
    return np.log(
        stats.norm.sf(abs(x - 1) - 2, scale=0.5) - stats.norm.sf(abs(x - 1) + 2, scale=0.5)
    )


def split(x):
    return -0.5 * ((x - 1) / np.where(x > 1, 2, 0.5)) ** 2


# Config text, and SciPy's normalised log-density.
NORMALISED = {
    "flat(-1, 3)": stats.uniform(-1, 4).logpdf,
    "log_flat(10, 1000)": stats.loguniform(10, 1000).logpdf,
    "log_flat(1e-12, 1000)": stats.loguniform(1e-12, 1000).logpdf,
    "flat_power(0, 2, 3)": stats.powerlaw(3, scale=2).logpdf,
    "flat_power(0, 2, 0.5)": stats.powerlaw(0.5, scale=2).logpdf,
    "flat_power(1, 10, -2)": stats.truncpareto(2, 10).logpdf,
    "flat_in(arcsin, -1, 1)": stats.arcsine(-1, 2).logpdf,
    "flat_in(sin, -1.5707963267948966, 1.5707963267948966)": lambda x: np.log(np.cos(x) / 2),
    "gaussian(0.1177, 0.001)": stats.norm(0.1177, 0.001).logpdf,
    "gaussian(0, 2, low=-1, high=5)": truncated_normal(0, 2, -1, 5),
    "gaussian(0, 1, low=40)": truncated_normal(0, 1, 40),
    "gaussian(3, 0.1, low=-9, high=-8.99)": truncated_normal(3, 0.1, -9, -8.99),
    "split_gaussian(1, 2, 2)": stats.norm(1, 2).logpdf,
    "split_gaussian(0, 2, 9, low=80)": truncated_normal(0, 2, 80),
    "split_gaussian(0, 9, 2, high=-80)": truncated_normal(0, 2, high=-80),
    "gaussian_flat(1, 2, 1e-9)": stats.norm(1, 2).logpdf,
    "maxent(2, 5)": stats.uniform(2, 3).logpdf,
    "maxent(2, 6, mean=4)": stats.uniform(2, 4).logpdf,
    "maxent(1, inf, mean=4)": stats.expon(1, 3).logpdf,
    "maxent(-inf, 0, mean=-2)": lambda x: stats.expon(0, 2).logpdf(-x),
    "maxent(-inf, inf, mean=125, sd=0.2)": stats.norm(125, 0.2).logpdf,
    "maxent(-inf, inf, mean=0, sd=1, skewness=0, kurtosis=3)": stats.norm.logpdf,
    "tabulated([0, 1, 4], [0, 7, 0])": stats.triang(0.25, 0, 4).logpdf,
}
# Config text, and the log-density up to a constant.
SHAPES = {
    "flat_power(-1, 2, 2)": lambda x: np.log(abs(x)),
    "flat_power(-3, -1, 3)": lambda x: np.log(x**2),
    "flat_power(1, 9, 1e-12)": lambda x: -np.log(x),
    "flat_in(sqrt, 1, 4)": lambda x: -np.log(x) / 2,
    "flat_in(log, 1, 4)": lambda x: -np.log(x),
    "flat_in(exp, -2, 3)": lambda x: x,
    "flat_in(cos, 0.2, 3)": lambda x: np.log(np.sin(x)),
    "flat_in(tan, -1, 1.4)": lambda x: np.log1p(np.tan(x) ** 2),
    "flat_in(arctan, 0.5, 50)": stats.cauchy.logpdf,
    "split_gaussian(1, 2, 0.5)": split,
    "split_gaussian(1, 2, 0.5, low=0.5, high=2)": split,
    "gaussian_flat(1, 0.5, 2)": convolved,
    "gaussian_flat(1, 0.5, 2, low=0, high=3.5)": convolved,
    "gaussian_flat(1, 0.5, 2, low=15)": convolved,
    "gaussian_flat(1, 0.5, 2, high=-19)": lambda x: stats.norm.logsf(-1 - x, scale=0.5),
    "tabulated([0, 1, 2, 3, 5], [1, 0, 0, 2, 2])": lambda x: np.log(
        np.interp(x, [0, 1, 2, 3, 5], [1, 0, 0, 2, 2])
    ),
}
OTHERS = [
    "gaussian_flat(0, 0.001, 10)",
    "maxent(10, 1000, mean=200)",
    "maxent(0, 1, mean=0.3, sd=0.35)",
    "maxent(-3, 6, mean=0, sd=1, skewness=0.8, kurtosis=4)",
]
EVERY = pytest.mark.parametrize("text", [*NORMALISED, *SHAPES, *OTHERS])
QUANTILES = np.array([1e-6, 0.003, 0.1, 0.31, 0.52, 0.77, 0.99, 1 - 1e-6])


def compiled_log_density(prior, points):
    rows = list(range(FIRST_FREE_ROW, FIRST_FREE_ROW + len(prior.names)))
    pipeline = Pipeline(prior.stages(rows), rows[-1] + 1)
    return pipeline.evaluate(rows, np.transpose(points), [LOG_PRIOR])[0]


def pieces(prior, function):
    """Integrals of function × density between the quantiles, by a rule that ewfit does not use."""
    edges = prior.ppf(np.r_[1e-13, QUANTILES, 1 - 1e-13])
    kinks = np.r_[getattr(prior, "knots", []), 0, -9.99, 9.99, 1].clip(edges[0], edges[-1])
    cuts = np.union1d(edges, kinks)
    found = integrate.tanhsinh(
        lambda x: function(x) * np.exp(prior.log_density(x)), cuts[:-1], cuts[1:], maxlevel=7
    )
    return np.cumsum(np.r_[0, np.nan_to_num(found.integral)])[np.searchsorted(cuts, edges[1:])]


@EVERY
def test_density_integrates_to_one_and_to_the_quantiles(text):
    prior = parse_prior(text)
    assert pieces(prior, np.ones_like) == pytest.approx([*QUANTILES, 1], abs=2e-7)
    assert prior.cdf(prior.ppf(QUANTILES)) == pytest.approx(QUANTILES, abs=1e-8)
    assert pieces(prior, lambda x: (x - prior.mean) / prior.sd)[-1] == pytest.approx(0, abs=1e-3)
    variance = pieces(prior, lambda x: (x - prior.mean) ** 2)[-1]
    assert math.sqrt(variance) == pytest.approx(prior.sd, rel=1e-3)


@pytest.mark.parametrize("text", [*NORMALISED, *SHAPES])
def test_density_is_scipys(text):
    prior = parse_prior(text)
    x = prior.ppf(QUANTILES[1:-1])
    differences = prior.log_density(x) - (NORMALISED | SHAPES)[text](x)
    assert differences == pytest.approx(0 if text in NORMALISED else differences[0], abs=1e-7)


@EVERY
def test_compiled_density_is_the_python_one(text):
    prior = parse_prior(text)
    ends = [end for end in (prior.low, prior.high) if math.isfinite(end)]
    outside = [end + step * prior.sd for end in ends for step in (-1e-3, 1e-3)]
    x = np.r_[prior.ppf(QUANTILES), ends, outside, prior.mean + prior.sd * np.array([-90, 90])]
    found = compiled_log_density(ewfit.JointPrior({"x": prior}), x[:, None])
    assert found == pytest.approx(prior.log_density(x), rel=1e-9, abs=1e-9)
    assert (found[(x < prior.low) | (x > prior.high)] == -INF).all()


@EVERY
def test_draws_follow_the_density(text):
    prior = parse_prior(text)
    assert stats.kstest(prior.sample(np.random.default_rng(1), 4000), prior.cdf).pvalue > 0.01


@EVERY
def test_text_and_pickle_give_the_same_prior(text):
    prior = parse_prior(text)
    assert parse_prior(str(prior)) == prior == pickle.loads(pickle.dumps(prior))
    assert hash(parse_prior(str(prior))) == hash(prior)


@pytest.mark.parametrize("text", [text for text in NORMALISED | SHAPES if "maxent" not in text])
def test_truncation_keeps_the_shape(text):
    prior = parse_prior(text)
    low, x, high = prior.ppf([0.31, 0.52, 0.77])
    found = prior.truncated(low, high).log_density(x)
    assert found == pytest.approx(prior.log_density(x) - math.log(0.77 - 0.31), abs=1e-6)


@pytest.mark.parametrize(
    "text",
    [
        "flat(-1, 3)",
        "gaussian(0, 2, low=-1)",
        "split_gaussian(1, 2, 0.5)",
        "gaussian_flat(1, 0.5, 2)",
        "maxent(-1, 9, mean=1, sd=1)",
        "tabulated([0, 1, 4], [0, 7, 0])",
    ],
)
def test_widening_stretches_every_quantile(text):
    prior = parse_prior(text)
    wanted = 0.5 + 10 * (prior.ppf(QUANTILES) - 0.5)
    assert prior.widened(10, 0.5).ppf(QUANTILES) == pytest.approx(wanted, abs=1e-5)


def test_maxent_has_the_moments_asked_for():
    prior = parse_prior("maxent(-3, 6, mean=0.5, sd=1.2, skewness=0.8, kurtosis=4)")
    found = [pieces(prior, lambda x, k=k: ((x - 0.5) / 1.2) ** k)[-1] for k in range(1, 5)]
    assert found == pytest.approx([0, 1, 0.8, 4], abs=1e-6)


def test_flat_in_a_cubes_side_and_in_its_volume_differ_by_the_jacobian():
    side = np.linspace(3, 5, 9)
    in_volume = ewfit.Flat(27, 125).log_density(side**3) + np.log(3 * side**2)
    assert ewfit.FlatPower(3, 5, 3).log_density(side) == pytest.approx(in_volume, abs=1e-13)
    assert ewfit.flat_in(lambda x: x**3, 3, 5).log_density(side) == pytest.approx(
        in_volume, abs=2e-4
    )
    assert ewfit.Flat(3, 5).cdf(4) == 0.5
    assert ewfit.FlatPower(3, 5, 3).cdf(4) == pytest.approx((64 - 27) / 98)


def test_flat_in_any_function_covers_decades_and_refuses_a_turning_point():
    x = np.geomspace(1e-3, 1e3, 13)
    found = ewfit.flat_in(lambda x: -np.log(x), 1e-3, 1e3).cdf(x)
    assert found == pytest.approx(np.linspace(0, 1, 13), abs=1e-3)
    with pytest.raises(InputError, match="not monotonic"):
        ewfit.flat_in(np.square, -1, 2)


def test_constraints_count_in_chi2_and_carry_information():
    assert ewfit.SplitGaussian(1, 2, 0.5).chi2([5, 0]) == pytest.approx([4, 4])
    assert ewfit.Flat(0, 1).chi2(0.3) == 0
    prior, x = ewfit.GaussianFlat(1, 0.5, 2), np.linspace(-5, 7, 20001)
    assert prior.chi2(3.0) == pytest.approx(2 * (convolved(1.0) - convolved(3.0)))
    scores = np.gradient(convolved(x), x)
    wanted = np.trapezoid(scores**2 * np.exp(convolved(x)) / 4, x)
    assert prior.information == pytest.approx(wanted, rel=1e-5)
    assert ewfit.GaussianFlat(1, 0.5, 1e-8).information == pytest.approx(4)


CORRELATION = np.array([[1, 0.8, -0.3], [0.8, 1, 0], [-0.3, 0, 1]])
MU, SIGMA = np.array([1, -2, 0]), np.array([0.5, 2, 1])
BLOCKS = {
    "whole": lambda: ewfit.CorrelatedGaussian(MU, SIGMA, CORRELATION),
    "cut": lambda: ewfit.CorrelatedGaussian(MU, SIGMA, CORRELATION, [1, -INF, -1], [INF, 0, 3]),
    "table": lambda: parse_prior(
        "tabulated([[0, 1, 3], [5, 6], [-1, 0, 1]], [[[1, 0, 2]], [[0, 0, 1]], [[4, 1, 1]]])"
    ),
}


@pytest.mark.parametrize("kind", ["whole", "cut"])
def test_correlated_gaussian_is_scipys(kind):
    prior = BLOCKS[kind]()
    law = stats.multivariate_normal(MU, CORRELATION * np.outer(SIGMA, SIGMA), seed=1)
    low, high = np.transpose(prior.ranges)
    points = prior.sample(np.random.default_rng(1), 20)
    wanted = law.logpdf(points) - math.log(law.cdf(high, lower_limit=low))
    assert prior.log_density(points) == pytest.approx(wanted, abs=3e-4)
    assert prior.information == pytest.approx(np.linalg.inv(law.cov))


@pytest.mark.parametrize("kind", BLOCKS)
def test_blocks_agree_with_their_marginals_stages_and_text(kind):
    block, rng = BLOCKS[kind](), np.random.default_rng(2)
    prior = ewfit.JointPrior({"a": ewfit.LogFlat(1, 9), ("x", "y", "z"): block})
    points = prior.sample(rng, 5000)
    for name, column in zip(prior.names, points.T, strict=True):
        assert stats.kstest(column, prior.marginal(name).cdf).pvalue > 0.005
    points += rng.normal(0, 0.3, points.shape)
    assert compiled_log_density(prior, points) == pytest.approx(prior.log_density(points))
    assert parse_prior(str(block)) == block


def test_table_of_several_parameters_is_normalised():
    axes = np.linspace(0, 3, 7), np.linspace(5, 6, 3), np.linspace(-1, 1, 5)
    density = np.exp(BLOCKS["table"]().log_density(np.stack(np.meshgrid(*axes, indexing="ij"), -1)))
    for axis in axes:
        density = np.trapezoid(density, axis, axis=0)
    assert density == pytest.approx(1)
