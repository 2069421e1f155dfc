import math

import numpy as np
import pytest
from scipy import stats

from ewfit.compiled.pipeline import Pipeline, stage
from ewfit.compiled.table import FIRST_FREE_ROW, LOG_LIKELIHOOD
from ewfit.stats.density import Density
from ewfit.stats.evidence.cross_checks import laplace, prior_monte_carlo, savage_dickey
from ewfit.stats.priors.flat import Flat
from ewfit.stats.priors.joint import JointPrior


@stage
def unit_gaussians(table, n, rows, _):
    for lane in range(n):
        table[LOG_LIKELIHOOD, lane] = -2000.0
        for row in rows[0]:
            table[LOG_LIKELIHOOD, lane] -= table[row, lane] ** 2 / 2


def boxed(*ranges):
    """The density, and its ln Z."""
    prior = JointPrior({f"x{i}": Flat(*each) for i, each in enumerate(ranges)})
    masses = [(stats.norm.cdf(b) - stats.norm.cdf(a)) / (b - a) for a, b in ranges]
    exact = np.log(math.sqrt(2 * math.pi) * np.array(masses)).sum() - 2000
    rows = FIRST_FREE_ROW + np.arange(len(ranges))
    pipeline = Pipeline([*prior.stages(rows.tolist()), unit_gaussians(rows)], rows[-1] + 1)
    return Density(prior.names, pipeline, rows, prior.lower, prior.upper, prior), exact


def test_laplace_is_exact_for_a_gaussian_and_owns_up_to_a_bound():
    density, exact = boxed((-20, 30), (-9, 9), (-50, 8))
    found = laplace(density)
    assert found.reliable and found.value == pytest.approx(exact, abs=1e-4)
    for cut in (-1, 9), (2, 9):
        found = laplace(boxed((-20, 30), cut)[0])
        assert not found.reliable and "bound" in found.remark


def test_prior_monte_carlo_serves_at_low_dimension_only():
    density, exact = boxed((-20, 30), (1, 9))
    found = prior_monte_carlo(density)
    assert found.reliable and abs(found.value - exact) < 4 * found.error < 0.05
    found = prior_monte_carlo(boxed(*[(-20, 30)] * 8)[0])
    assert not found.reliable and "effective number" in found.remark


def test_savage_dickey_has_no_bias_and_an_honest_error():
    """With 800 draws in 8 dimensions, a weight function fitted to them is off by many errors."""
    (larger, above), (smaller, below) = boxed(*[(-9, 9)] * 8), boxed(*[(-9, 9)] * 2)
    point = {f"x{i}": 0.0 for i in range(2, 8)}
    pulls = []
    for seed in range(20):
        draws = np.random.default_rng(100 + seed).standard_normal((4, 200, 8))
        found = savage_dickey(larger, smaller, point, draws, seed)
        pulls.append((found.value - above + below) / found.error)
    assert abs(np.mean(pulls)) < 3 / math.sqrt(20)
    assert 0.001 < stats.chi2.cdf(np.square(pulls).sum(), 20) < 0.999


@pytest.mark.parametrize(
    ("shared", "point", "cause"),
    [
        ((-9, 9), {"x1": 0.5}, "not nested"),
        ((-9, 9), {}, "not nested"),
        ((-9, 9), {"x1": 10.0}, "outside the prior"),
        ((-8, 9), {"x1": 0.0}, "different priors"),
    ],
)
def test_savage_dickey_refuses_what_is_not_nested(shared, point, cause):
    draws = np.random.default_rng(1).standard_normal((4, 200, 2))
    found = savage_dickey(boxed((-9, 9), (-9, 9))[0], boxed(shared)[0], point, draws)
    assert math.isnan(found.value) and not found.reliable and cause in found.remark
