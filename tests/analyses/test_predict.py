import json
import math
import subprocess
import sys
from pathlib import Path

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


def test_a_negative_linear_rate_is_named():
    with pytest.warns(EwfitWarning, match=r"linear form, and make .*mu_\* negative"):
        predict({"phiG": -0.1}, "smeft")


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
    with pytest.raises(InputError, match="did you mean 'mW'"):
        found["MW"]
