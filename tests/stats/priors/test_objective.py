"""Fisher matrices, Jeffreys and reference priors, and expected divergences, in textbook models."""

import math

import numpy as np
import pytest
from scipy import special, stats

import ewfit
from ewfit import DistributionExperiment, Flat, GaussianExperiment, InputError, Jeffreys, Reference
from ewfit.stats.fisher import least_errors

NORMAL = DistributionExperiment(stats.norm)
WIDTH = DistributionExperiment(lambda sigma: stats.norm(0, sigma))
SIGMAS = np.geomspace(0.1, 10, 11)


def density(prior, x):
    return np.exp(prior.log_density(x))


@pytest.mark.parametrize("rule", [Jeffreys, Reference])
@pytest.mark.parametrize(
    ("distribution", "low", "high", "wanted"),
    [
        (lambda mu: stats.norm(mu, 2), -3, 5, Flat(-3, 5)),
        (lambda sigma: stats.norm(0, sigma), 0.1, 10, ewfit.LogFlat(0.1, 10)),
        (stats.poisson, 0.5, 30, ewfit.FlatPower(0.5, 30, 0.5)),
        (stats.poisson, 1e4, 1e5, ewfit.FlatPower(1e4, 1e5, 0.5)),
        (lambda x: stats.binom(7, (1 + x) / 2), -0.98, 0.98, ewfit.flat_in("arcsin", -0.98, 0.98)),
    ],
    ids=["mean", "width", "count", "large count", "asymmetry"],
)
def test_one_parameter(rule, distribution, low, high, wanted):
    found = ewfit.objective_prior(DistributionExperiment(distribution), {"x": rule(low, high)})
    x = np.linspace(low, high, 23)
    assert density(found["x"], x) == pytest.approx(density(wanted, x), rel=1e-3)


def test_a_range_may_end_where_the_information_is_infinite():
    found = ewfit.objective_prior(DistributionExperiment(stats.bernoulli), {"p": Jeffreys(0, 1)})
    p = np.linspace(0.01, 0.99, 9)
    assert found["p"].cdf(p) == pytest.approx(stats.beta(0.5, 0.5).cdf(p), abs=2e-3)


def test_unknown_mean_and_width_have_one_over_sigma_as_reference_but_its_square_as_jeffreys():
    points = np.column_stack([np.linspace(-1, 1, 11), SIGMAS])
    reference = ewfit.objective_prior(NORMAL, {"mu": Reference(-1, 1), "sigma": Reference(0.1, 10)})
    assert density(reference, points) == pytest.approx(1 / (2 * SIGMAS * math.log(100)), rel=1e-3)
    joint = ewfit.JointJeffreys([-1, 0.1], [1, 10])
    jeffreys = ewfit.objective_prior(NORMAL, {("mu", "sigma"): joint})
    assert density(jeffreys, points) == pytest.approx(1 / (2 * SIGMAS**2 * 9.9), rel=2e-3)


def test_reference_prior_of_a_standardised_mean_is_bernardos_and_not_jeffreys():
    experiment = DistributionExperiment(lambda phi, sigma: stats.norm(phi * sigma, sigma))
    phi = np.linspace(-5, 5, 9)
    found = {
        rule: ewfit.objective_prior(experiment, {"phi": rule(-5, 5), "sigma": Flat(1, 3)})["phi"]
        for rule in (Jeffreys, Reference)
    }
    wanted = (2 + phi**2) ** -0.5 / (2 * math.asinh(5 / math.sqrt(2)))
    assert density(found[Reference], phi) == pytest.approx(wanted, rel=1e-3)
    assert density(found[Jeffreys], phi) == pytest.approx(0.1)


def test_a_nuisance_without_a_prior_is_averaged_with_its_conditional_jeffreys_prior():
    # For y = (exp(ab), b): I_bb = 1 + a² exp(2ab), and b² exp(2ab) / I_bb is left for a.
    experiment = GaussianExperiment(lambda a, b: [np.exp(a * b), b], [1, 1])
    found = ewfit.objective_prior(experiment, {"a": Reference(0, 2), "b": Jeffreys(1, 3)})["a"]
    a, b = np.linspace(0, 2, 201), np.linspace(1, 3, 2001)[:, None]
    known = 1 + a**2 * np.exp(2 * a * b)
    logs = np.log(b**2 * np.exp(2 * a * b) / known) / 2
    wanted = np.exp(np.average(logs, axis=0, weights=np.sqrt(known)))
    assert density(found, a) == pytest.approx(wanted / np.trapezoid(wanted, a), rel=2e-3)


