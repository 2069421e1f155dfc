import json
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from ewfit.analyses.predict import predict
from ewfit.errors import EwfitWarning, InputError

CENTRE = {"mZ": 91.1876, "mH": 125.2, "mt": 172.6, "alpha_s": 0.1180, "dalpha_had5": 0.02766}


@pytest.mark.filterwarnings("error")
def test_check_values_without_a_warning():
    found = predict(CENTRE).observables
    assert found["mW"] == pytest.approx(80.35449721, abs=1e-8)
    assert found["R_l"] == pytest.approx(20.73275542, abs=1e-8)
    assert found["Gamma_H"] == pytest.approx(4.1146e-3, abs=1e-7)
    assert found["mt"] == 172.6
    assert all(map(math.isfinite, found.values()))
    assert predict(CENTRE, R_l="averaged").observables["R_l"] == pytest.approx(20.7484, abs=1e-4)


def test_a_scenario_shifts_the_prediction():
    shift = predict({"T": 0.1}, "oblique").observables["mW"] - predict().observables["mW"]
    assert shift == pytest.approx(0.04453, rel=1e-3)


def test_higgs_rates_are_null_at_60_GeV():
    with pytest.warns(EwfitWarning, match="120 to 130, so there is no prediction for Gamma_H"):
        prediction = predict({"mH": 60})
    document = json.loads(json.dumps(prediction.to_json(), allow_nan=False))
    assert document["observables"]["mu_ggF_gamgam"] is None
    assert document["observables"]["mW"] > 80.38
    assert document["extrapolated"] == []


def test_extrapolations_are_named():
    with pytest.warns(EwfitWarning) as caught:
        prediction = predict({"mH": 15})
    (message,) = (str(each.message) for each in caught if "extrapolated" in str(each.message))
    assert "mH = 15 is outside 25 to 1000" in message
    assert "Gamma_Z" in message and "sin2_l" in message and "mW" not in message
    assert "Gamma_Z" in prediction.extrapolated and "mW" not in prediction.extrapolated


def test_a_negative_linear_rate_is_left_out():
    with pytest.warns(EwfitWarning, match=r"linear form, and make .*mu_\* negative"):
        found = predict({"phiG": -0.1}, "smeft")
    assert math.isnan(found["mu_ggF_ZZ"]) and found["mW"] == predict()["mW"]
    assert len(found.warnings) == 1


@pytest.mark.filterwarnings("ignore:mH = ")
def test_z_widths_continue_to_a_heavy_higgs():
    widths = [predict({"mH": mH})["Gamma_Z"] for mH in (224.999, 225.001, 400, 600, 800, 1000)]
    assert widths[-1] == pytest.approx(2.4880, abs=5e-5)
    assert widths[0] - widths[-1] == pytest.approx(4.80e-3, abs=1e-5)  # as in arXiv:1401.2447
    assert widths == sorted(widths, reverse=True) and widths[0] - widths[1] < 1e-7


@pytest.mark.parametrize(
    ("model", "values", "moved"),
    [
        ("oblique", {"T": 50}, "mW by \\+28%"),
        ("oblique", {"S": 40}, "mW by -14%"),
        ("smeft", {"phie_22": 10}, "Gamma_mu"),
        (["oblique", "zbb"], {"U": 30, "dgR_b": -0.17}, "mW"),
    ],
)
def test_a_point_past_first_order_is_refused(model, values, moved):
    with pytest.raises(InputError, match=f"moves {moved}.*first order"):
        predict(values, model)


@pytest.mark.filterwarnings("error")
def test_what_is_kept_in_full_may_be_large():
    assert predict({"N_nu": 9}, "neutrinos")["Gamma_inv"] == pytest.approx(
        3 * predict()["Gamma_inv"]
    )
    assert predict({"dgL_b": 0.3}, "zbb")["R_b"] < 0.05


def test_arrays_broadcast_and_a_bad_point_stops_no_other():
    with pytest.warns(EwfitWarning) as caught:
        found = predict({"T": [0.1, 50, -0.2], "mH": [[125], [100]]}, "oblique")
    assert "first order fails at 2 of 6 points" in str(caught[0].message)
    assert "120 to 130 at 3 of 6 points" in str(caught[1].message) and len(caught) == 2
    single = predict({"T": -0.2, "mH": 125}, "oblique")
    assert {name: each[0, 2] for name, each in found.items()} == pytest.approx(dict(single))
    assert np.isnan(found["mW"]).tolist() == [[False, True, False]] * 2
    assert np.isnan(found["Gamma_H"][1]).all() and found.parameters["T"][1, 1] == 50
    with pytest.warns(EwfitWarning, match="at 1 of 2 points"):
        assert np.isnan(predict({"mt": [172, 172600]})["R_l"]).tolist() == [False, True]


def test_set_reaches_the_theory_the_model_and_the_parameters(run_cli):
    settings = ["theory.R_l=averaged", "fit.model=oblique", "parameters.T=0.1"]
    document = run_cli("predict", *(f"--set={each}" for each in settings), "--json").json()
    assert document["observables"] == dict(predict({"T": 0.1}, "oblique", R_l="averaged"))
    assert document["observables"]["R_l"] == document["observables"]["R_l_averaged"]
    for wrong in ["sampler.draws=5", "theory.R_l=heavy", "theory.Rl=averaged", "mt=170"]:
        outcome = run_cli("predict", "--set", wrong)
        assert outcome.status == 2 and f"--set {wrong}" in outcome.stderr


@pytest.mark.parametrize("values", [{"mA": 30}, {"yukawa_type": 4}])
def test_what_the_formulas_lack_is_called_unsupported(values):
    with pytest.raises(InputError, match="is unsupported"):
        predict({"mH2": 300, "mA": 300, "mHp": 300} | values, "two_doublets")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"mt": -172}, "mt = -172 is unphysical"),
        ({"mH": 0}, "mH = 0 is unphysical"),
        ({"alpha_s": 11.8}, "alpha_s = 11.8 is unphysical"),
        ({"mZ": math.nan}, "not a finite number"),
        ({"mt": 172600}, "they give mW = -"),
        ({"mZ": 9.1}, "unphysical"),
        ({"theory_mW": 1e200}, "no finite result"),
        ({"mt": [172, -172]}, "mt = -172 is unphysical"),
        ({"mt": [170, 172], "mH": [124, 125, 126]}, "do not broadcast"),
        ({"mt": "heavy"}, "mt must be a real number"),
        ({"mtop": 172}, "did you mean 'mt'"),
        ({"mW": 80.4}, "mW is predicted"),
    ],
)
def test_bad_points_are_refused(values, message):
    with pytest.raises(InputError, match=message):
        predict(values)


def test_nothing_is_compiled():
    code = (
        "import sys; from ewfit.analyses.predict import predict; "
        "predict({'kV': 0.9}, 'kappa'); sys.exit('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], check=True)


def test_a_prediction_is_looked_up_by_name():
    found = predict({"mt": 170})
    assert found["mW"] == found.observables["mW"]
    assert dict(found) == found.observables and "MW" not in found and found.get("MW") is None
    with pytest.raises(InputError, match="did you mean 'mW'"):
        found["MW"]
