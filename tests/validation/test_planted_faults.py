"""The tests can fail: each fault is put into a copy of the source, whose tests must find it."""

import os
import re
import shutil
import subprocess
import sys
from typing import NamedTuple

import pytest

from validation.common import ROOT

COMPARISONS = "tests/validation/test_comparisons.py::"


class Fault(NamedTuple):
    file: str
    edits: dict[str, str]
    found_by: list[str]


FAULTS = {
    "a flipped sign in mW": Fault(
        "physics/standard_model/w_boson.py",
        {"- c[10] * ds": "+ c[10] * ds"},
        [COMPARISONS + "test_predictions[griffin]"],
    ),
    "a dropped Hastings ratio": Fault(
        "stats/samplers/auto.py",
        {"log_density - log_weights[lane]": "log_density", " - spare[dimension, 0]": ""},
        [COMPARISONS + "test_published_fits[st]", COMPARISONS + "test_calibration[stu-auto]"],
    ),
    "an unnormalised prior": Fault(
        "stats/priors/flat.py",
        {"-math.log(self.high - self.low)": "0.0"},
        [COMPARISONS + "test_evidence_against_a_closed_form"],
    ),
}


def with_fault(fault):
    source = (ROOT / "ewfit" / fault.file).read_text(encoding="utf-8")
    for right, wrong in fault.edits.items():
        assert source.count(right) == 1, f"{fault.file} has changed; plant the fault anew"
        source = source.replace(right, wrong)
    return source


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_can_be_planted(name):
    assert compile(with_fault(FAULTS[name]), name, "exec")


@pytest.mark.parametrize(
    "name",
    # All but the first have the copy compile its code.
    [pytest.param(name, marks=[pytest.mark.slow] * (k > 0)) for k, name in enumerate(FAULTS)],
)
def test_a_fault_is_found(name, tmp_path):
    fault, ignore = FAULTS[name], shutil.ignore_patterns("__pycache__")
    for folder in ("ewfit", "validation", "data", "configs", "tests/validation"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=ignore)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "ewfit" / fault.file).write_text(with_fault(fault), encoding="utf-8")

    output = subprocess.run(
        [sys.executable, "-m", "pytest", "-m", "", "--tb=short", *fault.found_by],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "cache")},
        capture_output=True,
        encoding="utf-8",
    ).stdout
    # A crash would fail the tests too, but show nothing about the comparisons.
    failed = re.findall(r"^E +(?:AssertionError: )?assert \[.* == \[\]$", output, re.MULTILINE)
    assert len(failed) == len(fault.found_by), output
