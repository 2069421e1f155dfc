"""Fits to the predictions, with the errors of future colliders."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm

import ewfit
from ewfit.analyses.projection.discovery import discovery
from ewfit.analyses.projection.outlooks import projected
from ewfit.fit.density.posterior import Posterior
from ewfit.inputs.config.editable import load_problem
from ewfit.inputs.projections.colliders import find_collider
from ewfit.physics.standard_model.parameters import INPUTS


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
    problem = load_problem("st.cfg", ["projection.collider=fcc_ee"])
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


@pytest.mark.filterwarnings("error::ewfit.EwfitWarning")
def test_inputs_that_a_fit_had_no_need_of_are_sampled(short_fit):
    """With the inputs fixed, sigma(kV) would be 1.9e-4."""
    found = [ewfit.project(short_fit(name), "fcc_ee") for name in ("kappa", "ew_higgs")]
    alone, joint = (each.colliders["fcc_ee"].sd["kV"] for each in found)
    assert alone == approx(joint, rel=0.1) and joint == approx(1.2e-3, rel=0.15)


@pytest.mark.parametrize("collider", ["hl_lhc", "fcc_ee", "cepc"])
@pytest.mark.parametrize("config", ["kappa", "st"])
def test_a_config_and_the_command_make_the_same_projection(config, collider):
    configured = load_problem(config, [f"projection.collider={collider}"])
    direct = projected(load_problem(config), find_collider(collider), {})
    assert (configured.priors, configured.fixed) == (direct.priors, direct.fixed)
    assert configured.data.differences(direct.data) == []
    assert all(name in direct.priors and direct.data.matching(name) for name in INPUTS)


def test_an_input_that_is_fixed_by_choice_stays_fixed():
    with pytest.warns(ewfit.EwfitWarning, match="take mt as known exactly"):
        problem = load_problem("kappa", ["projection.collider=fcc_ee", "parameters.mt=173"])
    assert problem.fixed["mt"] == 173 and "take mt as known" in problem.warnings[0]
    assert problem.data.find("mH").value == 125.09
    with pytest.warns(ewfit.EwfitWarning, match="take mt as known exactly"):
        projected(load_problem("st", ["parameters.mt=173"]), find_collider("fcc_ee"), {})


@pytest.mark.parametrize(
    ("included", "own", "edits", "width"),
    [
        ("[theory]\nerrors = none", "", [], 0.001),
        ("[parameters]\ntheory_mW = gaussian(0, 0.005)", "", [], 0.001),
        ("", "[theory]\nerrors = present", [], 0.004),
        ("", "[parameters]\ntheory_mW = gaussian(0, 0.002)", [], 0.002),
        ("", "", ["theory.errors=present"], 0.004),
        ("", "[theory]\nerrors = future", ["projection.collider=hl_lhc"], 0.004),
    ],
)
def test_a_collider_brings_its_theory_errors(tmp_path, included, own, edits, width):
    (tmp_path / "a.cfg").write_text(f"[fit]\ninclude = st.cfg\n{included}")
    (tmp_path / "b.cfg").write_text(f"[fit]\ninclude = a.cfg\n[projection]\ncollider=fcc_ee\n{own}")
    problem = load_problem(tmp_path / "b.cfg", edits)
    assert problem.priors["theory_mW"].sd == width
    assert ewfit.Config.from_text(problem.config_text).problem() == problem


@pytest.mark.filterwarnings("ignore::ewfit.EwfitWarning")
def test_higgs_rates_are_left_out_where_their_tables_would_set_the_error(run_cli, short_fit):
    found = run_cli("project", short_fit("blind_higgs"), "hl_lhc", "--json").json()
    outlook = found["colliders"]["hl_lhc"]
    assert "mu_ggF_ZZ" in outlook["left_out"] and "mu_ggF_ZZ" in found["warnings"][0]
    assert outlook["sd"]["mH"] > 10  # the window of the tables would give 2.9 GeV


@pytest.mark.filterwarnings("ignore::ewfit.EwfitWarning")
def test_shares_and_significance_are_those_of_the_fisher_matrix(run_cli, short_fit):
    """For a Gaussian, d ln(variance) / d ln(a prior's variance) is that prior's share."""
    words = short_fit("st"), "fcc_ee", "--theory", "present,future", "--at", "T=0.02"
    found = run_cli("project", *words, "--json").json()["colliders"]
    assert list(found) == ["today", "fcc_ee/present", "fcc_ee/future"]
    problem = load_problem("st.cfg", ["projection.collider=fcc_ee"])
    names, posterior, data = problem.sampled, Posterior(problem), problem.data
    truth = np.array([problem.model.parameters[name].default for name in names])
    at = posterior.predict([truth, *(truth + 1e-6 * np.eye(len(truth)))], posterior.measured)
    slopes = (at[:, 1:] - at[:, :1]) / 1e-6 / np.array([[each.error] for each in data])
    widths = np.array([problem.priors[name].sd for name in names])
    covariance = np.linalg.inv(
        slopes.T @ np.linalg.solve(data.correlation, slopes) + np.diag(widths**-2)
    )
    s, t, outlook = names.index("S"), names.index("T"), found["fcc_ee/future"]
    shares = {each["source"]: each["share"] for each in outlook["limited_by"]["S"]}
    for name in ("theory_sin2_l", "theory_Gamma_Z"):
        k = names.index(name)
        # 15,000 draws give a share to about 0.01.
        assert shares[name] == approx(
            covariance[s, k] ** 2 / widths[k] ** 2 / covariance[s, s], abs=0.03
        )
    assert sum(shares.values()) == approx(1, abs=0.06)
    rise = 0.02**2 * np.linalg.inv(covariance[np.ix_([s, t], [s, t])])[1, 1]
    assert outlook["discovery"]["delta_chi2"] == approx(rise, rel=0.01)
    # With two parameters, p = exp(-chi2 / 2).
    assert outlook["discovery"]["sigmas"] == approx(norm.isf(np.exp(-rise / 2) / 2), rel=0.01)
    assert found["fcc_ee/present"]["sd"]["S"] > 2 * outlook["sd"]["S"]


@pytest.mark.filterwarnings("ignore::ewfit.EwfitWarning")
def test_the_tables_and_the_figure_name_what_a_model_does_not_predict(run_cli, short_fit, tmp_path):
    outcome = run_cli("project", short_fit("fermion_doublet"), "hl_lhc", "--figure", "gain.svg")
    assert outcome.status == 0, outcome.stderr
    assert "leaves out mu_ggF_bb" in outcome.stdout and "What limits" in outcome.stdout
    assert (tmp_path / "gain.svg").is_file()


def test_a_flat_direction_adds_no_degree_of_freedom_to_a_discovery():
    """Of S, T and U, the W mass alone sees one combination."""
    text = (
        "[fit]\nmodel = oblique\n[parameters]\nS = flat(-1, 1)\nT = flat(-1, 1)\nU = flat(-1, 1)\n"
        "[theory]\nerrors = none\n[measurements]\nmW = 80.4 +- 0.01\n"
    )
    found = discovery(ewfit.Config.from_text(text).problem())
    assert found.dof == 1
    assert found.sigmas == approx((80.4 - ewfit.predict()["mW"]) / 0.01, rel=1e-3)
