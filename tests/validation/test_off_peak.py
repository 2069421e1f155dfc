"""The recomputed fits to data off the Z pole."""

import pytest

from validation import off_peak
from validation.common import Comparison

FIGURES = off_peak.FIGURES


def failures(rows):
    rows = list(rows)
    assert rows
    return Comparison([], rows).failures


@pytest.mark.parametrize("variant", FIGURES["universal"])
def test_universal_parameters(variant):
    assert failures(off_peak.universal_rows(variant, "sampler.draws=3000")) == []


def test_dark_photon_limits():
    assert failures(off_peak.dark_photon_rows()) == []


@pytest.mark.slow
@pytest.mark.parametrize("charges", FIGURES["z_prime"])
def test_z_prime_limits(charges):
    assert failures(off_peak.z_prime_rows(charges)) == []
