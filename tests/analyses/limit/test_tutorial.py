import csv
import runpy
from pathlib import Path

import pytest
from pytest import approx

import ewfit

ROOT = Path(__file__).parents[3]


@pytest.mark.slow
def test_the_tutorial_finds_what_it_says_and_what_the_shipped_model_does(run_cli):
    follow = runpy.run_path(str(ROOT / "tests" / "test_manual.py"))["follow"]
    variables = follow(ROOT / "docs" / "tutorial-limit.md", run_cli)
    assert variables["excess"][0] == approx(130, abs=0.5)
    assert Path("lepton.png").stat().st_size

    shipped = ewfit.limit(
        "particle", "g", "M=1000", method="cls", overrides=["particle.order=tree"]
    )
    ((_, upper),) = shipped.limits[0].intervals
    assert upper == approx(0.38, abs=0.005)
    rows = list(csv.DictReader(Path("lepton.csv").read_text().splitlines()))
    assert len(rows) == 6
    for row in rows:
        # Only y / M matters.
        assert float(row["Observed high"]) == approx(upper * float(row["M [GeV]"]) / 1000, rel=0.01)
        assert float(row["FCC-ee 2025 high"]) < float(row["Expected upper, -2 sd"])
