"""Fits to the predictions, with the errors of future colliders."""

import numpy as np
import pytest
from pytest import approx

import ewfit
from ewfit.fit.posterior import Posterior
from ewfit.inputs.config.editable import load_problem


@pytest.mark.parametrize(
    ("collider", "errors", "theory"),
    [
        ("hl_lhc", {"mW": 0.0068, "mt": 0.4, "mZ": 0.0021, "mu_ggF_ZZ": 0.025}, "sm"),
        ("fcc_ee", {"mW": 3.8e-4, "Gamma_Z": 2.5e-5, "A_e": 2.1e-5, "AFB_b": 0.0016}, "fcc_ee"),
        ("cepc", {"R_b": 4.3e-5, "Gamma_W": 0.002, "mZ": 0.0021}, "fcc_ee"),
        ("ilc", {"mW": 0.0025, "mH": 0.014, "sigma_had": 0.0325}, "fcc_ee"),
    ],
)
def test_a_shipped_config_lies_on_the_predictions_and_a_blank_keeps_todays_error(
    collider, errors, theory
):
    problem = load_problem(f"{collider}.cfg")
    assert {name: problem.data.find(name).error for name in errors} == approx(errors)
    assert problem.priors["theory_mW"] == load_problem(f"{theory}.cfg").priors["theory_mW"]
    truth = [problem.model.parameters[name].default for name in problem.sampled]
    assert Posterior(problem).chi2(truth) == approx(0, abs=1e-8)


def test_projected_errors_are_those_of_the_fisher_matrix(run_cli, short_fit):
    words = "project", short_fit("st"), "fcc_ee", "--at", "T=0.05", "--json"
    found = run_cli(*words).json()["colliders"]
    edits = ["projection.collider=fcc_ee", "theory.errors=future"]
    problem = load_problem("st.cfg", edits)
    posterior, data = Posterior(problem), problem.data
    truth = np.array([problem.model.parameters[name].default for name in problem.sampled])
    at = posterior.predict([truth, *(truth + 1e-6 * np.eye(len(truth)))], posterior.measured)
    slopes = (at[:, 1:] - at[:, :1]) / 1e-6 / np.array([[each.error] for each in data])
    fisher = slopes.T @ np.linalg.solve(data.correlation, slopes)
    fisher += np.diag([problem.priors[name].sd ** -2 for name in problem.sampled])
    errors = dict(zip(problem.sampled, np.sqrt(np.diag(np.linalg.inv(fisher))), strict=True))
    for name, value in (("S", 0), ("T", 0.05), ("mt", truth[problem.sampled.index("mt")])):
        assert found["fcc_ee"]["sd"][name] == approx(errors[name], rel=0.03)
        assert found["fcc_ee"]["mean"][name] == approx(value, abs=0.05 * errors[name])
    # An independent fit of today's data has these errors.
    assert (found["today"]["sd"]["S"], found["today"]["sd"]["T"]) == approx((0.072, 0.056), 0.03)


@pytest.mark.parametrize(
    ("colliders", "at", "message"),
    [
        (["fcc"], {}, "did you mean 'fcc_ee'"),
        ([], {"U": 0.1}, "U is fixed"),
        ([], {"T": 5}, "outside its prior"),
        ([], {"Q": 1}, "unknown"),
    ],
)
def test_bad_requests_are_refused(short_fit, colliders, at, message):
    with pytest.raises(ewfit.InputError, match=message):
        ewfit.project(ewfit.Result.open(short_fit("st")), colliders, at=at)


@pytest.mark.filterwarnings("error::ewfit.EwfitWarning")
def test_a_colliders_error_replaces_a_gaussian_prior_on_an_input():
    edits = ["data.remove=mt_pdg_2026_as_pole, alpha_s_flag_2024"]
    edits += ["parameters.mt=gaussian(172.6, 0.57)", "parameters.alpha_s=gaussian(0.118, 0.001)"]
    data = load_problem("hl_lhc.cfg", edits).data
    errors = [[each.error for each in data.matching(name)] for name in ("mt", "alpha_s")]
    assert errors == [[0.4], [0.001]]


def test_fixed_inputs_draw_a_warning(short_fit):
    with pytest.warns(ewfit.EwfitWarning, match="fixes mZ, mt, alpha_s, dalpha_had5, so"):
        load_problem("kappa.cfg", ["projection.collider=cepc"])
    with pytest.warns(ewfit.EwfitWarning, match="may be far too small"):
        ewfit.project(short_fit("kappa"), "cepc")


def test_an_error_that_the_end_of_the_higgs_tables_sets_draws_a_warning(short_fit):
    with pytest.warns(ewfit.EwfitWarning, match="at HL-LHC, the posterior of mH is cut off"):
        found = ewfit.project(short_fit("blind_higgs"), "hl_lhc")
    assert found.colliders["hl_lhc"].sd["mH"] == approx(10 / 12**0.5, rel=0.05)


def test_the_table_marks_errors_that_cannot_be_taken_at_face_value(run_cli, short_fit):
    assert "far too small" in " ".join(
        run_cli("project", short_fit("kappa"), "cepc").stdout.split()
    )
    found = run_cli("project", short_fit("blind_higgs"), "hl_lhc", "--json").json()["colliders"]
    assert ["mH" in each["prior_limited"] for each in found.values()] == [False, True]
