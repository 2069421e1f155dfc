"""Numbers as people type them, or paste them from a paper."""

import pytest

from ewfit import InputError
from ewfit.inputs.parsing.numbers import parse_count, parse_number, parse_quoted


@pytest.mark.parametrize(
    "text",
    [
        "80.3692 ± 0.0130",
        "80.3692+-0.013",
        "80.3692 +/- 1.3e-2",
        "80.3692 +/− 0.013",
        r"$80.3692\pm0.013$",
        "80.3692\u00a0±\u202f0.013",
        "80.3692(130)",
        "80.3692 (50)(120)",
        "80.3692(0.013)",
        "80.369 2 ± 0.013",
        "80.3692 ± 0.005 ± 0.012",
        "80.3692 ± 0.005 (stat) ± 0.012 (syst.) GeV",
        r"80.3692 \pm 0.005_{\rm stat} \pm 0.012_\mathrm{syst}~\mathrm{GeV}",
        "80.3692 ± 0.013 (total)",
        "80.3692 +0.013 -0.013",
        "80 369.2 ± 13 MeV",
        "80369.2 ± 13 (MeV)",
        "80369.2 ± 13 [MeV/c²]",
        "(8036.92 ± 1.3) × 10⁻²",
        "(8036.92 ± 1.3)%",
        "8.03692(130)e1",
    ],
)
def test_one_measurement_in_many_spellings(text):
    found = parse_quoted(text).in_unit("GeV")
    assert found[:4] == pytest.approx((80.3692, 0.013, 0.013, 0), rel=1e-14)


@pytest.mark.parametrize(
    "text",
    [
        "-1.44 +0.5 -1.3",
        "−1.44 +0.5 −1.3",
        "–1.44 -1.3 +0.5",
        "-1.44^{+0.5}_{-1.3}",
        "-1.44_{-1.3}^{+0.5}",
        "-1.44 +0.5/-1.3",
        "-1.44 (+0.5, -1.3)",
        "-1.44 +0.3 -0.5 (stat) +0.4 -1.2 (syst)",
    ],
)
def test_asymmetric_errors(text):
    assert parse_quoted(text)[:3] == pytest.approx((-1.44, 0.5, 1.3), rel=1e-14)


def test_a_flat_error_stays_apart():
    assert parse_quoted("172.6 ± 0.27 ± 0.5 (flat)")[:4] == (172.6, 0.27, 0.27, 0.5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("80,37 ± 0,02", "decimal point"),
        ("80,433.5 ± 9.4 MeV", "thousands"),
        ("80.375 ± 0.011 ± 0.020 (0.023)", "total error"),
        ("80.375 ± 0.011 (stat) ± 0.023 (total)", "total error"),
        ("276.0 ± 1.0 × 10^-4", "brackets"),
        ("10.86 ± 0.09%", "percent"),
        ("10.86 ± 0.09 (percent)", "not a value"),
        ("80.4335 ± 6.4 (MeV) ± 0.0069", "not a value"),
        ("(0.25)", "negative"),
        ("1 ± -0.1", "negative"),
        ("1 ± nan", "not a value"),
        ("1 ± 1e999", "too large"),
        ("80.37 + 0.02", "not a value"),
        ("80.37 0.02", "not a value"),
        ("1 ± 1 (flat) ± 2 (flat)", "one flat error"),
    ],
)
def test_what_could_be_misread_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_quoted(text)


@pytest.mark.parametrize("text", ["1e6", "1E+06", "1000000", "1_000_000", "1 000 000", "1.0e6"])
def test_counts(text):
    assert parse_count(text) == 10**6


def test_a_seed_keeps_every_digit():
    assert parse_count("9007199254740993") == 2**53 + 1


@pytest.mark.parametrize("text", ["25.000", "25,000", "2.5", "1e-3", "many", "inf", ""])
def test_what_is_not_clearly_a_count_is_refused(text):
    with pytest.raises(InputError):
        parse_count(text)


@pytest.mark.parametrize("text", ["nan", "inf", "10³", "1 ± 2", "0x10"])
def test_what_is_not_one_finite_number_is_refused(text):
    with pytest.raises(InputError):
        parse_number(text)
