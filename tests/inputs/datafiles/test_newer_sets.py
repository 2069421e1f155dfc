"""Results that share data with older ones, and the observables that came with them."""

import pytest
from pytest import approx

import ewfit
from ewfit.fit.checks.acceptance import accepted
from ewfit.inputs.config.editable import load_problem
from ewfit.prediction.predictions import full_point, predictions


@pytest.mark.parametrize(
    ("new", "old"),
    [
        ("alpha_s_alpha", "alpha_s_flag_2024"),
        ("mH_cms_run2_diphoton", "mH_cms_2020"),
        ("mH_cms_run2_diphoton", "mH_pdg_2026"),
        ("sin2_l_cms_13tev_refit", "sin2_l_cms_13tev"),
        ("higgs_cms_run2_global", "higgs_cms_run2_138fb"),
        ("higgs_atlas_run3_Zgam", "higgs_atlas_cms_Zgam"),
        ("higgs_atlas_run3_mumu", "higgs_atlas_run2_139fb"),
    ],
)
def test_two_sets_that_share_data_are_refused(new, old):
    with pytest.raises(ewfit.InputError, match="counted twice"):
        load_problem("sm", [f"data.sets={old}, {new}"])


def test_independent_results_go_together():
    sets = "mH_cms_run2, mH_cms_run2_diphoton, Gamma_inv_atlas, Gamma_inv_cms, R_W_tau_e_atlas"
    sets += ", higgs_atlas_run2_139fb, higgs_atlas_run3_mumu, higgs_atlas_run3_Zgam"
    exclude = "mu_ggF+bbH+ttH_mumu, mu_VBF+VH_mumu"
    data = load_problem("sm", [f"data.sets={sets}", f"data.exclude={exclude}"]).data
    assert data.find("mu_inclusive_mumu").value == 1.4 and len(data.matching("mH")) == 2


def test_one_strength_for_all_rates_suits_only_a_model_that_has_one():
    edits = ["data.sets=higgs_cms_run2_global, mH_pdg_2026, mW_pdg_2026"]
    singlet = load_problem("singlet", edits)
    assert accepted(singlet, None) is singlet
    kappa = load_problem("kappa", edits)
    point = full_point(kappa.model, {"kV": 0.9, "kF": 0.9, "BR_inv": 0.1})
    assert predictions(kappa.model, point, ["mu_inclusive_all"])["mu_inclusive_all"] == approx(
        0.729
    )
    with pytest.raises(ewfit.InputError, match="scale alike"):
        accepted(kappa, None)