@pytest.mark.parametrize(
    "priors",
    [
        {"a": Reference(0, 1), "b": Flat(0, 1), "c": Flat(0, 1)},
        {("a", "b"): ewfit.JointJeffreys([0, 0], [1, 1]), "c": Flat(0, 1)},
        {"a": Flat(0, 1), "b": Flat(0, 1), "c": Jeffreys(0, 1)},
    ],
)
def test_no_prior_is_made_of_no_information(priors):
    experiment = GaussianExperiment(lambda a, b, c: [np.exp(a + b), a + b + c - c], [1, 1])
    with pytest.raises(InputError, match="no information on"):
        ewfit.objective_prior(experiment, priors)


def test_fisher_matrix_is_the_curvature_of_the_kl_divergence():
    def divergence(shape, scale):
        """Of Gamma(shape, scale) from Gamma(3, 2)."""
        logs = special.gammaln(shape) - special.gammaln(3) + shape * math.log(scale / 2)
        return (3 - shape) * special.digamma(3) + logs + 3 * (2 - scale) / scale

    experiment = DistributionExperiment(lambda shape, scale: stats.gamma(shape, scale=scale))
    fisher = ewfit.fisher_matrix(experiment, {"k": Flat(1, 9), "s": Flat(1, 9)}, [3, 2])
    for step in 1e-3 * np.array([[1, 0], [0, 1], [1, 1]]):
        curvature = divergence(*np.add([3, 2], step)) + divergence(*np.subtract([3, 2], step))
        assert step @ fisher @ step == pytest.approx(curvature, rel=1e-5)


def test_fisher_matrix_of_a_linear_model_counts_correlations_and_gaussian_priors():
    slopes, covariance = np.array([[1, 2], [3, -1]]), np.array([[1, 0.5], [0.5, 4]])
    experiment = GaussianExperiment(lambda *x: slopes @ x, covariance)
    priors = {"a": Flat(0, 1), "b": ewfit.Gaussian(0, 0.5)}
    wanted = slopes.T @ np.linalg.solve(covariance, slopes) + np.diag([0, 4])
    assert ewfit.fisher_matrix(experiment, priors, [0, 0.3]) == pytest.approx(wanted)
    assert least_errors(wanted) == pytest.approx(np.sqrt(np.linalg.inv(wanted).diagonal()))
    flat = np.array([[1.0, 1, 0], [1, 1, 0], [0, 0, 4]])
    assert least_errors(flat) == pytest.approx([math.inf, math.inf, 0.5])
    with pytest.raises(InputError, match="within each range"):
        ewfit.fisher_matrix(experiment, priors, [2, 0])
    with pytest.raises(InputError, match="positive definite"):
        GaussianExperiment(np.array, [1, -1])


@pytest.mark.parametrize("repetitions", [0.01, 1, 100, 1e8])
def test_expected_divergence_of_a_gaussian_prior_with_a_nuisance(repetitions):
    experiment = GaussianExperiment(lambda a, b: a + b, [0.75])
    priors = {"a": ewfit.Gaussian(1, 3), "b": ewfit.Gaussian(0, 0.5)}
    found = ewfit.expected_divergence(experiment, priors, "a", repetitions)
    assert found == pytest.approx(math.log1p(9 * repetitions) / 2, abs=2e-3)


def exact_divergence_of_a_width(prior, n):
    """The mutual information of ln sigma and the logarithm of the root mean square of n values."""
    t = np.linspace(-6, 4, 4001)
    noise = stats.chi2.pdf(n * np.exp(2 * (t + 1)), n) * np.exp(2 * t)
    masses = np.diff(prior.cdf(np.exp(t)))
    return stats.entropy(np.convolve(masses, noise)) - stats.entropy(noise)


def test_reference_prior_of_a_width_has_the_largest_expected_divergence():
    reference = ewfit.expected_divergence(WIDTH, {"s": Reference(0.1, 10)}, "s", 100)
    wanted = exact_divergence_of_a_width(ewfit.LogFlat(0.1, 10), 100)
    assert reference == pytest.approx(wanted, abs=0.01)
    for prior in Flat(0.1, 10), ewfit.FlatPower(0.1, 10, -0.5), ewfit.Maxent(0.1, 10, mean=2):
        found = ewfit.expected_divergence(WIDTH, {"s": prior}, "s", 100)
        assert found == pytest.approx(exact_divergence_of_a_width(prior, 100), abs=0.01)
        assert found < reference - 0.1
