import numpy as np
import pytest

from ewfit.compiled.pipeline import Pipeline
from ewfit.compiled.table import LOG_LIKELIHOOD
from ewfit.inputs.plugins.sources import ModelSource, load_model
from ewfit.physics.model import Model
from ewfit.physics.theory import Theory
from ewfit.prediction.predictions import full_point, predictions
from ewfit.prediction.predictor import Predictor

INPUT_RANGES = {
    "mZ": (91.1, 91.3),
    "mH": (120, 130),
    "mt": (160, 185),
    "alpha_s": (0.11, 0.125),
    "dalpha_had5": (0.027, 0.028),
    "theory_mW": (-0.01, 0.01),
    "theory_sin2_q": (-1e-4, 1e-4),
}
MORE_RATES = ["mu_ggF+bbH+ttH_mumu", "mu_ttH+tH_VV_8TeV", "sigma_VH_8TeV"]


def log_likelihood(predictor, name, values):
    pipeline = Pipeline(predictor.stages, predictor.n_rows, predictor.constants)
    return pipeline.evaluate([predictor.rows[name]], np.array([values]), [LOG_LIKELIHOOD])[0]


@pytest.mark.parametrize(
    ("scenario", "ranges"),
    [
        ("sm", {}),
        ("sm", {"mH": (20, 140)}),
        ("kappa", {"kV": (0.8, 1.2), "kF": (-1.2, 1.2), "kgam": (0.5, 2), "BR_inv": (0, 0.3)}),
        ("smeft", {"phiWB": (-0.01, 0.01), "phiG": (-0.01, 0.01), "phil3_11": (-0.1, 0.1)}),
    ],
)
def test_compiled_code_agrees_with_plain_python(scenario, ranges):
    rng = np.random.default_rng(1)
    # One point more than a vector holds, so that the scalar remainder runs too.
    points = {name: rng.uniform(*ends, 33) for name, ends in (INPUT_RANGES | ranges).items()}
    model = load_model(
        [ModelSource(scenario)], dict.fromkeys(points), theory=Theory(R_l="averaged")
    )
    names = [*model.observables, *(name for name in MORE_RATES if not model.refusal(name))]
    compiled = Predictor(model, names).evaluate(points)
    for k in (*range(0, 32, 3), 32):
        point = full_point(model, {name: values[k] for name, values in points.items()})
        plain = predictions(model, point, names)
        found = {name: values[k] for name, values in compiled.items()}
        assert found == pytest.approx(plain, rel=1e-11, nan_ok=True)


def test_fixed_values_defaults_and_broadcasting():
    predictor = Predictor(Model(), ["mt", "mH", "alpha_s"], fixed={"mt": 170.0})
    found = predictor.evaluate({"mH": [[100.0], [200.0]], "mZ": [91.0, 91.1, 91.2]})
    assert found["mH"].tolist() == [[100.0] * 3, [200.0] * 3]
    assert np.all(found["mt"] == 170) and np.all(found["alpha_s"] == 0.1183)


def test_only_the_stages_that_are_needed_run():
    lean, *others = (
        len(Predictor(Model(), [name]).stages) for name in ("mW", "A_b", "gV_b", "Gamma_H")
    )
    # The couplings add one that gathers their arguments, and the Higgs sector one for its domain.
    assert [count - lean for count in others] == [1, 3, 2]


@pytest.mark.parametrize(("name", "value"), [("mH", 0), ("mH", -5), ("mt", 1e4), ("mZ", 10)])
def test_an_absurd_point_has_no_likelihood_and_no_prediction(name, value):
    predictor = Predictor(Model(), ["Gamma_Z"])
    assert log_likelihood(predictor, name, [value, 91.0]).tolist() == [-np.inf, 0]
    assert np.isnan(predictor.evaluate({name: value})["Gamma_Z"])


def test_wide_priors_meet_no_unexplained_nan():
    rng = np.random.default_rng(2)
    highest = {"mZ": 300, "mH": 1e4, "mt": 3000, "alpha_s": 1, "dalpha_had5": 1}
    points = {name: rng.uniform(0, high, 50_000) for name, high in highest.items()}
    found = Predictor(Model(), ["mW", "Gamma_W", "AFB_b", "R_l", "BR_W_l"]).evaluate(points)
    predicted = found["mW"] > 0
    assert 0.05 < predicted.mean() < 0.95
    assert all(np.isfinite(values[predicted]).all() for values in found.values())


def test_only_a_measured_higgs_rate_confines_mH():
    names, masses = ["mW", "mu_ggF_ZZ"], [119.0, 120.0, 130.0, 131.0]
    stored, measured = (Predictor(Model(), names, measured=names[:k]) for k in (1, 2))
    assert log_likelihood(stored, "mH", masses).tolist() == [0, 0, 0, 0]
    assert log_likelihood(measured, "mH", masses).tolist() == [-np.inf, 0, 0, -np.inf]
    rates = stored.evaluate({"mH": masses})["mu_ggF_ZZ"]
    assert rates == pytest.approx([np.nan, 1, 1, np.nan], nan_ok=True)


def test_other_quantities_and_rows_use_the_same_code():
    oblique = load_model([ModelSource("oblique")])
    one, other = (Predictor(oblique, names) for names in (["mW"], ["Gamma_H", "gV_b", "mW"]))
    assert one.rows["mW"] != other.rows["mW"]
    assert {each.code for each in one.stages} <= {each.code for each in other.stages}
