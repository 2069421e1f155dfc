"""Predictions off the Z pole, against an independent implementation and closed forms."""

import math
import tomllib
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import ewfit
from ewfit.physics.model import Model
from ewfit.physics.off_peak.amplitudes import ALPHA, C2, GZ2, MZ, S2, V2, Chiral, amplitude
from ewfit.physics.off_peak.catalogue import AT_LEP2, OFF_PEAK_QUANTITIES
from ewfit.physics.off_peak.low_energy import low_energy_rows
from ewfit.physics.off_peak.running import running_angle
from ewfit.physics.scenario import shipped_names, shipped_scenario
from ewfit.physics.scenarios.z_prime import COUPLINGS
from ewfit.prediction.predictions import full_point, predictions
from ewfit.prediction.predictor import Predictor
from tests.physics.off_peak.w_pair_amplitude import MW, cross_section

SHIFTS = tomllib.loads(Path(__file__).with_name("shifts.toml").read_text(encoding="utf-8"))
REFERENCE = {
    point: dict.fromkeys(SHIFTS["compared"], 0.0) | moved for point, moved in SHIFTS["at"].items()
}
SERIES = {"dln_sigma_mu": "sigma_mumu", "dln_sigma_tau": "sigma_tautau"}
SERIES |= {"dln_sigma_had": "sigma_qq", "AFB_mu": "AFB_mumu", "AFB_tau": "AFB_tautau"}
# These give the reference's alpha.
INPUTS = {"mZ": 91.188, "dalpha_had5": 0.02758}
ALL = list(OFF_PEAK_QUANTITIES)
WW = [name for name in AT_LEP2 if name.startswith("sigma_WW")]
V2_TEV2 = V2 / 1e6


def model_of(name, **options):
    return Model(map(shipped_scenario, name.split()), options={name: options})


def values(model, names, **point):
    found = predictions(model, full_point(model, INPUTS | point), names)
    return np.array([found[name] for name in names])


def changes(model, names, **point):
    return values(model, names, **point) - values(Model(), names)


def model_and_point(text):
    kind, *_ = words = text.split()
    point = {name: float(x) for name, _, x in (word.partition("=") for word in words) if x}
    if kind == "dark":
        return model_of("dark_photon"), {"M": point["M"], "epsilon": point["k"] * math.sqrt(C2)}
    if kind in COUPLINGS:
        return model_of("z_prime", charges=kind), point
    return model_of("smeft" if words[1:] else "oblique" if kind[1:] == "=1" else "universal"), point


@pytest.mark.parametrize("text", REFERENCE)
def test_shifts(text):
    (model, point), row = model_and_point(text), REFERENCE[text]
    names = [f"{SERIES[column]}_188.6GeV" if column in SERIES else column for column in row]
    units = np.where([column.startswith("dln") for column in row], values(Model(), names), 1)
    # The table has six digits, and our alpha and mW differ from its by a few 1e-6.
    expected = np.array(list(row.values()), float)
    assert changes(model, names, **point) / units == approx(
        expected, rel=3e-5, abs=1e-8 + 1e-6 * np.abs(expected).max()
    )


def test_standard_model_at_low_energy():
    given = {"standard.sin2_l": 0.231514, "dalpha_had5": 0.0276, "standard.dalpha_had5": 0.0276}
    given |= {"mt": 172.6, "sin2_l": 0.231514}
    found = {
        name: base + sum(slope * given.get(need, 0) for need, slope in form.items())
        for name, (base, form) in low_energy_rows().items()
    }
    expected = {"sin2_msbar": 0.231194, "sin2_0": 0.238574, "QW_p": 0.071153, "QW_e": -0.047032}
    expected |= {"Delta_CKM": 0, "gtau_ge": 1}
    assert {name: found[name] for name in expected} == approx(expected, abs=6e-7)
    assert found["QW_Cs"] == approx(-73.2306, abs=6e-5)


def test_the_running_angle_ends_at_the_predicted_one():
    at_mZ, at_zero = values(Model(), ["sin2_msbar", "sin2_0"])
    assert running_angle([1e-5, 91.188, 1000], at_mZ) == approx([at_zero, at_mZ, 0.2433], abs=1e-4)


