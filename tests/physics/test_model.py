"""Which scenarios and parameters go together, and how their effects combine."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from ewfit.analyses.predict import predict
from ewfit.errors import InputError, Location
from ewfit.inputs.plugins.sources import load_model, model_source
from ewfit.physics.scenario import shipped_names, shipped_scenario
from ewfit.prediction.predictor import Predictor

POINTS = {
    "oblique": {"S": 0.1, "T": -0.2, "U": 0.05},
    "epsilon": {"deps_1": 1e-3, "deps_2": 2e-3, "deps_3": -1e-3, "deps_b": 3e-3},
    "universal": {"S_hat": 1e-3, "T_hat": 2e-3, "W": -1e-3, "Y": 3e-3},
    "zbb": {"dgL_b": 0.003, "dgR_b": -0.17},
    "zbb_vector_axial": {"dgV_b": -0.15, "dgA_b": 0.17},
    "neutrinos": {"N_nu": 4.0},
    "kappa": {"kV": 0.95, "kt": -0.9, "kmu": 1.3, "kgam": 1.1, "BR_inv": 0.1},
    "smeft": {"phiWB": 0.01, "phil3_22": -0.02, "ll": 0.03, "phiq3": 0.04, "phiG": 1e-3},
    "singlet": {"m2": 300.0, "sin_theta": 0.2},
    "two_doublets": {"mH2": 300.0, "mA": 400.0, "mHp": 401.0, "cos_ba": 0.1, "yukawa_type": 2.0},
    "direct": {"shift_mW": 0.02, "shift_sin2_l": 1e-3, "shift_Gamma_Z": 0.01, "shift_R_b": 1e-3},
    "triplet": {"v_real": 3.0},
    "fermion_doublet": {"m_up": 210.0, "m_down": 250.0, "N_c": 1.0, "hypercharge": -0.5},
    "top_partner": {"mT": 1000.0, "sin_theta_L": 0.1},
    "z_prime": {"M": 1500.0, "theta_m": 1e-3, "k": 0.1},
    "dark_photon": {"M": 30.0, "epsilon": 0.02},
    "particle": {"M": 2000.0, "g": 0.5},
}


def model(names, listed=None):
    return load_model([model_source(name, Path()) for name in names.split()], listed)


@pytest.mark.parametrize("names", [*shipped_names(), "singlet top_partner zbb neutrinos"])
def test_compiled_and_plain_python_agree(names):
    values = {key: value for name in names.split() for key, value in POINTS[name].items()}
    expected = predict(values, names.split()).observables
    found = Predictor(model(names, values), expected).evaluate(values)
    assert {name: float(value) for name, value in found.items()} == approx(expected, rel=1e-10)


def test_effects_add():
    values = POINTS["oblique"] | POINTS["triplet"]
    both, *each = (
        predict({name: values[name] for name in names}, models).observables["mW"]
        for names, models in [
            (values, ["oblique", "triplet"]),
            ("STU", "oblique"),
            (["v_real"], "triplet"),
            ([], "sm"),
        ]
    )
    assert both == approx(each[0] + each[1] - each[2], abs=1e-12)


def test_higgs_couplings_multiply():
    mu = predict(POINTS["singlet"], "singlet").observables
    assert [mu["mu_ggF_gamgam"], mu["mu_VBF_bb"], mu["mu_ZH_mumu"]] == approx([0.96] * 3)
    values = POINTS["singlet"] | POINTS["top_partner"]
    for order in itertools.permutations(["singlet", "top_partner"]):
        mu = predict(values, order).observables
        assert [mu["mu_ggF_gamgam"], mu["mu_ttH_ZZ"]] == approx([0.96, 0.96 * 0.99**2])


def test_the_zbb_mirror_includes_the_oblique_part():
    oblique = predict({"S": 0.5}, "oblique").observables
    gR = oblique["sin2_b"] / 3
    near, far = (
        predict({"S": 0.5, "dgR_b": dgR_b}, ["oblique", "zbb"]).observables
        for dgR_b in (0.02, -2 * gR - 0.02)
    )
    assert near["A_b"] < oblique["A_b"] - 0.03
    assert [far["A_b"], far["R_b"]] == approx([near["A_b"], near["R_b"]], rel=1e-5)


def test_only_listed_loops_are_effective():
    assert "kg" not in model("kappa").parameters
    resolved = predict({"kt": 0.8}, "kappa").observables["mu_ggF_ZZ"]
    effective = predict({"kt": 0.8, "kg": 1.0}, "kappa").observables["mu_ggF_ZZ"]
    assert resolved < 0.7 < 1 < effective


@pytest.mark.parametrize(
    ("names", "listed", "words"),
    [
        ("obliqe", {}, "did you mean 'oblique'"),
        ("oblique oblique", {}, "listed twice"),
        ("oblique smeft", {}, "both describe S and T"),
        ("epsilon universal", {}, "both describe S and T"),
        ("zbb smeft", {}, "both describe the Zbb vertex"),
        ("kappa singlet", {}, "both describe the Higgs couplings"),
        ("kappa smeft", {}, "both describe the Higgs couplings"),
        ("top_partner kappa", {}, "top quark"),
        ("kappa", {"kV": None, "kW": None}, "kV already sets kW"),
        ("kappa", {"kF": 0.9, "kmu": 1.0}, "kF already sets kmu"),
        ("smeft", {"phil3": None, "phil3_11": 0.1}, "phil3 already sets phil3_11"),
        ("smeft", {"ll": None, "ll_1221": None}, "ll already sets ll_1221"),
        ("smeft", {"phiwb": None}, "did you mean 'phiWB'"),
        ("kappa", {"kgamma": None}, "did you mean 'kgam'"),
        ("sm", {"S": None}, "add model oblique"),
        ("sm", {"mW": 80.4}, "give it as a measurement"),
        ("two_doublets", {"mHp": 500.0}, "needs mH2, mA as well as mHp"),
        ("fermion_doublet", {"m_up": None, "m_down": None}, "needs N_c, hypercharge"),
    ],
)
def test_refusals(names, listed, words):
    with pytest.raises(InputError, match=words):
        model(names, listed)


def test_a_parameter_fixed_at_its_default_gives_way_to_its_parts():
    assert "kW" in model("kappa", {"kV": 1.0, "kW": None}).parameters


def test_rates_without_a_formula_are_refused():
    with pytest.raises(InputError, match=r"fit\.cfg:3: model smeft cannot predict .* Tevatron"):
        model("smeft").quantity("mu_VH_bb_1.96TeV", Location("fit.cfg", 3))
    assert model("smeft").quantity("mu_VH_bb_8TeV").name == "mu_VH_bb_8TeV"
    left_out = model("sm").observables.keys() - model("fermion_doublet").observables.keys()
    higgs = {name for name, each in model("sm").observables.items() if "Higgs Cr" in each.reference}
    assert left_out == higgs | {"mu_eeZH_240GeV", "mu_eeZH_365GeV"}


def test_points_without_a_prediction():
    with pytest.raises(InputError, match=r"BR_inv \+ BR_und must be below 1"):
        predict({"BR_inv": 0.6, "BR_und": 0.6}, "kappa")
    mW = Predictor(model("oblique"), ["mW"]).evaluate({"mZ": [91.0, 70.0]})["mW"]
    assert np.isnan(mW).tolist() == [False, True]  # 70 GeV has no real tree-level angle


def test_linear_parameters():
    assert model("oblique").linear_in(["mW", "R_l"]) == ("S", "T", "U")
    assert model("oblique zbb").linear_in(["mW", "R_l"]) == ()


def test_labels_are_valid_mathtext():
    from matplotlib.mathtext import MathTextParser

    labels = [each.tex for name in shipped_names() for each in shipped_scenario(name).parameters]
    assert MathTextParser("path").parse("$" + r"\,".join(labels) + "$").width > 0
    assert len(set(labels)) == len(labels)
