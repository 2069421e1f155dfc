"""Plug-ins: their contract, where they come from, and their mistakes."""

import logging
import pickle
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from ewfit.analyses.predict import predict
from ewfit.errors import InputError
from ewfit.inputs.plugins.sources import ModelSource, load_model, model_source
from ewfit.prediction.predictor import Predictor

EXAMPLES = Path(__file__).parents[3] / "examples"
HEAD = """import math
from ewfit import Parameter, Shifts
parameters = [Parameter("x", default=1.0)]
"""
SHIFTS = "def shifts(p, sm):\n    return Shifts(T=p.x)\n"


@pytest.fixture
def write(tmp_path):
    def write_plugin(text):
        (tmp_path / "my model.py").write_text(text)
        return tmp_path / "my model.py"

    return write_plugin


def load(path):
    return load_model([model_source(path.name, path.parent)])


@pytest.mark.parametrize(
    ("reading", "factor"),
    [
        ("SCALE = float(np.loadtxt(TABLE))", "SCALE"),
        ("scale = (lambda value: lambda: value)(float(np.loadtxt(TABLE)))", "scale()"),
        ("SCALE = float(np.loadtxt(TABLE)); LOCK = threading.Lock()", "(LOCK and SCALE)"),
    ],
    ids=["a number", "a closure", "unpicklable"],
)
def test_an_edited_table_counts_within_one_process(write, tmp_path, reading, factor):
    table = tmp_path / "scale.txt"
    head = f"{HEAD}import threading, numpy as np\nTABLE = {str(table)!r}\n{reading}\n"
    path = write(head + SHIFTS.replace("p.x", f"{factor} * p.x"))
    for scale in (0.1, 0.2):
        table.write_text(str(scale))
        assert predict({}, path)["mW"] == approx(predict({"T": scale}, "oblique")["mW"], rel=1e-12)


def test_an_unchanged_plugin_is_not_compiled_again(write):
    path = write(
        HEAD + "import numpy as np\nTABLE = np.arange(3.0)\n" + SHIFTS.replace("p.x", "TABLE[1]")
    )
    assert load(path).scenarios[0] is load(path).scenarios[0]


def test_a_copy_of_oblique_is_compiled_and_equal_to_it():
    points = {"S": np.linspace(-1, 1, 300), "T": 0.1, "U": -0.2}
    theirs = Predictor(load(EXAMPLES / "oblique_plugin.py"), ["mW", "A_l"])
    ours = Predictor(load(Path("oblique")), ["mW", "A_l"])
    assert theirs.pipeline.is_compiled
    for name, values in theirs.evaluate(points).items():
        assert values.tolist() == ours.evaluate(points)[name].tolist()
    with pytest.raises(InputError, match="counted twice"):
        predict({}, ["oblique", EXAMPLES / "oblique_plugin.py"])


