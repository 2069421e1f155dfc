"""The vectorised deviates against SplitMix64's own output, closed forms and SciPy."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from ewfit.stats.deviates import on_circle, uniform_at
from ewfit.stats.proposal.mixture import Mixture


def test_the_sequence_is_splitmix64():
    """The usual test vector: its first outputs from the seed 1234567."""
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    with np.errstate(over="ignore"):
        ours = [uniform_at(np.uint64(1234567), index) for index in (1, 2, 3)]
    assert ours == approx([word / 2**64 for word in published], abs=1e-15)


def test_the_point_on_the_circle():
    uniform = np.linspace(0, 1, 1001)
    cosine, sine = on_circle(uniform)
    assert cosine + 1j * sine == approx(np.exp(2j * np.pi * (uniform - 0.5)), abs=1e-14)


@pytest.mark.parametrize("dimension", [1, 2, 5])
def test_a_unit_gaussian_has_independent_normal_entries(dimension):
    unit = Mixture(np.ones(1), np.zeros((1, dimension)), np.eye(dimension)[None], tail_share=0.0)
    points, _ = unit.sample(np.random.default_rng(1), 200_000)
    assert min(stats.kstest(column, "norm").pvalue for column in points.T) > 0.001
    assert stats.kstest((points**2).sum(axis=1), stats.chi2(dimension).cdf).pvalue > 0.001
    assert (np.abs(points) > 3.5).sum() == approx(points.size * 2 * stats.norm.sf(3.5), rel=0.35)
    neighbours = np.hstack([points[1:], points[:-1], points[1:] ** 2, points[:-1] ** 2])
    assert np.corrcoef(neighbours.T) == approx(np.eye(4 * dimension), abs=0.01)


def test_a_mixture_draws_from_its_weights_and_tails():
    weights, means = np.array([0.3, 0.7]), np.array([[-4.0], [5.0]])
    mixture = Mixture(weights, means, np.array([[[1.0]], [[2.0]]]), tail_share=0.25)
    points, _ = mixture.sample(np.random.default_rng(2), 200_000)

    def cdf(x):
        z = (x[:, None] - means[:, 0]) / [1, 2]
        return (0.75 * stats.norm.cdf(z) + 0.25 * stats.t(2).cdf(z)) @ weights

    assert stats.kstest(points[:, 0], cdf).pvalue > 0.001
