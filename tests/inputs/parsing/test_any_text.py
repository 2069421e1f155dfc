"""Any text gives a value or an `InputError`, and never another exception."""

import contextlib
import math

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ewfit import Config, InputError
from ewfit.errors import collected_warnings
from ewfit.inputs.datafiles.csv_file import parse_csv
from ewfit.inputs.datafiles.files import COLUMNS, data_from
from ewfit.inputs.parsing.numbers import parse_count, parse_error, parse_number, parse_quoted
from ewfit.inputs.parsing.yaml_file import parse_yaml
from ewfit.inputs.points.wcxf import read_wcxf

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=list(HealthCheck),
)

PIECES = [
    *"0123456789.,;:=#-+±−()[]{}\"'%&*!|>?~/\\ \t\n\0é²",
    *("e999", "e-999", "e300", "nan", "inf", "+-", r"\pm", "×10^", "MeV", "(flat)", "<<", "---"),
    *("mW", "error", "correlation", "[data]", "\n  ", "&a ", "*a", "..", "sm", "_8TeV"),
]
scraps = st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=8)

YAML = """\
sqrt_s: 8
contains: [a, b]
measurements:
  - {observable: mu_ggF_ZZ, label: a, value: 1.1, error: [0.2, 0.1], shared_errors: {x: 5%}}
  - observable: mW
    value: 80.37 +0.02 -0.01
correlation: [[1], [0.3, 1]]
"""
CSV = "observable;label;value;error;mW.a;mt\nmW;a;80,37;0,02;1;0,1\nmt;;172;0,5;0,1;1\n"
CONFIG = """\
[fit]
model = oblique
[parameters]
mt = gaussian(172.6, 0.5)
mH = 125
S = flat(-1, 1)
[data]
sets = mW_lep,
    lep_tau_polarisation
exclude = A_e
[measurements]
mW = 80.4335(94)
[error_on_error]
mW = 0.2
[sampler]
draws = 1e3
[output]
file = a.h5
observables = sin2_b
"""
WCXF = "eft: SMEFT\nbasis: Warsaw\nscale: 91\nvalues: {phiD: 1e-8, phiWB: {Re: 1e-8, Im: 0}}\n"


@st.composite
def damaged(draw, text):
    """A valid file with a few stretches replaced, which gets further than random text does."""
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.sampled_from(range(len(text) + 1)))
        text = text[:start] + draw(scraps) + text[start + draw(st.integers(0, 6)) :]
    return text


@seeded
@given(scraps | damaged("(80.37 ± 0.02 (stat) +1 -2) × 10^3 MeV") | damaged("80.3692(133)"))
def test_numbers(text):
    with contextlib.suppress(InputError):
        assert math.isfinite(parse_number(text))
    with contextlib.suppress(InputError):
        assert isinstance(parse_count(text), int)
    for parse in (parse_quoted, parse_error):
        with contextlib.suppress(InputError):
            value, *errors = parse(text)[:4]
            assert math.isfinite(value) and min(errors) >= 0


@seeded
@given(st.floats(-1e90, 1e90), st.floats(1e-90, 1e90), st.floats(1e-90, 1e90))
def test_printed_numbers_are_read_exactly(value, up, down):
    assert parse_quoted(f"{value} +{up:.17e} -{down:.17e}")[:3] == (value, up, down)


@seeded
@given(damaged(YAML) | st.text())
def test_yaml(text):
    with contextlib.suppress(InputError):
        assert len(data_from(parse_yaml(text, "file"), "file"))


@seeded
@given(damaged(CSV) | st.text())
def test_csv(text):
    with contextlib.suppress(InputError):
        assert len(data_from(parse_csv(text, "file", COLUMNS), "file"))


@seeded
@given(damaged(CONFIG) | damaged("[fit]\ninclude = 'a b.cfg'\n") | st.text())
def test_configs(text):
    with contextlib.suppress(InputError), collected_warnings():
        assert Config.from_text(text).problem().priors


@pytest.fixture(scope="module")
def scratch_file(tmp_path_factory):
    return tmp_path_factory.mktemp("wcxf") / "coefficients.yaml"


@seeded
@given(text=damaged(WCXF))
def test_wcxf(scratch_file, text):
    scratch_file.write_text(text, encoding="utf-8")
    with contextlib.suppress(InputError), collected_warnings():
        assert all(map(math.isfinite, read_wcxf(scratch_file).values.values()))
