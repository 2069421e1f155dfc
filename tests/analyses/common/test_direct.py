"""The likelihood of a quantity's own measurements, against SciPy and closed forms."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from ewfit.analyses.common.direct import direct, direct_density, direct_plane
from ewfit.inputs.config.editable import load_problem
from ewfit.inputs.data import Data
from ewfit.inputs.measurement import Measurement


@pytest.fixture(scope="module")
def standard():
    return load_problem("sm")


def test_errors_on_errors_give_the_product_of_students_laws():
    problem, x = load_problem("w_mass"), np.linspace(80.2, 80.6, 4001)
    laws = [stats.t(12.5, each.value, each.error) for each in problem.data.matching("mW")]
    density = np.exp(sum(law.logpdf(x) for law in laws))
    density /= np.trapezoid(density, x)
    mean = np.average(x, weights=density)
    sd = np.average((x - mean) ** 2, weights=density) ** 0.5
    assert direct(problem, "mW") == approx((mean, sd), abs=1e-6)
    assert (mean, sd) == approx((80.375, 0.009), abs=5e-4)
    assert direct_density(problem, "mW")(x) == approx(density, abs=1e-3 * density.max())


def test_a_narrow_measurement_beside_a_wide_one_is_resolved(standard):
    rows = [
        Measurement("mW", 80.36, 1e-4, 1e-4, flat_error=3e-4),
        Measurement("mW", 81.0, 2.0, 2.0, label="old"),
    ]
    found = direct(standard.replace(data=Data(rows)), "mW")
    assert found == approx((80.36, 2e-4), abs=1e-7)


def test_a_plane_has_the_correlation_of_its_measurements(standard):
    rows = [Measurement("mW", 80.36, 0.01, 0.01), Measurement("sin2_l", 0.2315, 1e-4, 1e-4)]
    problem = standard.replace(data=Data.from_matrix(rows, [[1, -0.7], [-0.7, 1]]))
    plane = direct_plane(problem, "mW", "sin2_l")
    assert plane.correlation == approx(-0.7, abs=1e-3)
    # A Gaussian in two dimensions holds 1 - p above p times its peak.
    assert plane.levels == approx((1 - 0.6827, 0.05), rel=0.02)
    assert direct_plane(problem, "mW", "mt") is None


def test_thousands_of_rows_are_averaged(standard):
    rows = [Measurement("mW", 80 + k % 2, 0.5, 0.5, label=f"r{k}") for k in range(2500)]
    assert direct(standard.replace(data=Data(rows)), "mW") == approx((80.5, 0.01))
