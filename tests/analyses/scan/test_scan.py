"""Scans, against a posterior that is known in closed form."""

import csv
import io
import math

import matplotlib.pyplot as plt
import numpy as np
import pytest

import ewfit
from ewfit.errors import InputError
from ewfit.inputs.config.editable import load_problem
from ewfit.inputs.config.grid import make_axis

# A flat prior and one Gaussian measurement of the parameter, and one of a parameter that is fixed.
CONFIG = """
[parameters]
mt = flat(150, 200)
mH = 125
[theory]
errors = none
[measurements]
mt = 172 +- 1
mH = 125 +- 2
[sampler]
draws = 2000
burn_in = 200
seed = 1
"""
GRID = ("parameters.mH=linspace(121, 127, 4)", "measurements.mt={170, 175} +- 0.5")


@pytest.fixture
def config(tmp_path):
    path = tmp_path / "top.cfg"
    path.write_text(CONFIG)
    return path


@pytest.mark.parametrize(
    ("written", "values", "texts"),
    [
        ("1, 2.5,−3", (1, 2.5, -3), None),
        ("linspace(-0.3, 0.3, 7)", (-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3), None),
        ("0, geomspace(1e1, 1e3, 3)", (0, 10, 100, 1000), None),
        ("flat(-1, 1), 0", ("flat(-1, 1)", "0"), None),
        ('"A_b, A_c", ""', ("A_b, A_c", ""), None),
        ("flat(-{1, 2}, {})", (1, 2), ("flat(-1, 1)", "flat(-2, 2)")),
        (np.array([0.5, 1.0]), (0.5, 1), ("0.5", "1.0")),
        ([None, ["A_b", "A_c"]], ("", "A_b, A_c"), None),
    ],
)
def test_values_of_an_axis(written, values, texts):
    axis = make_axis("parameters.S", written)
    assert axis.values == values
    assert texts in (None, axis.texts)


def test_scan_matches_the_closed_form(run_cli, config):
    document = run_cli("scan", config, *GRID, "--threads", 1, "--json").json()
    assert document["converged"]
    assert document["axes"] == {
        "parameters.mH": [121, 123, 125, 127],
        "measurements.mt": [170, 175],
    }
    assert len(document["points"]) == 8
    for point in document["points"]:
        mH, mt = point["values"].values()
        chi2 = ((mH - 125) / 2) ** 2
        ln_evidence = -chi2 / 2 - math.log(2 * math.sqrt(2 * math.pi)) - math.log(50)
        assert point["chi2_min"] == pytest.approx(chi2, abs=1e-6)
        assert point["ln_evidence"]["value"] == pytest.approx(ln_evidence, abs=0.01)
        assert point["quantities"]["mt"]["mean"] == pytest.approx(mt, abs=0.03)
        assert point["quantities"]["mt"]["sd"] == pytest.approx(0.5, rel=0.04)


def test_a_point_is_the_plain_fit(config):
    found = ewfit.scan(config, {"parameters.mH": [90, 130]}, show=["mW"], threads=1)
    edits = {"parameters.mH": 130, "output.observables": "mW"}
    alone = ewfit.run(load_problem(config, edits)).summary.quantities["mW"]
    assert found.points[1].estimate("mW") == pytest.approx((alone.mean, alone.sd), rel=1e-12)


def test_an_unseeded_scan_resumes_and_grows(run_cli, config):
    def scanned(values, *more):
        flags = ("--set", "sampler.seed=", "--threads", 1, "--json", *more)
        return run_cli("scan", config, f"parameters.mH={values}", *flags).json()

    first = scanned("120, 130")
    config.write_text(CONFIG + "# only a comment\n")
    finer = scanned("linspace(120, 130, 3)")
    assert (first["resumed"], finer["resumed"]) == (0, 2)
    assert finer["points"][::2] == first["points"]
    config.write_text(CONFIG.replace("172 +- 1", "173 +- 1"))
    assert scanned("120, 130")["resumed"] == 0
    assert scanned("120, 130", "--force")["resumed"] == 0


