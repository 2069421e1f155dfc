"""Units, shared errors, limits and windows in the rows of a data file."""

import json
import math

import numpy as np
import pytest
from pytest import approx

from ewfit import Data, InputError, read_data
from ewfit.inputs.datafiles.files import data_text
from ewfit.inputs.datafiles.units import in_common_unit


def rows(*entries):
    return "measurements:\n" + "".join(f"  - {{observable: {each}}}\n" for each in entries)


def covariance(data):
    errors = [each.error for each in data]
    return data.correlation * np.outer(errors, errors)


@pytest.mark.parametrize(
    "entry",
    [
        "value: 80.366, error: 0.012, shared_errors: {pdf: -0.005}",
        "value: 80366 ± 12 MeV, shared_errors: {pdf: −5 MeV}",
        "value: 80.366 ± 0.012 GeV, shared_errors: {pdf: -0.005}",
        "value: 80.366, error: 12 MeV, shared_errors: {pdf: -5000 keV}",
        "value: 80366 MeV, error_up: 12 MeV, error_down: 0.012 GeV, shared_errors: {pdf: -5 MeV}",
        "value: 80366, error: 12, unit: MeV, shared_errors: {pdf: -5}",
        "value: (80366 ± 12) × 10^-3, shared_errors: {pdf: -5e-3}",
    ],
)
def test_one_row_in_many_units(read, entry):
    (found,) = read(rows(f"mW, {entry}"))
    assert (found.value, found.error, found.own_error) == approx((80.366, 0.013, 0.012))
    assert found.shared_errors == (("pdf", -0.005),)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("sin2_l, value: (23152 ± 15) × 10^-5, shared_errors: {pdf: 27}", "power of ten"),
        ("sin2_l, value: 23152 × 10^-5, error: 15", "power of ten"),
        ("BR_W_l, value: 10.86%, error: 0.09", "percent"),
        ("BR_W_l, value: 0.1086, error: 1%", "relative"),
        ("BR_W_l, value: (10.86 ± 0.09)%, shared_errors: {u: 1%}", "absolute or relative"),
        ("mW, value: 80366 ± 12 MeV, shared_errors: {pdf: 5}", "'5 MeV'"),
        ("mW, value: 80366 MeV, error: 12", "'12 MeV'"),
        ("mW, value: 80.4 ± 0.1, shared_errors: {pdf: +0.2 -0.1}", "single number"),
        ("mW, value: 80.4 ± 0.1, shared_errors: {pdf: 0.2 ± 0.1}", "single number"),
        ("mW, value: 80.4 ± 0.1, shared_errors: {pdf: 0,2}", "decimal point"),
        ("mW, value: 80.4 ± 0.1, shared_errors: {pdf: 0.2, PDF: 0.1}", "twice"),
        ("mW, value: 80.4 ± 0.1 pb", "is in GeV"),
        ("mW, value: 80.4 ± 0.1 GeV, unit: MeV", "keep one"),
        ("A_e, value: 0.15 ± 0.01 GeV", "no unit"),
        ("q, value: 830, error: 15 pb", "give both a unit"),
        ("BR_inv, value: < 0.1 @ 95% CL, error: 0.1", "both in the value"),
    ],
)
def test_numbers_that_do_not_go_together_are_refused(read, entry, cause):
    with pytest.raises(InputError, match=f"yaml:2: .*{cause}"):
        read(rows(entry))


def test_another_quantity_keeps_its_unit(read):
    data, unit = in_common_unit(read(rows("q.a, value: 830 ± 15 pb", "q.b, value: 0.8(1) nb")))
    assert (unit, data.values.tolist(), data.find("q.b").error) == ("pb", [830, 800], 100)
    with pytest.raises(InputError, match=r"yaml:3: q.b has no unit, but q.a is in pb"):
        in_common_unit(read(rows("q.a, value: 830 ± 15 pb", "q.b, value: 800 ± 25")))


@pytest.mark.parametrize("own", ["", "error: 0,"])
def test_shared_errors_alone(read, own):
    first = f"A_e, value: 0.150, {own} shared_errors: {{u: 0.004, v: 0.003}}"
    second = f"A_tau, value: 0.144, {own} shared_errors: {{U: 0.003, v: -0.003}}"
    assert 1e6 * covariance(read(rows(first, second))) == approx(np.array([[25, 3], [3, 18]]))


def test_rows_with_nothing_but_one_source_are_refused(read):
    with pytest.raises(InputError, match="not positive definite"):
        read(rows(*(f"mW.{k}, value: 80.4, shared_errors: {{u: 0.1}}" for k in "ab")))


def test_one_name_is_one_source_across_files(read):
    first = read(
        rows("mW.a, value: 80, error: 3, shared_errors: {pdf: 4}", "mt, value: 172, error: 2")
        + "correlation: [[0.5]]"
    )
    second = read(rows("mW.b, value: 81, error: 1, shared_errors: {PDF: -2, qed: 2}"))
    expected = np.array([[25, 3, -8], [3, 4, 0], [-8, 0, 9]])
    assert covariance(Data.join([first, second])) == approx(expected)
    assert covariance(Data.join([read(data_text(first)), second])) == approx(expected)
    halved = second.replace("mW.b", error=1.5)
    assert covariance(Data.join([first, halved]))[0, 2] == approx(-4)


def test_errors_that_already_hold_the_shared_ones(read):
    entries = [f"mW.{k}, value: 80, error: 5, shared_errors: {{pdf: 3}}" for k in "ab"]
    text = "errors_include_shared: true\n" + rows(*entries)
    assert covariance(read(text)) == approx(np.array([[25, 9], [9, 25]]))
    with pytest.raises(InputError, match="exceed"):
        read(text.replace("pdf: 3", "pdf: 6"))


def test_a_source_of_too_many_rows_is_refused(read):
    entries = [f"mW.r{k}, value: 80(1), shared_errors: {{pdf: 1}}" for k in range(301)]
    with pytest.raises(InputError, match=r"yaml:302: .*limit of 300"):
        read(rows(*entries))


def test_every_kind_of_row_is_written_and_stored_whole(read):
    data = read(
        rows(
            "BR_inv, value: < 11% @ 90% CL",
            "Gamma_H, value: < 14 MeV @ 95% CL",
            "mW, value: 80.355, flat_error: 5 MeV",
            "q, value: 830 ± 15 pb, independent: yes, shared_errors: {lumi: 2%}",
            "mt, value: 172 ± 40 GeV",
        )
    )
    limit, window = data.find("BR_inv"), data.find("mW")
    assert (limit.is_limit, limit.limit, limit.error) == (
        True,
        approx(0.11),
        approx(0.11 / 1.644854),
    )
    assert window.is_window and window.total_error == approx(0.005 / math.sqrt(3), rel=1e-5)
    assert window.shown_errors == (0.005, 0.005) and "half-width 0.005" in window.remark
    assert not data.with_values(data.values + 0.01).find("BR_inv").is_limit
    for copy in (read(data_text(data)), Data.from_json(json.loads(json.dumps(data.to_json())))):
        assert copy == data
        assert [each.stated_unit for each in copy] == ["", "GeV", "GeV", "pb", "GeV"]


def test_a_shipped_set_with_shared_errors_is_written_whole(read):
    data = read_data("higgs_atlas_run2_139fb")
    assert read(data_text(data), "higgs_atlas_run2_139fb.yaml") == data
