"""Each parameter without each measurement, against generalised least squares."""

import numpy as np
import pytest
from pytest import approx

import ewfit
from ewfit.analyses.indirect.omissions import Omissions
from tests.analyses.indirect.test_indirect import DATA, FIXED_INPUTS, LinearFit

# Correlated, and weak enough for the fit's own draws to stand for the fit without it.
WEAK = DATA.replace("error: 0.002}", "error: 0.02}").replace("0.6", "0.1").replace("0.3", "0.1")


@pytest.fixture(scope="module")
def linear(tmp_path_factory):
    folder = tmp_path_factory.mktemp("impacts")
    (folder / "linear.yaml").write_text(WEAK)
    (folder / "linear.cfg").write_text(FIXED_INPUTS)
    return LinearFit(ewfit.run(folder / "linear.cfg", folder / "linear.h5"))


def test_reweighted_draws_and_refits_have_the_closed_form(linear, run_cli):
    omissions, names = Omissions(linear.result), linear.result.problem.data.names
    is_reweighted = [omissions.by_weights((name,), ["S"]) is not None for name in names]
    assert is_reweighted[0] and not all(is_reweighted)
    found = run_cli("impacts", linear.result.path, "--json").json()["impacts"]
    solution = np.linalg.pinv(linear.design)
    for k, name in enumerate(names):
        predicted, covariance = linear.without([k])
        means = solution @ (predicted - linear.offset)
        sds = np.sqrt(np.diag(solution @ covariance @ solution.T))
        for parameter, mean, sd in zip("ST", means, sds, strict=True):
            # Four times the Monte Carlo error of 15,000 draws.
            assert found[name][parameter]["mean"] == approx(mean, abs=0.035 * sd)
            assert found[name][parameter]["sd"] == approx(sd, rel=0.025)


def test_the_figure_ranks_the_measurements(linear):
    found = ewfit.impacts(linear.result, ["T"])
    ranked = found.ranked("T")
    assert list(ranked)[-1] == "Gamma_Z"
    points = ewfit.plot_impacts(found).containers[0].lines[0]
    assert list(points.get_xdata()) == [each.mean for each in ranked.values()]
