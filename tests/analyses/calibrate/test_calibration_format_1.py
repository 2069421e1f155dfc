"""A calibration of format 1, which every later version must read whole. Never write it again."""

import hashlib
import json
import math
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from pytest import approx

import ewfit
from ewfit.analyses.calibrate.result import FORMAT

FILE = Path(__file__).parents[2] / "fixtures" / "calibration-format-1.h5"


def test_the_file_is_the_one_that_defines_the_format():
    digest = "16bb033e10a6536a5b9c7ff220d1c5e65c45933738f7e2343e04c17e13c93702"
    assert hashlib.sha256(FILE.read_bytes()).hexdigest() == digest


def test_it_is_read_whole():
    found = ewfit.Calibration.open(FILE)
    assert (found.h0.label, found.h1.label, found.toys, found.seed) == ("null", "free", 100, 1)
    assert (found.rule.prior_odds, found.rule.cost_10, found.rule.cost_01) == (2, 3, 1)
    assert (found.type_1_rates, found.observed_reliable) == ((0.05, 0.01, 0.001), True)
    assert found.h1.problem.priors == {"mt": ewfit.Flat(150, 200), "T": ewfit.Flat(-0.3, 0.3)}
    assert found.h0.problem.data.values.tolist() == [172.6, 80.37]
    with h5py.File(FILE) as file:
        assert vars(found.observed) == json.loads(file["ewfit/settings"][()])["observed"]
        assert np.array_equal(found.h1.truths["T"], file["h1/truths/T"])
        for key in ("h0", "h1"):
            for name in ("ln_bayes_factor", "error", "reliable"):
                assert np.array_equal(getattr(getattr(found, key), name), file[key][name])
        under_h0, under_h1 = (file[key]["ln_bayes_factor"][()] for key in ("h0", "h1"))
    threshold = math.log(3 / 2)
    assert found.type_1_error.value == approx(np.mean(under_h0 > threshold))
    assert found.type_2_error.value == approx(np.mean(under_h1 <= threshold))


def test_its_curve_is_drawn(run_cli):
    assert run_cli("plot", "roc", FILE, "-o", "roc.svg").status == 0
    assert "<svg" in Path("roc.svg").read_text(encoding="utf-8")


def test_it_is_the_same_in_todays_format(tmp_path):
    old = ewfit.Calibration.open(FILE)
    old.save(tmp_path / "again.h5")
    new = ewfit.Calibration.open(tmp_path / "again.h5")
    assert (new.to_json(), new.h1.problem) == (old.to_json(), old.h1.problem)


def test_damaged_toys_are_refused(tmp_path):
    ewfit.Calibration.open(FILE).save(path := tmp_path / "again.h5")
    with h5py.File(path) as file:
        offset = file["h0/ln_bayes_factor"].id.get_chunk_info(0).byte_offset
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(bytes(64))
    with pytest.raises(ewfit.InputError, match="damaged"):
        ewfit.Calibration.open(path)


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    with h5py.File(copy := shutil.copy(FILE, tmp_path), "r+") as file:
        file.attrs["ewfit_calibration_format"] = FORMAT + 1
    with pytest.raises(ewfit.InputError, match="upgrade ewfit"):
        ewfit.Calibration.open(copy)


def test_it_is_not_taken_for_the_result_of_a_fit(run_cli):
    outcome = run_cli("summary", FILE)
    assert (outcome.status, "is a calibration" in outcome.stderr) == (2, True)
