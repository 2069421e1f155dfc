"""Priors that span many decades, against quadrature."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import ewfit
from ewfit.stats.proposal.log_scale import LogScale

MEASURED = stats.norm(0.02, 0.05)
QUANTILES = (np.arange(200_000) + 0.5) / 200_000
PLUG_IN = """
from ewfit import Parameter, Shifts
parameters = [Parameter("x")]
linear = ["x"]
def shifts(p, sm):
    return Shifts()
def seen(p, sm):
    return p.x
observables = [seen]
"""


def assert_posterior(draws, x):
    """`x` are the prior's quantiles."""
    weights = np.cumsum(MEASURED.pdf(x))
    levels = np.array([0.05, 0.25, 0.5, 0.75, 0.95, 0.99])
    points = np.interp(levels, weights / weights[-1], x)
    assert (draws.reshape(-1, 1) < points).mean(axis=0) == approx(levels, abs=0.02)


@pytest.mark.parametrize("method", ["auto", "gibbs", "tempered", "random_walk"])
@pytest.mark.parametrize(
    ("prior", "law"),
    [
        ("log_flat(1e-9, 1)", stats.loguniform(1e-9, 1)),
        ("flat_power(0, 1, 0.2)", stats.beta(0.2, 1)),
    ],
)
def test_a_fit_with_its_evidence_and_stored_prior(method, prior, law, tmp_path):
    (tmp_path / "model.py").write_text(PLUG_IN)
    text = f"""
[fit]
model = model.py
[parameters]
x = {prior}
[theory]
errors = none
[measurements]
seen = 0.02 +- 0.05
[sampler]
method = {method}
draws = 15000
seed = 1
"""
    result = ewfit.run(ewfit.Config.from_text(text, folder=tmp_path))
    x, evidence = law.ppf(QUANTILES), result.summary.ln_evidence
    assert result.summary.converged
    assert_posterior(result.draws("x"), x)
    assert evidence.value == approx(np.log(MEASURED.pdf(x).mean()), abs=4 * evidence.error)
    assert result.statistic("log_prior") == approx(law.logpdf(result.draws("x")))


def test_a_users_own_likelihood():
    prior = ewfit.JointPrior({"x": ewfit.LogFlat(1e-9, 1)})
    density = ewfit.density_from_likelihood(lambda x: -(((x[0] - 0.02) / 0.05) ** 2) / 2, prior)
    samples = ewfit.sample(density, draws=10_000, seed=1)
    assert_posterior(samples.draws("x"), stats.loguniform(1e-9, 1).ppf(QUANTILES))


def test_a_nan_is_shown_at_the_parameters_own_value():
    prior = ewfit.JointPrior({"x": ewfit.LogFlat(1e-9, 1)})
    density = ewfit.density_from_likelihood(lambda x: np.sqrt(0.5 - x[0]), prior)
    with pytest.raises(ewfit.InputError, match=r"NaN.* at x = (0\.[5-9]|1;)"):
        ewfit.sample(density, seed=1)


def test_only_priors_that_pile_up_above_zero_get_a_logarithm():
    priors = {
        "flat": ewfit.Flat(0, 1),
        "half": ewfit.Gaussian(0, 1, low=0),
        "narrow": ewfit.LogFlat(1, 2),
        "wide": ewfit.LogFlat(1, 1000),
        "signed": ewfit.FlatPower(-1, 1, 3),
    }
    density = ewfit.density_from_likelihood(lambda x: 0.0, ewfit.JointPrior(priors))
    assert LogScale.of(density).names == ["wide"]


def test_the_evidence_of_a_fit_that_has_not_converged_is_not_reliable(unconverged_file):
    assert not ewfit.Result.open(unconverged_file).summary.ln_evidence.reliable
