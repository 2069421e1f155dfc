"""The significance, a null hypothesis with no parameter, and a mass that decouples."""

import math
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import ewfit
from ewfit.stats.significance import tail_and_sigma

INPUTS = {"mZ": 91.1875, "mH": 125.1, "mt": 172.6, "alpha_s": 0.1183, "dalpha_had5": 0.0276}
NULL = (
    "\n".join(["[parameters]", *(f"{name} = {value}" for name, value in INPUTS.items())])
    + """
[theory]
errors = none
[measurements]
mW = 80.40 +- 0.015
[sampler]
seed = 1
draws = 2000
"""
)
OBLIQUE = ("fit.model=oblique", "parameters.T=flat(-1, 1)")


def pull():
    return (80.40 - ewfit.predict(INPUTS)["mW"]) / 0.015


@pytest.fixture
def fit(run_cli):
    def summary(name, *settings, flag="--json"):
        Path("null.cfg").write_text(NULL)
        outcome = run_cli("null.cfg", "-o", f"{name}.h5", flag, *(f"--set={s}" for s in settings))
        assert outcome.status == 0, outcome.stderr
        return outcome.json() if flag == "--json" else outcome.stdout

    return summary


@pytest.mark.parametrize("chi2", [0.0, 4.0, 900.0, 1e4])
def test_one_degree_of_freedom_gives_the_root(chi2):
    assert tail_and_sigma(chi2, 1)[1] == approx(math.sqrt(chi2), rel=1e-7)


def test_cdfs_mass_in_the_fit_of_s_and_t(short_fit):
    """An independent fit gives 43.93, and 19.53 at T = 0."""
    result = ewfit.Result.open(short_fit("st", "measurements.mW=80.4335 +- 0.0094"))
    found = result.summary.significance
    assert (found.delta_chi2, found.dof) == (approx(43.93, abs=0.01), 2)
    assert found.sigma == approx(stats.norm.isf(math.exp(-found.delta_chi2 / 2) / 2))
    assert not found.is_approximate
    scan = ewfit.profile(result, "T")
    assert scan.converged and scan.delta_chi2_sm == approx(19.53, abs=0.01)
    assert scan.delta_chi2[scan.values == 0] == scan.delta_chi2_sm


def test_parameters_that_act_together_count_once(fit):
    found = fit("free", *OBLIQUE, "parameters.S=flat(-1, 1)")["significance"]
    assert (found["dof"], found["sigma"]) == (1, approx(pull(), rel=1e-4))


def test_the_assumption_is_stated(fit):
    edge = fit("edge", "fit.model=oblique", "parameters.T=flat(0, 1)", flag="--latex")
    assert "about 3.0" in edge and "at an end of the range of T" in edge
    apart = fit("apart", "fit.model=oblique", "parameters.T=flat(0.05, 1)")["significance"]
    assert (apart["sigma"], apart["delta_chi2"]) == (None, approx(pull() ** 2, rel=1e-4))
    assert "does not apply" in apart["assumption"]


def test_a_null_hypothesis_needs_no_parameter(fit, run_cli):
    null, _ = fit("null"), fit("free", *OBLIQUE)
    ln_l = stats.norm.logpdf(pull()) - math.log(0.015)
    assert (null["ln_evidence"]["value"], null["dof"]) == (approx(ln_l), 1)
    assert null["p_value"] == approx(2 * stats.norm.sf(pull()))

    slope = ewfit.predict(INPUTS | {"T": 1}, "oblique")["mW"] - ewfit.predict(INPUTS)["mW"]
    ln_b = -math.log(2 * slope) - ln_l
    rival = run_cli("compare", "null.h5", "free.h5", "--widths=1", "--json").json()["models"][1]
    assert rival["ln_bayes_factor"]["value"] == approx(ln_b, abs=0.02)
    assert rival["significance"]["sigma"] == approx(pull(), rel=1e-4)

    toys = ewfit.calibrate(*map(ewfit.Result.open, ("null.h5", "free.h5")), 200, threads=1)
    # Under the null, ln B is half of a chi2 of one degree of freedom, plus a constant.
    chi2 = 2 * (toys.h0.ln_bayes_factor - ln_b) + pull() ** 2
    assert np.median(chi2) == approx(stats.chi2.median(1), abs=0.25)  # three standard errors
    assert run_cli("report", "null.h5").status == 0
    assert "no parameter is sampled" in Path("report/index.html").read_text()


def test_a_scenario_with_no_stated_parameter_is_still_refused(run_cli):
    Path("slip.cfg").write_text("[fit]\nmodel = oblique\n" + NULL[NULL.index("[theory]") :])
    outcome = run_cli("slip.cfg")
    assert outcome.status == 2 and "nothing to fit" in outcome.stderr


def test_the_summary_lists_what_a_direct_shift_moves(fit):
    found = fit("direct", "fit.model=direct", "parameters.shift_mW=flat(-1, 1)")
    assert found["moves"] == {"shift_mW": ["mW"]}
    assert found["quantities"]["shift_mW"]["mean"] == approx(0.015 * pull(), abs=1e-3)
    assert not found["significance"]["is_approximate"]


def test_a_mass_that_decouples_has_no_upper_limit(short_fit, run_cli):
    priors = ("parameters.mT=log_flat(1000, 1e6)", "parameters.sin_theta_L=log_flat(1e-5, 0.5)")
    result = ewfit.Result.open(short_fit("top_partner", *priors))
    mass, mixing = (result.summary.quantities[name] for name in ("mT", "sin_theta_L"))
    assert (mass.limit95.side, mass.hdi95[0][1], mixing.limit95.side) == ("lower", 1e6, "upper")
    assert np.mean(result.draws("mT") > mass.limit95.value) == approx(0.95, abs=1e-3)
    text = run_cli("summary", result.path).stdout
    assert "mT has no upper limit" in text and "> 1" in text
    scan = ewfit.profile(result, "sin_theta_L")
    assert np.diff(np.log(scan.values)) == approx(np.log(scan.values[1] / scan.values[0]))
