from pathlib import Path

import pytest

from ewfit.inputs.config.editable import load_problem
from ewfit.inputs.datafiles.files import read_data

PAIR = """measurements:
  - {observable: mW, label: a, value: 80.36, error: 0.01}
  - {observable: mW, label: b, value: 80.40, error: 0.02}
"""
OTHER = "  - {observable: mt, value: 172.5, error: 0.3}\n"
IN_PB = """measurements:
  - {observable: xsec, label: a, value: 830 +- 15 pb}
  - {observable: xsec, label: b, value: 800 +- 25 pb}
"""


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


def test_an_output_replaces_no_input_and_an_edited_file_only_on_request(run_cli):
    Path("pair.yaml").write_text(PAIR)
    Path("paper.tex").write_text("mine")
    words = ("average", "pair.yaml", "mW", "--write", "weighted", "-o")
    assert [run_cli(*words, name, "--force").status for name in ("pair.yaml", "paper.tex")] == [
        2,
        2,
    ]
    assert (Path("pair.yaml").read_text(), Path("paper.tex").read_text()) == (PAIR, "mine")
    assert [run_cli(*words, "out.yaml").status for _ in range(2)] == [0, 0]
    Path("out.yaml").write_text(edited := Path("out.yaml").read_text().replace("80.368", "80.4"))
    assert (run_cli(*words, "out.yaml").status, Path("out.yaml").read_text()) == (2, edited)
    assert run_cli(*words, "out.yaml", "--force").status == 0
    assert read_data("out.yaml").find("mW").value_text() == "80.368000 ± 0.008944"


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
        (PAIR + OTHER.replace("mt", "MW"), ["mW"], "data.yaml:4: MW would not be averaged"),
        (PAIR + OTHER.replace("mt", "m_W"), ["mW"], "write 'mW' for 'm_W'"),
        (PAIR + OTHER.replace("mt", "mWW"), ["mW"], "write 'mW' for 'mWW'"),
        (PAIR.replace("mW", "Mt") + OTHER, ["Mt"], "write 'mt' for 'Mt'"),
        (PAIR.replace("mW", "xsec") + OTHER.replace("mt", "xsecc"), ["xsec"], "for 'xsecc'"),
        (PAIR + "  - {observable: mW, value: < 81 @ 95% CL}", [], "data.yaml:4: mW is an upper"),
        (IN_PB.replace(" +- 25 pb", ", error: 25"), [], "data.yaml:3: xsec.b has no unit"),
    ],
)
def test_bad_input_gets_one_message(run_cli, text, words, message):
    Path("data.yaml").write_text(text)
    outcome = run_cli("average", "data.yaml", *words)
    assert (outcome.status, outcome.stdout) == (2, "")
    assert message in outcome.stderr


def test_other_observables_with_similar_names_are_left_out(run_cli):
    rows = PAIR.replace("mW", "xsec_7") + OTHER.replace("mt", "xsec_8") + OTHER
    Path("two.yaml").write_text(rows)
    found = run_cli("average", "two.yaml", "xsec_7", "--json").json()
    assert found["weighted"]["mean"] == pytest.approx(80.368)


@pytest.mark.parametrize(("first", "line"), [("80.36,0.01", 3), ("80360,10", 2)])
def test_a_mass_in_mev_without_its_unit_is_refused(run_cli, first, line):
    Path("MeV.csv").write_text(f"observable,label,value,error\nmW,a,{first}\nmW,b,80400,20")
    outcome = run_cli("average", "MeV.csv", "mW")
    assert outcome.status == 2 and f"MeV.csv:{line}: mW." in outcome.stderr
    assert "is about 1000" in outcome.stderr


def test_a_written_unit_is_converted_shown_and_written(run_cli):
    Path("xsec.yaml").write_text(IN_PB.replace("800 +- 25 pb", "0.8 +- 0.025 nb"))
    shown = run_cli("average", "xsec.yaml", "--write", "weighted", "-o", "out.yaml").stdout
    assert "xsec [pb]" in shown and "822 ± 13" in shown
    (written,) = read_data("out.yaml")
    assert (written.value, written.stated_unit) == (pytest.approx(822.06), "pb")
