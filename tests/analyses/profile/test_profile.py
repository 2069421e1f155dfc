"""Profile likelihoods, against MINOS, closed forms and Gfitter."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from iminuit import Minuit
from pytest import approx

import ewfit
from ewfit.analyses.indirect.omissions import Omissions
from ewfit.analyses.profile import curves
from ewfit.fit.density.posterior import Posterior
from ewfit.inputs.config.editable import load_problem
from ewfit.report.figures.profile import _finer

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
def test_a_profile_follows_a_models_wall_into_its_corner(run_cli):
    """A large splitting gives too much T, and least where m_S = m_A, as light as they may be."""
    config = Path(__file__).parents[3] / "examples/inert_doublet.cfg"
    edits = ["sampler.seed=1", "sampler.draws=5000", "theory.errors=none"]
    assert ewfit.run(load_problem(config, edits), "inert.h5").summary.converged
    outcome = run_cli("profile", "inert.h5", "splitting", "--range=splitting=40:80", "--json")
    found = outcome.json()
    assert (outcome.status, found["converged"]) == (0, True)
    corner = {"m_S": 100, "m_A": 100, "m_C": 100 + np.array(found["values"])}
    expected = ewfit.likelihood(config, edits).chi2(corner) - found["chi2_min"]
    assert found["delta_chi2"] == approx(expected, abs=0.01)


@pytest.fixture(scope="module")
def phase(tmp_path_factory):
    """sin(x) = 0.5 +- 0.01 over five periods."""
    folder = tmp_path_factory.mktemp("phase")
    (folder / "phase.py").write_text(
        "import math\n"
        "from ewfit import Parameter, Shifts\n"
        "parameters = [Parameter('x')]\n"
        "def shifts(p, sm): return Shifts()\n"
        "def f(p, sm): return math.sin(p.x)\n"
        "observables = [f]\n"
    )
    (folder / "phase.cfg").write_text(
        "[fit]\nmodel = phase.py\n[parameters]\nx = flat(0, 31.4159)\n[theory]\nerrors = none\n"
        "[measurements]\nf = 0.5 +- 0.01\n[sampler]\nseed = 1\ndraws = 5000\n"
    )
    return ewfit.run(folder / "phase.cfg", folder / "phase.h5")


def test_all_ten_pieces_of_an_interval_are_found(phase):
    found, rising = ewfit.profile(phase, "x"), np.arcsin([0.49, 0.51])
    exact = [ends + 2 * np.pi * k for k in range(5) for ends in (rising, np.pi - rising[::-1])]
    assert np.array(found.interval68) == approx(np.array(exact), abs=1e-5)
    assert found.converged and len(found.interval95) == 10


def test_a_piece_that_is_never_found_gives_exit_status_3(run_cli, phase, monkeypatch):
    def all_but_the_last(*arguments):
        pieces, open_ends = intervals(*arguments)
        return pieces[:-1], open_ends

    intervals = curves.intervals
    monkeypatch.setattr(curves, "intervals", all_but_the_last)
    outcome = run_cli("profile", phase.path, "x", "--latex")
    assert outcome.status == 3 and "misses points of the posterior" in outcome.stdout


def test_a_contour_beside_a_pole_allows_only_what_the_grid_does():
    """The effect of a dark photon grows without bound as its mass nears mZ."""

    def chi2(mass, mixing):
        return (mixing**2 / 4e-4 / ((mass / 91.19) ** 2 - 1)) ** 2

    x, y = np.linspace(100, 1000, 51), np.linspace(0, 0.5, 51)
    x, y, drawn = _finer(
        SimpleNamespace(
            x=x, y=y, profiles=[SimpleNamespace(is_log=False)] * 2, delta_chi2=chi2(x, y[:, None])
        )
    )
    # One step of the grid is the most by which an edge may be out.
    assert (chi2(x, (y[:, None] - 0.01).clip(0))[drawn < 5.99] < 5.99).all()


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
    assert Omissions(ewfit.Result.open(result)).left_out(("mW",)) == ("mW",)
