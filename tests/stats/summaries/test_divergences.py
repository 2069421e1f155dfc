"""Divergences from draws, against closed forms and quadrature."""

import math

import numpy as np
import pytest
from scipy import integrate, special, stats

import ewfit
from ewfit.stats.summaries.divergences import joint_divergences, marginal_divergences, marginal_gain

SHAPE = (4, 10_000)


def exact(first, second):
    """KL(second ‖ first), its reverse, and Jensen-Shannon, for two Gaussians."""

    def kl(p, q):
        return (
            math.log(q.std() / p.std()) + (p.var() + (p.mean() - q.mean()) ** 2) / 2 / q.var() - 0.5
        )

    x = np.linspace(-20, 60, 80001)
    p, q = first.pdf(x), second.pdf(x)
    middle = (p + q) / 2 + 1e-300
    shared = integrate.trapezoid(special.rel_entr(p, middle) + special.rel_entr(q, middle), x) / 2
    return kl(second, first), kl(first, second), shared


def noiseless_draws(law, rng):
    count = math.prod(SHAPE)
    return law.ppf((rng.permutation(count) + 0.5) / count).reshape(SHAPE)


def joint(first, second, rng, error):
    """With normalisations that are wrong by a draw of `error`."""
    draws, offset = [law.rvs(SHAPE, rng) for law in (first, second)], rng.normal(0, error)
    found = joint_divergences(*(second.logpdf(x) - first.logpdf(x) + offset for x in draws), error)
    return found.kl, found.reverse_kl, found.jensen_shannon


@pytest.mark.parametrize(("shift", "sd"), [(0.02, 1), (1, 0.7), (4, 1), (40, 1)])
def test_joint_divergences_scatter_about_the_truth_by_their_errors(shift, sd):
    laws, rng = (stats.norm(), stats.norm(shift, sd)), np.random.default_rng(1)
    found = np.array([[(d.value, d.error) for d in joint(*laws, rng, 0.005)] for _ in range(20)])
    pulls = (found[..., 0] - exact(*laws)) / (found[..., 1] + 1e-12)
    spread = np.sqrt((pulls**2).mean(axis=0))
    assert (spread < 1.6).all() and (spread[:2] > 0.6).all()
    if shift == 0.02:
        assert found[..., 1].max() < 1e-5, "far below the error of the normalisations"


def test_a_posterior_outside_the_others_support_is_infinitely_far():
    x = np.random.default_rng(1).random((2, *SHAPE))
    # Flat on (0, 1), then flat on (0, 0.5).
    at_first = np.where(x[0] < 0.5, math.log(2), -np.inf)
    found = joint_divergences(at_first, np.full(SHAPE, math.log(2)), 0.001)
    marginal = marginal_divergences(x[0], x[1] / 2, (0, 1), (0, 0.5))
    wanted = pytest.approx((math.log(2), math.inf, 0.75 * math.log(4 / 3)), abs=0.01)
    assert (found.kl.value, found.reverse_kl.value, found.jensen_shannon.value) == wanted
    assert (marginal.kl, marginal.reverse_kl, marginal.jensen_shannon) == wanted


@pytest.mark.parametrize(("shift", "sd"), [(0, 1), (0.3, 1.2), (1, 1), (3, 1), (0, 0.01)])
def test_marginal_divergences_are_right_or_not_given(shift, sd):
    laws, rng = (stats.norm(), stats.norm(shift, sd)), np.random.default_rng(1)
    found = marginal_divergences(*(noiseless_draws(law, rng) for law in laws))
    kl, reverse_kl, shared = exact(*laws)
    wanted = [math.nan if shift == 3 else kl, math.nan if reverse_kl > 4 else reverse_kl, shared]
    assert list(vars(found).values()) == pytest.approx(wanted, rel=0.04, abs=0.001, nan_ok=True)


def test_marginal_divergence_reaches_into_a_tail_that_is_not_gaussian():
    laws, rng = (stats.gamma(3), stats.gamma(3, scale=1.5)), np.random.default_rng(1)
    found = marginal_divergences(*(noiseless_draws(law, rng) for law in laws))
    assert found.kl == pytest.approx(3 * (0.5 - math.log(1.5)), rel=0.03)


@pytest.mark.parametrize(
    ("prior", "posterior", "wanted"),
    [
        (ewfit.Flat(-50, 50), stats.norm(), math.log(100) - stats.norm.entropy()),
        (ewfit.Flat(0, 50), stats.expon(), math.log(50) - 1),
        (ewfit.LogFlat(1, 1e4), stats.loguniform(1, 1e4), 0),
        (ewfit.Gaussian(0, 1), stats.norm(10, 1), 50),
    ],
)
def test_gain_of_one_parameter(prior, posterior, wanted):
    draws = posterior.rvs(SHAPE, np.random.default_rng(1))
    assert marginal_gain(draws, prior) == pytest.approx(wanted, rel=0.003, abs=0.015)


def test_a_cut_in_the_prior_is_no_gain():
    draws, allowed = np.random.default_rng(1).beta(2, 1, (2, *SHAPE))
    assert marginal_gain(draws, ewfit.Flat(0, 1), allowed.ravel()) < 0.005
