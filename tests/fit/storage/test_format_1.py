"""A file of format 1, which every later version must read whole. Never write it again.

It is a fit to invented data, with one of each kind of entry. The plug-in's `x` is seen only by
twice_x = 1 ± 0.2, and `mH` hardly by anything but its own measurement, so both are known exactly.
That measurement is named after a shipped set, whose value it does not have.
"""

import hashlib
import json
import math
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray
from pytest import approx

import ewfit
from ewfit.physics.options import option_names
from ewfit.physics.theory import Theory
from ewfit.stats.chains import Lengths

ROOT = Path(__file__).parents[3]
FILE = ROOT / "tests" / "fixtures" / "result-format-1.h5"


def document(name, path=FILE):
    with h5py.File(path) as file:
        return json.loads(file["ewfit"][name][()])


def assert_holds(found, stored):
    """All that is stored is found. A later version may add fields."""
    if isinstance(stored, dict):
        for key, each in stored.items():
            assert_holds(found[key], each)
    elif isinstance(stored, list):
        for pair in zip(found, stored, strict=True):
            assert_holds(*pair)
    else:
        assert found == (None if stored in ("nan", "inf", "-inf") else stored)


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """Writes the plug-in's file, with a comment that it did not have. Gives the flag for it."""
    monkeypatch.chdir(tmp_path)
    text = document("problem")["models"][1]["text"]
    Path("slope.py").write_text(f"# Found again.\n{text}", encoding="utf-8")
    return "--plugin", "slope.py"


def test_the_file_is_the_one_that_defines_the_format():
    digest = "f14fec57d1cc33b17577a0675e70185d5807b6c9eba2a68af3a6d31a11b24573"
    assert hashlib.sha256(FILE.read_bytes()).hexdigest() == digest


def test_its_problem():
    result = ewfit.Result.open(FILE)
    problem, data = result.problem, result.problem.data
    assert (problem.name, problem.title) == ("format-1", "Format 1: invented data, ± and Γ")
    assert [each.name for each in problem.models] == ["oblique", "slope.py"]
    assert "def twice_x" in problem.models[1].text
    assert problem.priors == {
        "mH": ewfit.LogFlat(120, 130),
        "mt": ewfit.Flat(150, 200),
        "alpha_s": ewfit.Gaussian(0.118, 0.001, low=0.11, high=1),
        ("S", "T"): ewfit.CorrelatedGaussian([0, 0], [0.1, 0.1], [[1, 0.5], [0.5, 1]]),
        "x": ewfit.Flat(-5, 5),
        "theory_mW": ewfit.Gaussian(0, 0.004),
    }
    assert problem.fixed == document("problem")["fixed"] | {"scale": math.inf}
    assert (problem.method, problem.observables) == ("gibbs", ("sin2_b",))
    assert (problem.theory.R_l, problem.options, problem.warnings) == ("averaged", {}, ())
    assert (problem.lengths, problem.seed, result.seed) == (Lengths(2, 400, 20, 20), 1, 1)
    assert "mW.a/b = 80.37 +- 0.01" in problem.config_text

    for found, stored in zip(data, document("measurements")["measurements"], strict=True):
        assert_holds(vars(found), stored)
    assert data.correlated_pairs == {("A_e.é", "A_mu"): 0.038}
    for stored in document("quantities"):
        bounds = stored.pop("range") or ("-inf", "inf")
        assert result.bounds(stored["name"]) == tuple(map(float, bounds))
        assert_holds(vars(result.quantity(stored["name"])), stored)


def test_its_draws_are_those_that_xarray_reads():
    result = ewfit.Result.open(FILE)
    with xarray.open_datatree(FILE) as tree:
        assert result.names == tuple(tree["posterior"].data_vars)
        for name in result.names:
            assert np.array_equal(result.draws(name), tree["posterior"][name])
            assert np.array_equal(result.burn_in(name), tree["warmup_posterior"][name])
        for name, stored in zip(result.statistics, tree["sample_stats"].values(), strict=True):
            assert np.array_equal(result.statistic(name), stored)
    assert result.statistics[0] == "variance_factor.mW.a/b"
    assert (result.draws("x").mean(), result.draws("x").std()) == approx((0.5, 0.1), abs=0.01)


