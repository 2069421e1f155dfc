import numpy as np
import pytest
from scipy import stats

from ewfit.errors import InputError
from ewfit.fit.density.likelihood import Likelihood
from ewfit.fit.toys.pseudo_data import draw_values, pseudo_problem
from ewfit.inputs.config.editable import load_problem
from ewfit.inputs.data import Data
from ewfit.inputs.measurement import Measurement


def differences(data, n=20_000):
    """Prediction minus value."""
    return 3.0 - draw_values(data, np.full((n, len(data)), 3.0), np.random.default_rng(1))


def assert_follows(draws, grid, density):
    cdf = (np.cumsum(density) - density / 2) / density.sum()
    assert stats.kstest(draws, lambda x: np.interp(x, grid, cdf)).pvalue > 0.003


@pytest.mark.parametrize(
    "errors",
    [
        {"error_up": 0.5, "error_down": 0.5},
        {"error_up": 0.7, "error_down": 0.5},
        {"error_up": 0.2, "error_down": 1.5},
        {"error_up": 2.0, "error_down": 0.02},
        {"error_up": 0.5, "error_down": 0.5, "flat_error": 2.0},
        {"error_up": 0.5, "error_down": 0.5, "error_on_error": 0.4},
    ],
)
def test_one_value_follows_its_likelihood(errors):
    data, grid = Data((Measurement("mW", 80.0, **errors),)), np.linspace(-60, 60, 120_001)
    density = np.exp(Likelihood(data).log_likelihood(grid[None]))
    assert_follows(differences(data)[:, 0], grid, density)


def test_correlated_asymmetric_values_follow_their_likelihood():
    pair = Measurement("mW", 80.0, 1.0, 0.5), Measurement("mt", 172.0, 0.6, 0.8)
    data, grid = Data.from_matrix(pair, [[1, -0.8], [-0.8, 1]]), np.linspace(-15, 15, 751)
    plane = np.reshape(np.meshgrid(grid, grid, indexing="ij"), (2, -1))
    density = np.exp(Likelihood(data).log_likelihood(plane)).reshape(len(grid), -1)
    draws = differences(data)
    assert_follows(draws[:, 0], grid, density.sum(axis=1))
    assert_follows(draws[:, 1], grid, density.sum(axis=0))
    exact = np.cov(plane, aweights=density.ravel())
    assert np.cov(draws.T) == pytest.approx(exact, rel=0.05)


def test_a_pseudo_problem_scatters_around_the_truth():
    problem, rng = load_problem("st.cfg"), np.random.default_rng(1)
    toy = pseudo_problem(problem, {"T": 1.0}, rng)
    assert toy.replace(data=problem.data) == problem
    # T = 1 raises mW by alpha c² mW / (2 (c² - s²)) = 0.44 GeV.
    for measurement in toy.data.matching("mW"):
        assert measurement.value == pytest.approx(80.80, abs=0.02 + 4 * measurement.error)
    assert toy.data.matching("mW")
    with pytest.raises(InputError, match="does not predict"):
        pseudo_problem(problem, {"mH": -1.0}, rng)
