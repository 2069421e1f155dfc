"""The four methods for one Gaussian measurement of a parameter that is bounded at zero."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq
from scipy.stats import norm

import ewfit
from ewfit.analyses.limit import credible
from ewfit.analyses.limit.tested import Tested as LimitedParameter
from ewfit.analyses.limit.thresholds import ToyThreshold
from ewfit.inputs.config.editable import load_problem

METHODS = ("posterior", "profile", "feldman_cousins", "cls")


@pytest.fixture
def gaussian(tmp_path):
    def problem(measured, prior="flat(0, 20)"):
        path = tmp_path / "gaussian.cfg"
        path.write_text(
            f"[fit]\nmodel = oblique\n[parameters]\nT = {prior}\n[theory]\nerrors = none\n"
            f"[measurements]\nT = {measured} +- 1\n[sampler]\nseed = 1\n"
        )
        return load_problem(path)

    return problem


def feldman_cousins_p(mu, x):
    t = (x - mu) ** 2 - min(x, 0) ** 2
    below = np.sqrt(t) if t <= mu**2 else (t + mu**2) / (2 * mu)
    return norm.sf(np.sqrt(t)) + norm.sf(below)


def exact(method, x, level=0.95):
    root = norm.ppf((1 + level) / 2)
    if method in ("posterior", "cls"):
        return 0, x + norm.isf((1 - level) * norm.cdf(x))
    if method == "profile":
        return max(x - root, 0), x + np.hypot(root, min(x, 0))

    def excess(mu):
        return feldman_cousins_p(mu, x) - (1 - level)

    best = max(x, 1e-9)
    return brentq(excess, 1e-9, best) if excess(1e-9) < 0 else 0, brentq(excess, best, 20)


@pytest.mark.parametrize("x", [-5, -2, 0.5, 1.8, 4])
@pytest.mark.parametrize("method", METHODS)
def test_a_gaussian_at_a_boundary(gaussian, method, x):
    (found,) = ewfit.limit(gaussian(x), "T", method=method).limits
    # The lines of a Gaussian model are all alike, so only interpolation is left: 0.005 sigma.
    assert found.intervals == [approx(exact(method, x), abs=0.005)]
    assert found.converged


@pytest.mark.parametrize("level", [0.68, 0.9, 0.999])
@pytest.mark.parametrize("method", METHODS)
def test_other_levels(gaussian, method, level):
    (found,) = ewfit.limit(gaussian(0.8), "T", method=method, level=level).limits
    assert found.intervals == [approx(exact(method, 0.8, level), abs=0.005)]


@pytest.mark.parametrize("method", METHODS)
def test_the_expected_bands_are_the_limits_of_data_so_far_from_the_sm(gaussian, method):
    (found,) = ewfit.limit(gaussian(1.2), "T", method=method, expected=True).limits
    assert found.expected.upper == approx([exact(method, x)[1] for x in range(-2, 3)], rel=0.01)


@pytest.mark.parametrize(
    ("prior", "to_flat", "ends"),
    [
        ("flat_in(exp, 0, 20)", np.exp, (0, 20)),
        ("flat_in(sqrt, 0, 20)", np.sqrt, (0, 20)),
        ("log_flat(1e-4, 20)", np.log, (1e-4, 20)),
    ],
)
def test_a_posterior_limit_under_a_prior_that_is_steep_or_diverges(gaussian, prior, to_flat, ends):
    x = np.geomspace(max(ends[0], 1e-14), ends[1], 100_000)
    below = (norm.pdf(x[1:], 0.5) * np.diff(to_flat(x))).cumsum()
    (found,) = ewfit.limit(gaussian(0.5, prior), "T").limits
    assert found.intervals == [
        approx((ends[0], np.interp(0.95, below / below[-1], x[1:])), abs=0.005)
    ]


def test_cls_on_both_sides_never_excludes_the_sm(gaussian):
    (found,) = ewfit.limit(gaussian(3, "flat(-20, 20)"), "T", method="cls").limits
    assert found.intervals == [approx((-exact("cls", -3)[1], exact("cls", 3)[1]), abs=0.005)]


def test_a_range_that_ends_at_the_sm_gives_a_lower_limit(gaussian):
    for method in ("posterior", "cls"):
        (found,) = ewfit.limit(gaussian(1, "flat(-20, 0)"), "T", method=method).limits
        assert found.intervals == [approx((-exact(method, -1)[1], 0), abs=0.005)]


def test_heavy_tails_move_the_threshold(gaussian):
    """With an error on the error, the ends are Student's quantiles, and Wilks's are too near."""
    from dataclasses import replace

    from scipy.stats import t

    from ewfit.inputs.data import Data

    problem = gaussian(0, "flat(-500, 500)")
    problem = problem.replace(
        data=Data(tuple(replace(x, error_on_error=0.4) for x in problem.data))
    )
    (found,) = ewfit.limit(problem, "T", method="feldman_cousins").limits
    quantile = t.ppf(0.975, 1 / (2 * 0.4**2))
    assert found.intervals == [approx((-quantile, quantile), rel=0.01)]


@pytest.mark.parametrize(
    ("method", "truth", "coverage"),
    [
        ("feldman_cousins", 0.5, 0.95),
        ("feldman_cousins", 3.0, 0.95),
        ("profile", 0.2, norm.cdf(1.96)),  # the boundary takes away one tail
        ("cls", 2.0, None),  # from the closed form
        ("posterior", None, 0.95),  # over truths from the prior
    ],
)
def test_coverage(gaussian, method, truth, coverage):
    rng, count = np.random.default_rng(3), 1200
    tested = LimitedParameter(gaussian(0), "T")
    truths = rng.uniform(0, 20, count) if truth is None else np.full(count, truth)
    values = truths[:, None] + rng.standard_normal((count, 1))
    if method == "cls":
        coverage = norm.sf(brentq(lambda x: exact("cls", x)[1] - truth, -9, 9) - truth)
    if method == "posterior":
        curves = credible.likelihoods(tested, values, tolerance=0.05)
        regions = [credible.region(tested, curve, 0.95) for curve in curves]
    else:
        threshold = ToyThreshold(tested, 0.95, method == "cls", seed=1)
        if method != "profile":
            threshold.cover([truth], 0.0)
        regions = tested.allowed(tested.profiles(values), threshold, method == "cls")
    covered = [
        any(low.value <= x <= high.value for low, high in pieces)
        for x, pieces in zip(truths, regions, strict=True)
    ]
    assert np.mean(covered) == approx(
        coverage, abs=3 * np.sqrt(coverage * (1 - coverage) / count) + 1e-3
    )
