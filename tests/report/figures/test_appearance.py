"""What a user can choose of a figure, and the numbers that are written beside it."""

import csv
import json
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from matplotlib.colors import to_hex
from PIL import Image
from pytest import approx

import ewfit
from ewfit.report.drawing.appearance import Appearance, appearing
from ewfit.report.drawing.numbers import numbers_csv
from ewfit.report.drawing.palette import LOOKS, MORE_LOOKS, Palette


def rows_in(text, series):
    return [row for row in csv.DictReader(text.splitlines()) if row["series"] == series]


def test_the_options_reach_the_figure(run_cli, short_fit):
    words = ["--width", "10.16cm", "--range", "S=-1:2", "--axis-label", "T=Our $T$"]
    outcome = run_cli("plot", "plane", short_fit("stu"), *words, "--color=stu=#123456", "-o=a.svg")
    assert outcome.status == 0, outcome.stderr
    drawing = Path("a.svg").read_text(encoding="utf-8")
    assert 'width="288pt"' in drawing
    assert all(text in drawing for text in ("#123456", "<!-- Our $T$ -->", "<!-- 2.0 -->"))


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--width=8.6", "with its unit"),
        ("--range=mt=2:1", "must rise"),
        ("--range=mT=1:2", "mt"),
        ("--colour=sm=bleu", "no colour"),
        ("--colour=other=red", "other"),
        (r"--axis-label=mt=$\nonsense$", "mathematics"),
    ],
)
def test_a_slip_is_refused_and_writes_nothing(run_cli, short_fit, option, cause):
    outcome = run_cli("plot", "trace", short_fit("sm"), "-q", "mt", option)
    assert (outcome.status, cause in outcome.stderr, list(Path().iterdir())) == (2, True, [])


def test_the_numbers_are_the_figures_and_an_edit_of_them_is_kept(run_cli, short_fit):
    words = ["plot", "correlation", short_fit("stu"), "-q", "S,T", "-o", "c.png", "--json"]
    numbers = Path(json.loads(run_cli(*words).stdout)["numbers"])
    cells = {(r["x"], r["y"]): r["value"] for r in rows_in(numbers.read_text(), "Correlation")}
    expected = ewfit.Result.open(short_fit("stu")).summary.correlation["S"]["T"]
    assert float(cells["S", "T"]) == approx(expected, abs=1e-6)
    assert Image.open("c.png").width == 1012
    assert run_cli(*words, "--width=3in").status == 0
    numbers.write_text(edited := numbers.read_text() + "mine\n")
    assert (run_cli(*words).status, numbers.read_text()) == (2, edited)
    assert Image.open("c.png").width == 900


def test_error_bars_bars_and_bands_are_read_back():
    figure, ax = plt.subplots()
    ax.errorbar([1.5], [0], xerr=[[0.25], [0.5]], fmt="o", label="=point")
    ax.barh([1.2], [3], left=1, label="bar")
    ax.axvspan(2, 4, label="band")
    ax.set_yticks([0, 1], ["$m_W$", "second"])
    text = numbers_csv(figure)
    for series, expected in {
        "'=point": ["1.5", "m_W", "1.25", "2"],
        "bar": ["4", "second", "1", ""],
        "band": ["", "", "2", "4"],
    }.items():
        (row,) = rows_in(text, series)
        assert [row[key] for key in ("x", "y", "x_low", "x_high")] == expected


def test_a_collider_keeps_its_look_among_any_others(short_fit):
    def looks(*titles):
        palette = Palette(dict.fromkeys(titles), {title: title for title in titles})
        return {title: palette[index] for index, title in enumerate(titles)}

    alone = looks("FCC-ee")["FCC-ee"]
    assert looks("HL-LHC", "Mine", "FCC-ee")["FCC-ee"] == alone
    assert looks("Mine")["Mine"] == looks("FCC-ee", "Mine")["Mine"] != alone
    projected = Palette({"Future": ewfit.Result.open(short_fit("fcc_ee"))})
    assert projected[0] == alone != projected[1]


def test_a_fit_keeps_its_colour_throughout_a_report():
    with appearing(Appearance(series={"A": ("a", ""), "B": ("b", "")}, colours={"a": "#000000"})):
        assert Palette({"B": None})[0] == Palette({"A": None, "B": None})[1]
        assert to_hex(Palette({"A": None})[0].colour) == "#000000"


def test_no_two_looks_differ_in_colour_alone():
    for feature in zip(*LOOKS, *MORE_LOOKS, strict=True):
        assert len(set(feature)) == len(feature)
