"""Single heavy fields, against the concrete models and against their own coefficients."""

import math

import pytest
from pytest import approx

import ewfit
from ewfit.errors import EwfitWarning, InputError
from ewfit.inputs.config.editable import load_problem
from ewfit.physics.effects.context import VEV
from ewfit.physics.eft.fields import FIELDS, matched
from ewfit.physics.eft.running import SCALES
from ewfit.physics.eft.warsaw import NAMES


def at_mass(field, generation=None, mass=1e3):
    return dict(zip(NAMES, matched(FIELDS[field], generation)[SCALES.index(mass)], strict=True))


def predict(field, M, g, *edits):
    return ewfit.predict(
        {"M": M, "g": g}, "particle", overrides=[f"particle.field={field}", *edits]
    )


def test_xi_is_the_real_triplet():
    values = {name: x * 0.25 for name, x in at_mass("Xi").items()}
    triplet = ewfit.predict({"v_real": 0.5 * VEV**2 / 2000}, "triplet")
    assert ewfit.predict(values, "smeft")["mW"] == approx(triplet["mW"], rel=1e-7)


def test_the_top_partner_moves_mW_by_29_and_21_MeV():
    standard = ewfit.predict()["mW"]
    found = [predict("U", 2000, 1, f"particle.order={o}")["mW"] for o in ("tree", "one_loop")]
    assert [1000 * (each - standard) for each in found] == approx([29, 21], abs=0.5)


@pytest.mark.parametrize(("field", "generation"), [("B", None), ("W", None), ("T2", 2), ("E", 1)])
def test_a_field_is_its_coefficients_at_its_mass(field, generation):
    values = {name: x * 0.7**2 / 5**2 for name, x in at_mass(field, generation, 5e3).items()}
    smeft = ewfit.predict(values, "smeft", overrides=["smeft.scale=5000"])
    particle = predict(field, 5000, 0.7, f"particle.generation={generation or 'all'}")
    assert dict(particle) == approx(dict(smeft), rel=1e-9)


def test_yukawa_terms_take_the_running_coupling():
    assert [at_mass("U", 3, M)["uphi_33"] for M in (1e3, 1e4)] == approx([0.432, 0.3945], abs=5e-4)


@pytest.mark.parametrize(("M", "g"), [(150, 0.1), (1e5, 13)])
def test_predictions_are_marked_where_the_expansion_fails(M, g):
    with pytest.warns(EwfitWarning, match="expansion of model particle fails"):
        assert "mW" in predict("N", M, g).extrapolated


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        (["particle.field=omega4"], "particle.field.*omega4"),
        (["particle.field=S", "particle.generation=1"], "no generation to choose"),
        (["particle.generation=all"], "choose 1, 2 or 3"),
        (["parameters.M=2"], "unsupported"),
        (["parameters.M="], "depends on M"),
    ],
)
def test_slips_are_refused(edits, words):
    with pytest.raises(InputError, match=words):
        load_problem("particle", edits)


@pytest.mark.filterwarnings("ignore")
def test_a_light_field_has_no_prediction_for_lep2():
    found = [predict("B", M, 0.01)["sigma_mumu_188.6GeV"] for M in (200, 400)]
    assert [math.isnan(each) for each in found] == [True, False]


def test_a_fit_says_where_the_expansion_fails(short_fit):
    summary = ewfit.Result.open(short_fit("particle", "parameters.M=200")).summary
    assert summary.outside_range["300 < M < 1e+06"] == 1
    assert any("the expansion fails" in each for each in summary.warnings)
