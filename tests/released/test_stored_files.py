"""A result and a calibration that release 0.1.0 wrote. They open whole; never write them again.

Their fit is to invented data, and has what later releases refuse in a config: a prior that repeats
a measurement, and a measured input that is fixed. They name their plug-in by an absolute path.
"""

import hashlib
import json
from pathlib import Path

import h5py
import numpy as np
import pytest
from pytest import approx

import ewfit
from tests.fit.storage.test_format_1 import assert_holds

FIXTURES = Path(__file__).parents[1] / "fixtures"
RESULT, CALIBRATION = FIXTURES / "result-0.1.0.h5", FIXTURES / "calibration-0.1.0.h5"
DIGESTS = {
    RESULT: "63277561780104f23503ff8f8096210e9f071859c3c8da664fcad3f4d0e95ea8",
    CALIBRATION: "6e0823720903005df05eae1e45320039415ac899bab6b02396fe4be627376c56",
}


def document(path, name):
    with h5py.File(path) as file:
        return json.loads(file["ewfit"][name][()])


def assert_is_the_fit_with_the_plugin(problem):
    assert (problem.name, problem.title) == ("rho", "Written by 0.1.0")
    assert problem.sampled[:2] == ("mt", "x") and problem.fixed["mH"] == 125.13
    assert (problem.priors["mt"].sd, problem.priors["x"]) == (approx(0.5), ewfit.Flat(-2e-3, 2e-3))
    assert problem.data.names == ("mW.one", "mW.two", "mt", "mH", "A_e.lep", "A_tau.lep")
    # The two masses share an error of 5 MeV, beside their own of 10 and 20 MeV.
    assert problem.data.correlation[0, 1] == approx(25 / np.sqrt(125 * 425))
    assert "p.x / sm.alpha" in problem.models[0].text


@pytest.mark.parametrize("path", DIGESTS, ids=lambda path: path.name)
def test_the_file_is_as_it_was_written(path):
    assert hashlib.sha256(path.read_bytes()).hexdigest() == DIGESTS[path]


def test_the_result_opens_whole(run_cli):
    result = ewfit.Result.open(RESULT)
    assert_is_the_fit_with_the_plugin(result.problem)
    stored = document(RESULT, "measurements")["measurements"]
    assert_holds([vars(each) for each in result.problem.data], stored)
    assert_holds(run_cli("summary", RESULT, "--json").json(), document(RESULT, "summary"))
    with h5py.File(RESULT) as file:
        assert {*result.names, "chain", "draw"} == set(file["posterior"])
        for name in result.names:
            assert np.array_equal(result.draws(name), file["posterior"][name])
            assert np.array_equal(result.burn_in(name), file["warmup_posterior"][name])
        for name in document(RESULT, "statistics"):
            assert np.array_equal(result.statistic(name), file["sample_stats"][name])


def test_the_calibration_opens_whole():
    found = ewfit.Calibration.open(CALIBRATION)
    assert_is_the_fit_with_the_plugin(found.h1.problem)
    assert_holds(found.to_json(), document(CALIBRATION, "summary"))
    with h5py.File(CALIBRATION) as file:
        assert np.array_equal(found.h1.truths["x"], file["h1/truths/x"])
        for key in ("h0", "h1"):
            for name in ("ln_bayes_factor", "error", "reliable"):
                assert np.array_equal(getattr(getattr(found, key), name), file[key][name])
