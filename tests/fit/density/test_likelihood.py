import math
import tracemalloc

import numpy as np
import pytest
from scipy import stats

from ewfit.fit.density.likelihood import VARIANCE_FLOOR, Likelihood
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.rows import restated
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


def test_a_window_is_flat_and_holds_all_but_its_soft_edges():
    differences = np.linspace(-2.1, 2.1, 42_001)
    density = np.exp(single(0, flat_error=2.0).log_likelihood(differences[None]))
    assert density[np.abs(differences) < 1.98] == pytest.approx(1 / 4)
    inside = np.abs(differences) <= 2 + 1e-9
    outside = 1 - np.trapezoid(density[inside], differences[inside])
    assert outside == pytest.approx(1e-3 / math.sqrt(2 * math.pi), rel=1e-3)


def test_an_upper_limit_leaves_its_level_below_it():
    limit = restated(Measurement("BR_inv", 1, 1, 1), "< 0.11 @ 90% CL", None)
    predictions = np.linspace(0, 1, 10_001)
    density = np.exp(Likelihood(Data((limit,))).log_likelihood(predictions[None]))
    assert np.trapezoid(density[:1101]) / np.trapezoid(density) == pytest.approx(0.9, rel=1e-6)


def test_independent_rows_need_no_matrix():
    rows = [Measurement("mW", 80.0, 0.1, 0.1, label=f"m{k}") for k in range(5000)]
    data = Data(tuple(rows), {("mW.m0", "mW.m1"): 0.6})
    tracemalloc.start()
    likelihood = Likelihood(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6  # The full matrix takes 200 MB.
    exact = 5000 * stats.norm(scale=0.1).logpdf(0) - math.log(0.8)
    assert likelihood.log_norm == pytest.approx(exact)


@pytest.mark.parametrize("options", [{}, {"flat_error": 1.0}, {"error_on_error": 0.3}])
def test_a_nan_prediction_stays_nan(options):
    assert np.isnan(single(**options).log_likelihood(np.array([[np.nan]]))).all()
    assert np.isnan(correlated(UP, DOWN).log_likelihood(np.full((4, 1), np.nan))).all()
