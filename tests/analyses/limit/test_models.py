"""Limits in real models: against plain pseudo-experiments and fits, with gaps and pieces."""

import numpy as np
import pytest
from pytest import approx

import ewfit
from ewfit.analyses.limit.limits import limits_of
from ewfit.fit.chi2.minimiser import Minimiser
from ewfit.fit.chi2.standard_model import standard_fit
from ewfit.inputs.config.editable import load_problem

SEED = ["sampler.seed=1"]
BOUNDED = ["parameters.T=flat(0, 1)"]
# T is bounded, and S is free in a range so narrow that its bounds matter: nothing is asymptotic.
CROOKED = ["fit.model=oblique", "parameters.T=flat(0, 0.5)", "parameters.S=flat(-0.02, 0.05)"]


def plain_statistics(minimiser, name, x, truth, rng, count):
    values = truth - minimiser.terms.draw_noise(rng, count)
    free = minimiser.minimise({}, values)
    t = minimiser.minimise({name: x}, values).chi2 - free.chi2
    return t, free.points[:, minimiser.names.index(name)]


@pytest.mark.parametrize("method", ["feldman_cousins", "cls"])
def test_plain_pseudo_experiments_confirm_a_limit_with_a_bounded_nuisance(method):
    problem = load_problem("st", [*SEED, *CROOKED])
    (found,) = ewfit.limit(problem, "T", method=method).limits
    upper = found.pieces[0][1]
    assert 0 < upper.error < 0.01 * upper.value

    minimiser, rng, count = Minimiser(problem), np.random.default_rng(2), 15_000
    at_limit = minimiser.minimise({"T": upper.value})
    observed = at_limit.chi2[0] - minimiser.best.chi2

    def tail(truth):
        t, best = plain_statistics(minimiser, "T", upper.value, truth, rng, count)
        return np.mean((t > observed) & ((best < upper.value) | (method != "cls")))

    share = tail(minimiser.expected(at_limit.points[0]))
    share /= tail(standard_fit(minimiser).expected) if method == "cls" else 1
    # The plain estimate has an error of 0.002, and 1 % in the limit is 0.003.
    assert share == approx(0.05, abs=0.007)


def test_expected_limits_are_the_quantiles_of_plain_pseudo_experiments():
    from ewfit.analyses.limit.tested import Tested

    problem = load_problem("st", [*SEED, *CROOKED])
    (found,) = ewfit.limit(problem, "T", method="profile", expected=True).limits
    tested = Tested(problem, "T")
    values = tested.standard_values - tested.terms.draw_noise(np.random.default_rng(5), 600)
    regions = tested.allowed(tested.profiles(values), lambda x: np.full(len(x), 1.96))
    below = [np.mean([p[-1][1].value < x for p in regions]) for x in found.expected.upper]
    assert below == approx([0.023, 0.159, 0.5, 0.841, 0.977], abs=0.05)  # 2.5 sd at the median


def test_the_posterior_limit_is_the_quantile_of_a_fit(short_fit):
    draws = ewfit.Result.open(short_fit("st", *BOUNDED)).draws("T")
    ((_, upper),) = ewfit.limit("st", "T", overrides=BOUNDED).limits[0].intervals
    assert np.mean(draws < upper) == approx(0.95, abs=0.007)  # 3 sd of 10,000 effective draws


