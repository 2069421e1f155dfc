import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def test_predict_prints_what_its_json_holds(run_cli):
    words = ["predict", "mt=175", "--model", "oblique", "T=−0.1"]
    found = run_cli(*words, "--json").json()
    assert (found["parameters"]["mt"], found["parameters"]["T"]) == (175, -0.1)
    shown = re.search(r"^mW \[GeV\] +(\S+)", run_cli(*words).stdout, re.MULTILINE)
    assert float(shown[1]) == pytest.approx(found["observables"]["mW"], abs=1e-5)


def test_a_quantity_without_a_formula_is_null_with_a_warning(run_cli):
    outcome = run_cli("predict", "mH=60", "--json")
    assert outcome.json()["observables"]["Gamma_H"] is None
    assert re.match("warning: .*Gamma_H", outcome.stderr)


def test_a_wcxf_file_is_in_gev_and_implies_smeft(run_cli):
    coefficients = {"eft": "SMEFT", "basis": "Warsaw", "scale": 91.2, "values": {"phiD": 2e-8}}
    Path("c.json").write_text(json.dumps(coefficients))
    by_name = run_cli("predict", "phiD=0.02", "--model", "smeft", "--json").json()["observables"]
    from_file = run_cli("predict", "--wcxf", "c.json", "--json").json()["observables"]
    assert from_file == pytest.approx(by_name)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["mt", "=", "172"], "not NAME=VALUE"),
        (["mt=172", "mt=173"], "twice"),
        (["mt=heavy"], "heavy"),
        (["mT=172", "--model", "oblique"], "mT"),
        (["mt=-1"], "mt"),
        (["c.json"], "--wcxf"),
    ],
)
def test_predict_refuses(run_cli, words, message):
    outcome = run_cli("predict", *words)
    assert (outcome.status, outcome.stdout) == (2, "")
    assert message in outcome.stderr


def test_list_has_all_that_ships(run_cli):
    found = run_cli("list", "--json").json()
    assert set(found["configs"]) == {path.stem for path in (ROOT / "configs").glob("*.cfg")}
    assert set(found["data"]) == {path.stem for path in (ROOT / "data").glob("*.yaml")}
    assert all(entry["title"] for topic in ("configs", "data") for entry in found[topic].values())
    assert list(found["models"]["oblique"]["parameters"]) == ["S", "T", "U"]
    assert found["observables"]["sigma_had"]["unit"] == "nb"
    assert max(map(len, run_cli("list").stdout.splitlines())) <= 80


def test_init_copies_and_never_overwrites(run_cli):
    assert run_cli("init", "work").status == 0
    config, other = Path("work/configs/sm.cfg"), Path("work/configs/stu.cfg")
    assert config.read_bytes() == (ROOT / "configs/sm.cfg").read_bytes()
    config.write_text("mine")
    other.unlink()
    again = run_cli("init", "work", "--json").json()
    assert (again["written"], again["edited"]) == ([str(other)], [str(config)])
    assert config.read_text() == "mine"
