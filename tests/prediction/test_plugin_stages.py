"""A plug-in's functions as stages: compiled together, and held to Python."""

import logging

import numpy as np
import pytest
from pytest import approx

from ewfit.errors import InputError
from ewfit.inputs.plugins.sources import load_model, model_source
from ewfit.prediction.predictor import Predictor

HEAD = """import math
from scipy.special import gammaln
from ewfit import Parameter, Shifts
parameters = [Parameter("x")]
"""
OBSERVABLES = """
def shifts(p, sm): return Shifts()
shifts.compile = False
def doubled(p, sm): return 2 * p.x
def with_scipy(p, sm): return gammaln(p.x)
def is_large(p, sm): return p.x > 4
def ratio(p, sm, predicted, weight=1): return weight * predicted.mW / sm.mW + p.x
def failing(p, sm):
    if p.x > 1:
        raise ValueError
    return 0
observables = [doubled, with_scipy, is_large, ratio, failing]
"""
# Python cannot change a number that compiled code has frozen.
DIFFERENT = """FACTOR = 1.0
def shifts(p, sm):
    return Shifts(T=FACTOR * p.x)
"""


def model_of(folder, text):
    (folder / "model.py").write_text(HEAD + text)
    return load_model([model_source("model.py", folder)])


def test_observables_share_one_code_and_run_only_where_they_are_needed(tmp_path, caplog):
    model, names = model_of(tmp_path, OBSERVABLES), ["doubled", "with_scipy", "is_large", "ratio"]
    with caplog.at_level(logging.INFO):
        predictor = Predictor(model, names)
        found = predictor.evaluate({"x": [3.0, 5.0]})  # where `failing` would leave no prediction
    expected = [[6, 10], np.log([2, 24]), [0, 1], [4, 6]]
    assert np.array([found[name] for name in names]) == approx(np.array(expected))
    compiled = [stage for stage in predictor.pipeline.stages if hasattr(stage, "function")]
    assert [stage.function.__name__ for stage in compiled] == ["doubled", "is_large", "ratio"]
    assert len({stage.code.address for stage in compiled}) == 1
    assert np.isnan(Predictor(model, ["failing"]).evaluate({"x": [0, 3]})["failing"]).tolist() == [
        0,
        1,
    ]
    assert caplog.text.count("cannot compile") == caplog.text.count("compile with_scipy") == 1


def test_a_function_that_differs_when_compiled_is_refused_at_its_point(tmp_path):
    model = model_of(tmp_path, DIFFERENT)
    predictor = Predictor(model, ["mW"])
    assert predictor.evaluate({"x": [0.25]})["mW"] > 80.4
    model.scenarios[0].shifts.__globals__["FACTOR"] = 2.0
    words = r"model.py:6: shifts gives 0.5 in Python, but 0.25 when .*x = 0.25.*compile = False"
    with pytest.raises(InputError, match=words):
        predictor.evaluate({"x": np.full(1000, 0.25)})
