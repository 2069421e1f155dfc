"""Fits of many coefficients, as a user runs them."""

import subprocess
import sys

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import lsq_linear

import ewfit
from ewfit.fit.density import many_parameters
from ewfit.fit.density.posterior import Posterior
from ewfit.inputs.config.editable import load_problem
from tests.conftest import ROOT

U3 = ("smeft_u2", "smeft.flavour=U3")
CONFIG = ROOT / "configs" / "smeft_u2.cfg"


@pytest.fixture(scope="module")
def fit(short_fit):
    return ewfit.Result.open(short_fit(*U3))


def test_auto_converges_with_a_precise_evidence(fit):
    summary = fit.summary
    assert summary.converged and summary.ln_evidence.error < 0.05
    assert min(each.ess for each in summary.quantities.values()) > 2000


def test_chi2_min_and_its_degrees_of_freedom(fit):
    """Against bounded least squares on the linearised fit: of the data, then of pseudo-data."""
    posterior, points = Posterior(fit.problem), fit.points()
    density, middle, steps = posterior.density, points.mean(axis=0), 0.1 * points.std(axis=0)
    ends = np.vstack([middle, middle + np.diag(steps)])
    terms = np.hstack([posterior.residuals(ends).T, posterior.prior.residuals(ends)])
    slopes, room = (terms[1:] - terms[0]).T, (np.array([density.lower, density.upper]) - middle)

    def lowest(residuals):
        return 2 * lsq_linear(slopes, -residuals, tuple(room / steps), "bvls").cost

    assert fit.summary.chi2_min == approx(lowest(terms[0]), abs=0.05)  # the inputs' curvature
    toys = [lowest(z) for z in np.random.default_rng(1).standard_normal((200, len(slopes)))]
    # Three errors of the toys' mean, and the rounding to a whole number.
    assert fit.summary.dof == approx(np.mean(toys), abs=0.5 + 3 * np.std(toys) / 200**0.5)


def test_constrained_directions_describe_the_draws(fit):
    directions = fit.summary.constraints.directions
    assert 8 <= len(directions) < len(fit.problem.data)  # W and Z data measure eight at tree level
    weakest = directions[-1]
    values = sum(size * fit.draws(name) for name, size in weakest.components.items())
    assert values.std() == approx(weakest.sd, rel=0.02)
    assert weakest.prior_sd == approx(8 / 12**0.5) and weakest.sd < weakest.prior_sd / 2


def test_the_summary_leads_with_directions_and_names_every_coefficient(fit, run_cli):
    text = run_cli("summary", fit.path).stdout
    assert text.index("Constrained directions") < text.index("Only the prior bounds")
    assert set(fit.summary.constraints.narrowing) <= set(
        text.replace(",", " ").replace(".", " ").split()
    )
    diagnostics = run_cli("summary", fit.path, "--table", "diagnostics").stdout
    assert set(fit.problem.sampled) <= set(diagnostics.split())


def test_draws_depend_only_on_the_seed():
    lengths = ["sampler.draws=300", "sampler.burn_in=100", "sampler.seed=3"]
    problem = load_problem(CONFIG, [U3[1], *lengths])
    assert np.array_equal(*(ewfit.run(problem, threads=n).points() for n in (1, 3)))


def test_too_many_parameters_are_refused(run_cli, monkeypatch):
    outcome = run_cli(CONFIG, "--set", "smeft.flavour=general", "--set", "sampler.method=gibbs")
    assert outcome.status == 2 and "set method = auto" in outcome.stderr
    monkeypatch.setattr(many_parameters, "MOST_PARAMETERS", 100)
    outcome = run_cli(CONFIG)
    assert outcome.status == 2 and "the limit is 100" in outcome.stderr


def test_a_measurement_out_of_reach_is_refused(run_cli):
    outcome = run_cli(CONFIG, "--set", U3[1], "--set", "measurements.R_b.typo=21.6 +- 0.0007")
    assert outcome.status == 2 and "R_b.typo" in outcome.stderr


@pytest.mark.slow
def test_compare_has_a_width_table_and_a_cross_check(fit, short_fit):
    found = ewfit.compare([short_fit("sm_by_flavour"), fit], widths=[0.5, 1], cross_checks=True)
    model = found.models[1]
    check = model.cross_checks["annealing"]
    assert check.reliable
    assert check.value == approx(fit.summary.ln_evidence.value, abs=4 * check.error)
    narrower = ewfit.Result.open(short_fit(*U3, "smeft.prior=flat(-2, 2)")).summary.ln_evidence
    half, whole = model.prior_width
    gain = narrower.value - fit.summary.ln_evidence.value
    assert half.ln_bayes_factor.value - whole.ln_bayes_factor.value == approx(
        gain, abs=4 * half.ln_bayes_factor.error + 0.01
    )


@pytest.mark.slow
def test_a_plain_run_loads_none_of_the_kernel():
    code = (
        f"import ewfit, sys; ewfit.run({str(ROOT / 'configs' / 'sm.cfg')!r}).summary;"
        "sys.exit('ewfit.stats.linear.kernel' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
