"""The excluded masses of heavy fields."""

import pytest
from pytest import approx

import ewfit
from ewfit.analyses.reach.masses import reach
from ewfit.inputs.config.editable import load_problem
from ewfit.report.tables.reach import reach_table
from validation.smeft import mass_rows


def test_masses_agree_with_independent_fits():
    assert [row.cells for row in mass_rows() if not row.passed] == []


def test_the_command_gives_a_row_for_each_field_and_generation(run_cli, tmp_path):
    words = "reach", "smeft_generations", "--coupling", "0.5", "--json", "-o", "reach.svg"
    rows = {(r["field"], r["generation"]): r for r in run_cli(*words).json()["reach"]}
    assert len(rows) == 14 * 3 + 19
    assert rows["S2", None]["mass"] is None
    assert "expansion fails" in rows["S2", None]["remark"]
    assert (tmp_path / "reach.svg").is_file()

    likelihood = ewfit.likelihood("particle")
    chi2 = likelihood.chi2({"M": rows["N", 3]["mass"], "g": [0.5, 0]})
    assert chi2[0] - chi2[1] == approx(3.8415, abs=2e-3)


def test_data_for_alike_leptons_are_left_out_for_a_field_that_parts_them():
    found = reach("sm")
    rows, kept = (
        found.by_field(),
        reach("sm", overrides=["data.assume_universality=yes"]).by_field(),
    )
    assert "R_l" in rows["E", 1][0].left_out
    without = reach(load_problem("sm").without(rows["E", 1][0].left_out)).by_field()
    assert rows["E", 1][0].mass == approx(without["E", 1][0].mass)
    assert rows["E", 1][0].mass != approx(kept["E", 1][0].mass, rel=0.01)
    assert rows["Xi", None] == kept["Xi", None]
    header, singlet = reach_table(found).to_csv().splitlines()[:2]
    assert "sm [GeV]" in header
    assert f"{rows['S', None][0].mass:.12g}" in singlet
    assert "tells e, mu and tau apart" in " ".join(reach_table(found).notes)


@pytest.mark.parametrize("coupling", ["0", "13", "nan"])
def test_a_coupling_past_4_pi_is_refused(run_cli, coupling):
    outcome = run_cli("reach", "sm", "--coupling", coupling)
    assert (outcome.status, "4 pi" in outcome.stderr) == (2, True)
