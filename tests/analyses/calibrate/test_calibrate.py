import math
from concurrent.futures import ThreadPoolExecutor

import h5py
import numpy as np
import pytest
from scipy import stats

import ewfit
from ewfit.analyses.calibrate import error_rates
from ewfit.inputs.config.editable import load_problem

pytestmark = pytest.mark.filterwarnings("ignore:.*has a Gaussian prior and is also measured")

# T is measured directly, and mt is a nuisance parameter that cancels in ln B.
CONFIG = """
[fit]
model = oblique
[parameters]
mt = flat(150, 200)
T = {}
[theory]
errors = none
[measurements]
mt = 172 +- 1
T = 0.2 +- 0.1
"""
RATIO = 3.0  # of the width of H1's prior to the error


def ln_b_at(z):
    return (z**2 * RATIO**2 / (1 + RATIO**2) - math.log(1 + RATIO**2)) / 2


def exact_rates(threshold):
    """H1 wins where the measurement is more than z errors from zero."""
    z = math.sqrt((threshold - ln_b_at(0)) / (ln_b_at(1) - ln_b_at(0)))
    return 2 * stats.norm.sf(z), 1 - 2 * stats.norm.sf(z / math.hypot(1, RATIO))


@pytest.fixture(scope="module")
def configs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("configs")
    for name, prior in {"null": "0", "free": "gaussian(0, 0.3)"}.items():
        (folder / f"{name}.cfg").write_text(CONFIG.format(prior))
    return folder / "null.cfg", folder / "free.cfg"


def calibrated(configs, toys, **options):
    return ewfit.calibrate(*configs, toys, **{"seed": 1, "threads": 1} | options)


def assert_close(estimate, exact):
    assert abs(estimate.value - exact) < 3.5 * estimate.error


def test_everything_matches_the_linear_gaussian_closed_forms(configs):
    found = calibrated(configs, 10_000, prior_odds=0.5, cost_10=3, cost_01=2)
    one, two = exact_rates(math.log(3))
    assert_close(found.type_1_error, one)
    assert_close(found.type_2_error, two)
    assert found.type_1_error.error == pytest.approx(math.sqrt(one * (1 - one) / 10_000), rel=0.1)
    assert_close(found.expected_cost, 2 / 3 * 3 * one + 1 / 3 * 2 * two)
    assert_close(found.observed, ln_b_at(2))
    assert_close(found.p_value, 2 * stats.norm.sf(2))
    for each in found.thresholds:
        assert_close(each.ln_bayes_factor, ln_b_at(stats.norm.isf(each.type_1_rate / 2)))
        assert_close(each.type_2_error, exact_rates(each.ln_bayes_factor.value)[1])
    assert found.roc.area == pytest.approx(2 / math.pi * math.atan(math.hypot(1, RATIO)), abs=0.01)
    assert stats.kstest(found.h1.truths["T"], stats.norm(0, 0.3).cdf).pvalue > 0.01
    assert found.converged and not found.warnings


def test_the_standard_model_against_s_and_t(short_fit):
    """Under the SM, 2 ln B is a constant plus a chi-square with two degrees of freedom."""
    st = ewfit.Result.open(short_fit("st"))
    found = ewfit.calibrate("sm", st, 2000, prior_odds=20, threads=1)
    points = st.points(["S", "T"])
    occam = 2 * math.pi * math.sqrt(np.linalg.det(np.cov(points.T))) / 4
    assert found.seed == st.seed
    assert found.observed.value == pytest.approx(-5.70, abs=0.012)
    assert_close(found.type_1_error, 20 * occam)
    assert_close(found.p_value, occam / math.exp(-5.70))
    # H0 wins inside an ellipse, which covers this share of H1's prior.
    assert_close(found.type_2_error, -occam * math.log(20 * occam))


def test_the_order_of_the_measurements_does_not_matter(configs):
    null, free = map(load_problem, configs)
    free = free.replace(data=ewfit.Data(tuple(free.data)[::-1]))
    found, (one, two) = calibrated((null, free), 1000), exact_rates(0)
    assert_close(found.type_1_error, one)
    assert_close(found.type_2_error, two)


