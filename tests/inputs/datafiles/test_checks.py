"""Slips in a unit and results that would be counted twice, as a user's config meets them."""

import re

import pytest
from pytest import approx

from ewfit import Config, InputError
from ewfit.inputs.datafiles.files import read_data
from ewfit.inputs.datafiles.overlaps import refuse_double_counting, shipped_measurements
from ewfit.inputs.shipped import shipped_data

PLUGIN = """\
from ewfit import Observable, Parameter, Shifts

parameters = [Parameter("x", default=0.0)]


def shifts(p, sm):
    return Shifts(T=p.x)


def xsec(p, sm):
    return 1000 * p.x


observables = [Observable(xsec, unit="pb")]
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def loaded(lines="", rows=(), data=""):
        if rows:
            entries = "".join(f"  - {{observable: {row}}}\n" for row in rows)
            (tmp_path / "mine.yaml").write_text(f"measurements:\n{entries}", encoding="utf-8")
            data += "\nadd = mine.yaml"
        text = f"[fit]\ninclude = sm.cfg\n[measurements]\n{lines}\n[data]\n{data}\n"
        return Config.from_text(text).problem().data

    return loaded


@pytest.mark.parametrize(
    "line",
    [
        "mW = 80.4335 +- 9.4",
        "mW.new = 80.4335 +- 0.0064 +- 6.9",
        "mW.new = 80.4 +- 0.01 +- 4 (flat)",
        "mZ.new = 91.1857 +- 8.3",
        "Gamma_Z.new = 2.4955 +- 2.3",
        "mH = 125.11 +- 110",
        "Gamma_H = 3.2 +2.4 -1.7",
        "Gamma_H = < 14 @ 95% CL",
        "BR_H_Zgam = 0.2 +- 0.11",
        "BR_H_Zgam = < 11 @ 95% CL",
    ],
)
def test_a_slip_is_refused_with_an_edit_that_runs(load, line):
    with pytest.raises(InputError, match=":4: ") as refusal:
        load(line)
    name = line.split()[0]
    stated = re.search("say so with '(.*)'", refusal.value.message)[1]
    found = load(f"{name} = {stated}").find(name)
    assert found.value_text() == re.sub(r"^\((.*)\) x 10\^0$| GeV| x 10\^0", r"\1", stated)


@pytest.mark.parametrize(
    "row",
    [
        "value: 80.4 GeV, error: 9.4",
        "value: 80.4, error: [6.4 MeV, 6.9]",
        "value: 80.4 ± 0.01 GeV, shared_errors: {pdf: 5.7}",
    ],
)
def test_a_unit_elsewhere_in_the_row_does_not_excuse_an_error(load, row):
    with pytest.raises(InputError, match=r"mine.yaml:2: .*if that is in MeV"):
        load(rows=[f"mW.x, {row}"])


def test_a_unit_meant_for_the_error_alone_is_explained(load):
    with pytest.raises(InputError, match="applies to the value too"):
        load("mW = 80.4335 ± 9.4 MeV")


def test_a_large_error_with_its_unit_stands(load):
    assert load("mW = 80.4335 +- 9.4 GeV").find("mW").error == 9.4
    assert load(rows=["mW.x, value: 80.4, error: 9.4 GeV"]).find("mW.x").error == 9.4
    assert load("mW = 80.4335 +- 0.7").find("mW").error == 0.7
    assert load("mW = 80.4335 GeV +- 9.4 MeV").find("mW").error == 0.0094


@pytest.mark.parametrize(
    ("lines", "rows", "cause"),
    [
        ("mW.x = 80360.2 ± 9.9 MeV", (), "mW_cms_2024, and so contains CMS mW"),
        ("mW.x = 80.376(33)", (), "contains LEP mW"),
        ("sin2_l.x = 0.23152 ± 0.00031", (), "the value and the error of sin2_l.cms_13tev"),
        ("sin2_l.x = 0.23153 ± 0.00016", (), "sin2_l_lep_sld"),
        ("A_l.SLD = 0.15 ± 0.003", (), "write A_l.sld"),
        ("sin2_l.CMS-13TeV = 0.2316 ± 0.0003", (), "write sin2_l.cms_13tev"),
        ("", ["A_l.Sld, value: 0.15 ± 0.003"], "write A_l.sld"),
        ("", ["mW.x, value: 80.36 ± 0.02, contains: CMS MW"], "overlap"),
        ("", ["sin2_l.x, value: 0.2316(4), contains: CMS 13TeV sin2_l"], "overlap"),
        ("", ["mW.x, value: 80.3602(99), contains: CMS W mass"], "contains CMS mW"),
        ("mW.y = 80.41 ± 0.02", ["mW.x, value: 80.41(2)"], "the value and the error of mW.x"),
    ],
)
def test_a_result_is_not_counted_twice(load, lines, rows, cause):
    with pytest.raises(InputError, match=cause):
        load(lines, rows)


def test_the_edit_for_a_copy_runs(load):
    with pytest.raises(InputError) as refusal:
        load("mW.x = 80.3602(99)")
    data = load("mW.x = 80.3602(99)", data=re.search("'(exclude.*?)'", str(refusal.value))[1])
    assert [each.name for each in data.matching("mW")] == ["mW.x"]


@pytest.mark.parametrize(
    ("lines", "rows", "count"),
    [
        ("mW = 80.3602 ± 0.0099", (), 1),
        ("mW.cdf = 80.4335 ± 0.0094", (), 2),
        ("mW.x = 80.3602 ± 0.005", (), 2),
        ("mZ = 91.1875 ± 0.0021", (), 1),
        ("", ["mW.x, value: 80.3602(99), independent: true"], 2),
        ("", ["mW.bin1_12, value: 80.41(2)", "mW.bin11_2, value: 80.41(2)"], 3),
    ],
)
def test_another_result_is_allowed(load, lines, rows, count):
    assert len(load(lines, rows).matching("mW")) == count


def test_a_users_copy_of_any_shipped_set_is_allowed(tmp_path):
    for path in shipped_data().values():
        (tmp_path / path.name).write_bytes(path.read_bytes())
        refuse_double_counting(data := read_data(tmp_path / path.name))
        assert all(each in shipped_measurements(each.observable) for each in data)


def test_a_plug_ins_observable_is_converted_to_its_unit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "xsec.py").write_text(PLUGIN)
    text = "[fit]\nmodel = xsec.py\n[parameters]\nx = flat(0, 1)\n[measurements]\nxsec = {}"
    found = Config.from_text(text.format("0.83 ± 0.015 nb")).problem().data.find("xsec")
    assert (found.value, found.error) == approx((830, 15))
    with pytest.raises(InputError, match="is in pb"):
        Config.from_text(text.format("0.83 ± 0.015 GeV")).problem()