def test_its_summary_needs_no_plugin(run_cli):
    assert_holds(run_cli("summary", FILE, "--json").json(), document("summary"))
    tables = run_cli("summary", FILE, "--table", "all")
    assert (tables.status, "124.50 ± 0.11" in tables.stdout) == (0, True)
    assert run_cli("plot", "plane", FILE, "-q", "mt", "-q", "x", "-o", "plane.svg").status == 0


def test_a_refit_asks_for_the_plugin(run_cli):
    outcome = run_cli("indirect", FILE)
    assert (outcome.status, "needs the plug-in slope.py" in outcome.stderr) == (2, True)


def test_profiles_rest_on_the_stored_measurements(run_cli, plugin):
    found = run_cli("profile", FILE, "x", "--json", *plugin).json()
    assert found["interval68"] == [approx([0.4, 0.6], abs=1e-3)]
    found = run_cli("profile", FILE, "mH", "--json", *plugin).json()
    assert found["best"] == approx(124.5, abs=0.002)


def layout(path):
    """Every name in a file and in its documents."""

    def keys(entry):
        if isinstance(entry, dict):
            return {key: keys(each) for key, each in entry.items()}
        return keys(entry[0]) if isinstance(entry, list) and entry else None

    with h5py.File(path) as file:
        found = {"/": sorted(file.attrs)}
        file.visititems(lambda name, each: found.update({name: sorted(each.attrs)}))
        names = set(file["ewfit"]) - {"config"}
    return found, {name: keys(document(name, path)) for name in names}


@pytest.mark.filterwarnings("error::RuntimeWarning")  # its plug-in has a scale at infinity
def test_a_new_file_has_the_layout_that_the_manual_defines(plugin):
    ewfit.run(ewfit.Result.open(FILE, plugin="slope.py").problem, "again.h5")
    (datasets, documents), (old_datasets, _) = layout("again.h5"), layout(FILE)
    assert set(datasets) - set(old_datasets) == {"sample_stats/total_log_likelihood"}
    assert set(old_datasets) - set(datasets) == {"sample_stats/log_likelihood"}
    problem, data = documents["problem"], documents["measurements"]
    keys = {*problem, *problem["models"], *data, *data["measurements"], *documents["quantities"]}
    manual = (ROOT / "docs" / "result-file.md").read_text(encoding="utf-8")
    # The options of the theory are those of the config.
    assert {key for key in keys if f"`{key}`" not in manual} <= set(option_names(Theory))
    new, old = (document("summary", path)["ln_evidence"] for path in ("again.h5", FILE))
    assert new["value"] == approx(old["value"], abs=0.02)


@pytest.mark.slow
def test_later_commands_need_no_shipped_data_or_config(run_process, plugin, tmp_path):
    shutil.copytree(ROOT / "ewfit", tmp_path / "site" / "ewfit")
    env = {"PYTHONPATH": str(tmp_path / "site")}
    assert run_process("sm.cfg", env=env).status == 2

    entries = run_process("indirect", FILE, "--json", *plugin, env=env).json()["indirect"]
    # Without its measurement, twice_x is flat from -10 to 10.
    assert entries["twice_x"]["sd"] == approx(20 / math.sqrt(12), rel=0.05)
    assert entries["mH"]["value"] == 124.5
    shutil.copy(FILE, "copy.h5")
    models = run_process("compare", FILE, "copy.h5", "--json", *plugin, env=env).json()["models"]
    assert models[1]["ln_bayes_factor"]["value"] == 0
    report = run_process("report", FILE, "-o", "paper", *plugin, env=env)
    assert report.status == 0, report.stderr
    assert "Format 1" in (tmp_path / "paper" / "index.html").read_text(encoding="utf-8")
