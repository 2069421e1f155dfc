"""An average of several files: weights, the error by source, and what it refuses to write."""

import math
from pathlib import Path

import pytest
from pytest import approx

import ewfit

FILES = {
    "mW.yaml": "[{observable: mW, value: 80.36, error: 0.003, shared_errors: {pdf: 0.004}}]",
    "b.yaml": "[{observable: mW, value: 80.37, error: 0.006, shared_errors: {PDF: 0.004}},"
    " {observable: mW.old, value: 80.5, error: 0.01}]",
    "angle.yaml": "[{observable: sin2_l, value: 0.2315, error: 3e-4, shared_errors: {pdf: 2e-4}}]",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, rows in FILES.items():
        Path(name).write_text(f"measurements: {rows}")


def test_weights_and_sources_are_those_of_the_closed_form(run_cli):
    """A shared error of one size drops out of the weights, and passes into the average whole."""
    words = "mW.yaml", "b.yaml", "mW", "--exclude", "old", "--common-systematic", "0.001"
    found = run_cli("average", *words, "--json", "-o", "out.yaml", "--write", "weighted").json()
    weights = {each["name"]: each["weight"] for each in found["measurements"]}
    assert weights == approx({"mW.mW": 0.8, "mW.b": 0.2})
    own = math.hypot(0.8 * 0.003, 0.2 * 0.006)
    sources = {"own errors": own, "pdf": 0.004, "common systematic": 0.001}
    assert found["error_sources"] == approx(sources)
    assert found["weighted"]["mean"] == approx(80.362)
    assert found["weighted"]["sd"] == approx(math.hypot(*sources.values()))
    assert ewfit.read_data("out.yaml").measurements[0].shared_errors == (("pdf", 0.004),)
    shown = run_cli("average", *words).stdout
    assert "80.0" in shown and "own errors" in shown


def test_shipped_sets_are_averaged_together():
    found = ewfit.average(["Gamma_inv_atlas", "Gamma_inv_cms"])
    variances = 2**2 + 12**2, 3**2 + 16**2
    assert found.weighted.mean == approx(
        (0.506 * variances[1] + 0.523 * variances[0]) / sum(variances)
    )


def test_an_average_that_would_drop_a_correlation_is_not_written(run_cli):
    words = "average", "mW.yaml", "b.yaml", "angle.yaml", "mW", "--exclude", "mW.old"
    assert run_cli(*words).status == 0
    outcome = run_cli(*words, "-o", "out.yaml")
    assert outcome.status == 2 and "correlated with sin2_l" in outcome.stderr
    assert not Path("out.yaml").exists()
    assert run_cli(*words, "-o", "out.yaml", "--exclude", "sin2_l").status == 0
    with pytest.raises(ewfit.InputError, match="would drop that correlation"):
        ewfit.average(["lep_lineshape_2020_5par", "mZ_lhcb"], "mZ").to_data("weighted")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["mW_pdg_2026", "mW_lep"], "counted twice"),
        (["b.yaml", "./b.yaml"], "given twice"),
        (["mW_lep", "mW_lhbc"], "did you mean 'mW_lhcb'"),
        (["mW_lep", "missing.yaml"], "not a file that exists"),
        (["b.yaml", "--exclude", "mW.olf"], "did you mean 'mW.old'"),
        (["b.yaml", "--exclude", "mW"], "every measurement is excluded"),
    ],
)
def test_bad_combinations_are_refused(run_cli, words, message):
    outcome = run_cli("average", *words)
    assert outcome.status == 2 and message in outcome.stderr, outcome.stderr
