import math

import numpy as np
import pytest
from scipy import stats

from ewfit.stats.evidence.bridge import estimate_evidence
from ewfit.stats.models import density_from_likelihood
from ewfit.stats.priors.flat import Flat
from ewfit.stats.priors.gaussian import Gaussian
from ewfit.stats.priors.joint import JointPrior
from ewfit.stats.proposal.approximation import Approximation, approximate
from ewfit.stats.proposal.mixture import TAIL_SHARE, Mixture
from ewfit.stats.proposal.modes import find_modes
from ewfit.stats.sampling import sample
from tests.stats.known_targets import TARGETS, density_of

LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2


def evidence_of(density, method="auto", seed=1, draws=4000):
    samples = sample(density, method, draws=draws, seed=seed)
    mixture = Approximation.from_tuning(samples.tuning).mixture
    return estimate_evidence(density, mixture, np.random.default_rng(seed), samples.points)


def assert_close(evidence, exact):
    assert evidence.reliable
    assert evidence.error < 0.01
    assert abs(evidence.value - exact) < 4 * evidence.error


def test_the_mixture_is_the_normalised_density_that_it_draws_from():
    weights, means = np.array([0.7, 0.3]), np.array([[0.0, 1], [4, -2]])
    covariances = np.array([[[1, 0.8], [0.8, 1]], [[0.2, 0], [0, 3]]])
    mixture = Mixture.from_covariances(weights, means, covariances)
    points, log_densities = mixture.sample(np.random.default_rng(1), 20_000)
    parts = list(zip(weights, means, covariances, strict=True))
    exact = sum(
        w * (1 - TAIL_SHARE) * stats.multivariate_normal(m, c).pdf(points)
        + w * TAIL_SHARE * stats.multivariate_t(m, c, df=2).pdf(points)
        for w, m, c in parts
    )
    assert log_densities == pytest.approx(np.log(exact))
    assert mixture.log_density(points) == pytest.approx(np.log(exact))

    def cdf_of_sum(x):
        standardised = [(w, (x - m.sum()) / math.sqrt(c.sum())) for w, m, c in parts]
        return sum(
            w * ((1 - TAIL_SHARE) * stats.norm.cdf(z) + TAIL_SHARE * stats.t.cdf(z, 2))
            for w, z in standardised
        )

    assert stats.kstest(points.sum(axis=1), cdf_of_sum).pvalue > 0.01


@pytest.mark.parametrize("target", TARGETS)
def test_integrals_of_the_known_targets(target):
    density, rng = density_of(target), np.random.default_rng(1)
    assert_close(evidence_of(density), TARGETS[target].log_integral)
    without_chains = estimate_evidence(density, approximate(density, rng).mixture, rng)
    assert_close(without_chains, TARGETS[target].log_integral)


def line_fit(x):
    first, second = (x[0] + x[1] - 1) / 0.1, (x[0] - 2 * x[1] - 0.5) / 0.3
    return -(first**2 + second**2) / 2 - math.log(0.1 * 0.3) - 2 * LOG_ROOT_TWO_PI - 2000


def test_linear_gaussian_with_a_tiny_evidence():
    prior = JointPrior({"a": Gaussian(0, 2), "b": Gaussian(1, 3)})
    design = np.array([[1, 1], [1, -2]])
    covariance = design @ np.diag([4, 9]) @ design.T + np.diag([0.01, 0.09])
    exact = stats.multivariate_normal(design @ [0, 1], covariance).logpdf([1, 0.5]) - 2000
    assert_close(evidence_of(density_from_likelihood(line_fit, prior)), exact)


def unit_gaussians(x):
    return -(x**2).sum() / 2 - len(x) * LOG_ROOT_TWO_PI


def test_a_posterior_cut_by_bounds():
    ranges = [(0, 50), (3, 9), (-0.2, 0.1), (-40, -6)]
    prior = JointPrior({f"x{i}": Flat(*each) for i, each in enumerate(ranges)})
    exact = sum(math.log((stats.norm.cdf(b) - stats.norm.cdf(a)) / (b - a)) for a, b in ranges)
    assert_close(evidence_of(density_from_likelihood(unit_gaussians, prior)), exact)


def two_modes(x):
    wide = math.log(0.75) - ((x[0] - 8) ** 2 + x[1] ** 2) / 2
    narrow = math.log(0.25 / 0.09) - ((x[0] + 8) ** 2 + (x[1] - 3) ** 2) / 2 / 0.09
    return np.logaddexp(wide, narrow) - 2 * LOG_ROOT_TWO_PI


@pytest.fixture(scope="module")
def bimodal():
    return density_from_likelihood(two_modes, JointPrior({"a": Flat(-20, 20), "b": Flat(-20, 20)}))


@pytest.mark.parametrize("method", ["auto", "tempered"])
def test_two_modes_have_the_right_weights_and_evidence(bimodal, method):
    assert_close(evidence_of(bimodal, method), -math.log(1600))
    samples = sample(bimodal, method, draws=4000, seed=1)
    modes = find_modes(bimodal, Approximation.from_tuning(samples.tuning), samples.points)
    assert modes.peaks == pytest.approx(np.array([[-8, 3], [8, 0]]), abs=1e-3)
    assert (modes.labels(samples.points) == 0).mean(axis=1) == pytest.approx([0.25] * 4, abs=0.03)


def test_the_bridge_is_right_where_the_proposal_misses_a_mode(bimodal):
    wide_only = Mixture.from_covariances(np.ones(1), np.array([[8.0, 0]]), np.eye(2)[None])
    draws = sample(bimodal, draws=8000, seed=1).points
    assert_close(
        estimate_evidence(bimodal, wide_only, np.random.default_rng(1), draws), -math.log(1600)
    )


def test_uneven_weights_are_flagged(bimodal):
    far_off = Mixture.from_covariances(np.ones(1), np.array([[0.0, -15]]), 0.01 * np.eye(2)[None])
    assert not estimate_evidence(bimodal, far_off, np.random.default_rng(1)).reliable


@pytest.mark.parametrize("method", ["auto", "random_walk"])
def test_the_quoted_error_matches_the_scatter(method):
    runs = [evidence_of(density_of("heavy_tailed"), method, seed, 2000) for seed in range(20)]
    pulls = [(run.value - TARGETS["heavy_tailed"].log_integral) / run.error for run in runs]
    assert 0.001 < stats.chi2.cdf(np.square(pulls).sum(), 20) < 0.999


def ring(x):
    return -(((math.hypot(x[0], x[1]) - 5) / 0.2) ** 2) / 2


def test_a_curved_ridge_is_one_mode():
    density = density_from_likelihood(ring, JointPrior({"a": Flat(-9, 9), "b": Flat(0, 9)}))
    samples = sample(density, draws=4000, seed=1)
    approximation = Approximation.from_tuning(samples.tuning)
    assert len(approximation.modes) > 1
    assert len(find_modes(density, approximation, samples.points).peaks) == 1
    angles = np.arctan2(samples.draws("b"), samples.draws("a"))[:, ::10].ravel()
    assert stats.kstest(angles, stats.uniform(0, np.pi).cdf).pvalue > 0.001
