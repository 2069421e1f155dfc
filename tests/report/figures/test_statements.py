"""A figure shows the likelihood that the fit used, and says what is doubtful."""

import dataclasses
from pathlib import Path

import numpy as np
import pytest
from matplotlib.patches import PathPatch
from pytest import approx

import ewfit
from ewfit.analyses.common import refit
from ewfit.analyses.posteriors import bands
from ewfit.report.drawing.remarks import remarks_of

JOINT = """measurements:
  - {observable: mW, label: both, value: 80.36, error: 0.01}
  - {observable: sin2_l, label: both, value: 0.2315, error: 0.00002}
correlation: [[1, 0.8], [0.8, 1]]
"""


@pytest.fixture(autouse=True)
def short_refits(monkeypatch):
    for module in ("regions", "marginals"):
        monkeypatch.setattr(f"ewfit.analyses.posteriors.{module}.FOR_SHAPES", refit.FOR_MOMENTS)


def moments(line):
    x, y = line.get_data()
    mean = np.average(x, weights=y)
    return mean, np.average((x - mean) ** 2, weights=y) ** 0.5


def test_each_fit_has_its_own_direct_likelihood(sm_file, short_fit):
    """w_mass.cfg has errors on errors. Its weighted mean, 80.391 ± 0.006, is not in the fit."""
    ax = ewfit.plot_posterior({"one": sm_file, "many": short_fit("w_mass")}, "mW")
    lines = {line.get_label(): line for line in ax.lines}
    assert set(lines) == {"one", "many", "Direct: one", "Direct: many", "Indirect: one"}
    (measured,) = ewfit.Result.open(sm_file).problem.data.matching("mW")
    assert moments(lines["Direct: one"]) == approx((measured.value, measured.error), abs=3e-4)
    assert moments(lines["Direct: many"]) == approx((80.375, 0.009), abs=7e-4)


def test_data_that_fits_share_are_drawn_once(sm_file, stu_file):
    labels = ewfit.plot_posterior([sm_file, stu_file], "mt").get_legend_handles_labels()[1]
    assert [label for label in labels if label.startswith("Direct")] == ["Direct"]


def test_the_direct_region_is_tilted_by_its_correlation(short_fit, tmp_path):
    (tmp_path / "joint.yaml").write_text(JOINT)
    file = short_fit("sm", "data.remove=mW_pdg_2026", f"data.add={tmp_path / 'joint.yaml'}")
    ax = ewfit.plot_regions(file, "sin2_l", "mW")
    black = [
        p for p in ax.patches if isinstance(p, PathPatch) and p.get_edgecolor() == (0, 0, 0, 1)
    ]
    x, y = next(patch for patch in black if not patch.get_fill()).get_path().vertices.T
    # The ellipse reaches its highest point at rho times its half-width. The other asymmetries,
    # with an error of about 1.2e-4, hardly change rho.
    assert (x[y.argmax()] - x[y.argmin()]) / np.ptp(x) == approx(0.8, abs=0.05)


def test_regions_outside_the_formulas_range_are_marked(short_fit):
    """With S and T free, the indirect mt is 160 ± 12 or wider, and the formulas start at 160."""
    ax = ewfit.plot_regions(short_fit("st"), "mt", "mW")
    assert "Indirect: outside the formulas' range in mt" in ax.get_legend().get_title().get_text()
    remarks = remarks_of(ax.figure)
    assert remarks.converged and not any(text.startswith("The fit") for text in remarks.warnings)


def test_a_plane_on_a_flat_direction_is_marked(short_fit):
    """Only one combination of S and T enters mW."""
    edits = "data.sets=mW_pdg_2026", "theory.errors=none", "parameters.mZ=91.19"
    fixed = "parameters.mt=172.6", "parameters.mH=125.1"
    title = ewfit.plot_plane(short_fit("st", *edits, *fixed), "S", "T").get_legend().get_title()
    assert "the prior sets the range of S, T" in title.get_text()


@pytest.mark.parametrize(
    "words",
    [
        ["posterior", "-q", "mt"],
        *(pytest.param([k], marks=pytest.mark.slow) for k in ("mw-mt", "st")),
    ],
    ids=lambda words: words[0],
)
def test_a_refit_that_fails_marks_the_figure(run_cli, short_fit, tmp_path, monkeypatch, words):
    quick_fit = refit.quick_fit
    for module in (refit, bands):
        monkeypatch.setattr(module, "quick_fit", lambda *a: quick_fit(*a)._replace(converged=False))
    outcome = run_cli("plot", words[0], short_fit("st"), *words[1:], "-o", "f.svg", "--json")
    assert (outcome.status, outcome.json()["converged"]) == (3, False)
    assert "NOT CONVERGED" in (tmp_path / "f.svg").read_text()


def test_log_priors_get_log_axes_and_a_plateau_is_named(run_cli, short_fit):
    priors = "parameters.mT=log_flat(1000, 1e6)", "parameters.sin_theta_L=log_flat(1e-5, 0.5)"
    file = short_fit("top_partner", *priors)
    ax = ewfit.plot_plane(file)
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "log")
    assert "has a plateau" in ax.get_legend().get_title().get_text()
    prior = ewfit.plot_posterior(file, "mT").lines[-1]
    assert prior.get_ydata()[1:-1] == approx(1 / 3), "flat over three decades"
    linear = run_cli("plot", "posterior", file, "--log", "none", "-o", "f.svg")
    assert linear.status == 0 and "per decade" not in Path("f.svg").read_text()


def test_pulls_mark_a_window_and_a_refit_outside_the_formulas_range(short_fit):
    edits = "data.sets=mH_pdg_2026", "theory.errors=none", "parameters.mZ=91.19"
    found = ewfit.indirect(ewfit.Result.open(short_fit("sm", *edits)))
    changes = {"outside_range": {"25 < mH < 225": 0.8}, "bound": "125 ± 1 (flat)"}
    entries = {name: dataclasses.replace(e, **changes) for name, e in found.indirect.items()}
    ax = ewfit.plot_pulls(dataclasses.replace(found, indirect=entries))
    assert ax.get_yticklabels()[0].get_text() == "$m_H$ † ‡ §"
    assert "§ A limit or a window" in ax.get_legend().get_title().get_text()
