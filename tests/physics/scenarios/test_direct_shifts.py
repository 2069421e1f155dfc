"""Shifts of the observables themselves, from `model = direct` and from a plug-in."""

import math

import numpy as np
import pytest
from pytest import approx

import ewfit
from ewfit.physics.effects.direct_shifts import MOVED

PLUGIN = """\
from ewfit.physics.effects.direct_shifts import DirectShifts
from ewfit import Parameter, Shifts

parameters = [Parameter("x", default=0.0)]

def direct_shifts(p, sm):
    return DirectShifts(mW=0.01 * p.x, sin2_l=-1e-4 * p.x)
"""


@pytest.fixture(scope="module")
def standard():
    return ewfit.predict({}, "direct")


def test_no_shift_is_the_standard_model(standard):
    sm = ewfit.predict()
    assert dict(standard) == approx({name: sm[name] for name in standard}, rel=1e-14)


@pytest.mark.parametrize("name", MOVED)
def test_a_shift_moves_exactly_what_is_listed(standard, name):
    found = ewfit.predict({f"shift_{name}": 1e-3}, "direct")
    assert found[name] - standard[name] == approx(1e-3, rel=1e-9)
    assert {each for each in found if found[each] != standard[each]} == set(MOVED[name])
    assert found.quantities[f"shift_{name}"].description == f"Moves {', '.join(MOVED[name])}"


def test_the_definitions_still_hold(standard):
    shifts = {"sin2_l": 2e-3, "sin2_b": 0.01, "Gamma_Z": 0.01, "sigma_had": 0.2, "R_l": -0.1}
    o = ewfit.predict({f"shift_{name}": x for name, x in shifts.items()}, "direct")
    ratio = 1 - 4 * o["sin2_l"]
    assert o["A_tau"] == approx(2 * ratio / (1 + ratio**2), rel=1e-12)
    for f in ("l", "mu", "tau", "u", "s", "c", "b"):
        assert o[f"AFB_{f}"] == approx(0.75 * o["A_e"] * o[f"A_{f}"], rel=1e-12)
    assert o["R_e"] == approx(o["Gamma_had"] / o["Gamma_e"], rel=1e-12)
    parts = ("had", "inv", "e", "mu", "tau")
    assert o["Gamma_Z"] == approx(math.fsum(o[f"Gamma_{each}"] for each in parts), rel=1e-12)
    peak = [
        x["sigma_had"] * x["Gamma_Z"] ** 2 / x["Gamma_e"] / x["Gamma_had"] for x in (o, standard)
    ]
    assert peak[0] == approx(peak[1], rel=1e-12)


def test_it_adds_to_another_model_and_refuses_what_it_cannot_know():
    alone = ewfit.predict({"T": 0.1}, "oblique")
    both = ewfit.predict({"T": 0.1, "shift_mW": 0.02}, ["oblique", "direct"])
    assert (both["mW"] - 0.02, both["A_l"]) == approx((alone["mW"], alone["A_l"]), rel=1e-13)
    assert "QW_Cs" in alone and "QW_Cs" not in both
    with pytest.raises(ewfit.InputError, match="not defined in the mW scheme"):
        ewfit.predict({}, "direct", overrides=["theory.scheme=mW"])


def test_a_plugin_may_have_direct_shifts_alone_or_beside_shifts(tmp_path):
    (alone := tmp_path / "alone.py").write_text(PLUGIN)
    (both := tmp_path / "both.py").write_text(
        PLUGIN + "def shifts(p, sm): return Shifts(T=p.x / 9)"
    )
    same = {"shift_mW": 0.02, "shift_sin2_l": -2e-4}
    assert dict(ewfit.predict({"x": 2}, alone)) == approx(dict(ewfit.predict(same, "direct")))
    expected = ewfit.predict(same | {"T": 2 / 9}, ["direct", "oblique"])
    compiled = ewfit.predict({"x": np.array([2.0])}, both)
    assert {name: x[0] for name, x in compiled.items()} == approx(dict(expected), rel=1e-12)


def test_a_misspelt_field_is_named(tmp_path):
    (file := tmp_path / "slip.py").write_text(PLUGIN.replace("mW=", "MW="))
    with pytest.raises(ewfit.InputError, match=r"slip.py:7: unknown field of DirectShifts 'MW'"):
        ewfit.predict({}, file)