def test_tables_and_figure(run_cli, config, tmp_path):
    words = ("scan", config, *GRID, "--threads", 1)
    rows = list(csv.DictReader(io.StringIO(run_cli(*words, "--csv").stdout)))
    assert [float(row["chi2_min"]) for row in rows[::2]] == pytest.approx([4, 1, 0, 1], abs=1e-6)
    assert r"$m_t$ [GeV]" in run_cli(*words, "--latex").stdout
    outcome = run_cli(*words, "--figure", "scan.pdf")
    assert "The data differ" in outcome.stdout
    assert (tmp_path / "scan.pdf").read_bytes().startswith(b"%PDF")


def test_figures_show_the_numbers(config):
    found = ewfit.scan(config, {"parameters.mH": [127, 121, 125]}, threads=1)
    (line,) = ewfit.plot_scan(found).lines
    assert line.get_xydata() == pytest.approx(np.array([[121, 4], [125, 0], [127, 1]]), abs=1e-6)
    masses = np.geomspace(40, 500, 8)
    grid = {"measurements.mH": "{130, 120} +- 10", "parameters.mH": masses}
    short = {"sampler.draws": 300}
    (mesh,) = ewfit.plot_scan(ewfit.scan(config, grid, overrides=short, threads=1)).collections
    expected = ((masses[:, None] - [120, 130]) / 10) ** 2
    assert np.asarray(mesh.get_array()) == pytest.approx(expected, abs=1e-5)
    plt.close("all")


def test_unconverged_points_are_marked(run_cli, config):
    outcome = run_cli("scan", config, "sampler.draws=20, 2000", "--threads", 1)
    assert outcome.status == 3
    assert "NOT CONVERGED at 1 of 2 points" in outcome.stdout


@pytest.mark.slow
def test_a_forbidden_point_leaves_the_others(config):
    plugin = config.with_name("bounded.py")
    plugin.write_text(
        "from ewfit import Parameter, Shifts\n"
        "parameters = [Parameter('x', default=0.0)]\n"
        "def shifts(p, sm): return Shifts()\n"
        "def allowed(p, sm): return p.x < 1\n"
    )
    edits = {"fit.model": plugin}
    good, bad = ewfit.scan(config, {"parameters.x": [0, 2]}, overrides=edits, threads=1).points
    assert good.converged and not bad.converged and bad.failure
    with pytest.raises(InputError, match="no point of the scan can be fitted"):
        ewfit.scan(config, {"parameters.x": [2, 3]}, overrides=edits, threads=1)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["parameters.mh=1, 2"], "did you mean 'mH'"),
        (["parameters.mH=100, -5"], "at parameters.mH=-5"),
        (["mH=1, 2"], "section.key"),
        (["parameters.mH"], "quote the whole"),
        (["parameters.mH="], "no values"),
        (["parameters.mH=100:200:5"], "linspace(first, last, count)"),
        (["parameters.mH=linspace(1, 2, 1e15)"], "limit of 10,000"),
        (["parameters.mH=linspace(1, 2, 200)", "sampler.seed=linspace(1, 200, 200)"], "limit"),
        (["parameters.mH=geomspace(0, 2, 3)"], "one sign"),
        (["parameters.mH=flat({1, 2}, {3, 4})"], "one pair of braces"),
        (["parameters.mH=flat(1, 2"], "brackets"),
        (["theory.R_l=averaged", "Theory.r_l=massless"], "scanned twice"),
        (["parameters.mH=100", "--show", "MW"], "did you mean 'mW'"),
        (["parameters.mH=100", "--show", "mZ"], "fixed at every point"),
        (["parameters.mH=100", "--figure", "scan.doc"], ".pdf"),
        (["parameters.mH=100", "-o", "scan.csv"], "SQLite, not .csv"),
        (["parameters.mH=100", "-o", "sm.h5"], "SQLite, not .h5"),
    ],
)
def test_bad_input_is_refused_before_any_fit(run_cli, config, tmp_path, words, cause):
    outcome = run_cli("scan", config, *words)
    assert outcome.status == 2
    assert cause in outcome.stderr
    assert not (tmp_path / "results").exists()
