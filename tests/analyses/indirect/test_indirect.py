"""Refits without a measurement, and error budgets, against closed forms and other fits."""

import csv
import io

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import ewfit
from ewfit.analyses.common import refit
from ewfit.analyses.common.direct import direct
from ewfit.analyses.posteriors.bands import oblique_bands
from ewfit.fit.density.posterior import Posterior
from ewfit.inputs.config.editable import load_problem
from ewfit.report.tables.indirect import indirect_table

FIXED_INPUTS = """
[fit]
model = oblique
[parameters]
S = flat(-20, 20)
T = flat(-20, 20)
[theory]
errors = none
[data]
sets = linear.yaml
[sampler]
seed = 1
draws = 5000
"""
DATA = """
measurements:
  - {observable: Gamma_Z, value: 2.4975, error: 0.002}
  - {observable: sin2_l, label: a, value: 0.2311, error: 0.0003}
  - {observable: mW, label: a, value: 80.39, error: 0.015}
  - {observable: mW, label: b, value: 80.35, error: 0.01}
  - {observable: sin2_l, label: b, value: 0.2318, error: 0.0002}
correlation:
  - [1, 0.6, -0.3, 0, 0]
  - [0.6, 1, 0.2, 0, 0]
  - [-0.3, 0.2, 1, 0, 0]
  - [0, 0, 0, 1, 0]
  - [0, 0, 0, 0, 1]
"""
# Recalled from arXiv:2112.07274, and confirmed by an independent recomputation.
DE_BLAS_PULLS = {
    **{"alpha_s": -0.7, "dalpha_had5": 1.3, "mZ": -1.9, "mt": -1.8, "mW": 1.8, "Gamma_W": -0.1},
    **{"sin2_l.lep_qfb": 0.7, "sin2_l.hadron_colliders": -0.3, "A_l.lep": -0.2, "A_l.sld": 1.9},
    **{"Gamma_Z": 0.5, "sigma_had": -0.4, "R_l": 0.8, "AFB_l": 0.9, "R_b": 0.6, "R_c": 0.0},
    **{"AFB_b": -2.2, "AFB_c": -0.9, "A_b": -0.6, "A_c": 0.1},
}


class LinearFit:
    """Generalised least squares in S and T, in which these observables are linear."""

    def __init__(self, result):
        self.result, data = result, result.problem.data
        corners = [[0, 0], [0.1, 0], [0, 0.1]]
        at = Posterior(result.problem).predict(corners, [each.quantity for each in data])
        self.offset, self.design = at[:, 0], (at[:, 1:] - at[:, :1]) / 0.1
        self.values, self.errors = data.values, np.array([each.error for each in data])
        self.covariance = data.correlation * np.outer(self.errors, self.errors)

    def without(self, left_out):
        """The mean and the covariance of every prediction."""
        kept = np.setdiff1d(range(5), left_out)
        weighted = np.linalg.solve(self.covariance[np.ix_(kept, kept)], self.design[kept]).T
        spread = np.linalg.inv(weighted @ self.design[kept])
        best = spread @ weighted @ (self.values - self.offset)[kept]
        return self.offset + self.design @ best, self.design @ spread @ self.design.T

    def own_offset(self, k):
        """The significance of a free offset on one measurement, in the fit of them all."""
        design = np.column_stack([self.design, np.eye(5)[k]])
        weighted = np.linalg.solve(self.covariance, design).T
        spread = np.linalg.inv(weighted @ design)
        return (spread @ weighted @ (self.values - self.offset))[-1] / spread[-1, -1] ** 0.5


