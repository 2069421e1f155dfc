"""Limits at physical bounds, as a user's plug-in gives them."""

import math

import pytest
from pytest import approx
from scipy import integrate, optimize, special

import ewfit
from ewfit.fit.summary import limits

PLUGIN = """
from ewfit import Observable, Parameter, Shifts

parameters = [
    Parameter("a", low=0.0),
    Parameter("b", low=0.0),
    Parameter("g"),
    Parameter("c"),
    Parameter("M", default=1.0, low=0.01, high=10.0, unsupported="the expansion ends there"),
]


def shifts(p, sm):
    return Shifts()


def effect(p, sm):
    return p.a + p.b + p.c + abs(p.g) * p.M


observables = [effect]
"""


@pytest.fixture(scope="module")
def fit(tmp_path_factory):
    """Of `effect` = 0 ± 0.1, with these priors."""
    folder = tmp_path_factory.mktemp("limits")
    (folder / "effect.py").write_text(PLUGIN)

    def summary(draws=5000, seed=1, method="auto", threads=None, **priors):
        lines = ["[fit]", "model = effect.py", "[parameters]"]
        lines += [f"{name} = {prior}" for name, prior in priors.items()]
        lines += ["[measurements]", "effect = 0 +- 0.1", "[sampler]", f"draws = {draws}"]
        (folder / "fit.cfg").write_text("\n".join([*lines, f"seed = {seed}", f"method = {method}"]))
        return ewfit.run(folder / "fit.cfg", threads=threads).summary

    return summary


def funnel_limit():
    """Of g, with M flat from 0.05 to 10."""

    def above(least):
        def at(mass):
            return (special.ndtr(10 * mass) - special.ndtr(10 * mass * least)) / mass

        return integrate.quad(at, 0.05, 10, points=[0.1, 0.3, 1])[0]

    return optimize.brentq(lambda g: above(g) / above(0) - 0.05, 1e-6, 1)


FUNNEL = {"g": "flat(0, 1)", "M": "flat(0.05, 10)", "draws": 25_000}


@pytest.mark.parametrize("seeds", [1, pytest.param(20, marks=pytest.mark.slow)])
def test_by_default_the_limit_of_a_funnel_is_right_to_a_per_cent(fit, seeds):
    for seed in range(seeds):
        summary = fit(**FUNNEL, seed=seed)
        found = summary.quantities["g"]
        assert summary.converged and found.prior_driven
        assert found.limit95.value == approx(funnel_limit(), rel=0.01)
        assert found.hdi95 == ((0, found.limit95.value),)
        assert max(found.mc_errors.hdi95[0]) <= 0.002 * found.limit95.value


def test_a_limit_that_stays_uncertain_has_not_converged(fit, monkeypatch):
    monkeypatch.setattr(limits, "MOST_RERUNS", 0)
    monkeypatch.setattr(limits, "LARGEST_ERROR", 0.003)  # the kept draws give about 0.005
    summary = fit(**FUNNEL)
    assert not summary.converged
    assert "the 95 % limit on g has a Monte Carlo error" in summary.warnings[0]


def test_further_chains_serve_where_the_mixture_is_poor(fit, monkeypatch):
    monkeypatch.setattr(limits, "LEAST_EFFICIENCY", 1)
    one, two = (fit(**FUNNEL | {"draws": 2000}, threads=n).quantities["g"] for n in (1, 2))
    error = max(one.mc_errors.hdi95[0])
    assert one.limit95 == two.limit95 and error < 0.011 * one.limit95.value
    assert one.limit95.value == approx(funnel_limit(), abs=3 * error)


@pytest.mark.parametrize(("method", "draws"), [("auto", 5000), ("random_walk", 50_000)])
def test_a_limit_on_a_sum_of_positive_terms_comes_from_the_data(fit, method, draws):
    """The density of each term is the upper tail of a Gaussian."""
    summary = fit(a="flat(0, 1000)", b="flat(0, 1000)", method=method, draws=draws)
    found = summary.quantities["a"]
    assert summary.converged and not summary.warnings
    assert not found.prior_driven and not summary.flat_directions

    def above(z):
        return math.exp(-(z**2) / 2) - z * special.ndtr(-z) * math.sqrt(2 * math.pi)

    limit = 0.1 * optimize.brentq(lambda z: above(z) - 0.05, 0, 5)
    assert found.limit95.value == approx(limit, abs=4 * max(found.mc_errors.hdi95[0]))


def test_a_sum_with_a_term_that_only_its_prior_bounds_is_marked(fit):
    summary = fit(a="flat(0, 1000)", c="flat(-3, 3)")
    assert summary.quantities["a"].prior_driven and summary.flat_directions


@pytest.mark.parametrize(
    ("priors", "warning"),
    [
        ({"a": "flat(0, 1)"}, None),
        ({"g": "flat(0, 1)"}, None),
        ({"c": "flat(0, 1)"}, "c is piled against the edge of its prior at 0; widen"),
        ({"a": "flat(0.01, 1)"}, "a is piled against the edge of its prior at 0.01; widen"),
        ({"M": "flat(0.01, 10)", "g": 1}, "M is cut off at 0.01: the expansion ends there"),
    ],
)
def test_only_an_edge_that_a_prior_can_move_gets_advice(fit, priors, warning):
    warnings = fit(**priors, draws=1000).warnings
    assert [warning in each for each in warnings] == [True] * bool(warning)