def test_toys_depend_on_the_seed_but_not_on_the_size_of_tasks(configs, monkeypatch):
    first = calibrated(configs, 450)
    assert len(np.unique(first.h0.ln_bayes_factor)) == 450
    assert not np.isin(calibrated(configs, 100, seed=2).h1.truths["T"], first.h1.truths["T"]).any()
    monkeypatch.setattr(error_rates, "MOST_TASKS", 2)
    steps = []
    again = calibrated(configs, 450, progress=steps.append)
    assert steps == [0.25, 0.5, 0.75, 1]
    np.testing.assert_array_equal(again.h1.ln_bayes_factor, first.h1.ln_bayes_factor)


def test_threads_may_share_the_models():
    """As those of one Dask worker do."""
    with ThreadPoolExecutor(3) as threads:
        shared = calibrated(("sm", "st"), 300, scheduler=threads)
    assert shared.to_json() == calibrated(("sm", "st"), 300).to_json()


def test_an_unseeded_calibration_resumes(configs, tmp_path):
    def interrupt(done):
        if done >= 0.5:
            raise KeyboardInterrupt

    options, steps = {"seed": None, "output": tmp_path / "toys.h5"}, []
    with pytest.raises(KeyboardInterrupt):
        calibrated(configs, 200, progress=interrupt, **options)
    assert not options["output"].exists()
    found = calibrated(configs, 200, progress=steps.append, **options)
    assert steps == [0.75, 1]
    assert found.to_json() == calibrated(configs, 200, seed=found.seed).to_json()


def test_the_command_and_its_file(run_cli, configs, tmp_path):
    words = "calibrate", *configs, "--toys", "5e2", "--threads", 1, "--seed", 1
    printed = run_cli(*words, "--json").json()
    path = tmp_path / "results" / "null_vs_free.h5"
    assert ewfit.Calibration.open(path).to_json() == printed
    with h5py.File(path) as file:
        assert (file["h0/ln_bayes_factor"][()] > 0).mean() == printed["type_1_error"]["value"]
        assert (file["h1/ln_bayes_factor"][()] <= 0).mean() == printed["type_2_error"]["value"]
        assert file["h1/truths/T"].shape == (500,)
    assert printed["thresholds"][-1]["ln_bayes_factor"] is None

    outcome = run_cli(*words, "--cost-10", 20, "--table", "all")
    assert outcome.status == 0 and "10 of 10 tasks" in outcome.stderr
    assert all(text in outcome.stdout for text in ("ln B > 3,", "needs more toys", "ROC curve"))
    assert ewfit.Calibration.open(path.with_stem("null_vs_free.1")).to_json() == printed


def test_rates_that_are_only_noise_are_not_converged(configs):
    alike = load_problem(configs[1]).with_prior("T", "flat(0, 1e-4)")
    with pytest.warns(ewfit.EwfitWarning, match="Monte Carlo error"):
        assert not calibrated((configs[0], alike), 100).converged


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("sm st --toys 0", "whole number"),
        ("sm st --toys 1.5", "whole number"),
        ("sm st --toys 1e9", "whole number"),
        ("sm st --seed -1", "seed"),
        ("sm st --type-1-rates 5", "between 0 and 1"),
        ("sm st --cost-10 0", "positive"),
        ("sm st -o st.cfg", "HDF5"),
        ("sm kappa", "the data differ"),
        ("sm.h5 st --set parameters.mH=125", "not a result file"),
    ],
)
def test_bad_input_leaves_no_file(run_cli, tmp_path, words, cause):
    outcome = run_cli("calibrate", *words.split())
    assert outcome.status == 2 and cause in outcome.stderr
    assert not list(tmp_path.iterdir())


def test_different_priors_on_an_input_are_a_test_only_on_request(run_cli, tmp_path):
    (tmp_path / "wide.cfg").write_text(CONFIG.format("0"))
    (tmp_path / "narrow.cfg").write_text(CONFIG.format("0").replace("150, 200", "162, 182"))
    words = ("calibrate", "wide.cfg", "narrow.cfg", "--toys=20", "--threads=1", "--json")
    refused = run_cli(*words)
    assert refused.status == 2 and "--test-inputs" in refused.stderr
    found = run_cli(*words, "--test-inputs").json()
    assert any("mt is flat(150, 200)" in text for text in found["warnings"])
    observed = ewfit.Calibration.open(tmp_path / "results" / "wide_vs_narrow.h5").observed
    assert observed.value == pytest.approx(math.log(50 / 20), abs=0.01)
