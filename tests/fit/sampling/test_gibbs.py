import numpy as np
import pytest
from scipy import stats

import ewfit
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.sampling.gibbs import GibbsMethod
from ewfit.fit.sampling.methods import method_for
from ewfit.fit.summary.inflation import error_inflations
from ewfit.inputs.config.editable import load_problem
from ewfit.inputs.data import Data
from ewfit.inputs.measurement import Measurement
from ewfit.physics.standard_model.parameters import INPUTS
from ewfit.stats.gibbs.engine import Gibbs
from ewfit.stats.sampling import sample
from ewfit.stats.summaries.diagnostics import diagnose
from tests.stats.gibbs.checks import assert_law, assert_mean, assert_same_moments

FIXED_INPUTS = [f"parameters.{name}={each.default}" for name, each in INPUTS.items()]


def draw(problem, method="gibbs", draws=5000):
    posterior = Posterior(problem.replace(method=method))
    return sample(posterior.density, method_for(posterior), draws=draws, seed=1)


def exact_blocks_alone(problem):
    """Without the Metropolis-Hastings steps, which would cover up a fault in the other blocks."""
    posterior = Posterior(problem)
    method, rng = GibbsMethod(posterior), np.random.default_rng(1)
    whole = method.kernel(posterior.density, method.tune(posterior.density, rng))
    count = 2 if any(each.error_on_error for each in problem.data) else 1
    return Gibbs(whole.blocks[-count:], whole.start).sample(draws=5000, burn_in=100, seed=1)


def test_every_method_gives_the_same_s_and_t():
    problem = load_problem("st")
    ours = draw(problem)
    s, t = ours.draws("S"), ours.draws("T")
    # An independent calculation on the same data.
    found = [s.mean(), s.std(), t.mean(), t.std()]
    np.testing.assert_allclose(found, [0.005, 0.072, 0.021, 0.056], atol=0.0025)
    assert np.corrcoef(s.ravel(), t.ravel())[0, 1] == pytest.approx(0.93, abs=0.01)
    for method, draws in (("auto", 5000), ("random_walk", 50_000), ("tempered", 5000)):
        theirs = draw(problem, method, draws)
        for combination in (lambda d: d("S"), lambda d: d("T"), lambda d: d("T") - 0.7 * d("S")):
            assert_same_moments(combination(ours.draws), combination(theirs.draws))


@pytest.mark.parametrize(
    "settings",
    [
        ["stu"],
        ["stu", "parameters.T=flat(0.1, 1)", "parameters.U=gaussian(0.1, 0.03)"],
        ["smeft"],
    ],
)
def test_linear_parameters_are_drawn_exactly(settings):
    problem = load_problem(settings[0], [*settings[1:], *FIXED_INPUTS, "theory.errors=none"])
    ours, theirs = exact_blocks_alone(problem), draw(problem, "auto")
    assert ours.acceptance == 1
    for name in ours.names:
        assert_same_moments(ours.draws(name), theirs.draws(name))


def only_t(prior, *measurements):
    edits = [*FIXED_INPUTS, "theory.errors=none", "parameters.S=0", f"parameters.T={prior}"]
    return load_problem("st", edits).replace(data=Data(measurements))


def cdf_on(grid, weights):
    return lambda x: np.interp(x, grid, (np.cumsum(weights) - weights / 2) / weights.sum())


def test_the_posterior_stays_exact_with_a_skewed_error_and_a_prior_that_is_not_conjugate():
    problem = only_t("log_flat(0.02, 1)", Measurement("mW", 80.42, 0.04, 0.025))
    grid = np.linspace(0.02, 1, 5001)
    miss = Posterior(problem).predict(grid[:, None], ["mW"])[0] - 80.42
    weights = np.exp(-(miss**2) / (2 * (0.04 * 0.025 + 0.015 * miss))) / grid
    samples = exact_blocks_alone(problem)
    assert 0.3 < samples.acceptance < 0.9
    assert_law(samples.draws("T"), cdf_on(grid, weights))


def test_drawing_the_variance_factors_gives_the_student_posterior():
    masses = [(80.36, 0.01, 0.3), (80.43, 0.015, 0.5), (80.38, 0.03, 0.0)]
    measurements = [
        Measurement("mW", value, error, error, label=f"e{k}", error_on_error=r)
        for k, (value, error, r) in enumerate(masses)
    ]
    problem = only_t("flat(-1, 1)", *measurements)
    grid = np.linspace(-1, 1, 5001)
    mass = Posterior(problem).predict(grid[:, None], ["mW"])[0]
    weights = np.prod(
        [stats.t.pdf(mass, 0.5 / r**2 if r else np.inf, v, e) for v, e, r in masses], axis=0
    )
    samples = exact_blocks_alone(problem)
    assert samples.names == ("T", "variance_factor.mW.e0", "variance_factor.mW.e1")
    assert samples.acceptance == 1
    assert_law(samples.draws("T"), cdf_on(grid, weights))


