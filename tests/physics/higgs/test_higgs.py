import math

import pytest

from ewfit.errors import InputError
from ewfit.physics.catalogue import OBSERVABLES
from ewfit.physics.effects.shifts import Shifts
from ewfit.physics.higgs.names import ENERGIES, parse_rate, signal_strength_name
from ewfit.physics.model import Model
from ewfit.physics.scenario import Scenario
from ewfit.physics.standard_model.parameters import Inputs
from ewfit.prediction.predictions import full_point, predictions
from validation.common import reference

REFERENCE = Inputs(91.1876, 125.0, 172.5, 0.118, 0.0276)
YELLOW_REPORT = reference("higgs_decays")
SM = Shifts()
MIXED = Shifts(kt=0.9, kc=0.9, kb=1.1, ks=1.1, ktau=1.2, kmu=1.2, kW=1.05, kZ=0.95, BR_inv=0.05)
FLIPPED = Shifts(kt=-1, kc=-1, kb=-1, ks=-1, ktau=-1, kmu=-1)


def higgs_observables(names, inputs, shifts):
    model = Model([Scenario("given", "", None, shifts=lambda p, sm: shifts)])
    names = [name for name in names if model.predicts(name) and model.domain([name])]
    return predictions(model, full_point(model, inputs._asdict()), names)


def value(name, shifts=SM, **inputs):
    return higgs_observables([name], REFERENCE._replace(**inputs), shifts)[name]


def ratio(name, shifts):
    return value(name, shifts) / value(name)


@pytest.mark.parametrize("name", [name for name in YELLOW_REPORT if name != "mH"])
def test_decays_follow_the_yellow_report(name):
    found = [value(name, mH=mH) for mH in YELLOW_REPORT["mH"]]
    assert found == pytest.approx(YELLOW_REPORT[name], rel=3e-3 if name == "BR_H_ss" else 7e-4)


@pytest.mark.parametrize(
    ("name", "percent"),
    [("Gamma_H", -0.62), ("BR_H_bb", -0.79), ("BR_H_cc", -1.25), ("BR_H_gg", 3.65)],
)
def test_alpha_s_moves_decays_as_in_the_yellow_report(name, percent):
    assert 100 * (value(name, alpha_s=0.1195) / value(name) - 1) == pytest.approx(percent, abs=0.05)


@pytest.mark.parametrize(
    ("name", "mH", "expected"),
    [
        ("sigma_ggF", 125, 48.58),
        ("sigma_ggF", 120, 52.22),
        ("sigma_ggF", 123, math.sqrt(50.71 * 49.27)),
        ("sigma_VBF_7TeV", 130, 1.185),
        ("sigma_VH_8TeV", 125.09, 0.7009 + 0.4199),
        ("sigma_ttH_13.6TeV", 128, 0.5536),
        ("sigma_tH_14TeV", 125, 0.0901 + 0.003249 + 0.01856),
    ],
)
def test_cross_sections(name, mH, expected):
    assert value(name, mH=mH) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "mixed", "flipped"),
    [
        ("sigma_ggF", 0.8040, 1),
        ("sigma_VBF", 1.0491, 1),
        ("sigma_ZH", 0.9090, 1.5305),
        (
            "sigma_tH",
            (0.077129 * 1.1531 + 0.01517 * 0.9161) / 0.092299,
            (0.077129 * 11.422 + 0.01517 * 9.4484) / 0.092299,
        ),
        ("sigma_inclusive", 0.8338, 1.0251),
        ("Gamma_H_gg", 0.7925, 1),
        ("Gamma_H_gamgam", 1.1899, 2.3133),
        ("Gamma_H_Zgam", 1.1213, 1.2426),
        ("Gamma_H", 1.1475 / 0.95, 1.0034),
        ("mu_inclusive_gamgam", 0.8214, 2.3636),
        ("mu_inclusive_ZZ", 0.6230, 1.0217),
    ],
)
def test_kappa_check_values(name, mixed, flipped):
    assert ratio(name, MIXED) == pytest.approx(mixed, abs=2e-4)
    assert ratio(name, FLIPPED) == pytest.approx(flipped, abs=2e-4)


@pytest.mark.parametrize("sqrt_s", ENERGIES)
def test_every_signal_strength_is_one_in_the_standard_model(sqrt_s):
    names = [signal_strength_name(name, sqrt_s) for name in OBSERVABLES if name.startswith("mu_")]
    found = higgs_observables(names, REFERENCE._replace(mH=121.3, alpha_s=0.11), SM)
    assert len(found) > 70
    assert found == pytest.approx(dict.fromkeys(found, 1.0), abs=1e-13)


def test_effective_couplings_replace_the_loops():
    shifts = MIXED._replace(kg=1.1, kgam=0.8, kZgam=2.0)
    for name, kappa in [("sigma_ggF", 1.1), ("Gamma_H_gg", 1.1), ("Gamma_H_gamgam", 0.8)]:
        assert ratio(name, shifts) == pytest.approx(kappa**2)
    assert ratio("Gamma_H_Zgam", shifts) == pytest.approx(4)
    assert ratio("sigma_ZH", shifts) == ratio("sigma_ZH", MIXED)


def test_an_undetected_width_hides_a_common_scale():
    couplings = dict.fromkeys(["kW", "kZ", "kt", "kb", "kc", "ks", "ktau", "kmu"], 1.2)
    shifts = Shifts(**couplings, BR_und=1 - 1 / 1.2**2)
    assert value("mu_ttH+tH_VV", shifts) == pytest.approx(1)
    assert ratio("Gamma_H", shifts) == pytest.approx(1.2**4)


def test_the_tevatron_mixes_WH_and_ZH():
    shifts = Shifts(kW=0.0)
    mixed, only_ZH = value("mu_VH_bb_1.96TeV", shifts), value("mu_ZH_bb_1.96TeV", shifts)
    assert mixed / only_ZH == pytest.approx(0.38, abs=0.005)


def test_linear_shifts_stay_linear():
    shifts = Shifts(delta_ggF=3.0, delta_gamgam=-2.0, delta_bb=1.5)
    expected = 1 + 3.0 - 2.0 - (1.5 * value("BR_H_bb") - 2.0 * value("BR_H_gamgam"))
    assert value("mu_ggF_gamgam", shifts) == pytest.approx(expected)


@pytest.mark.parametrize("mH", [60, 119.999, 130.001, 1000])
def test_nothing_is_extrapolated(mH):
    found = higgs_observables(OBSERVABLES, REFERENCE._replace(mH=mH), MIXED)
    assert {"Gamma_H", "BR_H_bb", "sigma_tH", "mu_ggF_ZZ"} <= found.keys()
    assert all(map(math.isnan, found.values()))


@pytest.mark.parametrize(
    "name",
    ["mu_ggH_ZZ", "mu_ggF_zz", "mu_VH+WH_bb", "mu_ggF_ZZ_9TeV", "mu_tH_bb_1.96TeV", "sigma_had"],
)
def test_names_that_are_not_rates(name):
    assert parse_rate(name) is None


def test_energies_in_names():
    assert signal_strength_name("mu_VH_bb", 1.96) == "mu_VH_bb_1.96TeV"
    assert signal_strength_name("mu_VH_bb", 13) == "mu_VH_bb"
    assert signal_strength_name("mW", 7) == "mW"
    with pytest.raises(InputError, match=r"choose from 1\.96, 7, 8"):
        signal_strength_name("mu_VH_bb", 100)
    with pytest.raises(InputError, match="contradicts"):
        signal_strength_name("mu_VH_bb_8TeV", 7)
