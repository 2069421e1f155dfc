"""A measurement is printed as it was published, and a posterior beside it matches."""

import pytest

from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.files import data_text, read_data
from ewfit.report.typesetting.cells import WithError
from ewfit.report.typesetting.rounding import matching_place


def printed(measurement):
    errors = measurement.shown_errors
    return WithError.measured(measurement.value, *errors, measurement.last_place).text()


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("mW, value: 80.3625, error: 0.0077", "80.3625 ± 0.0077"),
        ("mW, value: 80.360, error: 0.050", "80.360 ± 0.050"),
        ("mW, value: 80.4, error: 0.1", "80.4 ± 0.1"),
        ("mW, value: 80360.0 +- 9.0 MeV", "80.3600 ± 0.0090"),
        ("mW, value: 80.3600(90)", "80.3600 ± 0.0090"),
        ("mW, value: 80360, error: 50, unit: MeV", "80.360 ± 0.050"),
        ("mW, value: 80.40, error_up: 0.60, error_down: 0.40", "80.40 +0.60 -0.40"),
        ("sigma_had, value: 41.4802, error: 0.0325", "41.4802 ± 0.0325"),
        ("BR_W_l, value: (10.80 +- 0.90)%", "0.1080 ± 0.0090"),
        # A total error has the digits of its parts, and at least the PDG's.
        ("mt, value: 172.60, error: [0.27, 0.5]", "172.60 ± 0.57"),
        ("mt, value: 172.6, error: [0.1, 0.1]", "172.60 ± 0.14"),
        # No paper prints these.
        ("mW, value: 80.362512345678, error: 0.0077123456", "80.363 ± 0.008"),
    ],
)
def test_the_digits_survive_storage_and_rewriting(tmp_path, row, expected):
    path = tmp_path / "data.yaml"
    path.write_text(f"measurements:\n  - {{observable: {row}}}\n")
    data = read_data(path)
    path.write_text(data_text(data))
    for each in (data, Data.from_json(data.to_json()), read_data(path)):
        assert printed(each.measurements[0]) == expected


def test_numbers_without_their_text_keep_every_digit_that_they_have():
    assert WithError.measured(80.3625, 0.0077, 0.0077, None).text() == "80.3625 ± 0.0077"
    assert WithError.measured(0.0276, 0.0001, 0.0001, None).text() == "0.02760 ± 0.00010"


def test_a_changed_error_does_not_keep_the_old_digits():
    data = read_data("mW_pdg_2026")
    changed = data.replace(data.names[0], value=80.4, error=0.5)
    assert printed(changed.measurements[0]) == "80.4 ± 0.5"


@pytest.mark.parametrize(
    ("sd", "noise", "expected"),
    [
        (0.00512, 2e-5, "80.3581 ± 0.0051"),
        (0.00512, 4e-4, "80.358 ± 0.005"),
        (0.000123, 1e-6, "80.35812 ± 0.00012"),
        (5.1234, 1e-3, "80.36 ± 5.12"),
    ],
)
def test_a_posterior_matches_as_far_as_its_draws_allow(sd, noise, expected):
    assert WithError(80.358123, sd, None, noise, matching_place(sd, -4)).text() == expected
