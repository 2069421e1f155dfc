"""The scenarios for theory errors, and the formulas that they bring."""

import math

import numpy as np
import pytest

import ewfit
from ewfit.errors import InputError
from ewfit.inputs.config.editable import load_problem
from ewfit.inputs.data import Data
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.projections.extraction import with_extraction_errors
from ewfit.physics.standard_model.theory_errors import THEORY_SCENARIOS

pytestmark = pytest.mark.filterwarnings("ignore:.*theory errors")


@pytest.mark.parametrize(
    ("settings", "formulas"),
    [
        ([], "published"),
        (["theory.errors=future"], "published"),
        (["theory.errors=conservative"], "griffin"),
        (["theory.errors=Aggressive"], "griffin"),
        (["theory.errors=aggressive", "theory.formulas=published"], "published"),
    ],
)
def test_small_errors_bring_griffin_unless_the_formulas_are_stated(settings, formulas):
    assert load_problem("sm", settings).theory.formulas == formulas
    assert ewfit.predict(overrides=settings).theory.formulas == formulas


def test_a_misspelt_scenario_is_refused_in_predict():
    with pytest.raises(InputError, match="conservative"):
        ewfit.predict(overrides=["theory.errors=conservativ"])


def test_recalled_and_borrowed_errors_are_stored_with_the_fit():
    problem = load_problem("sm", ["theory.errors=conservative"])
    assert problem.priors["theory_sin2_l"].sd == pytest.approx(7e-6)
    assert problem.priors["theory_sin2_b"].sd == pytest.approx(5e-5)
    borrowed, recalled = problem.warnings
    assert "today's" in borrowed and "theory_sin2_b" in borrowed
    assert "recalled" in recalled and "theory_mW" in recalled


def test_what_a_collider_measures_is_never_without_an_error():
    future = THEORY_SCENARIOS["future"]
    assert "theory_R_c" not in future.widths()[0] and future.widths()[1] == []
    widths, (note,) = future.widths(["R_c", "R_e", "mt"])
    assert (widths["theory_R_c"], widths["theory_R_l"]) == (5e-5, 0.0015)
    assert "theory_R_c" in note and "theory_sigma_had" not in widths
    assert THEORY_SCENARIOS["none"].widths(["R_c"]) == ({}, [])


def test_extraction_errors_add_to_the_covariance_and_leptons_share_theirs():
    errors = {"R_e": 3e-4, "R_mu": 1e-4, "R_b": 1e-5, "mW": 1e-3}
    correlation = np.eye(4)
    correlation[0, 2] = correlation[2, 0] = 0.5
    data = Data.from_matrix([Measurement(n, 1.0, e, e) for n, e in errors.items()], correlation)
    found = with_extraction_errors(data, THEORY_SCENARIOS["conservative"])
    sizes = np.array([each.error for each in found])
    covariance = found.correlation * np.outer(sizes, sizes)
    assert sizes == pytest.approx([5e-4, math.hypot(1e-4, 4e-4), math.hypot(1e-5, 4.4e-5), 1e-3])
    assert covariance[0, 1:] == pytest.approx([4e-4**2, 0.5 * 3e-4 * 1e-5, 0.0], abs=1e-20)
    assert with_extraction_errors(data, THEORY_SCENARIOS["future"]) == data
