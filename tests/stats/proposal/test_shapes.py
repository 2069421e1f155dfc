"""Corners, funnels and ridges, beside Gaussian parameters, against closed forms and quadrature."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, special, stats

from ewfit.stats.models import density_from_likelihood
from ewfit.stats.priors.flat import Flat, LogFlat
from ewfit.stats.priors.joint import JointPrior
from ewfit.stats.proposal.approximation import Approximation, Trial, approximate, mended
from ewfit.stats.proposal.frame import Frame
from ewfit.stats.proposal.mixture import Mixture
from ewfit.stats.proposal.peaks import arrivals_by_hill, find_peaks
from ewfit.stats.proposal.walls import within
from ewfit.stats.sampling import sample
from ewfit.stats.summaries.diagnostics import diagnose

NUISANCES = 10


def measured_product(x):
    """x0 x1 is measured as 0 ± 0.1, half of whose variance comes from a nuisance parameter."""
    total = (x[0] * x[1] / math.sqrt(0.005) + x[2]) ** 2
    for k in range(2, len(x)):
        total += x[k] ** 2
    return -total / 2


def measured_sum(x):
    """x0 + x1 is measured as 0 ± 1."""
    total = (x[0] + x[1]) ** 2
    for k in range(2, len(x)):
        total += x[k] ** 2
    return -total / 2


def with_nuisances(function, first, second):
    nuisances = {f"n{k}": Flat(-20, 20) for k in range(NUISANCES)}
    return density_from_likelihood(function, JointPrior({"a": first, "b": second} | nuisances))


def assert_share(is_inside, expected):
    """Within four Monte Carlo errors."""
    ess = min(diagnose(is_inside.astype(float)).ess, is_inside.size)
    assert is_inside.mean() == approx(expected, abs=4 * math.sqrt(expected * (1 - expected) / ess))


def funnel_tail(mixing, lightest, heaviest):
    """P(b > mixing) for a flat mass a, with a b = 0 ± 0.1 and b flat on (0, 1)."""

    def above(least):
        def at_mass(mass):
            return (special.ndtr(10 * mass) - special.ndtr(10 * mass * least)) / mass

        return integrate.quad(at_mass, lightest, heaviest, points=[0.1, 0.3, 1])[0]

    return above(mixing) / above(0)


@pytest.mark.parametrize("components", [2, 7])
@pytest.mark.parametrize("varied", [1, 2, 5])
def test_a_mixture_in_a_frame_draws_from_its_density(components, varied):
    """Weighed by that density, its draws give the integral and the moments of another Gaussian."""
    rng = np.random.default_rng(1)
    roots = np.eye(varied) + 0.3 * rng.standard_normal((components, varied, varied))
    inner = Mixture.from_covariances(
        1 + rng.random(components), rng.standard_normal((components, varied)), roots @ roots.mT
    )
    frame = Frame(rng.standard_normal(5), np.eye(5) + 0.3 * rng.standard_normal((5, 5)), varied)
    mixture = frame.expanded(inner)
    points, log_densities = mixture.sample(rng, 50_000)
    assert mixture.log_density(points) == approx(log_densities)
    other = stats.multivariate_normal(mixture.means[0], 0.7 * mixture.covariances[0])
    weights = np.exp(other.logpdf(points) - log_densities)
    terms = weights * np.vstack([np.ones(len(points)), (points - other.mean).T])
    errors = terms.std(axis=1) / math.sqrt(len(points))
    assert np.abs((terms.mean(axis=1) - [1, 0, 0, 0, 0, 0]) / errors).max() < 4


def test_a_gaussian_cut_by_a_box_gets_its_moments():
    """Without correlations, expectation propagation is exact, to its tolerance."""
    lower, upper = np.array([0.0, 8.0, -1e-4, -np.inf]), np.array([np.inf, 9.0, 3e-4, np.inf])
    cut = within(Mixture(np.ones(1), np.zeros((1, 4)), np.eye(4)[None]), lower, upper)
    exact = stats.truncnorm(lower, upper)
    assert (cut.means[0] - exact.mean()) / exact.std() == approx(0, abs=0.02)
    assert np.diagonal(cut.factors[0]) == approx(exact.std(), rel=0.02)


@pytest.mark.parametrize("width", [30, 1e4, 1e7])
def test_a_peak_in_a_corner_however_narrow(width):
    """The sum follows Rayleigh's law, and each term's share of it is uniform."""
    density = with_nuisances(measured_sum, Flat(0, width), Flat(0, width))
    samples = sample(density, draws=4000, seed=1)
    a, b = samples.draws("a"), samples.draws("b")
    assert samples.converged and diagnose(a).ess > a.size / 3
    assert_share(a + b > math.sqrt(-2 * math.log(0.05)), 0.05)
    assert_share(a < 0.1 * (a + b), 0.1)


def test_only_the_curved_coordinates_get_a_mixture():
    """They are the mass, the mixing, and the one nuisance parameter that follows their product."""
    density = with_nuisances(measured_product, Flat(0.02, 10), Flat(0, 1))
    approximation = approximate(density, np.random.default_rng(1))
    assert approximation.mixture.frame.varied == 3
    trial = Trial.of(density, approximation.mixture, np.random.default_rng(2), 20_000)
    assert trial.efficiency > 0.5
    stored = Approximation.from_tuning(approximation.to_tuning())
    assert stored.repeats == approximation.repeats > 1
    assert stored.mixture.log_density(trial.points) == approx(
        approximation.mixture.log_density(trial.points)
    )


@pytest.mark.parametrize("seeds", [2, pytest.param(20, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("lightest", "heaviest", "last"), [(0.02, 10, 0.7), (0.3, 300, 0.3)])
def test_the_spike_of_a_funnel_gets_its_draws(lightest, heaviest, last, seeds):
    """Beyond 0.7, the second funnel has 0.0008 of its posterior, in 1/3,000 of the masses.

    One run in ten of this length has no draw there, so that share is right only over many runs.
    """
    density = with_nuisances(measured_product, Flat(lightest, heaviest), Flat(0, 1))
    tips = []
    for seed in range(seeds):
        mixing = sample(density, draws=10_000, seed=seed).draws("b")
        for edge in (0.01, 0.1, last):
            assert_share(mixing > edge, funnel_tail(edge, lightest, heaviest))
        tips.append((mixing > 0.7).mean())
    if seeds > 2:
        expected = funnel_tail(0.7, lightest, heaviest)
        assert np.mean(tips) == approx(expected, abs=4 * stats.sem(tips))
        assert np.count_nonzero(tips) >= 0.7 * seeds


def test_a_mixture_that_misses_the_spike_learns_it_from_a_large_sample():
    rng = np.random.default_rng(1)
    without_spike = with_nuisances(measured_product, Flat(3, 10), Flat(0, 1))
    density = with_nuisances(measured_product, Flat(0.02, 10), Flat(0, 1))
    mixture, efficiencies = approximate(without_spike, rng).mixture, []
    for _ in range(5):
        trial = Trial.of(density, mixture, rng, 20_000)
        mixture = mended(density, mixture, trial, rng)
        efficiencies.append(trial.efficiency)
    assert efficiencies[0] < 0.05 and efficiencies[-1] > 0.2


def test_crossing_ridges_over_many_scales():
    """With a b = 0 ± 0.1, the density of |a| falls as 1/|a| from 0.001 to 100."""
    density = with_nuisances(measured_product, Flat(-100, 100), Flat(-100, 100))
    samples = sample(density, draws=5000, seed=1)
    assert samples.converged

    def above(least):
        def at(log_a):
            return special.erf(1000 * math.exp(log_a) / math.sqrt(2))

        return integrate.quad(at, math.log(least), math.log(100))[0]

    for name in "ab":
        for edge in (0.003, 1, 30):
            assert_share(np.abs(samples.draws(name)) > edge, above(edge) / above(1e-9))


def test_a_funnel_with_a_mass_that_is_flat_in_its_logarithm():
    density = with_nuisances(measured_product, LogFlat(0.1, 1000), Flat(0, 1))

    def below(heaviest):
        def at(mass):
            return (special.ndtr(10 * mass) - 0.5) / mass**2

        return integrate.quad(at, 0.1, heaviest, points=[0.3, 1, 3])[0]

    assert_share(sample(density, draws=10_000, seed=1).draws("a") > 30, 1 - below(30) / below(1000))


def test_the_peaks_of_a_ridge_are_one_hill():
    density = with_nuisances(measured_product, Flat(0.3, 300), Flat(0, 1))
    peaks = find_peaks(density, np.random.default_rng(1), None)
    assert len(peaks) > 1
    assert arrivals_by_hill(density, peaks) == [sum(peak.arrivals for peak in peaks)]
