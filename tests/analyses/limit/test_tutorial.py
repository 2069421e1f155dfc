import csv
import runpy
from pathlib import Path

import pytest
from pytest import approx

import ewfit

ROOT = Path(__file__).parents[3]


@pytest.mark.slow
def test_the_tutorial_finds_what_it_says_and_what_the_smeft_does(run_cli):
    follow = runpy.run_path(str(ROOT / "tests" / "test_manual.py"))["follow"]
    variables = follow(ROOT / "docs" / "tutorial-limit.md", run_cli)
    assert variables["excess"][0] == approx(130, abs=0.5)
    assert Path("lepton.png").stat().st_size

    # Matching gives phil1 = -phil3 = y^2 / (4 M^2), in TeV^-2 (arXiv:1711.10391).
    smeft = ewfit.likelihood("sm_by_flavour", ["fit.model=smeft"])
    excess = smeft.chi2({"phil1_33": 0.25, "phil3_33": -0.25}) - smeft.chi2_sm
    assert variables["excess"][0] == approx(excess, rel=1e-6)

    rows = list(csv.DictReader(Path("lepton.csv").read_text().splitlines()))
    assert len(rows) == 6
    for row in rows:
        # Only y / M matters.
        assert float(row["Observed high"]) == approx(0.38 * float(row["M [GeV]"]) / 1000, rel=0.01)
        assert float(row["FCC-ee 2025 high"]) < float(row["Expected upper, -2 sd"])
