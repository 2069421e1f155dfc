"""Fits whose data do not suit their model are refused before sampling."""

from pathlib import Path

import pytest
from pytest import approx

import ewfit
from ewfit.fit.checks.acceptance import accepted
from ewfit.fit.run import run_unchecked
from ewfit.inputs.config.editable import load_problem
from ewfit.inputs.shipped import shipped_configs

MUON = "[fit]\ninclude = sm.cfg\nmodel = smeft\n[parameters]\nphie_22 = flat(-2, 2)\n"
SHORT = "[sampler]\ndraws = 2000\nseed = 1\n"


def checked(text, *edits):
    return accepted(load_problem(ewfit.Config.from_text(text), edits), run_unchecked)


@pytest.mark.parametrize("name", shipped_configs())
def test_a_shipped_config_is_accepted_with_no_needless_trial_fit(name):
    """Only a fit shows whether a posterior keeps off the bound on a mixing angle."""
    problem, trials = load_problem(name), []
    assert accepted(problem, lambda trial: trials.append(trial) or run_unchecked(trial)) is problem
    assert len(trials) == (name in ("dark_photon", "z_prime"))


def test_a_prior_that_python_adds_may_not_repeat_a_measurement():
    with pytest.raises(ewfit.InputError, match="counted twice"):
        ewfit.run(load_problem("sm").with_prior("mt", "gaussian(172.6, 0.57)"))


def test_universal_data_are_refused_with_the_lines_that_swap_them(run_cli):
    Path("muon.cfg").write_text(MUON + SHORT)
    outcome = run_cli("muon.cfg")
    assert outcome.status == 2 and "muon.cfg:3: " in outcome.stderr
    assert not list(Path().rglob("*.h5*"))
    lines = [line for line in outcome.stderr.splitlines() if line.startswith("    ")]
    Path("muon.cfg").write_text(MUON + SHORT + "\n".join(lines))
    found = run_cli("muon.cfg", "--json").json()["quantities"]["phie_22"]
    assert (found["mean"], found["sd"]) == approx((0.019, 0.014), abs=0.002)


def test_the_posterior_and_not_the_prior_decides():
    """This measurement keeps the muon within a thirtieth of the smallest error on A_l."""
    text = MUON + "[measurements]\nA_mu = 0.14745 +- 0.00001\nA_e = 0.14745 +- 0.00001"
    assert "R_l" in checked(text).data.names
    assert "R_l" in checked(MUON, "parameters.phie_22=flat(-1e-5, 1e-5)").data.names
    with pytest.raises(ewfit.InputError, match="apart"):
        checked(MUON, "parameters.phie_22=0.05")


def test_only_the_rows_that_the_model_splits_count(tmp_path):
    """Mixing with a heavy neutrino parts the W's couplings, and not the Z's to charged leptons."""
    (tmp_path / "heavy.py").write_text(
        "from ewfit import Parameter, Shifts\nparameters = [Parameter('mix', low=0, high=1)]\n"
        "def shifts(p, sm):\n    return Shifts(DL_nu_tau=-p.mix / 2, DW_tau=-p.mix / 2)\n"
    )
    edits = [f"fit.model={tmp_path / 'heavy.py'}", "parameters.mix=flat(0, 0.05)"]
    with pytest.raises(ewfit.InputError, match=r"remove = BR_W_l_lep\n +add = lep_w_branching"):
        accepted(load_problem("sm", edits), run_unchecked)
    swapped = load_problem("sm", [*edits, "data.exclude=BR_W_l"])
    assert accepted(swapped, run_unchecked) is swapped


def test_universality_may_be_assumed_by_choice():
    with pytest.warns(ewfit.EwfitWarning, match="R_l, .* take them to be alike"):
        assert "R_l" in checked(MUON, "data.assume_universality=yes").data.names


def test_a_projection_leaves_universal_rows_out_by_name():
    with pytest.warns(ewfit.EwfitWarning, match="leaves out sin2_l, R_l, AFB_l"):
        problem = checked(MUON, "projection.collider=hl_lhc")
    assert not {"R_l", "AFB_l", "sin2_l"} & {each.observable for each in problem.data}
    assert "BR_W_l" in problem.data.names


def test_a_posterior_that_the_higgs_tables_cut_is_refused(run_cli):
    text = "[fit]\ninclude = blind_higgs.cfg\n[data]\nadd = higgs_atlas_run2_139fb\n"
    Path("cut.cfg").write_text(text)
    outcome = run_cli("cut.cfg")
    assert outcome.status == 2 and "cut.cfg:4: " in outcome.stderr
    assert "mH = flat(120, 130)" in outcome.stderr
    with pytest.raises(ewfit.InputError, match="would set the posterior of mH"):
        checked(text, "measurements.mH=127 +- 2")
    for edit in "parameters.mH=flat(120, 130)", "measurements.mH=125 +- 1":
        assert "higgs_atlas_run2_139fb" in {each.data_set for each in checked(text, edit).data}
