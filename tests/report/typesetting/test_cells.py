import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ewfit.report.typesetting.cells import Interval, Label, Number, Rounded, WithError


@pytest.mark.parametrize(
    ("value", "error", "written"),
    [
        # The two examples of the Review of Particle Physics, Introduction, section 5.3.
        (0.827, 0.119, "0.83 ± 0.12"),
        (0.827, 0.367, "0.8 ± 0.4"),
        (1.23456, 0.0354, "1.235 ± 0.035"),
        (1.23456, 0.0355, "1.23 ± 0.04"),
        (1.23456, 0.0949, "1.23 ± 0.09"),
        (1.23456, 0.0950, "1.23 ± 0.10"),
        (1.23456, 0.0999, "1.23 ± 0.10"),
        (1.23456, 0.1, "1.23 ± 0.10"),
        (1234.5, 567.0, "1200 ± 600"),
        (-0.001, 0.07, "0.00 ± 0.07"),
        (80.3580004, 1.2e-6, "80.3580004 ± 0.0000012"),
        (1.234e-9, 2e-11, "(1.234 ± 0.020)e-9"),
        (1.234e9, 5e7, "(1.23 ± 0.05)e9"),
        (2.5, 0.0, "2.5"),
        (1.0, 1e-16, "1"),
        (0.9999999999999998, 2.3e-16, "1"),
        (1.0, 1e-12, "1.0000000000000 ± 0.0000000000010"),
        (0.0, 1e-16, "(0.0 ± 1.0)e-16"),
        (2.5, math.inf, "2.5 ± inf"),
        (math.nan, math.nan, "n/a"),
    ],
)
def test_pdg_rounding(value, error, written):
    assert WithError(value, error).text() == written


@settings(derandomize=True, deadline=None)
@given(st.floats(-1e100, 1e100), st.floats(1e-100, 1e100))
def test_rounding_moves_a_value_by_little_of_its_error(value, error):
    rounded = float(Rounded(value, error).text())
    assert abs(rounded - value) <= 0.5 / 3.54 * error + 1e-14 * abs(value)


def test_asymmetric_errors_keep_the_digits_of_the_smaller():
    cell = WithError(1.234, 0.52, 0.31)
    assert (cell.text(), cell.latex()) == ("1.23 +0.52 -0.31", "$1.23^{+0.52}_{-0.31}$")


def test_intervals_in_pieces_and_limits():
    assert Interval([(-0.17, -0.15), (0.011, 0.031)]).text() == "[-0.170, -0.150] or [0.011, 0.031]"
    assert Interval([(None, 0.1234)], 0.03).text() == "< 0.123"
    assert Interval([(5.678, math.inf)], 0.5).latex() == "$> 5.7$"


def test_latex_numbers_and_units():
    assert Number(3.2e-7, ".1e").latex() == r"$3.2 \times 10^{-7}$"
    assert Number(0.5, ".0%").latex() == r"$50\,\%$"
    assert Number(-0.001, "+.2f").text() == "0.00"
    assert Label("phiD", "C_D", "TeV^-2", "a_b").latex() == r"$C_D$ (a\_b) [TeV$^{-2}$]"


def test_an_interval_over_decades_keeps_its_lower_end():
    assert Interval([(150, 2000)]).text() == "[150, 2000]"
