"""The shipped data agree with what their papers derive from them, and know their overlaps."""

import numpy as np
import pytest

from ewfit import InputError, read_data
from ewfit.errors import collected_warnings
from ewfit.inputs.config.editable import load_problem
from ewfit.inputs.datafiles.catalogue import data_sets
from ewfit.inputs.datafiles.checks import check_measurements
from ewfit.physics.model import Model


def reduced(data, design, offsets=0.0):
    """The least-squares parameters, with their errors and correlations."""
    errors, design = np.array([each.error for each in data]), np.array(design, float)
    precision = np.linalg.inv(data.correlation * np.outer(errors, errors))
    covariance = np.linalg.inv(design.T @ precision @ design)
    sds = np.sqrt(np.diag(covariance))
    values = covariance @ design.T @ precision @ (data.values - offsets)
    return values, sds, covariance / np.outer(sds, sds)


def test_every_set_is_cited_predicted_and_knows_what_it_contains():
    for each in data_sets():
        data = read_data(each.name)
        assert each.title and all(m.reference and m.contains for m in data), each.name
        with collected_warnings() as warnings:
            check_measurements(data, Model())
        assert not warnings


@pytest.mark.parametrize("year", [2005, 2020])
def test_lepton_universality_turns_nine_lineshape_parameters_into_five(year):
    five, nine = (read_data(f"lep_lineshape_{year}_{n}par") for n in (5, 9))
    tau_mass_effect = 0.047 * (np.array(nine.names) == "R_tau")
    design = np.eye(5)[[0, 1, 2, 3, 3, 3, 4, 4, 4]]
    values, errors, correlation = reduced(nine, design, tau_mass_effect)
    assert np.abs((values - five.values) / errors).max() < 0.06
    np.testing.assert_allclose(errors, [each.error for each in five], rtol=0.05)
    np.testing.assert_allclose(correlation, five.correlation, atol=0.005)


@pytest.mark.parametrize(
    ("parts", "whole"),
    [
        ("sld_lepton_asymmetries", "A_l_sld"),
        ("lep_tau_polarisation", "A_l_lep"),
        ("lep_w_branching_ratios", "BR_W_l_lep"),
    ],
)
def test_the_parts_give_the_published_average(parts, whole):
    data, (published,) = read_data(parts), read_data(whole)
    (value,), _, _ = reduced(data, np.ones((len(data), 1)))
    assert value == pytest.approx(published.value, abs=0.2 * published.error)


@pytest.mark.parametrize(
    "pair",
    [
        "lep_lineshape_2005_5par, lep_lineshape_2020_9par",
        "lep_lineshape_2020_5par, mZ_pdg_2026",
        "lep_lineshape_2020_5par, alpha_s_pdg_2024",
        "lep_sld_heavy_flavour_with_Al, sld_lepton_asymmetries",
        "lep_sld_heavy_flavour, lep_sld_heavy_flavour_nnlo",
        "lep_sld_heavy_flavour, sin2_l_lep_sld",
        "lep_tau_polarisation, A_l_lep",
        "sin2_l_pdg_2026, sin2_l_lhcb_13tev",
        "sin2_l_tevatron, sin2_l_d0",
        "mW_pdg_2026, mW_measurements",
        "mW_atlas_2017, mW_atlas_2024",
        "mW_tevatron_2013, mW_cdf_2022",
        "Gamma_W_pdg_2026, Gamma_W_atlas",
        "mt_pdg_2026, mt_tevatron",
        "mH_atlas, mH_lhc_run1",
        "BR_W_had_lep, lep_w_branching_ratios",
        "dalpha_had5_dhmz_2019, dalpha_had5_mainz_2025",
        "higgs_atlas_run2_80fb, higgs_atlas_run2_139fb",
        "higgs_cms_run2_36fb, higgs_cms_run2_138fb",
        "higgs_atlas_cms_Zgam, higgs_cms_run2_138fb",
    ],
)
def test_sets_that_count_a_result_twice_are_refused(pair):
    with pytest.raises(InputError, match=f"{pair.replace(',', ' and')} overlap"):
        load_problem("sm", [f"data.sets={pair}"])


def test_excluding_the_shared_measurement_lifts_an_overlap():
    edits = ["data.add=sld_lepton_asymmetries, mW_cdf_2022", "data.exclude=A_l.sld"]
    assert {"A_e.sld", "mW", "mW.cdf_2022"} < set(load_problem("sm", edits).data.names)


def test_the_theory_errors_of_atlas_scale_the_prediction_and_join_a_production_mode():
    data = read_data("higgs_atlas_run2_139fb")
    first, second = data.find("mu_ggF+bbH_ZZ"), data.find("mu_ggF+bbH_gamgam")
    assert first.error_up == pytest.approx(np.hypot(0.10984, 0.0612))
    rho = data.correlation[data.index(first.name), data.index(second.name)]
    covariance = 0.06 * 0.1073 * 0.1011 + 0.0612 * 0.0619
    assert rho * first.error * second.error == pytest.approx(covariance, rel=0.002)
