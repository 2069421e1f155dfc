import pickle

import numpy as np
import pandas as pd
import pytest
from iminuit import Minuit
from pytest import approx
from scipy.integrate import quad
from scipy.special import logsumexp
from scipy.stats import multivariate_normal, norm

import ewfit
from ewfit.fit.density.posterior import Posterior
from ewfit.inputs.config.editable import load_problem
from ewfit.stats.priors.flat import Flat

pytestmark = pytest.mark.filterwarnings("ignore:.*count as two independent results")


@pytest.fixture(scope="module")
def st():
    return ewfit.likelihood("st")


def config(tmp_path, parameters, measurements, model="oblique"):
    path = tmp_path / "own.cfg"
    path.write_text(
        f"[fit]\nmodel = {model}\n[theory]\nerrors = none\n[parameters]\n{parameters}\n"
        f"[measurements]\n{measurements}\n"
    )
    return path


def by_minuit(problem, point, starts):
    """With the sampler's own chi2, under priors that reach the point."""
    for name, value in point.items():
        problem = problem.with_prior(name, Flat(value - 1e-3, value + 1e-3))
    posterior, found = Posterior(problem), []
    for start in starts:
        values = dict(zip(posterior.names, posterior.density.start, strict=True)) | start | point
        minuit = Minuit(lambda x: posterior.chi2(x), list(values.values()), name=list(values))
        minuit.errors = [1e-4 * (abs(x) + 0.1) for x in values.values()]
        minuit.limits = list(zip(posterior.density.lower, posterior.density.upper, strict=True))
        minuit.fixed[list(point)], minuit.tol = True, 1e-3
        found.append(minuit.migrad().migrad().fval)
    return min(found)


@pytest.mark.parametrize(
    ("name", "points", "starts"),
    [
        ("st", [{"S": 0.1, "T": 0.1}, {"S": -3, "T": 2.5}], [{}]),
        ("st", [{"S": 0.5}, {"S": 4}], [{}]),  # T runs into its bound
        ("zbb", [{"dgL_b": 0.003}, {"dgL_b": -0.15}], [{"dgR_b": 0.02}, {"dgR_b": -0.17}]),
        ("zbb", [{"dgR_b": -0.0776}, {"dgR_b": 0.25}], [{}]),
        (
            "two_doublets",
            [{"mA": 300, "mH2": 900}, {"mA": 60, "mH2": 1500}],
            [{"mHp": 310}, {"mHp": 890}],
        ),
        ("two_doublets", [{"mHp": 1300}], [{"mA": 990, "mH2": 800}, {"mA": 300, "mH2": 990}]),
    ],
)
def test_profiled_chi2_is_iminuits_in_the_tails_too(name, points, starts):
    problem = load_problem(name)
    found = ewfit.likelihood(problem).profile(pd.DataFrame(points)).chi2
    assert found == approx([by_minuit(problem, each, starts) for each in points], abs=1e-3)


def test_arrays_broadcast_and_the_object_survives_pickling(st):
    grid = st.chi2({"S": np.array([[0.0], [0.1]]), "T": np.array([0.0, 0.1, 0.2])})
    copy = pickle.loads(pickle.dumps(st))
    assert grid.shape == (2, 3)
    assert copy.chi2({"T": 0.2, "S": 0.1}) == approx(grid[1, 2], abs=1e-6)
    assert st.chi2({"S": []}).shape == (0,)
    assert st.chi2(st.best_fit) == approx(st.chi2_min)


def test_a_fixed_parameter_can_be_given_and_an_unknown_one_cannot(st):
    point = {"S": 0.1, "T": 0.1, "U": 0.3}
    assert st.chi2(point) == approx(ewfit.likelihood("stu").chi2(point), abs=1e-6)
    with pytest.raises(ewfit.InputError, match="did you mean 'T'"):
        st.chi2({"t": 0})


def test_every_gaussian_prior_counts_as_it_does_in_a_fit(tmp_path):
    priors = (
        "S, T = correlated_gaussian([0.1, 0], [0.1, 0.2], [[1, 0.8], [0.8, 1]])\n"
        "mt = split_gaussian(172, 1, 0.5)\nmH = gaussian_flat(125, 0.1, 0.3)"
    )
    problem = load_problem(config(tmp_path, priors, "mW = 80.37 +0.02 -0.01"))
    posterior = Posterior(problem)
    points = posterior.prior.sample(np.random.default_rng(1), 20)
    found = ewfit.likelihood(problem).chi2(dict(zip(posterior.names, points.T, strict=True)))
    assert found == approx(posterior.chi2(points), rel=1e-9)


