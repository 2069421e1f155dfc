"""Several fits in one table."""

import csv
import io
import json

import pytest

from ewfit import Result


@pytest.fixture(scope="module")
def files(short_fit):
    before = short_fit("sm")
    after = short_fit("sm", "measurements.mW=80.4330 +- 0.0090")
    return before, after


def test_each_fit_has_a_column_and_each_measurement_names_its_fit(run_cli, files):
    paths = list(map(str, files))
    words = ["summary", *paths, "--label", "Before", "--label", "After & more"]
    rows = list(csv.DictReader(io.StringIO(run_cli(*words, "--csv").stdout)))
    masses = [row for row in rows if row["Quantity"] == "mW"]
    assert [(row["Measurement"], row["Used by"]) for row in masses] == [
        ("80.3625", "Before"),
        ("80.433", "After & more"),
    ]
    for label, result in zip(("Before", "After & more"), files, strict=True):
        assert float(masses[0][label]) == pytest.approx(
            Result.open(result).draws("mW").mean(), abs=1e-8
        )
    assert "ln evidence" not in [row["Quantity"] for row in rows]

    latex = run_cli(*words, "--latex").stdout
    assert r"80.4330 \pm 0.0090" in latex
    assert r"After \& more" in latex
    assert list(json.loads(run_cli(*words, "--json").stdout)["fits"]) == ["Before", "After & more"]