def born(fermions, sqrt_s, dgR_b=0.0):
    """The cross section in pb, and the asymmetry."""
    total = forward = 0.0
    for fermion in fermions:
        for a, b in ("LL", "LR", "RL", "RR"):
            A = amplitude(Chiral("e", a), Chiral(fermion, b), sqrt_s)
            A += (fermion + b == "bR") * dgR_b * GZ2 * Chiral("e", a).g / (sqrt_s**2 - MZ**2)
            total, forward = total + A**2, forward + (A**2 if a == b else -(A**2))
    colours = 3 if len(fermions) > 1 else 1
    return 0.389379e9 * colours * sqrt_s**2 * total / (48 * math.pi), 0.75 * forward / total


def test_the_tables_of_lep2_lie_near_the_born_values():
    assert born(["mu"], 188.6) == approx((3.3606, 0.56825), rel=2e-5)
    assert born("udscb", 188.6)[0] == approx(22.620, rel=3e-5)
    names = [name for name in AT_LEP2 if name not in WW]
    for name, value in zip(names, values(Model(), names), strict=True):
        sigma, AFB = born("udscb" if "qq" in name else ["mu"], AT_LEP2[name].sqrt_s)
        assert value == (approx(AFB, abs=0.005) if "AFB" in name else approx(sigma, rel=0.051))


@pytest.mark.parametrize("model", ["zbb", "zbb_vector_axial"])
def test_the_mirror_solution_enters_hadrons_in_full(model):
    point = {"dgR_b": -0.175} if model == "zbb" else {"dgV_b": -0.175, "dgA_b": 0.175}
    names = ["sigma_qq_130.2GeV", "QW_p"]
    ratios = values(model_of(model), names, **point) / values(Model(), names)
    assert ratios == approx([born("udscb", 130.2, -0.175)[0] / born("udscb", 130.2)[0], 1], 1e-12)


def test_universal_contact_terms_cancel_in_charged_currents():
    names = ["Delta_CKM", "gtau_gmu", "gtau_ge"]
    assert changes(model_of("universal"), names, W=0.01, Y=0.02) == approx(0, abs=1e-16)


def test_a_universal_ll_keeps_the_leptons_alike():
    names = ["gtau_gmu", "gtau_ge", "AFB_mumu_206.6GeV", "AFB_tautau_206.6GeV"]
    gmu, ge, muons, taus = changes(model_of("smeft"), names, ll=0.1)
    assert (gmu, ge) == approx((0, 0), abs=1e-15) and muons == approx(taus) and muons > 0.01


def test_w_pairs_see_W_and_Y_as_their_operators():
    smeft, universal, size = model_of("smeft"), model_of("universal"), -1e-3 / V2_TEV2
    expected = changes(smeft, WW, phil3=size, ll=size)
    assert changes(universal, WW, W=1e-3) == approx(expected, rel=1e-4)
    phiD = 2 * S2 / C2 * size
    expected = changes(smeft, WW, phiD=phiD, phil1=-phiD / 2, phie=-phiD)
    assert changes(universal, WW, Y=1e-3) == approx(expected, rel=1e-3)


@pytest.mark.parametrize("name", [WW[0], WW[3], WW[-1]])
def test_w_pairs_against_the_amplitude(name):
    sqrt_s, step = AT_LEP2[name].sqrt_s, 1e-6
    standard = cross_section(sqrt_s, S2)

    def slope(**changed):
        return (cross_section(sqrt_s, S2, **changed) / standard - 1) / step

    mass = slope(mW=MW * (1 + step), vertex=step, kappa=2 * step)
    assert changes(model_of("oblique"), [name], U=1) == approx(mass * ALPHA / (8 * S2), rel=1e-3)
    # The table has four decimals.
    smeft, vertex = model_of("smeft"), -step * V2_TEV2 / 2
    assert changes(smeft, [name], phil1_11=1) == approx(slope(DL=vertex), abs=6e-5)
    assert changes(smeft, [name], phie_11=1) == approx(slope(DR=vertex), abs=6e-5)
    at_fixed_dG = changes(smeft, [name], phil3_11=1, phil3_22=-1, phil1_11=-1)
    assert at_fixed_dG == approx(slope(vertex=step) * V2_TEV2, abs=2e-4)


def test_the_triple_gauge_operator_moves_only_w_pairs():
    moved = dict(zip(ALL, changes(model_of("smeft"), ALL, W=1), strict=True))
    assert [name for name, change in moved.items() if change] == WW
    assert moved["sigma_WW_206.6GeV"] == approx(-0.0037)


def test_a_heavy_dark_photon_is_Y():
    names, k, M = [name for name in ALL if name not in WW], 0.1, 20_000
    expected = changes(model_of("universal"), names, Y=k**2 * C2 * (MZ / M) ** 2)
    found = changes(model_of("dark_photon"), names, M=M, epsilon=k * math.sqrt(C2))
    assert found == approx(expected, rel=1e-3, abs=1e-11)  # up to s/M^2


