"""The fit to GRIFFIN's output."""

import csv
import runpy

import numpy as np
import pytest

import ewfit
from ewfit.physics.model import Model
from ewfit.physics.scenario import shipped_scenario
from ewfit.physics.standard_model.electroweak import Electroweak
from ewfit.physics.standard_model.griffin import coefficients
from ewfit.physics.standard_model.griffin.formulas import beyond_box, griffin
from ewfit.physics.standard_model.griffin.terms import HIGH, LOW, Polynomials
from ewfit.physics.standard_model.parameters import Inputs
from ewfit.physics.standard_model.scheme import TODAY
from ewfit.physics.theory import Theory
from ewfit.prediction.predictions import full_point, predictions
from ewfit.prediction.predictor import Predictor
from tools import fit_griffin
from validation.formulas import left_out_rows

GRIFFIN = Theory(formulas="griffin")


def at(values, theory=GRIFFIN, names=Electroweak._fields, scenarios=()):
    model = Model(map(shipped_scenario, scenarios), values, theory=theory)
    return predictions(model, full_point(model, values), names)


def test_points_left_out_of_the_fit_meet_the_targets():
    (comparison,) = left_out_rows()
    assert len(comparison.rows) == 8
    assert [row.cells for row in comparison.rows if not row.passed] == []


@pytest.mark.parametrize("name", Inputs._fields)
@pytest.mark.parametrize(("end", "outward"), [(LOW, -1), (HIGH, 1)])
def test_beyond_the_box_it_follows_the_published_formulas_without_a_step(name, end, outward):
    edge = getattr(end, name)
    inside, outside = (at({name: edge * (1 + step * outward)}) for step in (-1e-12, 1e-12))
    assert outside == pytest.approx(inside, rel=1e-9)
    far = {name: 1000.0 if (name, outward) == ("mH", 1) else edge * (1 + 0.01 * outward)}
    ours, published, published_edge = at(far), at(far, Theory()), at({name: edge}, Theory())
    for each in Polynomials._fields:
        change = published[each] - published_edge[each]
        assert ours[each] - inside[each] == pytest.approx(change, abs=1e-9)


@pytest.mark.parametrize("formulas", ["published", "griffin"])
def test_a_point_does_not_depend_on_its_neighbours_in_a_block(formulas):
    """What is zero inside a range is skipped unless some point of the block needs it."""
    theory = Theory(formulas=formulas)
    masses = np.full(400, 125.0)
    masses[[130, 131]] = 600.0, 15.0
    found = Predictor(Model(theory=theory), ["Gamma_Z"]).evaluate({"mH": masses})["Gamma_Z"]
    assert len(set(found[masses == 125])) == 1
    expected = [at({"mH": mass}, theory)["Gamma_Z"] for mass in masses[129:132]]
    assert found[129:132] == pytest.approx(expected, rel=1e-13)


@pytest.mark.parametrize("point", [TODAY, LOW, HIGH, Inputs(91.0, 500.0, 150.0, 0.1, 0.024)])
def test_the_mW_scheme_inverts_it(point):
    values = point._asdict()
    first = at(values)
    dalpha = values.pop("dalpha_had5")
    theory = Theory(formulas="griffin", scheme="mW")
    second = at(values | {"mW": first["mW"]}, theory, ["dalpha_had5", "sin2_l"])
    assert second == pytest.approx({"dalpha_had5": dalpha, "sin2_l": first["sin2_l"]}, abs=1e-9)


def test_new_physics_is_added_to_it():
    def effect(theory):
        after, before = (at({"T": T}, theory, scenarios=["oblique"]) for T in (0.1, 0.0))
        assert before == pytest.approx(at({}, theory), rel=1e-13)
        return [after[name] - before[name] for name in ("mW", "sin2_l", "Gamma_Z")]

    # The two differ by 2e-4 in the angle, about which the shifts are expanded.
    assert effect(GRIFFIN) == pytest.approx(effect(Theory()), rel=1e-3)


def test_a_prediction_names_its_formulas_and_credits_them():
    found = ewfit.predict(overrides=["theory.formulas=griffin"])
    assert found.to_json()["theory"]["formulas"] == "griffin"
    assert "2211.16272" in found.quantities["R_b"].reference
    assert "2211.16272" not in ewfit.predict().quantities["R_b"].reference


def test_the_script_recovers_the_coefficients_from_a_table_made_with_them(tmp_path, capsys):
    points = np.random.default_rng(1).uniform(LOW, HIGH, (100, 5))
    with (tmp_path / "table.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["region", *Inputs._fields, *Polynomials._fields])
        for point in map(Inputs._make, points.tolist()):
            log_mH = np.log(point.mH)
            fitted = griffin(point, log_mH, beyond_box(point, log_mH))._asdict()
            writer.writerow(["wide", *point, *map(fitted.get, Polynomials._fields)])
    fit_griffin.main([str(tmp_path / "table.csv"), "--output", str(tmp_path / "made.py")])
    made = runpy.run_path(str(tmp_path / "made.py"))
    for name in map(str.upper, Polynomials._fields):
        assert np.allclose(made[name], getattr(coefficients, name), rtol=1e-9, atol=1e-10)
    assert "Gamma_b" in capsys.readouterr().out