@pytest.mark.parametrize(
    ("prior", "exact"),
    [
        ("flat(-50, 50)", lambda S: -np.log(100)),
        ("flat(0, 50)", lambda S: norm.logcdf(0.5) - np.log(50)),
        (
            "flat_in(sqrt, 0, 9)",
            lambda S: np.log(quad(lambda u: norm.pdf(u * u, 0.5), 0, 3)[0] / 3),
        ),
        ("gaussian(0, 2)", lambda S: norm.logpdf(0.5, 0, np.sqrt(5))),
    ],
)
def test_the_rest_is_integrated_and_the_given_prior_plays_no_part(tmp_path, prior, exact):
    path = config(tmp_path, f"S = gaussian(1, 0.5, low=0)\nT = {prior}", "S = 0 +- 2\nT = 0.5 +- 1")
    S = np.array([-7.0, 0.3])
    found = ewfit.likelihood(path).log_likelihood({"S": S})
    assert found == approx(norm.logpdf(S, 0, 2) + exact(S), abs=0.003)


def test_a_prior_that_is_shared_with_a_given_parameter_is_conditional(tmp_path):
    prior = "S, T = correlated_gaussian([0, 0], [1, 2], [[1, 0.6], [0.6, 1]])"
    function = ewfit.likelihood(config(tmp_path, prior, "T = 0.5 +- 1"))
    exact = norm.logpdf(0.5, 0.6 * 2 * 1.5, np.sqrt(1 + 4 * 0.64))
    assert function.log_likelihood({"S": 1.5}) == approx(exact, abs=0.003)


def test_two_bounded_parameters_are_integrated_as_an_evidence(tmp_path):
    priors = "S = flat(0, 5)\nT = flat(0, 5)\nU = flat(-1, 1)"
    function = ewfit.likelihood(config(tmp_path, priors, "S = 0 +- 1\nT = 0 +- 1\nU = 0 +- 1"))
    exact = multivariate_normal.logpdf(3) + 2 * np.log(0.5 / 5)
    assert function.log_likelihood({"U": 3}) == approx(exact, abs=0.02)


@pytest.mark.parametrize(
    ("name", "given", "grid"), [("st", "T", (-0.4, 0.4)), ("zbb", "dgL_b", (-0.006, 0.012))]
)
def test_the_likelihood_integrates_to_the_evidence_of_a_fit(short_fit, name, given, grid):
    result, x = ewfit.Result.open(short_fit(name)), np.linspace(*grid, 15)
    logs = ewfit.likelihood(name).log_likelihood({given: x})
    evidence = logsumexp(logs + result.problem.priors[given].log_density(x), b=x[1] - x[0])
    assert evidence == approx(result.summary.ln_evidence.value, abs=0.03)


PLUGIN = """
from ewfit import Parameter, Shifts
parameters = [Parameter("x"), Parameter("y"), Parameter("z")]
def shifts(p, sm):
    return Shifts()
def allowed(p, sm):
    return p.x**2 + p.y**2 + p.z**2 <= 1
"""


def test_a_minimum_slides_along_a_curved_edge_and_a_point_beyond_it_is_marked(tmp_path):
    (tmp_path / "ball.py").write_text(PLUGIN)
    priors = "\n".join(f"{name} = flat(-2, 2)" for name in "xyz")
    path = config(tmp_path, priors, "x = 3 +- 0.5\ny = 4 +- 0.5\nz = 0 +- 1", "ball.py")
    function, z = ewfit.likelihood(path), np.array([0, 0.6, 1.5])
    found = function.profile({"z": z})
    assert found.chi2[:2] == approx(
        (5 - np.sqrt(1 - z[:2] ** 2)) ** 2 / 0.25 + z[:2] ** 2, abs=1e-3
    )
    assert list(found.status) == ["ok", "ok", "not allowed"]
    assert function.log_likelihood({"x": 0, "y": 0, "z": 1.5}) == -np.inf