@pytest.fixture(scope="module")
def linear(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linear")
    (folder / "linear.yaml").write_text(DATA)
    (folder / "linear.cfg").write_text(FIXED_INPUTS)
    return LinearFit(ewfit.run(folder / "linear.cfg", folder / "linear.h5"))


@pytest.fixture(scope="module")
def standard_refits(sm_file):
    with pytest.warns(ewfit.EwfitWarning, match="leaves the range"):
        return ewfit.indirect(ewfit.Result.open(sm_file), full=True)


@pytest.fixture(scope="module")
def standard(standard_refits):
    return standard_refits.indirect


@pytest.mark.parametrize("blocks", [False, True])
def test_a_linear_fit_has_its_closed_form(linear, blocks):
    found = ewfit.indirect(linear.result, blocks=blocks)
    fitted, _ = linear.without([])
    for k, entry in enumerate(found.indirect.values()):
        mean, covariance = linear.without([0, 1, 2] if blocks and k < 3 else [k])
        sd, value, error = covariance[k, k] ** 0.5, linear.values[k], linear.errors[k]
        assert (entry.mean, entry.sd) == approx((mean[k], sd), abs=0.04 * sd)
        pull = (value - mean[k]) / np.hypot(error, sd) if blocks and k < 3 else linear.own_offset(k)
        assert entry.pull == approx(pull, abs=0.04)
        assert entry.pull_fit == approx((fitted[k] - value) / error, abs=0.04)
        assert entry.converged and not entry.prior_limited


def test_the_pull_of_a_block_has_its_closed_form(linear):
    (block,) = ewfit.indirect(linear.result).blocks
    mean, covariance = linear.without([0, 1, 2])
    difference = (linear.values - mean)[:3]
    chi2 = difference @ np.linalg.solve((covariance + linear.covariance)[:3, :3], difference)
    assert (block.chi2, block.dof) == (approx(chi2, rel=0.04), 3)
    assert block.pull == approx(stats.norm.isf(stats.chi2.sf(chi2, 3) / 2), abs=0.1)


def test_a_band_of_the_S_T_plane_is_the_line_on_which_mW_has_its_average(linear):
    band = oblique_bands(linear.result)["mW"]
    weights, (per_S, per_T) = linear.errors[2:4] ** -2, linear.design[2]
    excess = np.average(linear.values[2:4], weights=weights) - linear.offset[2]
    assert band.slope == approx(-per_S / per_T, rel=0.02)
    assert band.width == approx(weights.sum() ** -0.5 / per_T, rel=0.03)
    assert band.intercept == approx(excess / per_T, abs=0.05 * band.width)


def test_todays_data_give_the_masses_of_an_independent_calculation(standard):
    assert (standard["mW"].mean, standard["mW"].sd) == approx((80.3552, 0.0061), abs=0.0002)
    assert (standard["mt"].mean, standard["mt"].sd) == approx((173.7, 1.5), abs=0.08)


def test_the_pulls_are_those_of_de_blas_et_al(short_fit):
    found = ewfit.indirect(ewfit.Result.open(short_fit("sm_deblas2021")), blocks=True).indirect
    assert {name: found[name].pull for name in DE_BLAS_PULLS} == approx(DE_BLAS_PULLS, abs=0.1)
    assert (found["mZ"].left_out, "mZ" in found["R_l"].left_out) == (("mZ",), False)


def test_the_full_fits_have_only_the_inputs_or_all_but_them(standard):
    top = standard["mt"]
    assert (top.full_prediction.mean, top.full_prediction.sd) == approx(
        (top.value, top.error_up), abs=0.02
    )
    assert top.full_indirect.sd > 3 * top.sd
    # Nothing but the prior's upper end keeps mH finite.
    assert standard["mH"].full_indirect.prior_limited and not standard["mH"].prior_limited


def test_the_budget_adds_up_to_the_sampled_prediction(standard, sm_file):
    budget = ewfit.error_budget(ewfit.Result.open(sm_file)).budget
    for entry in (entry for entry in standard.values() if not entry.is_input):
        found, sampled = budget[entry.quantity.name], entry.full_prediction
        assert (found.value, found.total) == approx(
            (sampled.mean, sampled.sd), abs=0.04 * sampled.sd
        )


def test_a_refit_outside_the_range_of_the_formulas_is_marked_everywhere(standard_refits):
    entry = standard_refits.indirect["alpha_s"]
    inside = np.diff(stats.norm.cdf([0.1134, 0.1234], entry.mean, entry.sd)).item()
    assert entry.outside_range == {"0.1134 < alpha_s < 0.1234": approx(1 - inside, abs=0.02)}
    assert not entry.fit.outside_range and not standard_refits.indirect["mW"].outside_range
    table, words = indirect_table(standard_refits), "leaves the range of the formulas"
    assert "‡" in next(line for line in table.to_text().splitlines() if "alpha_s" in line)
    assert words in table.to_latex() and words in standard_refits.to_json()["warnings"][0]


def test_rows_with_a_shared_error_have_the_pull_of_their_difference(tmp_path):
    """S and T leave mW free, so only the other row predicts each, and the shared error cancels."""
    (tmp_path / "linear.cfg").write_text(FIXED_INPUTS)
    (tmp_path / "linear.yaml").write_text(
        "measurements:\n"
        "  - {observable: mW, label: a, value: 80.375, error: 0.004, shared_errors: {pdf: 0.015}}\n"
        "  - {observable: mW, label: b, value: 80.350, error: 0.004, shared_errors: {pdf: 0.015}}\n"
        "  - {observable: sin2_l, value: 0.2315, error: 0.0002}\n"
    )
    found = ewfit.indirect(ewfit.run(tmp_path / "linear.cfg")).indirect
    pull = 0.025 / np.hypot(0.004, 0.004)
    assert (found["mW.a"].pull, found["mW.b"].pull) == approx((pull, -pull), abs=0.02)
    assert found["mW.a"].given == ("mW.b",) and found["sin2_l"].prior_limited


def test_a_constant_prediction_has_no_error(tmp_path):
    (tmp_path / "linear.cfg").write_text(FIXED_INPUTS)
    rows = [f"  - {{observable: mu_{a}_ZZ, value: 1.1, error: 0.2}}\n" for a in ("ggF", "VBF")]
    (tmp_path / "linear.yaml").write_text(DATA.split("correlation")[0] + "".join(rows))
    found = ewfit.indirect(ewfit.run(tmp_path / "linear.cfg"))
    entry = found.indirect["mu_VBF_ZZ"]
    assert (entry.mean, entry.sd, entry.fit.sd, entry.pull) == (1, 0, 0, approx(0.5))
    assert "1.000000" not in indirect_table(found).to_text()


def test_the_budget_of_an_unmeasured_input_has_the_full_covariance(short_fit):
    result = ewfit.Result.open(short_fit("blind_higgs"))
    found = ewfit.error_budget(result, ["mW", "sin2_l"])
    for name, entry in found.budget.items():
        # The budget is linear, where the predictions follow ln mH.
        assert entry.total == approx(result.draws(name).std(), rel=0.05)
    assert found.correlation["mH"]["mt"] > 0.1


def test_the_budget_of_mW_has_the_slopes_of_awramik_et_al(run_cli, sm_file):
    """hep-ph/0311148 has 6 MeV for each GeV of mt, and a theory error of 4 MeV."""
    found = run_cli("budget", sm_file, "mW", "--json").json()
    parts = found["budget"]["mW"]["contributions"]
    assert parts["mt"] / found["sources"]["mt"]["error"] == approx(0.006, rel=0.03)
    assert (parts["theory_mW"], parts["theory_Gamma_Z"]) == approx((0.004, 0))
    assert parts["dalpha_had5"] < 0 < parts["mZ"]


def test_the_budget_switches_off_a_scenario_that_does_not_decouple(short_fit, sm_file):
    files = short_fit("fermion_doublet"), sm_file
    doublet, standard = (ewfit.error_budget(file, "mW").budget["mW"] for file in files)
    assert doublet.value == approx(standard.value, abs=1e-9)


def test_a_model_that_rules_out_its_defaults_has_no_budget(tmp_path):
    (plugin := tmp_path / "positive.py").write_text(
        "from ewfit import Parameter, Shifts\n"
        "parameters = [Parameter('x')]\n"
        "def allowed(p, sm): return p.x > 0\n"
        "def shifts(p, sm): return Shifts(T=p.x)\n"
    )
    edits = {"fit.model": plugin, "parameters.x": "flat(0, 1)", "sampler.draws": 2000}
    with pytest.raises(ewfit.InputError, match="no prediction at its measured inputs"):
        ewfit.error_budget(ewfit.run(load_problem("sm.cfg", edits)))


def test_a_gaussian_prior_on_an_input_is_left_out_like_its_measurement(short_fit):
    edits = "data.remove=mt_pdg_2026_as_pole", "parameters.mt=gaussian(172.6, 0.57)"
    fitted, _ = refit.refit(ewfit.Result.open(short_fit("sm", *edits)), ["mt"], ["mt"])
    assert (fitted.draws("mt").mean(), fitted.draws("mt").std()) == approx((173.7, 1.5), abs=0.08)


def test_higgs_rates_leave_with_the_higgs_mass():
    problem = load_problem("ew_higgs.cfg")
    assert any(name.startswith("mu_") for name in refit.leave_out(problem, ["mt"]).data.names)
    assert not any(name.startswith("mu_") for name in refit.leave_out(problem, ["mH"]).data.names)


@pytest.mark.parametrize("pulls", ["indirect", "fit"])
def test_every_output_names_its_convention(run_cli, linear, pulls):
    words = "indirect", linear.result.path, "--pulls", pulls
    found = run_cli(*words, "--json").json()
    entry = found["indirect"]["mW.a"]
    assert (found["pull_convention"], entry["pull"]) == (pulls, entry[f"pull_{pulls}"])
    assert found["pull_definition"] in run_cli(*words).stdout
    assert f"Pull ({pulls})" in run_cli(*words, "--latex").stdout
    rows = list(csv.DictReader(io.StringIO(run_cli(*words, "--csv").stdout)))
    assert float(rows[2][f"Pull ({pulls})"]) == approx(entry["pull"])


def test_a_refit_that_does_not_converge_is_marked(run_cli, linear, monkeypatch):
    def starved(problem, *start):
        if "mW.b" not in problem.data.names:
            problem = problem.replace(lengths=refit.Lengths(chains=4, draws=30, burn_in=100))
        return ewfit.run(problem)

    monkeypatch.setattr(refit, "run_unchecked", starved)
    outcome = run_cli("indirect", linear.result.path, "--csv")
    rows = list(csv.DictReader(io.StringIO(outcome.stdout)))
    for column in ("Indirect mark", "Pull (indirect) mark"):
        assert [row[column] for row in rows] == ["", "", "", "*", ""]
    assert (outcome.status, "has not converged" in rows[0]["warning"]) == (3, True)
    assert "the fit without mW.b has not converged" in outcome.stderr


def test_a_plugins_own_asymmetry_is_no_measurement_of_the_angle(tmp_path):
    (plugin := tmp_path / "moller.py").write_text(
        "from ewfit import Parameter, Shifts\n"
        "parameters = [Parameter('x')]\n"
        "def shifts(p, sm): return Shifts(T=p.x)\n"
        "def A_PV(p, sm): return p.x\n"
        "observables = [A_PV]\n"
    )
    edits = {"fit.model": plugin, "data.sets": "sin2_l_lep_qfb", "measurements.A_PV": "0.1(1)"}
    assert direct(load_problem("sm.cfg", edits), "sin2_l") == approx((0.2324, 0.0012))


def test_a_window_is_shown_as_written_and_left_out_by_a_refit(linear):
    window = ewfit.Measurement("mW", 80.26, 0, 0, label="window", flat_error=0.1)
    problem = linear.result.problem
    problem = problem.replace(data=ewfit.Data.join([problem.data, ewfit.Data((window,))]))
    found = ewfit.indirect(ewfit.run(problem))
    entry, (mean, covariance) = found.indirect["mW.window"], linear.without([])
    sd = covariance[2, 2] ** 0.5
    assert (entry.mean, entry.sd) == approx((mean[2], sd), abs=0.04 * sd)
    assert entry.fit.mean < mean[2] - 0.5 * sd
    assert "80.26 ± 0.1 (flat)" in indirect_table(found).to_text()


def test_an_analysis_keeps_the_warnings_of_its_fits_config(linear):
    result = ewfit.run(linear.result.problem.replace(warnings=("a remark",)))
    with pytest.warns(ewfit.EwfitWarning, match="a remark"):
        assert ewfit.profile(result, "S").to_json()["warnings"] == ["a remark"]
