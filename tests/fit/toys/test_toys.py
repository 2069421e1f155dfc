"""The quick evidences of pseudo-experiments, against integrals and against full fits."""

import dataclasses
import math
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from scipy.special import logsumexp

import ewfit
from ewfit.fit.toys.experiments import ToyModel
from ewfit.inputs.config.editable import load_problem

INERT_DOUBLET = Path(__file__).parents[3] / "examples" / "inert_doublet.cfg"
SHORT = {"sampler.draws": 2000, "sampler.burn_in": 500, "sampler.seed": 1}


def measured_directly(prior, **errors):
    """S and T each have this prior and one measurement, beside nine nuisance parameters."""
    problem = load_problem("st", {"parameters.S": prior, "parameters.T": prior})
    problem = problem.replace(
        data=ewfit.Data(tuple(ewfit.Measurement(name, 0.0, **errors) for name in "ST"))
    )
    for name in ("mZ", "mH", "mt", "alpha_s", "dalpha_had5"):
        problem = problem.with_prior(name, problem.model.parameters[name].default)
    return ToyModel(problem)


def variable_gaussian(up, down):
    def log_density(d):
        variance = np.maximum(up * down + (up - down) * d, 0.01 * up * down)
        return -(d**2) / variance / 2 - math.log(2 * math.pi * up * down) / 2

    return log_density


def quadrature(law, log_likelihood, values):
    grid = law.ppf((np.arange(20_000) + 0.5) / 20_000)
    return logsumexp(log_likelihood(grid - values[..., None]), -1, 1 / len(grid)).sum(axis=1)


SYMMETRIC = {"error_up": 0.1, "error_down": 0.1}
GAUSSIAN = stats.norm(0, 0.1).logpdf
WIDE = "flat(-5, 5)", stats.uniform(-5, 10)


@pytest.mark.parametrize(
    ("prior", "law", "errors", "log_likelihood"),
    [
        pytest.param(*WIDE, SYMMETRIC, GAUSSIAN, id="linear"),
        pytest.param("flat(0, 0.3)", stats.uniform(0, 0.3), SYMMETRIC, GAUSSIAN, id="cut"),
        pytest.param(
            "log_flat(1e-9, 1)", stats.loguniform(1e-9, 1), SYMMETRIC, GAUSSIAN, id="spiked"
        ),
        pytest.param(
            *WIDE, {"error_up": 0.2, "error_down": 0.05}, variable_gaussian(0.2, 0.05), id="skewed"
        ),
        pytest.param(
            *WIDE, SYMMETRIC | {"error_on_error": 0.5}, stats.t(2, 0, 0.1).logpdf, id="student"
        ),
    ],
)
def test_evidences_match_quadrature(prior, law, errors, log_likelihood):
    model, rng, n = measured_directly(prior, **errors), np.random.default_rng(1), 40
    values = np.vstack([model.data.values, model.draw(rng, n).values])
    exact = quadrature(law, log_likelihood, values)

    observed = model.observed_evidence(rng)
    assert observed.reliable and abs(observed.value - exact[0]) < 4 * observed.error < 0.08
    found = model.evidences(values[1:], rng)
    misses = np.array([each.value for each in found]) - exact[1:]
    assert all(each.reliable for each in found)
    assert abs(misses.mean()) < 0.03
    assert 0.5 < np.sqrt(np.mean((misses / [each.error for each in found]) ** 2)) < 1.6


def test_a_spike_beside_a_narrow_peak_is_found_or_flagged():
    model = measured_directly("log_flat(1e-9, 10)", **SYMMETRIC)
    values = np.array([[-0.05, 4.5], [6.2, 0.08], [8.0, 8.0]])
    found = model.evidences(values, np.random.default_rng(1))
    assert [each.reliable for each in found] == [True, True, False]
    exact = quadrature(stats.loguniform(1e-9, 10), GAUSSIAN, values)
    assert [each.value for each in found[:2]] == pytest.approx(exact[:2], abs=0.25)


def with_errors_on_errors(problem):
    measurements = [
        dataclasses.replace(each, error_on_error=0.4) if each.observable in ("mW", "mt") else each
        for each in problem.data
    ]
    return problem.replace(data=ewfit.Data.from_matrix(measurements, problem.data.correlation))


def assert_agrees_with_full_fits(problem, true_problem, toys):
    rng, model = np.random.default_rng(1), ToyModel(problem)
    truths, values = ToyModel(true_problem).draw(rng, toys)
    found = model.evidences(values, rng, truths if problem is true_problem else None)
    for quick, row in zip(found, values, strict=True):
        fit = ewfit.run(problem.replace(data=problem.data.with_values(row)), threads=1)
        full = fit.summary.ln_evidence
        assert quick.reliable and quick.error < 0.2
        assert abs(quick.value - full.value) < 4 * math.hypot(quick.error, full.error)


@pytest.mark.filterwarnings("ignore::ewfit.EwfitWarning")
def test_the_standard_model_on_data_far_from_it():
    assert_agrees_with_full_fits(load_problem("sm", SHORT), load_problem("st"), 3)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::ewfit.EwfitWarning")
@pytest.mark.parametrize("config", ["st", "zbb", "two_doublets", "triplet", INERT_DOUBLET])
def test_each_toy_agrees_with_its_full_fit(config):
    sm, rival = load_problem("sm", SHORT), load_problem(config, SHORT)
    for problem, true_problem in (rival, sm), (rival, rival), (sm, rival):
        assert_agrees_with_full_fits(problem, true_problem, 2)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::ewfit.EwfitWarning")
def test_toys_with_other_errors_agree_with_their_full_fits():
    skewed = {"measurements.mW": "80.37 +0.02 -0.006", "measurements.mt": "172.5 +0.3 -1.2"}
    for problem in (
        load_problem("kappa", SHORT),
        load_problem("st", SHORT | skewed),
        with_errors_on_errors(load_problem("st", SHORT)),
    ):
        assert_agrees_with_full_fits(problem, problem, 4)


def test_truths_avoid_what_a_plugin_rules_out():
    model = ToyModel(load_problem(INERT_DOUBLET))
    truths = model.draw(np.random.default_rng(1), 2000).truths
    masses = truths[:, [model.posterior.names.index(name) for name in ("m_S", "m_A", "m_C")]]
    assert (masses.argmin(axis=1) == 0).all()
    # The least of three uniform deviates.
    assert stats.kstest(masses[:, 0], stats.beta(1, 3, 100, 400).cdf).pvalue > 0.01
