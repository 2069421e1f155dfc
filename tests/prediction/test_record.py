"""Predictions stay what release 0.1.0 gave, for every scenario at a few points."""

import json
import math
from pathlib import Path

import pytest

from ewfit.physics.model import Model
from ewfit.physics.scenario import shipped_scenario
from ewfit.physics.standard_model.z_pole import HEAVY
from ewfit.physics.theory import Theory
from ewfit.prediction.predictions import full_point, predictions
from ewfit.prediction.predictor import Predictor

FILE = Path(__file__).parents[1] / "fixtures" / "predictions" / "c3209d0.jsonl"
RECORD = [json.loads(line) for line in FILE.read_text().splitlines()]
# That release extrapolated the Z widths wrongly to a heavy Higgs boson.
FROM_Z_WIDTHS = ("Gamma_", "R_", "sigma_had", "gV_", "gA_")


@pytest.mark.parametrize("entry", RECORD, ids=lambda entry: "+".join(entry["models"]) or "sm")
def test_python_and_compiled_code_agree_with_the_record(entry):
    scenarios = map(shipped_scenario, entry["models"])
    model = Model(scenarios, entry["point"], theory=Theory(R_l=entry["R_l"]))
    point = full_point(model, entry["point"])
    recorded = {
        name: math.nan if value is None else value
        for name, value in entry["values"].items()
        if point["mH"] <= HEAVY
        or not name.startswith(FROM_Z_WIDTHS)
        or name.startswith(("Gamma_W", "Gamma_H", "R_W"))
    }
    assert len(recorded) > 40
    expected = pytest.approx(recorded, rel=1e-12, abs=0, nan_ok=True)
    assert predictions(model, point, recorded) == expected
    compiled = Predictor(model, recorded).evaluate(point)
    assert {name: float(value) for name, value in compiled.items()} == expected
