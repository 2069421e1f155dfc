"""No digit is printed below its Monte Carlo error."""

import pytest

from ewfit.report.typesetting.cells import Interval, Rounded, WithError


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (WithError(0.1432, 0.1187, noise=0.009), "0.14 ± 0.12"),
        (WithError(0.1432, 0.1187, noise=0.011), "0.1 ± 0.1"),
        (WithError(0.1432, 0.1187, noise=5), "0.1 ± 0.1"),
        (Rounded(0.4963, 0.01, 0.002), "0.50"),
        (Interval([(None, 0.3652)], 0.03, [(0.5, 0.0009)]), "< 0.365"),
        (Interval([(None, 0.3652)], 0.03, [(0, 0.002)]), "< 0.37"),
        (Interval([(1.234, 1.678)], 0.11, [(0.002, 0.02)]), "[1.2, 1.7]"),
    ],
)
def test_noisy_digits_are_dropped(cell, text):
    assert cell.text() == text
