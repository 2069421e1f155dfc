"""The comparisons of docs/validation.md."""

import re

import pytest

from validation import calibration, evidences, formulas, published
from validation.__main__ import PAGE, SECTIONS, main
from validation.common import ROOT, Comparison, Row

QUICK_FITS = ("sm", "st", "neutrinos_lep2020")


def slow_unless(is_quick, *values):
    return pytest.param(*values, marks=() if is_quick else pytest.mark.slow)


def failures(rows):
    rows = list(rows)
    assert rows
    return Comparison([], rows).failures


@pytest.mark.parametrize("section", ["griffin", "hepfit", "flavio"])
def test_predictions(section):
    assert failures(row for table in SECTIONS[section]() for row in table.rows) == []


@pytest.mark.parametrize("config", [slow_unless(c in QUICK_FITS, c) for c in published.FITS])
def test_published_fits(config):
    assert failures(published.compare_fit(config).rows) == []


@pytest.mark.parametrize("name", [slow_unless("conservative" in n, n) for n in formulas.PROJECTED])
def test_projected_errors_of_s_and_t(name):
    assert failures([formulas.projected_row(name, draws=5000)]) == []


def test_a_fit_with_the_other_definition_of_R_l_fails():
    rows = published.compare_fit("sm", "theory.R_l=averaged", "sampler.draws=2000").rows
    assert any("χ²_min" in row for row in failures(rows))


def test_evidence_against_a_closed_form():
    assert failures([next(evidences.exact_rows())]) == []


@pytest.mark.slow
def test_all_evidences_with_an_exact_reference():
    assert failures([*evidences.exact_rows(), evidences.scatter_row()]) == []


@pytest.mark.slow
@pytest.mark.parametrize("config", evidences.NESTED)
def test_evidence_against_nested_sampling(config):
    assert failures([evidences.nested_row(config)]) == []


@pytest.mark.slow
@pytest.mark.parametrize("method", calibration.METHODS)
@pytest.mark.parametrize("config", calibration.CONFIGS)
def test_calibration(config, method):
    assert failures([calibration.calibration_row(config, method, calibration.TOYS)]) == []


@pytest.mark.parametrize(("width", "passes"), [(1.0, True), (0.6, False)])
def test_calibration_of_a_small_fit_sees_errors_that_are_too_small(width, passes):
    def sampler(problem):
        points = calibration.fitted(problem)
        return points.mean(axis=0) + width * (points - points.mean(axis=0))

    small = [*evidences.FIXED_INPUTS, "theory.errors=none"]
    problem = calibration.short_problem("stu", "auto", *small)
    assert calibration.calibrate(problem, 60, sampler).passed == passes


def test_the_page_has_every_section_and_no_failure():
    page = PAGE.read_text(encoding="utf-8")
    for name in SECTIONS:
        assert re.search(rf"<!-- {name} -->\n.*\| ok \|.*<!-- end of {name} -->", page, re.DOTALL)
    assert "FAILS" not in page
    assert re.findall(r"^### `(\w+)\.cfg`", page, re.MULTILINE) == list(published.FITS)
    assert all((ROOT / "configs" / f"{config}.cfg").is_file() for config in published.FITS)


def test_the_tables_of_predictions_are_current(tmp_path):
    assert main(["griffin", "left_out_rows", "flavio", "-o", str(tmp_path / "page.md")]) == 0
    assert (tmp_path / "page.md").read_bytes() == PAGE.read_bytes()


def test_a_failing_row_is_marked_and_fails_the_command(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(SECTIONS, "flavio", lambda: [Comparison(["x"], [Row(["far"], False)])])
    assert main(["flavio", "-o", str(tmp_path / "page.md")]) == 1
    assert "| far | **FAILS** |" in (tmp_path / "page.md").read_text(encoding="utf-8")
    assert "flavio: 0 of 1 checks pass" in capsys.readouterr().out
