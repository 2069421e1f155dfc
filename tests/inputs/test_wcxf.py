"""WCxf files, as wilson writes them and as people type them."""

import json

import pytest
from pytest import approx

from ewfit.errors import EwfitWarning, InputError
from ewfit.inputs.wcxf import read_wcxf

HEADER = "eft: SMEFT\nbasis: Warsaw\nscale: 91.1876\nvalues:\n"


@pytest.fixture
def read(tmp_path):
    def write_and_read(text):
        (tmp_path / "point.yaml").write_text(text)
        return read_wcxf(tmp_path / "point.yaml")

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
        (HEADER + "  phiD: 1e-8\n  phil3_12: 1e-8\n  qq1_3333: 1\n", "ignores, phil3_12, qq1_3333"),
        (HEADER + "  phiD: 1e-8\n  phil3: 1e-8\n", "ignores, phil3"),
        (HEADER + "  phiD: {Re: 1e-8, Im: 1e-9}\n", "imaginary parts of phiD"),
        (HEADER.replace("91.1876", "1e3") + "  phiD: 1e-8\n", "1000 GeV, and no running"),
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
        ("phiD: 1e-8\n", "'eft' is missing"),
    ],
)
def test_bad_files_are_refused(read, text, words):
    with pytest.raises(InputError, match=words):
        read(text)