@pytest.mark.parametrize("method", ["profile", "feldman_cousins"])
def test_mirror_solutions_stay_two_intervals(method):
    (found,) = ewfit.limit("zbb", "dgR_b", method=method, overrides=SEED).limits
    function = ewfit.likelihood("zbb")
    assert np.shape(found.intervals) == (2, 2)
    rises = function.chi2({"dgR_b": found.intervals}) - function.chi2_min
    assert rises == approx(3.84, abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize("method", ["posterior", "cls"])
def test_mirror_solutions_stay_two_by_the_other_methods(method):
    (found,) = ewfit.limit("zbb", "dgR_b", method=method, overrides=SEED).limits
    (low, high), (near_low, near_high) = found.intervals
    assert low < -0.169 < high < -0.13 and -0.02 < near_low < 0.014 < near_high
    assert found.converged


def test_an_even_coupling_has_the_same_limit_with_either_sign():
    def limits(prior):
        overrides = [*SEED, f"parameters.v_real={prior}"]
        return ewfit.limit("triplet", "v_real", method="cls", overrides=overrides).limits[0]

    ((_, upper),) = limits("flat(0, 10)").intervals
    assert limits("flat(-10, 10)").intervals == [approx((-upper, upper), rel=0.01)]


@pytest.mark.parametrize("method", ["posterior", "profile", "feldman_cousins", "cls"])
def test_a_mass_that_decouples_has_no_upper_limit(method):
    overrides = [*SEED, "parameters.g=1", "particle.order=tree"]
    (found,) = ewfit.limit("particle", "M", method=method, overrides=overrides).limits
    ((low, high),) = found.pieces
    assert (low.cause, high.cause, high.value) == ("data", "range", 50_000)
    assert found.prior_limited == (method == "posterior")


def test_where_the_expansion_fails_there_is_a_gap_and_no_number():
    overrides = ["parameters.g=flat(0, 100)", "particle.order=tree"]
    found = ewfit.limit("particle", "g", "M=200, 1000, 1e5", method="profile", overrides=overrides)
    light, usual, heavy = found.limits
    assert light.intervals is None and "300" in light.gap
    assert 0 < usual.intervals[0][1] < 4 * np.pi
    assert heavy.intervals == [(0, None)]


def test_a_posterior_that_is_its_prior_is_no_limit():
    overrides = ["parameters.M=40000", "particle.order=tree"]
    (found,) = ewfit.limit("particle", "g", overrides=overrides).limits
    assert found.pieces[0][1].cause == "prior" and found.prior_limited


@pytest.mark.filterwarnings("ignore:the conservative theory errors")
def test_a_future_limit_is_that_of_a_projected_config():
    with pytest.warns(ewfit.EwfitWarning, match="recalled"):
        found = ewfit.limit("triplet", "v_real", method="profile", colliders=["fcc_ee_2025"])
        future = ewfit.likelihood("triplet", ["projection.collider=fcc_ee_2025"])
    (((_, upper),),) = [each.intervals for each in found.colliders["FCC-ee 2025"]]
    assert future.chi2({"v_real": upper}) == approx(3.841, abs=0.002)


def test_a_report_gets_limits_only_on_what_is_bounded_at_the_sm():
    assert [each.parameter.name for each in limits_of(load_problem("triplet"))] == ["v_real"]
    assert limits_of(load_problem("st")) == []


def test_a_bound_that_moves_with_the_inputs_is_no_limit():
    """Here the mixing angle reaches its bound before these poor data exclude anything."""
    problem = load_problem("dark_photon", ["parameters.M=40"])
    inputs = {"mZ", "mH", "mt", "alpha_s", "dalpha_had5"}
    poor = problem.without([each.name for each in problem.data if each.observable not in inputs])
    (found,) = ewfit.limit(poor, "epsilon", method="profile").limits
    assert found.intervals == [(0, None)]


def test_cls_where_the_other_parameter_already_leaves_the_sm():
    """At T = 0.1, data from the SM are best fitted by a positive S, from which CLs then counts."""
    from scipy.stats import norm

    (found,) = ewfit.limit("st", "S", "T=0.1", method="cls", overrides=SEED).limits
    minimiser = Minimiser(load_problem("st", ["parameters.T=0.1"]))
    roots = []
    for values in (minimiser.terms.values, standard_fit(minimiser).expected):
        held = minimiser.minimise({"S": found.intervals[0][1]}, values)
        roots.append(np.sqrt(held.chi2 - minimiser.minimise({}, values).chi2))
    assert norm.sf(roots[0]) / norm.cdf(roots[1] - roots[0]) == approx(0.05, abs=0.001)
    assert found.toys < 3000
