"""A result and a calibration of format 2, from release 0.2.0. Never write them again.

Their fit is to invented data, with a flat window and the formulas `griffin`.
"""

import hashlib

import h5py
import numpy as np
import pytest

import ewfit
from tests.fit.storage.test_format_1 import assert_holds
from tests.released.test_stored_files import FIXTURES, document

RESULT, CALIBRATION = FIXTURES / "result-format-2.h5", FIXTURES / "calibration-format-2.h5"
DIGESTS = {
    RESULT: "d02ef8fc3908aebd42a073f65fde9d82a4ea57f6c0b580b2ce3ce5e5fe75a4e3",
    CALIBRATION: "3be96ddec4811471dd9053aea467302b935a2bd44dcc5d2b1959ef91445b2362",
}


def assert_is_the_fit(problem):
    assert (problem.title, problem.sampled) == ("Written in format 2", ("mt", "T"))
    assert problem.theory.formulas == "griffin"
    assert list(problem.data.values) == [172.5, 80.36, 2.09]
    assert [each.is_window for each in problem.data] == [False, False, True]
    assert [each.last_place for each in problem.data] == [-2, -3, -2]


@pytest.mark.parametrize("path", DIGESTS, ids=lambda path: path.name)
def test_the_file_is_as_it_was_written(path):
    assert hashlib.sha256(path.read_bytes()).hexdigest() == DIGESTS[path]


def test_the_result_opens_whole(run_cli):
    result = ewfit.Result.open(RESULT)
    assert_is_the_fit(result.problem)
    assert_holds(run_cli("summary", RESULT, "--json").json(), document(RESULT, "summary"))
    with h5py.File(RESULT) as file:
        for name in result.names:
            assert np.array_equal(result.draws(name), file["posterior"][name])
        stored = file["sample_stats/total_log_likelihood"]
        assert np.array_equal(result.statistic("log_likelihood"), stored)


def test_the_calibration_opens_whole():
    found = ewfit.Calibration.open(CALIBRATION)
    assert_is_the_fit(found.h1.problem)
    assert_holds(found.to_json(), document(CALIBRATION, "summary"))
    with h5py.File(CALIBRATION) as file:
        assert np.array_equal(found.h1.truths["T"], file["h1/truths/T"])
        assert np.array_equal(found.h0.ln_bayes_factor, file["h0/ln_bayes_factor"])
