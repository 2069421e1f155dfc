import csv
from pathlib import Path

import pytest
from pytest import approx

import ewfit

CLEAN = "id,S,T\n007,0.1,-0.25\n8,0,0\n"


@pytest.fixture(scope="module")
def chi2():
    return approx(
        list(ewfit.likelihood("st").profile({"S": [0.1, 0], "T": [-0.25, 0]}).chi2), abs=1e-6
    )


def evaluated(run_cli, text, *flags):
    Path("points.csv").write_bytes(text.encode())
    return run_cli("evaluate", "st", "points.csv", *flags)


def test_the_sm_point_has_the_sms_chi2(run_cli, short_fit):
    found = evaluated(run_cli, CLEAN, "--json").json()
    sm, st = (ewfit.Result.open(short_fit(name)).summary.chi2_min for name in ("sm", "st"))
    assert (found["chi2"][1], found["chi2_sm"], found["chi2_min"]) == approx((sm, sm, st), abs=1e-4)
    assert found["kept"] == ["id"]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Scan of S, T\n\nid;S;T;;\n;;;;\n007;0,1;-0,25;;\n8;0;0;;\n",
        "# S T\n1.0e-01   -2.5D-01\n# next\n0 0\n",
        ',"S","T"\n0,"0.1",−0.25\n1,0,0\n',
        "T\tlabel\tS\n-0.25\tS, T\t0.1\nT\tlabel\tS\n0\t\t0\n",
        "id, S, T\n#1, 0.1, -0.25\n#2, 0, 0",
    ],
)
def test_a_table_as_users_save_it(run_cli, chi2, text):
    assert evaluated(run_cli, text, "--json").json()["chi2"] == chi2


def test_own_columns_are_kept_as_text(run_cli, chi2):
    text = 'id,S,chi2,T,note\n007,0.10,3,-0.25,"a, b"\n1e3,0,4,0,=1+1\n'
    assert evaluated(run_cli, text, "-o", "out.csv").status == 0
    header, *rows = csv.reader(Path("out.csv").read_text().splitlines())
    assert header == ["id", "S", "chi2", "T", "note", "ewfit_chi2", "delta_chi2", "status"]
    assert rows[0][:5] == ["007", "0.10", "3", "-0.25", "a, b"]
    assert (rows[1][0], rows[1][4]) == ("1e3", "'=1+1")
    assert [float(row[5]) for row in rows] == chi2


def test_no_file_of_the_users_is_replaced(run_cli):
    Path("mine.csv").write_text("a,b\n1,2\n")
    for name in ("points.csv", "mine.csv"):
        assert evaluated(run_cli, CLEAN, "-o", name, "--force").status == 2
    assert (Path("points.csv").read_text(), Path("mine.csv").read_text()) == (CLEAN, "a,b\n1,2\n")


def test_bad_points_are_marked_and_the_rest_go_on(run_cli):
    text = "S,mH [TeV]\n0,0.125\n0,-0.005\nnan,0.125\n60,0.125\n"
    found = evaluated(run_cli, text, "--json", "--log-likelihood").json()
    assert found["status"] == ["ok", "outside range", "outside range", "extrapolated"]
    assert [each is None for each in found["chi2"]] == [False, True, True, False]
    point = {"S": 0, "mH": 125}
    assert found["log_likelihood"][0] == approx(ewfit.likelihood("st").log_likelihood(point))
    assert "line 3" in " ".join(found["warnings"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S,t\n0,0\n", "did you mean 'T'"),
        ("s,t\n0,0\n", "did you mean 'S'"),
        ("S,TT\n0,0\n", "did you mean 'T'"),
        ("S,mtop\n0,172\n", "did you mean 'mt'"),
        ("alphas\n0.118\n", "did you mean 'alpha_s'"),
        ("S,T,S\n0,0,0\n", "duplicate column"),
        ("S,T\n0,0\n0,\n", "points.csv:3: this row has no T"),
        ("S,T\n0,0\n0,high\n", "points.csv:3: in column T"),
        ("S,T\n0,1,0,2\n", "decimal commas"),
        ("S\tT\n1,000\t0\n", "thousands"),
        ("0,0\nS,T\n0,0\n", "above the header"),
        ("0.1,0.2\n", "add a header such as S,T"),
        ("S,T\n", "no rows"),
        ("S,mt [fb]\n0,1\n", "mt is in GeV"),
    ],
)
def test_what_is_ambiguous_is_refused(run_cli, text, message):
    outcome = evaluated(run_cli, text)
    assert outcome.status == 2 and message in outcome.stderr


def test_a_column_like_a_parameter_passes_when_asked_and_another_models_with_a_warning(run_cli):
    found = evaluated(run_cli, "S,t,mHp\n0,5,300\n", "--keep", "t", "--json").json()
    assert (found["given"], found["kept"]) == (["S"], ["t", "mHp"])
    assert "mHp is not a parameter" in found["warnings"][0]
