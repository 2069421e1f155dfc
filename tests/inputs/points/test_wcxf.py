"""WCxf files, as wilson writes them and as people type them."""

import json

import pytest
from pytest import approx

import ewfit
from ewfit.errors import EwfitWarning, InputError
from ewfit.inputs.points.wcxf import read_wcxf

HEADER = "eft: SMEFT\nbasis: Warsaw\nscale: 91.1876\nvalues:\n"


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, **options):
        (tmp_path / "point.yaml").write_text(text)
        return read_wcxf(tmp_path / "point.yaml", **options).values

    return write_and_read


@pytest.mark.filterwarnings("error")
def test_yaml_and_json_are_converted_to_TeV(read):
    expected = approx({"phiD": 0.01, "ll_1221": -0.2})
    assert read(HEADER + "  phiD: 1e-8\n  ll_1221:\n    Re: -2.0e-7\n    Im: 0\n") == expected
    values = {"phiD": 1e-8, "ll_1221": {"Re": -2e-7}}
    document = {"eft": "SMEFT", "basis": "Warsaw", "scale": 125, "values": values, "metadata": {}}
    assert read(json.dumps(document, indent="\t")) == expected
    assert read(HEADER) == read(HEADER.lower()) == {}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEADER + "  phiD: 1e-8\n  qq1_1233: 1\n", "qq1_1233 = 1 "),
        (HEADER + "  phiD: 1e-8\n  dd_1112: 1e-23\n  uW_11: 0\n", "1 coefficients of the size"),
        (HEADER.replace("Warsaw", "Warsaw up") + "  phiD: 1e-8\n", "CKM rotation"),
        (HEADER + "  phiD: {Re: 1e-8, Im: 1e-9}\n", "imaginary parts of phiD"),
    ],
)
def test_what_is_dropped_is_named(read, text, words):
    with pytest.warns(EwfitWarning, match=words):
        assert read(text) == approx({"phiD": 0.01})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEADER.replace("SMEFT", "WET"), "yaml:1: eft is 'WET'"),
        (HEADER.replace("Warsaw", "Warsaw mass"), "yaml:2: basis is 'Warsaw mass'"),
        (HEADER.replace("91.1876", "-1"), "yaml:3: scale must be"),
        (HEADER + "  phiD: small\n", "yaml:5: .*small"),
        (HEADER + "  phiD: {re: 1}\n", "yaml:5: phiD may have Re and Im"),
        (HEADER.replace("91.1876", "4.2"), "yaml:3: .* 4.2 GeV.* --no-running"),
        (HEADER.replace("91.1876", "2e6"), "yaml:3: .* covers mZ to 1000000 GeV"),
        (HEADER + "  phil3: 1e-8\n", "yaml:5: .*write it like phil3_11"),
        (HEADER + "  phiwb: 1e-8\n", "yaml:5: .*did you mean 'phiWB'"),
        (HEADER + "  ll_2112: 1e-8\n", "yaml:5: .*ll_1221"),
        ("phiD: 1e-8\n", "'eft' is missing"),
    ],
)
def test_bad_files_are_refused(read, text, words):
    with pytest.raises(InputError, match=words):
        read(text)


def test_what_matters_comes_first_and_the_rest_is_counted(read):
    noise = "".join(f"  dd_{i}{i}1{j}: 2e-21\n" for i in "12" for j in "23")
    text = "  phiD: {Re: 1e-8, Im: 7e-30}\n  uW_23: -1e-9\n  phil3_12: 5e-7\n  uW_11: 0\n"
    with pytest.warns(EwfitWarning) as caught:
        read(HEADER + noise + text)
    (message,) = (str(each.message) for each in caught)
    assert message.endswith("phil3_12 = 5e-07, uW_23 = -1e-09 (in GeV^-2), and 4 no larger.")


def test_a_file_is_run_down_unless_that_is_declined(run_cli, tmp_path):
    (tmp_path / "high.yaml").write_text(HEADER.replace("91.1876", "1000") + "  phiD: 1e-8\n")
    from_file = run_cli("predict", "--wcxf", "high.yaml", "--json").json()
    typed = ewfit.predict({"phiD": 0.01}, "smeft", overrides=["smeft.scale=1000"])
    assert from_file["observables"]["mW"] == approx(typed["mW"], rel=1e-14)
    assert (from_file["conventions"]["scale"], from_file["warnings"]) == (1000, [])
    assert run_cli("predict", "--wcxf", "high.yaml", "--set", "smeft.scale=500").status == 2
    words = ["predict", "--wcxf", tmp_path / "high.yaml", "--no-running"]
    document = run_cli(*words, "--json").json()
    assert document["parameters"]["phiD"] == approx(0.01)
    assert document["warnings"][0].startswith("high.yaml is at 1000 GeV, and no running")
    assert "no running" in run_cli(*words, "--latex").stdout
