"""Profile likelihoods, against MINOS, closed forms and Gfitter."""

from pathlib import Path

import numpy as np
import pytest
from iminuit import Minuit
from pytest import approx

import ewfit
from ewfit.fit.posterior import Posterior
from ewfit.inputs.config.editable import load_problem

TWO_MASSES = """
[parameters]
mH = flat(100, 150)
mt = flat({low}, 200)
[theory]
errors = none
[measurements]
mt = 172 +- 2
mH = 125 +- 0.5
[sampler]
seed = 1
draws = 2000
"""


@pytest.fixture
def two_masses(tmp_path):
    def fit(low=150):
        (tmp_path / "fit.cfg").write_text(TWO_MASSES.format(low=low))
        return ewfit.run(tmp_path / "fit.cfg", tmp_path / "fit.h5")

    return fit


def minos(result, name, fixed=()):
    """The best value, the 68 % and 95 % intervals, and the least chi2."""
    posterior = Posterior(result.problem)
    points = result.points(posterior.names)
    minuit = Minuit(lambda x: float(posterior.chi2(x)), points.mean(axis=0), name=posterior.names)
    minuit.errors, minuit.limits = points.std(axis=0), list(result.ranges.values())
    minuit.tol, minuit.strategy = 1e-3, 2
    for each in fixed:
        minuit.fixto(each, 0.0)
    best, ends = minuit.migrad().values[name], []
    for level in (0.682689, 0.95):
        errors = minuit.minos(name, cl=level).merrors[name]
        ends += [best + errors.lower, best + errors.upper]
    return [best, *ends], minuit.fval


@pytest.mark.filterwarnings("error::ewfit.EwfitWarning")
def test_the_skewed_profile_of_mH_is_that_of_minos(short_fit):
    result = ewfit.Result.open(short_fit("blind_higgs"))
    found = ewfit.profile(result, "mH")
    theory = [name for name in result.ranges if name.startswith("theory_")]
    for curve, fixed in ((found, ()), (found.without_theory, theory)):
        values, chi2 = minos(result, "mH", fixed)
        assert [curve.best, *curve.interval68[0], *curve.interval95[0]] == approx(values, abs=0.1)
        assert curve.chi2_min == approx(chi2, abs=1e-3)
    assert found.converged and not found.open_ends


def test_gfitters_indirect_values(run_cli, short_fit):
    """arXiv:1803.01853, as recomputed with ewfit's formulas: within 0.1 sigma, and 6 % in error."""
    for name, value, error in (("mW", 80.3532, 0.0067), ("mt", 176.1, 2.1), ("mH", 91, 21)):
        words = "profile", short_fit("sm_gfitter2018"), name, "--without", name, "--json"
        found = run_cli(*words).json()
        ((low, high),) = found["interval68"]
        assert found["best"] == approx(value, abs=0.1 * error)
        assert (high - low) / 2 == approx(error, rel=0.06)


def test_a_derived_observable_has_the_propagated_error(two_masses):
    result = two_masses()
    at = Posterior(result.problem).predict([[125, 172], [125, 170], [125, 174]], ["mW"])[0]
    found = ewfit.profile(result, "mW")
    # mH adds 0.2 MeV in quadrature to the 12 MeV of mt.
    assert [found.best, *found.interval68[0]] == approx(at, abs=1e-5)
    assert found.without_theory is None


def test_two_independent_parameters_give_a_paraboloid(two_masses):
    found = ewfit.profile_2d(two_masses(), "mt", "mH")
    exact = ((found.x - 172) / 2) ** 2 + ((found.y[:, None] - 125) / 0.5) ** 2
    assert found.delta_chi2 == approx(exact, abs=1e-5)
    assert 1 - np.exp(-np.array(found.levels) / 2) == approx([0.682689, 0.95], abs=1e-6)


def test_an_interval_that_a_prior_ends_is_marked(run_cli, two_masses):
    result = two_masses(low=173)
    found = ewfit.profile(result, "mt")
    assert found.interval68[0] == approx((173, 172 + 2 * np.sqrt(1.25)), abs=1e-3)
    assert found.open_ends == approx((173,))
    assert "†" in run_cli("profile", result.path, "mt").stdout


def test_both_mirror_modes_are_found_and_get_most_of_the_grid(short_fit):
    found = ewfit.profile(ewfit.Result.open(short_fit("zbb")), "dgR_b")
    # The observables depend on the square of gR, which is 0.0776 in the Standard Model.
    assert -0.0776 * 2 - np.array(found.interval95[0][::-1]) == approx(
        found.interval95[1], abs=5e-4
    )
    assert (found.delta_chi2 < 10).mean() > 0.4


@pytest.mark.slow
def test_a_profile_along_a_models_wall_is_whole_or_marked():
    """T vanishes at m_S = m_C, so every negative splitting fits as well as the SM does."""
    config = Path(__file__).parents[3] / "examples/inert_doublet.cfg"
    edits = ["sampler.seed=1", "sampler.draws=5000", "theory.errors=none"]
    result = ewfit.run(load_problem(config, edits))
    with pytest.warns(ewfit.EwfitWarning, match="edge of what the model allows"):
        found = ewfit.profile(result, "splitting")
    assert len(found.interval95) == 1 or not found.converged


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["mw"], "did you mean 'mW'"),
        (["alpha_s"], "alpha_s is fixed"),
        (["mt", "mt"], "given twice"),
        (["mt", "--without", "mW"], "unknown measurement"),
    ],
)
def test_bad_names_are_refused(run_cli, two_masses, words, message):
    outcome = run_cli("profile", two_masses().path, *words)
    assert (outcome.status, outcome.stdout) == (2, "")
    assert message in outcome.stderr


def test_without_an_observable_leaves_out_its_labelled_measurements_too(short_fit):
    """An independent fit without any W mass gives 80.3552 ± 0.0061."""
    result = short_fit("sm", "data.add=mW_cdf_2022")
    found = ewfit.profile(result, "mW", without="mW")
    assert found.left_out == ("mW", "mW.cdf_2022")
    assert found.interval68[0] == approx((80.3491, 80.3613), abs=2e-4)
    assert ewfit.profile(result, "mW", without="mW.").left_out == ("mW",)
    assert ewfit.indirect(result).indirect["mW"].left_out == ("mW",)
