"""Every kind of figure: what it shows, and that a journal could print it as it is."""

import itertools
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.patches import PathPatch
from matplotlib.text import Text
from pytest import approx

import ewfit
from ewfit.analyses.common.direct import direct
from ewfit.cli.commands.plot import KINDS
from ewfit.report.drawing import style
from ewfit.report.drawing.ticks import tick_labels

slow = pytest.mark.slow
# The kind, the configs and the quantities.
CASES = [
    ("pulls", "sm", ""),
    ("mw-mt", "sm", ""),
    ("st", "st stu", ""),
    ("plane", "zbb", ""),
    ("posterior", "sm", "sin2_l"),
    ("triangle", "stu", ""),
    ("correlation", "stu", ""),
    ("trace", "sm", "mZ"),
    ("autocorrelation", "sm stu", ""),
    ("blue-band", "sm", ""),
    ("running", "sm_off_peak", ""),
    pytest.param("lep2", "sm_off_peak universal_off_peak", "", marks=slow),
    pytest.param("wy", "universal_off_peak", "", marks=slow),
    pytest.param("impacts", "st", "T", marks=slow),
    pytest.param("st", "st top_partner", "", marks=slow),
    pytest.param("measurements", "sm stu", "", marks=slow),
    pytest.param("mw-sin2", "sm w_mass", "", marks=slow),
    pytest.param("plane", "fcc_ee", "sin2_l,mW", marks=slow),
    pytest.param("profile", "zbb", "dgR_b,dgL_b", marks=slow),
    pytest.param("profile", "sm w_mass", "mW", marks=slow),
    pytest.param("triangle", "smeft", "", marks=slow),
    pytest.param("smeft", "smeft", "", marks=slow),
    pytest.param("reach", "sm fcc_ee", "", marks=slow),
    pytest.param("average", "w_mass", "", marks=slow),
    pytest.param("prior-width", "sm st stu", "", marks=slow),
    pytest.param("roc", "sm st", "", marks=slow),
]


def drawn_texts(figure, monkeypatch):
    """Each text that is really drawn, with its box less the empty room around its glyphs."""
    boxes, draw = {}, Text.draw

    def noting(text, renderer):
        if text.get_visible() and text.get_text():
            boxes[text] = text.get_window_extent(renderer).padded(-0.7 * figure.dpi / 72)
        draw(text, renderer)

    monkeypatch.setattr(Text, "draw", noting)
    with ewfit.journal_style():
        figure.draw_without_rendering()
    return boxes


def test_every_kind_has_a_case():
    assert {getattr(case, "values", case)[0] for case in CASES} == set(KINDS)


@pytest.mark.parametrize(("kind", "configs", "names"), CASES)
def test_a_figure_is_fit_to_print(run_cli, short_fit, tmp_path, monkeypatch, kind, configs, names):
    saved, save = [], style.figure_bytes
    monkeypatch.setattr(style, "figure_bytes", lambda *both: saved.append(both[0]) or save(*both))
    outcome = run_cli("plot", kind, *map(short_fit, configs.split()), *["-q", names] * bool(names))
    assert outcome.status == 0, outcome.stderr

    pdf = next(tmp_path.glob(f"*-{kind}*.pdf")).read_bytes()
    assert float(re.search(rb"/MediaBox \[ 0 0 (\S+)", pdf)[1]) / 72 in (3.375, 7)
    assert b"/Subtype /Image" not in pdf and b"/Type3" not in pdf
    (figure,) = saved
    boxes = drawn_texts(figure, monkeypatch)
    assert len(boxes) > 5
    for axis in (axis for ax in figure.axes for axis in (ax.xaxis, ax.yaxis)):
        assert sum(label in boxes for label in axis.get_ticklabels()) != 1, "one tick is no scale"
    assert [
        text for text, box in boxes.items() if figure.bbox.count_contains(box.corners()) < 4
    ] == []
    assert [
        (a, b) for a, b in itertools.combinations(boxes, 2) if boxes[a].overlaps(boxes[b])
    ] == []
    assert not any(
        axis.get_offset_text() in boxes for ax in figure.axes for axis in (ax.xaxis, ax.yaxis)
    )


def test_the_drawn_contours_hold_their_share_of_the_draws(stu_file):
    _, ax = plt.subplots()
    assert ewfit.plot_plane(stu_file, "S", "T", ax=ax) is ax
    points = ewfit.Result.open(stu_file).points(["S", "T"])
    outlines = [each for each in ax.patches if isinstance(each, PathPatch) and not each.get_fill()]
    shares = [each.get_path().contains_points(points).mean() for each in outlines]
    assert shares == approx([0.95, 0.6827], abs=0.005)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("$S$", "$T$")


def test_the_direct_angle_is_leps_and_slds_average(short_fit):
    """hep-ex/0509008 averages the asymmetries to 0.23153 ± 0.00016."""
    problem = ewfit.Result.open(short_fit("sm_gfitter2018")).problem.without("sin2_l.tevatron")
    assert direct(problem, "sin2_l") == approx((0.23153, 0.00016), abs=2e-5)


def test_a_pull_that_a_prior_sets_is_marked(short_fit):
    """Without its own measurement, nothing but the prior is known of mH here."""
    edits = "data.sets=mH_pdg_2026", "theory.errors=none", "parameters.mZ=91.19"
    found = ewfit.indirect(ewfit.Result.open(short_fit("sm", *edits)))
    for pulls, label in (("indirect", "$m_H$ †"), ("fit", "$m_H$")):
        assert ewfit.plot_pulls(found, pulls).get_yticklabels()[0].get_text() == label


def test_ticks_show_whole_numbers_at_any_width():
    assert tick_labels(80.358 + 1e-6 * np.arange(3)) == ["80.358000", "80.358001", "80.358002"]
    assert tick_labels([-2e-6, 0, 2e-6]) == [r"$−2\times10^{-6}$", "0", r"$2\times10^{-6}$"]


def test_labels_stay_text_in_a_legend(sm_file, stu_file, monkeypatch):
    ax = ewfit.plot_trace({r"$\frac$ 5%": sm_file, "_hidden": stu_file}, "mt")
    shown = [text.get_text().strip() for text in drawn_texts(ax.figure, monkeypatch)]
    assert {r"\$\frac\$ 5%", "_hidden"} <= set(shown)


def test_a_fit_that_has_not_converged_is_marked(run_cli, unconverged_file, tmp_path):
    assert run_cli("plot", "trace", unconverged_file, "-o", "t.svg").status == 3
    assert "NOT CONVERGED" in (tmp_path / "t.svg").read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["trianlge"], "did you mean 'triangle'"),
        (["st"], "model = oblique"),
        (["smeft"], "no Wilson coefficient"),
        (["plane", "-q", "mW"], "needs two quantities"),
        (["posterior", "-q", "mw"], "did you mean 'mW'"),
        (["trace", "mW"], "write -q mW"),
        (["trace", "-o", "t.jpg"], "use .pdf, .png or .svg"),
        (["trace", "--blocks"], "only for pulls"),
    ],
)
def test_a_bad_request_leaves_no_file(run_cli, sm_file, tmp_path, words, message):
    outcome = run_cli("plot", words[0], sm_file, *words[1:])
    assert (outcome.status, list(tmp_path.iterdir())) == (2, [])
    assert message in outcome.stderr
