import numpy as np
import pytest
from scipy.optimize import lsq_linear

from ewfit.stats.optimise import maximise


def test_rosenbrock_from_many_starts():
    def rosenbrock(x, _):
        return -((1 - x[:, 0]) ** 2) - 100 * (x[:, 1] - x[:, 0] ** 2) ** 2

    found = maximise(rosenbrock, np.random.default_rng(1).uniform(-3, 3, (20, 2)))
    assert found.converged.all()
    assert found.points == pytest.approx(np.ones((20, 2)), abs=2e-3)
    assert found.curvatures[0] == pytest.approx(np.array([[802, -400], [-400, 200]]), rel=0.01)


@pytest.mark.parametrize("seed", range(6))
def test_badly_scaled_least_squares_in_a_box_agrees_with_scipy(seed):
    rng = np.random.default_rng(seed)
    design, observed = rng.normal(size=(12, 8)), 4 * rng.normal(size=12)
    units = 10 ** rng.uniform(-6, 6, 8)
    expected = lsq_linear(design, observed, bounds=(-1, 1), method="bvls")
    found = maximise(
        lambda x, _: -(((x / units) @ design.T - observed) ** 2).sum(axis=1) / 2,
        rng.uniform(-1, 1, (4, 8)) * units,
        -units,
        units,
    )
    assert found.values == pytest.approx(-expected.cost, abs=1e-6)
    assert found.points / units == pytest.approx(np.tile(expected.x, (4, 1)), abs=1e-4)


def test_each_start_can_have_its_own_function():
    centres = np.linspace(-50, 50, 7)
    found = maximise(lambda x, which: -np.cosh(x[:, 0] - centres[which]), np.zeros((7, 1)))
    assert found.points[:, 0] == pytest.approx(centres, abs=1e-4)


def test_slides_along_a_wall_that_is_not_a_bound():
    def walled(x, _):
        return np.where(x[:, 0] > 1, -((x[:, 0] + 1) ** 2) - (x[:, 1] - 2) ** 2, -np.inf)

    found = maximise(walled, [[5.0, -30.0], [0.0, 0.0]])
    assert found.points[0] == pytest.approx([1, 2], abs=1e-3)
    assert found.converged.tolist() == [True, False]
