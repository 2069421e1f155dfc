from pathlib import Path

import pytest

from ewfit.inputs.config.editable import load_problem
from ewfit.inputs.datafiles.files import read_data

PAIR = """measurements:
  - {observable: mW, label: a, value: 80.36, error: 0.01}
  - {observable: mW, label: b, value: 80.40, error: 0.02}
"""
OTHER = "  - {observable: mt, value: 172.5, error: 0.3}\n"
CORRELATED = PAIR + "correlation: [[1, 0.3], [0.3, 1]]"


def test_the_w_masses_as_a_user_averages_them(run_process, tmp_path):
    result = run_process("average", "mW_measurements", "mW", "--json", "-o", "mW.yaml").json()
    inflations = {each["label"]: each["inflation"] for each in result["measurements"]}
    assert max(inflations, key=inflations.get) == "cdf_2022"
    assert result["hierarchical"]["mean"] < result["weighted"]["mean"]

    (written,) = read_data(tmp_path / "mW.yaml")
    assert written.value == pytest.approx(result["hierarchical"]["mean"], abs=1e-5)
    assert written.error == pytest.approx(result["hierarchical"]["sd"], rel=1e-3)
    edits = [f"data.add={tmp_path / 'mW.yaml'}", "data.remove=mW_pdg_2026"]
    assert load_problem("sm", edits).data.find("mW").value == written.value


def test_the_table_shows_all_four_averages(run_cli):
    Path("pair.yaml").write_text(PAIR)
    outcome = run_cli("average", "pair.yaml", "--common-systematic", "0")
    lines = outcome.stdout.splitlines()
    rows = {name: next(line for line in lines if name in line) for name in ("weighted", "PDG")}
    assert "80.368 ± 0.009" in rows["weighted"]
    assert "80.368 ± 0.016" in rows["PDG"] and "1.79" in rows["PDG"]
    assert "common scale" in outcome.stdout and "chi2 = 3.20 for 1 degree" in outcome.stdout
    assert (outcome.status, outcome.stderr) == (0, "")


def test_a_file_is_overwritten_only_on_request(run_cli):
    Path("pair.yaml").write_text(PAIR)
    words = ("average", "pair.yaml", "mW", "-o", "pair.yaml", "--write", "weighted")
    assert run_cli(*words).status == 2
    assert Path("pair.yaml").read_text() == PAIR
    assert run_cli(*words, "--force").status == 0
    assert read_data("pair.yaml").find("mW").value_text() == "80.368 ± 0.008944"


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        (PAIR + OTHER, ["mt"], "data.yaml:4: there is only one measurement of mt"),
        (PAIR + OTHER, [], "mix mW, mt"),
        (PAIR, ["MW"], "did you mean 'mW'"),
        (PAIR, ["mW", "--error-on-error", "0"], "must be positive"),
        (PAIR, ["mW", "--error-on-error", "-0.2"], "must be positive"),
        (PAIR, ["mW", "--error-on-error", "nan"], "--error-on-error"),
        (PAIR, ["mW", "--scale-prior", "0", "1"], "shape"),
        (PAIR, ["mW", "--scale-prior", "1", "-1"], "scale"),
        (PAIR, ["mW", "--common-systematic", "-1"], "common systematic"),
        (PAIR, ["mW", "--write", "pdg"], "-o"),
        (PAIR, ["mW", "--seed", "-1"], "seed"),
        (PAIR, ["mW", "--write", "pgd", "-o", "out.yaml"], "did you mean 'pdg'"),
        (CORRELATED, ["mW", "--error-on-error", "0.2"], "data.yaml:2: mW.a is in a correlated"),
    ],
)
def test_bad_input_gets_one_message(run_cli, text, words, message):
    Path("data.yaml").write_text(text)
    outcome = run_cli("average", "data.yaml", *words)
    assert (outcome.status, outcome.stdout) == (2, "")
    assert message in outcome.stderr


def test_a_misspelt_row_is_not_dropped_in_silence(run_cli):
    Path("slip.yaml").write_text(PAIR + OTHER + OTHER.replace("mt", "MW"))
    outcome = run_cli("average", "slip.yaml", "mW", "--json")
    assert outcome.json()["weighted"]["mean"] == pytest.approx(80.368)
    assert "MW is left out" in outcome.stderr and "mt is" not in outcome.stderr


def test_mixed_units_are_refused_and_a_common_one_is_called_out(run_cli):
    Path("mixed.csv").write_text("observable,label,value,error\nmW,a,80.36,0.01\nmW,b,80400,20")
    outcome = run_cli("average", "mixed.csv", "mW")
    assert outcome.status == 2 and "mixed.csv:3: mW.b = 80400 is about 1000" in outcome.stderr
    Path("MeV.csv").write_text("observable,label,value,error\nmW,a,80360,10\nmW,b,80400,20")
    outcome = run_cli("average", "MeV.csv", "mW", "--json")
    assert outcome.json()["weighted"]["mean"] == pytest.approx(80368) and "MeV" in outcome.stderr
