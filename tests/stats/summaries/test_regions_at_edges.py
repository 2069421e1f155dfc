"""Regions of densities with walls, spikes and edges, against their closed forms."""

import numpy as np
import pytest
from scipy import special

from ewfit.stats.summaries.intervals import LEVEL_68, LEVEL_95
from ewfit.stats.summaries.regions.credible import UNBOUNDED, credible_regions
from ewfit.stats.summaries.regions.marginalising import marginalised_density

UNIT = ((0.0, 1.0), (0.0, 1.0))


def half_gaussian(width):
    """A mixing y below a mass-dependent `width`, where the density is 1 at y = 0."""
    return lambda x, y: -((y / width(x)) ** 2) / 2


# The log-density on the unit square, and the x at which its edges are compared.
SHAPES = {
    "spike at a wall": (half_gaussian(lambda x: 0.04 + 0.003 / (x + 0.01)), [0.004, 0.03, 0.5]),
    "funnel": (half_gaussian(lambda x: 0.25 * np.exp(-3 * x)), [0.01, 0.4, 0.95]),
    "slanted cut": (
        lambda x, y: np.where(
            y < 0.2 + 0.5 * x, -((x - 0.5) ** 2 + (y - 0.5) ** 2) / 0.05, -np.inf
        ),
        [0.35, 0.5, 0.7],
    ),
    "curved cut": (
        lambda x, y: np.where(x * y < 0.05, -2 * (x + y), -np.inf),
        [0.1, 0.2, 0.3],
    ),
}
CELLS = 1000
CENTRES = (np.arange(CELLS) + 0.5) / CELLS


def by_quadrature(log_density, count):
    """The log-density on the true 68 % and 95 % outlines, and independent draws."""
    heights = log_density(*np.meshgrid(CENTRES, CENTRES, indexing="ij")).ravel()
    weights = special.softmax(heights)
    order = np.argsort(-heights)
    thresholds = heights[order[np.searchsorted(weights[order].cumsum(), [LEVEL_68, LEVEL_95])]]
    rng = np.random.default_rng(1)
    cells = np.column_stack(np.divmod(rng.choice(len(weights), count, p=weights), CELLS))
    return thresholds, (cells + rng.random((count, 2))) / CELLS


def crossings(region, x):
    """Where the outlines cross the vertical line at x, in ascending order."""
    found = []
    for outline in region.outlines:
        (x0, y0), (x1, y1) = outline[:-1].T, outline[1:].T
        k = (x0 < x) != (x1 < x)
        found += list(y0[k] + (x - x0[k]) / (x1[k] - x0[k]) * (y1[k] - y0[k]))
    return sorted(found)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("source", "count", "tolerance"), [("density", 20_000, 0.03), ("draws", 100_000, 0.1)]
)
def test_each_edge_is_near_the_true_one(shape, source, count, tolerance):
    """With the density, only the level is noisy. A tenth is what is promised without it."""
    log_density, cuts = SHAPES[shape]
    thresholds, draws = by_quadrature(log_density, count)
    known = (lambda points: log_density(*points.T)) if source == "density" else None
    regions = credible_regions(*draws.T, UNIT, log_density=known)
    for region, threshold in zip(regions, thresholds, strict=True):
        if (shape, source, region.level) == ("curved cut", "draws", LEVEL_68):
            # The manual's limit: where the density falls slowly, smoothing can leave an island.
            cells = np.mean(log_density(*np.meshgrid(CENTRES, CENTRES)) > threshold)
            assert region.area == pytest.approx(cells, rel=0.03)
            continue
        for x in cuts:
            low, high = CENTRES[log_density(x, CENTRES) > threshold][[0, -1]]
            expected = pytest.approx([low, high], abs=tolerance * (high - low) + 1 / CELLS)
            assert crossings(region, x) == expected, (region.level, x)


def test_a_gaussian_outline_is_smooth():
    draws = np.random.default_rng(2).normal(size=(2, 30_000))
    for region in credible_regions(*draws):
        (outline,) = region.outlines
        radius = np.sqrt(-2 * np.log(1 - region.level))
        assert np.hypot(*outline.T) == pytest.approx(radius, rel=0.03)
        length = np.hypot(*np.diff(outline, axis=0).T).sum()
        assert length**2 / (4 * np.pi * region.area) < 1.002, "a circle has 1"


def test_a_plateau_is_in_a_region_whole():
    """Flat in y up to a soft edge, as a mixing with a logarithmic prior is."""
    x, u, v = np.random.default_rng(3).random((3, 40_000))
    y = np.where(v < 0.9, u, 1 - np.log(u) / 9)

    def slightly_uneven(points):
        return 0.005 * np.sin(20 * points[:, 0]) - 9 * (points[:, 1] - 1).clip(min=0)

    for known in (slightly_uneven, None):
        inner, outer = credible_regions(x, y, ((0, 1), (0, np.inf)), log_density=known)
        for cut in (0.02, 0.3, 0.6, 0.98):
            assert crossings(inner, cut) == pytest.approx([0, 1], abs=0.1)
            assert crossings(outer, cut) == pytest.approx([0, 1 + np.log(2) / 9], abs=0.05)
        assert (inner.share, outer.share) == pytest.approx((0.9, 0.95), abs=0.04)


def test_other_parameters_are_integrated_out_and_not_held_fixed():
    """z follows x² and its width grows with y, yet x and y alone are a unit Gaussian."""

    def width(y):
        return np.exp(0.1 * y)

    def log_density(points):
        x, y, z = points.T
        return -(x * x + y * y + ((z - x * x) / width(y)) ** 2) / 2 - np.log(width(y))

    x, y, noise = np.random.default_rng(4).normal(size=(3, 20_000))
    draws = np.column_stack([x, y, x * x + width(y) * noise])
    marginal = marginalised_density(log_density, draws, [0, 1], most=64)
    for region in credible_regions(x, y, (UNBOUNDED, UNBOUNDED), log_density=marginal):
        radius = np.sqrt(-2 * np.log(1 - region.level))
        assert np.hypot(*np.vstack(region.outlines).T) == pytest.approx(radius, rel=0.03)


def test_conditionals_that_differ_too_much_give_no_density():
    """Given z, x is within 0.01 of sin 5z, which no trend in x takes out."""

    def log_density(points):
        x, y, z = points.T
        return -(((x - np.sin(5 * z)) / 0.01) ** 2 + y * y + z * z) / 2

    noise, y, z = np.random.default_rng(5).normal(size=(3, 5000))
    draws = np.column_stack([np.sin(5 * z) + 0.01 * noise, y, z])
    assert marginalised_density(log_density, draws, [0, 1], most=64) is None