@pytest.mark.parametrize("charges", ["chi", "LR", "B-L"])
def test_mixed_anomalies_cancel(charges):
    _, l, e, q, u, _, d = COUPLINGS[charges]  # noqa: E741
    with_hypercharge = l / 2 - e + q / 6 - 4 * u / 3 - d / 3
    assert [2 * q - u - d, 3 * q + l, with_hypercharge] == approx([0, 0, 0], abs=1e-15)


@pytest.mark.parametrize(
    ("name", "point"),
    [
        ("epsilon", {"deps_1": 1e-3, "deps_3": 2e-3}),
        ("singlet", {"m2": 600, "sin_theta": 0.3}),
        ("two_doublets", {"mH2": 300, "mA": 400, "mHp": 450}),
        ("fermion_doublet", {"m_up": 600, "m_down": 550, "N_c": 1}),
        ("triplet", {"v_real": 3}),
        ("kappa", {"kV": 0.95}),
    ],
)
def test_oblique_models_act_through_S_T_and_U(name, point):
    model = model_of(name)
    S, T, U = values(model, ["shifts.S", "shifts.T", "shifts.U"], **point)
    expected = changes(model_of("oblique"), ALL, S=S, T=T, U=U)
    assert np.abs(expected).max() > 1e-3 and changes(model, ALL, **point) == approx(expected)


@pytest.mark.parametrize("name", ["oblique", "universal", "smeft"])
def test_linear_models_stay_linear(name):
    model = model_of(name)
    assert set(model.linear_in(ALL)) >= {each.name for each in model.scenarios[0].parameters}


def test_every_scenario_starts_at_the_standard_model():
    for name in shipped_names():
        model = model_of(name)
        names = [each for each in ALL if model.predicts(each)]
        assert changes(model, names) == approx(0, abs=1e-6), name


def test_both_input_schemes_predict_the_same_at_one_physical_point():
    point, names = {"phiWB": 0.003}, [name for name in ALL if not name.startswith("sin2")]
    standard, usual = ewfit.predict(), ewfit.predict(point, "smeft")

    def at(mW):
        return ewfit.predict(point | {"mW": mW}, "smeft", overrides=["theory.scheme=mW"])

    masses = [80.36, 80.33]
    other = at(np.interp(usual["dalpha_had5"], [at(x)["dalpha_had5"] for x in masses], masses))
    # The slope of sin2_l in alpha has three digits, and alpha's own shift is 1e-3.
    expected = [usual[name] - standard[name] for name in names]
    assert [other[name] - standard[name] for name in names] == approx(expected, rel=0.01, abs=1e-9)


def test_in_the_mW_scheme_lep2_follows_alpha():
    """With alpha free to move, dG only rescales every amplitude."""
    standard = ewfit.predict()
    found = ewfit.predict({"ll_1221": -2e3 / V2}, "smeft", overrides=["theory.scheme=mW"])
    dG = 1e-3
    for name in ("sigma_qq_188.6GeV", "sigma_tautau_130.2GeV", "sigma_WW_188.6GeV"):
        assert found[name] / standard[name] - 1 == approx(-2 * dG, rel=1e-3), name
    assert found["AFB_tautau_188.6GeV"] == approx(standard["AFB_tautau_188.6GeV"], abs=1e-6)


def test_compiled_code_agrees_and_has_the_same_gaps():
    model, names = model_of("z_prime", charges="B-L"), ["mW", "QW_Cs", "AFB_mumu_188.6GeV"]
    point = INPUTS | {"g": 0.05, "k": 0.01, "theta_m": 1e-4}
    masses = [1500, 30, 188.6, 91.188, 5]
    found = np.array(list(Predictor(model, names).evaluate(point | {"M": masses}).values())).T
    expected = [values(model, names, **point, M=M) for M in masses[:3]]
    assert found[:3] == approx(np.array(expected), rel=1e-12, nan_ok=True)
    assert np.isnan(found).sum(axis=1).tolist() == [0, 0, 1, 3, 3]


def test_predict_gives_every_energy():
    found = ewfit.predict()
    assert (found["sigma_qq_130.2GeV"], found["sigma_WW_206.6GeV"]) == (83.09, 1)
    assert len([name for name in found if name.endswith("GeV") and name in AT_LEP2]) == 5 * 12 + 8
