import math

import numpy as np
import pytest
from scipy import stats

from ewfit.fit.likelihood import VARIANCE_FLOOR, Likelihood
from ewfit.inputs.data import Data
from ewfit.inputs.measurement import Measurement

CORRELATION = np.array(
    [[1, 0, 0.6, -0.2], [0, 1, 0, 0], [0.6, 0, 1, 0], [-0.2, 0, 0, 1]], dtype=float
)
UP, DOWN = np.array([0.1, 2.0, 0.5, 3e-4]), np.array([0.1, 1.5, 0.6, 2e-4])
DIFFERENCES = np.random.default_rng(1).normal(size=(4, 200)) * DOWN[:, None] / 2


def correlated(up, down):
    rows = [Measurement("mW", 80.0, up[k], down[k], label=f"m{k}") for k in range(4)]
    return Likelihood(Data.from_matrix(rows, CORRELATION))


def single(error=0.3, **options):
    return Likelihood(Data((Measurement("mW", 80.0, error, error, **options),)))


def test_correlated_gaussian():
    exact = stats.multivariate_normal(cov=CORRELATION).logpdf(DIFFERENCES.T / UP) - np.log(UP).sum()
    assert correlated(UP, UP).log_likelihood(DIFFERENCES) == pytest.approx(exact)


def test_variable_gaussian_with_its_normalisation_frozen():
    variances = (UP * DOWN)[:, None] + (UP - DOWN)[:, None] * DIFFERENCES
    z = DIFFERENCES / np.sqrt(variances)
    exact = stats.multivariate_normal(cov=CORRELATION).logpdf(z.T) - np.log(UP * DOWN).sum() / 2
    assert correlated(UP, DOWN).log_likelihood(DIFFERENCES) == pytest.approx(exact)


def test_asymmetric_errors_are_one_sigma_and_the_variance_has_a_floor():
    likelihood = Likelihood(Data((Measurement("mW", 80.0, 2.0, 1.0),)))
    residuals = likelihood.residuals(np.array([[2.0, -1.0, -10.0]]))[0]
    assert residuals == pytest.approx([1, -1, -10 / math.sqrt(2 * VARIANCE_FLOOR)])


@pytest.mark.parametrize("error_on_error", [1e-4, 0.2, 1.5])
def test_an_error_on_the_error_gives_students_t(error_on_error):
    differences = np.linspace(-5, 5, 41)
    exact = stats.t(1 / (2 * error_on_error**2), scale=0.3).logpdf(differences)
    likelihood = single(error_on_error=error_on_error)
    assert likelihood.log_likelihood(differences[None]) == pytest.approx(exact, abs=1e-7)


def test_gaussian_plus_flat_is_normalised_with_the_summed_variance():
    differences = np.linspace(-6, 6, 4001)
    density = np.exp(single(flat_error=2.0).log_likelihood(differences[None]))
    assert np.trapezoid(density, differences) == pytest.approx(1)
    assert np.trapezoid(density * differences**2, differences) == pytest.approx(0.09 + 4 / 3)


@pytest.mark.parametrize("options", [{}, {"flat_error": 1.0}, {"error_on_error": 0.3}])
def test_a_nan_prediction_stays_nan(options):
    assert np.isnan(single(**options).log_likelihood(np.array([[np.nan]]))).all()
    assert np.isnan(correlated(UP, DOWN).log_likelihood(np.full((4, 1), np.nan))).all()
