import math

import numpy as np
import pytest

from ewfit.physics.standard_model.constants import G_F
from ewfit.physics.standard_model.couplings import couplings
from ewfit.physics.standard_model.electroweak import electroweak
from ewfit.physics.standard_model.parameters import Inputs, TheoryErrors

CENTRE = Inputs(91.1876, 125.2, 172.6, 0.1180, 0.02766)
LIGHT_HIGGS = Inputs(91.19, 60, 176, 0.121, 0.0279)


def predictions(inputs, **theory):
    observables = electroweak(inputs, TheoryErrors(**theory))
    return observables._asdict() | couplings(inputs, observables)._asdict()


# From an independent implementation of the same formulas, at CENTRE and LIGHT_HIGGS.
CHECK_VALUES = {
    "mW": (80.35449721, 80.40933070),
    "sin2_l sin2_e sin2_mu sin2_tau": (0.23153370, 0.23119548),
    "sin2_b": (0.23276327, 0.23248504),
    "sin2_nu": (0.23118818, 0.23081754),
    "sin2_u sin2_c": (0.23145113, 0.23107989),
    "sin2_d sin2_s": (0.23133978, 0.23096913),
    "Gamma_l Gamma_e Gamma_mu": (0.08397513, 0.08402885),
    "Gamma_tau": (0.08378514, 0.08383876),
    "Gamma_nu": (0.16716803, 0.16723448),
    "Gamma_u": (0.29988971, 0.30058686),
    "Gamma_c": (0.29981371, 0.30051088),
    "Gamma_d Gamma_s": (0.38274286, 0.38332076),
    "Gamma_b": (0.37584397, 0.37618065),
    "Gamma_Z": (2.49427528, 2.49752216),
    "sigma_had": (41.49136521, 41.47603807),
    "R_c": (0.17220428, 0.17231913),
    "R_b": (0.21587650, 0.21571212),
    "Gamma_had": (1.74103580, 1.74392224),
    "R_l R_e R_mu": (20.73275542, 20.75385000),
    "R_tau": (20.77976907, 20.80090598),
    "A_l A_e A_mu A_tau": (0.14692876, 0.14958984),
    "A_c A_u": (0.66774669, 0.66903075),
    "A_s A_d": (0.93563734, 0.93587308),
    "A_b": (0.93472707, 0.93490560),
    "AFB_l AFB_e AFB_mu AFB_tau": (0.01619105, 0.01678284),
    "AFB_c AFB_u": (0.07358339, 0.07506015),
    "AFB_b": (0.10300372, 0.10488928),
    "Gamma_W": (2.08953084, 2.09497243),
    "BR_W_l BR_W_e BR_W_mu BR_W_tau": (0.10829621, 0.10822435),
    "gA_l gA_e gA_mu": (-0.50123925, -0.50132939),
    "gV_l gV_e gV_mu": (-0.03702414, -0.03770904),
    "gA_b": (-0.49849021, -0.49843916),
    "gV_b": (-0.34378326, -0.34393296),
}


@pytest.mark.parametrize("names", CHECK_VALUES)
def test_check_values_to_every_digit(names):
    for inputs, expected in zip((CENTRE, LIGHT_HIGGS), CHECK_VALUES[names], strict=True):
        for name in names.split():
            assert predictions(inputs)[name] == pytest.approx(expected, abs=5.1e-9)


def test_running_alpha():
    assert 1 / predictions(CENTRE)["alpha_mZ"] == pytest.approx(128.939160, abs=1e-6)
    assert 1 / predictions(LIGHT_HIGGS)["alpha_mZ"] == pytest.approx(128.905925, abs=1e-6)


def test_averaged_R_l_is_the_papers_own_fit():
    assert predictions(CENTRE)["R_l_averaged"] == pytest.approx(20.74845929, abs=2e-4)
    assert predictions(LIGHT_HIGGS)["R_l_averaged"] == pytest.approx(20.76964656, abs=2e-4)


@pytest.mark.parametrize("mH", [10, 25, 125, 1000])
def test_w_width_against_cho_hagiwara_matsumoto_nomura(mH):
    found = predictions(CENTRE._replace(mH=mH, alpha_s=0.120))
    R_W = 2.1940 - 0.16 * (math.log(1 + (23 / mH) ** 2) - math.log(1 + (23 / 100) ** 2))
    expected = 0.33904 * G_F * found["mW"] ** 3 * (1 + 0.008478 * R_W + 0.00065 * 0.002 / 0.003)
    assert found["Gamma_W"] == pytest.approx(expected, abs=7e-4)


def test_parts_add_up():
    found = predictions(CENTRE)
    assert sum(found[f"Gamma_{q}"] for q in "udscb") == pytest.approx(found["Gamma_had"], abs=1e-5)
    assert sum(found[f"R_{q}"] for q in "udscb") == pytest.approx(1, abs=1e-5)
    widths = [found[f"Gamma_{f}"] for f in ("e", "mu", "tau", "inv", "had")]
    assert sum(widths) == pytest.approx(found["Gamma_Z"])
    assert sum(found[f"BR_W_{f}"] for f in ("e", "mu", "tau", "had")) == pytest.approx(1)
    assert found["AFB_s"] == pytest.approx(0.75 * found["A_e"] * found["A_s"])


@pytest.mark.parametrize(("heavy", "light"), [("tau", "e"), ("c", "u")])
def test_masses_drop_out_of_the_couplings(heavy, light):
    found = predictions(CENTRE)
    assert found[f"Gamma_{heavy}"] != pytest.approx(found[f"Gamma_{light}"], rel=2e-4)
    assert found[f"gA_{heavy}"] == pytest.approx(found[f"gA_{light}"], rel=3e-5)


def test_mW_is_smooth_through_the_blend():
    masses = np.linspace(95, 115, 2001)
    mW = [electroweak(CENTRE._replace(mH=mH), TheoryErrors()).mW for mH in masses]
    # A step would show as 1e-4 GeV in the second differences, and a kink as 1e-7.
    assert np.abs(np.diff(mW, 2)).max() < 2e-9
    assert np.all(np.diff(mW) < 0)


@pytest.mark.parametrize(
    ("error", "added_to", "also_moves"),
    [
        ("mW", "mW", "Gamma_W"),
        (
            "sin2_l",
            "sin2_l sin2_e sin2_mu sin2_tau",
            "A_l A_e A_mu A_tau AFB_l AFB_e AFB_mu AFB_tau AFB_u AFB_d AFB_s AFB_c AFB_b",
        ),
        ("sin2_q", "sin2_u sin2_d sin2_s sin2_c", "A_u A_d A_s A_c AFB_u AFB_d AFB_s AFB_c"),
        ("sin2_b", "sin2_b", "A_b AFB_b"),
        ("Gamma_Z", "Gamma_Z", ""),
        ("sigma_had", "sigma_had", ""),
        ("R_l", "R_l R_l_averaged R_e R_mu R_tau", ""),
        ("R_c", "R_c", "R_uc"),
        ("R_b", "R_b", ""),
    ],
)
def test_what_each_theory_error_moves(error, added_to, also_moves):
    plain = electroweak(CENTRE, TheoryErrors())._asdict()
    shifted = electroweak(CENTRE, TheoryErrors(**{f"theory_{error}": 1e-3}))._asdict()
    changes = {name: shifted[name] - value for name, value in plain.items()}
    moved = {name for name, change in changes.items() if abs(change) > 1e-7}
    assert moved == {*added_to.split(), *also_moves.split()}
    for name in added_to.split():
        assert changes[name] == pytest.approx(1e-3)