def test_the_w_mass_fit_and_its_inflations_are_the_same_from_the_marginal():
    problem = load_problem("w_mass")
    ours, theirs = draw(problem), draw(problem, "auto")
    for name in theirs.names:
        assert_same_moments(ours.draws(name), theirs.draws(name))
    mass = Posterior(problem).predict(theirs.points, ["mW"])[0]
    inflations = error_inflations(problem.data, {"mW": mass}.__getitem__)
    assert len(inflations) == 6
    for name, inflation in inflations.items():
        assert_mean(np.sqrt(ours.draws(f"variance_factor.{name}")), inflation, 0.002 * inflation)


def test_each_chain_shares_its_time_between_the_mirror_modes():
    problem = load_problem("zbb")
    ours, theirs = draw(problem), draw(problem, "auto")
    for name in ("dgL_b", "dgR_b"):
        assert_same_moments(ours.draws(name), theirs.draws(name))
    shares = (ours.draws("dgR_b") > ours.draws("dgR_b").mean()).mean(axis=1)
    np.testing.assert_allclose(shares, 0.5, atol=0.05)


@pytest.mark.parametrize("settings", [["sm"], ["sm", "theory.errors=none"], ["stu"]])
def test_a_fifth_of_the_default_draws_is_ample(settings):
    samples = draw(load_problem(settings[0], settings[1:]))
    for name in samples.names:
        diagnostics = diagnose(samples.draws(name))
        assert diagnostics.converged and diagnostics.ess > 10_000


def test_the_summary_shows_the_inflations_under_any_method(run_cli):
    found = []
    for method in ("gibbs", "auto"):
        flags = ["--set", f"sampler.method={method}", "--set", "sampler.draws=3000"]
        outcome = run_cli("configs/w_mass.cfg", *flags, "--set", "sampler.seed=1", "--json")
        assert outcome.status == 0
        measurements = outcome.json()["quantities"]["mW"]["measurements"]
        found.append({each["name"]: each["inflation"] for each in measurements})
    assert found[0] == pytest.approx(found[1], rel=0.01)
    assert max(found[0], key=found[0].get) == "mW.cdf_2022"
    assert "inflat" in run_cli("summary", "results/w_mass.h5").stdout.lower()


@pytest.mark.parametrize(("method", "status"), [("gibbs", 0), ("random_walk", 3)])
def test_a_fit_converges_only_if_its_modes_communicate(run_cli, method, status):
    flags = ["--set", f"sampler.method={method}", "--set", "sampler.draws=3000"]
    flags += ["--set", "sampler.chains=16"]  # one seed in eight starts four all in one mode
    outcome = run_cli("configs/zbb.cfg", *flags, "--set", "sampler.seed=1", "--json")
    summary = outcome.json()
    assert (outcome.status, len(summary["modes"])) == (status, 2)
    assert summary["jumps"] > 1000 if method == "gibbs" else summary["jumps"] == 0


def test_an_error_on_the_error_of_an_input_and_the_stored_variance_factor():
    """With nothing else measured, mt follows Student's t, and the factor keeps its prior."""
    text = """
[parameters]
mt = flat(100, 250)
[measurements]
mt = 172 +- 0.5
[error_on_error]
mt = 0.3
[sampler]
method = gibbs
draws = 5000
seed = 1
"""
    result, dof = ewfit.run(ewfit.Config.from_text(text)), 0.5 / 0.3**2
    assert_law(result.draws("mt"), stats.t(dof, 172, 0.5).cdf)
    assert_law(result.statistic("variance_factor.mt"), stats.invgamma(dof / 2, scale=dof / 2).cdf)
    assert result.summary.ln_evidence.value == pytest.approx(-np.log(150), abs=0.015)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [("error_on_error.AFB_b=0.2", "correlated"), ("error_on_error.mW=-0.2", "positive")],
)
def test_a_bad_error_on_the_error_is_named(run_cli, setting, cause):
    outcome = run_cli("configs/sm.cfg", "--set", setting)
    assert outcome.status == 2
    assert cause in outcome.stderr
