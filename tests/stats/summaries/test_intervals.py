import math

import numpy as np
import pytest
from scipy import optimize, stats

from ewfit.stats.summaries.intervals import LEVEL_68, LEVEL_95, Shape, describe
from ewfit.stats.summaries.marginal_density import marginal_density

N = 100_000


@pytest.fixture
def rng():
    return np.random.default_rng(3)


def two_peaks(rng, weight, distance, sd=1.0):
    return np.where(rng.random(N) < weight, rng.normal(size=N), rng.normal(distance, sd, N))


def exact_region(pdf, grid, level):
    """The ends of the pieces of the highest-density region, by brute force."""
    density = pdf(grid)
    descending = np.sort(density)[::-1]
    height = descending[np.searchsorted(np.cumsum(descending) / density.sum(), level)]
    return grid[np.flatnonzero(np.diff(density > height))]


@pytest.mark.parametrize(("centre", "sd"), [(0, 1), (0.2315, 1e-9)])
def test_gaussian(rng, centre, sd):
    found = describe(rng.normal(centre, sd, N), centre - 50 * sd, centre + 50 * sd)
    assert found.sd == pytest.approx(sd, rel=0.01)
    assert [found.mean, found.median] == pytest.approx([centre, centre], abs=0.015 * sd)
    assert found.mode == pytest.approx(centre, abs=0.08 * sd)
    for intervals, z in (
        ([found.central68, *found.hdi68], 1),
        ([found.central95, *found.hdi95], 1.96),
    ):
        expected = [[centre - z * sd, centre + z * sd]] * 2
        assert np.array(intervals) == pytest.approx(np.array(expected), abs=0.03 * sd)
    assert found.limit68 is None
    assert found.limit95 is None


def test_skewed(rng):
    law = stats.gamma(3)
    found = describe(law.rvs(N, rng), low=0)
    start = optimize.minimize_scalar(
        lambda p: law.ppf(p + LEVEL_68) - law.ppf(p), bounds=(0, 1 - LEVEL_68)
    ).x
    assert found.hdi68[0] == pytest.approx(law.ppf([start, start + LEVEL_68]), abs=0.04)
    assert found.central95 == pytest.approx(law.ppf([0.025, 0.975]), rel=0.02)
    assert found.mode == pytest.approx(2, abs=0.15)
    assert found.limit95 is None


@pytest.mark.parametrize(("weight", "distance", "sd"), [(0.5, 8, 1), (0.7, 5, 0.5), (0.9, 30, 1)])
@pytest.mark.parametrize("level", [LEVEL_68, LEVEL_95])
def test_several_modes_give_several_pieces(rng, weight, distance, sd, level):
    def pdf(x):
        return weight * stats.norm.pdf(x) + (1 - weight) * stats.norm.pdf(x, distance, sd)

    draws = np.sort(two_peaks(rng, weight, distance, sd))
    pieces = Shape(draws).highest_density(level)
    expected = exact_region(pdf, np.linspace(-6, distance + 6, 40_001), level)
    assert np.ravel(pieces) == pytest.approx(expected, abs=0.08)
    held = sum(((draws >= start) & (draws <= end)).mean() for start, end in pieces)
    assert held == pytest.approx(level, abs=1e-3)


def test_modes_a_million_widths_apart(rng):
    draws = two_peaks(rng, 0.5, 1e6)
    assert np.ravel(describe(draws).hdi68) == pytest.approx([-1, 1, 1e6 - 1, 1e6 + 1], abs=0.08)
    assert marginal_density(draws)([0, 5e5, 1e6]) == pytest.approx([0.1995, 0, 0.1995], abs=0.01)


@pytest.mark.parametrize(("independent", "repeats"), [(N, 1), (2000, 20), (400, 1)])
def test_a_flat_density_has_one_central_piece_and_no_limit(rng, independent, repeats):
    for _ in range(10):
        found = describe(np.repeat(rng.random(independent), repeats), 0, 1, ess=independent)
        assert np.ravel(found.hdi68) == pytest.approx(found.central68)
        assert np.ravel(found.hdi95) == pytest.approx(found.central95)
        assert found.limit68 is None
        assert found.limit95 is None


@pytest.mark.parametrize(("sign", "side"), [(1, "upper"), (-1, "lower")])
def test_a_posterior_on_a_bound_gives_a_limit(rng, sign, side):
    found = describe(sign * np.abs(rng.normal(size=N)), *sorted([0, sign * 10]))
    assert found.mode == 0
    assert found.limit68.side == found.limit95.side == side
    assert found.limit68.value == pytest.approx(sign, abs=0.02)
    assert found.limit95.value == pytest.approx(sign * 1.96, abs=0.02)


def test_a_peak_near_a_bound_is_two_sided_at_68_and_a_limit_at_95(rng):
    law = stats.truncnorm(-1.5, np.inf, loc=1.5)
    found = describe(law.rvs(N, rng), low=0)
    assert found.limit68 is None
    assert found.limit95.value == pytest.approx(law.ppf(0.95), abs=0.02)


def test_height_at_the_edges(rng):
    draws = np.sort(stats.truncnorm(-1, 6).rvs(N, rng))
    assert Shape(draws, -1, 6).edge_heights() == pytest.approx([math.exp(-0.5), 0], abs=0.06)


def test_a_constant():
    found = describe(np.full(1000, 0.1))
    assert (found.mean, found.sd, found.mode, found.hdi95) == (0.1, 0, 0.1, ((0.1, 0.1),))


@pytest.mark.parametrize("n", range(1, 8))
def test_a_handful_of_draws(rng, n):
    draws = rng.random(n)
    assert describe(draws, 0, 1, ess=math.nan).median == pytest.approx(np.median(draws))


@pytest.mark.parametrize("bounds_known", [True, False])
@pytest.mark.parametrize(
    "law", [stats.norm(), stats.halfnorm(), stats.expon(), stats.uniform(), stats.cauchy()]
)
def test_density_is_right_up_to_the_bounds(rng, law, bounds_known):
    density = marginal_density(law.rvs(N, rng), *(law.support() if bounds_known else ()))
    x = law.ppf([0.001, 0.05, 0.3, 0.5, 0.7, 0.95, 0.999])
    assert density(x) == pytest.approx(law.pdf(x), abs=0.05 * law.pdf(x).max())
    assert np.trapezoid(density.y, density.x) == pytest.approx(1, abs=1e-3)
    assert density.x[0] >= law.support()[0]


@pytest.mark.parametrize("repeats", [200, 400, 1500])
@pytest.mark.parametrize("where", [-2.0, -1.1, 1.5])
def test_a_chain_that_stuck_makes_no_second_peak(where, repeats):
    draws = np.random.default_rng(1).standard_normal(100_000)
    draws[:repeats] = where
    (found,) = describe(draws, ess=70_000).hdi95
    assert found == pytest.approx((-1.96, 1.96), abs=0.1)


def test_a_value_that_a_quantity_really_takes_is_a_peak():
    draws = np.random.default_rng(1).standard_normal(100_000)
    draws[:30_000] = 8.0
    assert describe(draws).hdi95[1] == (8.0, 8.0)