def test_what_numba_cannot_compile_runs_in_python_with_a_notice(write, caplog):
    path = write(
        HEAD + "from scipy.integrate import quad\n"
        "def shifts(p, sm):\n    return Shifts(T=quad(math.cos, 0, p.x)[0])\n"
    )
    with caplog.at_level(logging.INFO):
        predictor = Predictor(load(path), ["mW"])
        found = predictor.evaluate({"x": [0.1, 0.2]})["mW"]
    assert not predictor.pipeline.is_compiled
    assert "my model.py:5: Numba cannot compile shifts (Untyped global name 'quad')" in caplog.text
    expected = [predict({"T": np.sin(x)}, "oblique").observables["mW"] for x in (0.1, 0.2)]
    assert found == approx(expected, rel=1e-13)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEAD + "def shifts(p, sm)\n    pass\n", ":4: SyntaxError"),
        (HEAD + "import no_such_module\n", ":4: ModuleNotFoundError"),
        (HEAD + "raise SystemExit(1)\n", ":4: SystemExit"),
        (HEAD + "return 1\n", ":4: SyntaxError"),
        (HEAD, "shifts must be defined"),
        (HEAD + SHIFTS.replace("shifts", "shift"), ":4: shift is never used.*'shifts'"),
        (HEAD + SHIFTS + "def allow(p, sm): return True\n", ":6: allow is never used.*'allowed'"),
        (HEAD + SHIFTS.replace("p, sm", "p"), ":4: shifts must be a function of"),
        (HEAD + SHIFTS.replace("p.x", "p.X"), ":5: unknown parameter 'X'; did you mean 'x'"),
        (HEAD + SHIFTS.replace("p.x", "sm.MW"), ":5: unknown field of sm 'MW'; did you mean 'mW'"),
        (HEAD + SHIFTS.replace("T=", "t="), ":5: unknown field of Shifts 't'; did you mean 'T'"),
        (HEAD + SHIFTS.replace("T=", "kV="), ":5: unknown field of Shifts 'kV'"),
        (HEAD + SHIFTS.replace("p.x", "y"), ":5: NameError"),
        (HEAD + SHIFTS.replace("p.x", "[p.x]"), ":4: shifts must give a number for T, not list"),
        (HEAD + SHIFTS.replace("return ", ""), ":4: shifts must return Shifts.*not NoneType"),
        (HEAD + SHIFTS + "def allowed(p, sm): p.x > 0\n", ":6: allowed must return True or False"),
        (HEAD.replace('"x"', '"mH"') + SHIFTS, ":3: the name 'mH' is one of ewfit's own"),
        (HEAD.replace('"x"', '"lambda"') + SHIFTS, ":3: the name 'lambda' is a Python keyword"),
        (HEAD.replace("default=1.0", "1.0") + SHIFTS, ":3: parameter 'x' needs text"),
        (HEAD.replace("default=1.0", "low=1") + SHIFTS, ":3: the default of x, 0, is outside"),
        (HEAD + SHIFTS + "parameters = ['x']\n", ":6: parameters must be a list of Parameter"),
        (HEAD + SHIFTS + "linear = ['y']\n", ":6: unknown parameter 'y'"),
        (HEAD + SHIFTS + "observables = [lambda p, sm: 1]\n", ":6: the name '<lambda>' must"),
    ],
)
def test_mistakes_show_on_loading_at_their_line(write, text, words):
    with pytest.raises(InputError, match=words):
        load(write(text))


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("math.log(p.x)", "ValueError: "),
        ("1 / (p.x + 2)", "ZeroDivisionError"),
        ("p.x ** 0.5", r"T is \(.*j\)"),
        ("__import__('numpy').sqrt(p.x)", "T is nan"),
    ],
)
def test_mistakes_at_some_points_show_at_their_line(write, expression, words):
    path = write(HEAD + f"def shifts(p, sm):\n    T = {expression}\n    return Shifts(T=T)\n")
    assert predict({"x": 2.0}, path).observables["mW"] > 80.4
    with pytest.raises(InputError, match=rf"my model.py:5: {words}.*\(at x = -2\)"):
        predict({"x": -2.0}, path)


def test_stored_text_never_runs(write, tmp_path):
    path = write(HEAD + SHIFTS)
    source = model_source(path.name, tmp_path)
    for text in ("raise RuntimeError", "syntax of a later Python"):
        with pytest.raises(InputError, match="is missing"):
            load_model([ModelSource.from_json(source.to_json() | {"text": text})])
    source.load()
    stored = ModelSource.from_json(source.to_json())
    path.write_text("# only a comment is new\n" + HEAD + SHIFTS)
    assert stored == source == model_source(path.name, tmp_path)
    assert "x" in load_model([stored]).parameters

    travelling = pickle.loads(pickle.dumps(stored.travelling()))
    path.write_text(HEAD + SHIFTS.replace("T=", "S="))
    assert model_source(path.name, tmp_path) != source
    with pytest.raises(InputError, match="has changed since the fit"):
        load_model([ModelSource.from_json(source.to_json())])
    path.unlink()
    with pytest.raises(InputError, match="is missing"):
        load_model([ModelSource.from_json(source.to_json())])
    assert "x" in load_model([travelling]).parameters
