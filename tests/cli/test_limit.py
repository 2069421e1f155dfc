import csv
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from pytest import approx

import ewfit

CURVE = ("top_partner", "sin_theta_L", "--against", "mT=50, 1000, 3000", "--threads", 1)


def test_a_curve_is_printed_drawn_and_written(run_cli):
    Path("lhc.csv").write_text("mT [TeV];sin_theta_L\n1;0,15\n1,4;0,2\n")
    flags = "--method", "profile", "--figure", "limit.svg", "--curve", "LHC=lhc.csv", "--json"
    found = run_cli("limit", *CURVE, *flags).json()
    assert [each["at"] for each in found["limits"]] == [50, 1000, 3000]
    gap, light, heavy = (each["intervals"] for each in found["limits"])
    assert gap is None and light[0][0] == 0 and light[0][1] > heavy[0][1]
    rows = list(csv.DictReader(Path("limit.csv").read_text().splitlines()))
    assert (rows[0]["Observed high"], float(rows[1]["Observed high"])) == ("", approx(light[0][1]))
    assert float(rows[2]["Expected upper, median"]) == approx(
        found["limits"][2]["expected"]["upper"][2]
    )
    assert Path("limit.svg").stat().st_size


@pytest.mark.parametrize(
    "text",
    [
        "1000,0.15\n1400,0.2\n",
        "# digitised\n1000 0.15\n1400 0.2\n",
        "mass,angle\n1000,0.15\n1400,0.2\n",
        "sin_theta_L,note,mT (TeV)\n0.15,a,1\n0.2,b,1.4\n",
        "sin theta L\tmass\n0,15\t1000\n0,2\t1400\n",
    ],
)
def test_a_users_curve_as_it_may_be_saved(tmp_path, text):
    from ewfit.inputs.points.curve_table import read_curve
    from ewfit.physics.scenarios.top_partner import parameters

    (tmp_path / "curve.csv").write_text(text)
    assert np.array(read_curve(tmp_path / "curve.csv", *parameters)) == approx(
        np.array([[1000, 1400], [0.15, 0.2]])
    )


def test_no_line_is_drawn_across_a_gap_between_two_masses():
    found = ewfit.limit("dark_photon", "epsilon", {"M": [20, 40, 400, 800]}, method="profile")
    ax = ewfit.plot_limits(found)
    (observed,) = [line for line in ax.lines if line.get_label() == "Observed"]
    drawn = np.isfinite(observed.get_ydata())
    plt.close(ax.figure)
    assert observed.get_xdata()[drawn] == approx([20, 40, 400, 800])
    assert not drawn[2:-2].any() and len(drawn) > 4


def test_pseudo_experiments_resume_with_the_same_numbers(run_cli):
    first = run_cli("limit", *CURVE, "--method", "cls", "--json")
    again = run_cli("limit", *CURVE, "--method", "cls", "--json")
    assert "3 of 3 tasks" in again.stderr and "Resuming" not in first.stderr
    assert first.json() == again.json()


@pytest.mark.parametrize("flag", ["--latex", "--csv", "--level=0.9"])
def test_every_format(run_cli, flag):
    outcome = run_cli("limit", "triplet", "v_real", flag)
    assert outcome.status == 0 and "Observed" in outcome.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["st", "U"], "parameters.U=flat(LOW, HIGH)"),
        (["st", "t"], "did you mean 'T'"),
        (["st", "mW"], "ewfit profile"),
        (["st", "T", "--method", "bayes"], "unknown method"),
        (["st", "T", "--level", "95"], "like 0.95"),
        (["st", "mt", "--method", "cls"], "feldman_cousins"),
        (["st", "T", "--against", "T=1,2"], "another parameter"),
        (["st", "T", "--against", "s=1,2"], "did you mean 'S'"),
        (["st", "T", "--against", "S=a,b"], "plain numbers"),
        (["st", "T", "--against", "S"], 'no "="'),
        (["st", "T", "--figure", "a.pdf"], "--against"),
        (["st", "T", "--curve", "a.csv"], "--figure"),
    ],
)
def test_bad_requests_are_refused(run_cli, words, message):
    outcome = run_cli("limit", *words)
    assert outcome.status == 2 and message in outcome.stderr


def test_a_mass_at_which_no_value_fits_says_so(run_cli):
    """A light Z' is excluded by its exchange alone, whatever its mixing."""
    command = "limit", "z_prime", "theta_m", "--against", "M=400,3000", "--method", "profile"
    found = run_cli(*command, "--json").json()
    light, heavy = (each["chi2_min"] - found["chi2_sm"] for each in found["limits"])
    assert light > 3.84 > heavy
    assert any("every value of theta_m at M = 400 fits" in text for text in found["warnings"])


def test_gaps_neither_stop_a_curve_nor_read_as_excluded():
    edits = ["parameters.M=log_flat(150, 6000)"]
    against = {"theta_m": [0, 0.1]}
    with pytest.warns(ewfit.EwfitWarning, match="M from 150 to 300, so those values are neither"):
        found = ewfit.limit("z_prime", "M", against, method="profile", overrides=edits)
    assert [bool(each.gap) for each in found.limits] == [False, True]
