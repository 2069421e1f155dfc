"""A model's own S and T, and profiles along the edge of what it allows."""

import numpy as np
import pytest
from pytest import approx

import ewfit
from ewfit.errors import collected_warnings

# x and y are measured as 1 ± 0.1 each, and held to a disc: their posterior hugs its edge.
PLUGIN = """
from ewfit import Parameter, Shifts
parameters = [Parameter("x"), Parameter("y")]
def shifts(p, sm):
    return Shifts(S=0.1 * p.x, T=0.2 * p.y**2)
def allowed(p, sm):
    return p.x**2 + p.y**2 < 1
"""
CONFIG = """
[fit]
model = disc.py
[parameters]
x = flat(-1, 1)
y = flat(-1, 1)
[theory]
errors = none
[measurements]
x = 1 +- 0.1
y = 1 +- 0.1
[sampler]
seed = 1
draws = 2000
"""
LEAST = 200 * (1 - 0.5**0.5) ** 2


@pytest.fixture(scope="module")
def disc(tmp_path_factory):
    folder = tmp_path_factory.mktemp("disc")
    (folder / "disc.py").write_text(PLUGIN)
    (folder / "disc.cfg").write_text(CONFIG)
    return ewfit.run(folder / "disc.cfg", folder / "disc.h5")


def on_edge(x):
    return 100 * ((1 - x) ** 2 + (1 - np.sqrt(1 - x**2)) ** 2) - LEAST


def test_a_plugins_shifts_are_tabulated(disc, run_cli):
    found = run_cli("shifts", disc.path, "--json").json()["shifts"]
    assert list(found) == ["S", "T"]
    assert found["S"]["sd"] == approx(0.1 * disc.draws("x").std())
    assert found["T"]["mean"] == approx(0.2 * np.mean(disc.draws("y") ** 2))


def test_they_are_drawn_over_another_fit(disc, short_fit):
    ax = ewfit.plot_st({"fit": short_fit("st"), "disc": disc}, along="y")
    (curve,) = (line for line in ax.lines if "along" in line.get_label())
    S, T = (each[np.isfinite(each)] for each in curve.get_data())
    x = disc.summary.ml_point["x"]
    assert approx(0.1 * x) == S
    assert (T.min(), T.max()) == approx((0, 0.2 * (1 - x**2)), abs=2e-4)


@pytest.mark.parametrize(
    ("name", "factor"), [("x", 1), pytest.param("S", 0.1, marks=pytest.mark.slow)]
)
def test_a_profile_follows_the_edge(disc, name, factor):
    found = ewfit.profile(disc, name, ranges={name: (-0.5 * factor, 0.9 * factor)})
    assert found.converged and found.chi2_min == approx(LEAST, abs=1e-3)
    assert found.values[[0, -1]] == approx([-0.5 * factor, 0.9 * factor])
    assert found.delta_chi2 == approx(on_edge(found.values / factor), abs=5e-3)
    assert found.delta_chi2_sm == approx(100 - LEAST, abs=5e-3)


def test_a_range_may_leave_the_prior(short_fit, run_cli):
    found = run_cli("profile", short_fit("sm"), "mt", "--range=mt=20:400", "--json").json()
    values, curve = np.array(found["values"]), np.array(found["delta_chi2"], float)
    assert (values[0], values[-1]) == (20, 400) and np.isfinite(curve).all()
    assert (np.diff(curve[values > 175]) > 0).all()
    refusal = run_cli("profile", short_fit("sm"), "mt", "--range=mW=1:2")
    assert refusal.status == 2 and "the profile is of mt" in refusal.stderr


def test_a_plane_says_when_it_cannot_use_the_plugin(disc, tmp_path, monkeypatch):
    monkeypatch.setenv("EWFIT_STATE_DIR", str(tmp_path))
    monkeypatch.chdir(disc.path.parent)
    with collected_warnings() as warnings:
        ewfit.plot_plane("disc.h5")
    assert any("smoothed" in text and "--plugin disc.py" in text for text in warnings)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "disc.h5").write_bytes(disc.path.read_bytes())
    (tmp_path / "disc.py").write_text(PLUGIN.replace("< 1", "< 2"))
    with pytest.raises(ewfit.InputError, match="has changed since the fit"):
        ewfit.plot_plane("disc.h5")
