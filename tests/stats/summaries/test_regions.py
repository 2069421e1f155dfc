import numpy as np
import pytest
from matplotlib.path import Path

from ewfit.errors import InputError
from ewfit.stats.summaries.regions.credible import UNBOUNDED, credible_regions

FREE = (UNBOUNDED, UNBOUNDED)
POSITIVE = (0.0, np.inf)
SHAPES = {
    "round": (lambda a, b, u: (a, b), FREE),
    "correlated 0.99": (lambda a, b, u: (a, 0.99 * a + 0.141 * b), FREE),
    "width 1e-6": (lambda a, b, u: (80 + 1e-6 * a, 0.23 + 1e-6 * (0.99 * a + 0.141 * b)), FREE),
    "cut": (lambda a, b, u: (abs(a), 0.99 * abs(a) + 0.141 * b), (POSITIVE, UNBOUNDED)),
    "corner": (lambda a, b, u: (abs(a), -abs(b)), (POSITIVE, (-np.inf, 0.0))),
    "flat direction": (lambda a, b, u: (u, b), ((0.0, 1.0), UNBOUNDED)),
    "banana": (lambda a, b, u: (a, a * a + 0.2 * b), FREE),
    "far modes": (lambda a, b, u: (1e-4 * a + (u < 0.4), b), FREE),
    "heavy tails": (lambda a, b, u: (a / np.sqrt(u), b / np.sqrt(u)), FREE),
    "ring": (lambda a, b, u: (1 + a / 20) * np.array([np.cos(7 * u), np.sin(7 * u)]), FREE),
}


def draws(shape, seed, count=30_000):
    rng = np.random.default_rng(seed)
    return SHAPES[shape][0](*rng.normal(size=(2, count)), rng.random(count))


def share_inside(region, x, y):
    inside = np.zeros(len(x), bool)
    for outline in region.outlines:
        inside ^= Path(outline).contains_points(np.column_stack([x, y]))
    return inside.mean()


@pytest.mark.parametrize("shape", SHAPES)
def test_regions_hold_their_share_of_these_and_of_fresh_draws(shape):
    for region in credible_regions(*draws(shape, 1), SHAPES[shape][1]):
        assert share_inside(region, *draws(shape, 1)) == pytest.approx(region.level, abs=0.005)
        assert share_inside(region, *draws(shape, 2)) == pytest.approx(region.level, abs=0.012)


@pytest.mark.parametrize(
    ("shape", "scale"), [("round", 1), ("correlated 0.99", 0.141), ("corner", 0.25)]
)
def test_a_gaussian_region_has_the_area_of_its_ellipse(shape, scale):
    for region in credible_regions(*draws(shape, 3), SHAPES[shape][1]):
        assert region.area == pytest.approx(-2 * np.pi * np.log(1 - region.level) * scale, rel=0.03)


def test_regions_reach_a_bound_and_stop_there():
    for region in credible_regions(*draws("corner", 4), SHAPES["corner"][1]):
        x, y = np.vstack(region.outlines).T
        assert (x.min(), y.max()) == (0, 0)
        assert share_inside(region, [1e-6], [-1e-6]) == 1


def test_each_mode_has_an_outline_and_a_ring_has_a_hole():
    assert len(credible_regions(*draws("far modes", 5))[0].outlines) == 2
    assert share_inside(credible_regions(*draws("ring", 5))[1], [0], [0]) == 0


def test_a_chain_stuck_in_a_tail_does_not_take_over_the_regions():
    x, y = (np.insert(each, 9000, [4.6] * 150) for each in draws("round", 6))
    for region in credible_regions(x, y):
        assert share_inside(region, *draws("round", 7)) == pytest.approx(region.level, abs=0.012)


def test_a_mode_a_million_times_narrower_does_not_hide_the_other():
    x, y = draws("round", 8)
    x[::2], y[::2] = 50 + 1e-6 * x[::2], 1e-6 * y[::2]
    for region in credible_regions(x, y):
        assert share_inside(region, x, y) == pytest.approx(region.level, abs=0.005)


def test_a_constant_quantity_is_refused():
    with pytest.raises(InputError, match="vary"):
        credible_regions(np.ones(100), np.arange(100.0))
