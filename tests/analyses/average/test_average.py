import dataclasses
import math
import warnings

import numpy as np
import pytest
from scipy import stats

from ewfit.analyses.average.combine import average
from ewfit.errors import EwfitWarning, InputError
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.files import read_data
from ewfit.inputs.measurement import Measurement

pytestmark = pytest.mark.filterwarnings("error::ewfit.errors.EwfitWarning")


def masses(values, errors, errors_on_errors=0.0, correlation=None):
    rows = np.broadcast_arrays(values, errors, errors_on_errors)
    measurements = [
        Measurement("x", value, error, error, label=f"e{k}", error_on_error=r, independent=True)
        for k, (value, error, r) in enumerate(np.transpose(rows).tolist())
    ]
    return Data.from_matrix(
        measurements, np.eye(len(values)) if correlation is None else correlation
    )


def assert_matches(estimate, grid, weights, tolerance=0.015):
    """Mean, sd and interval against a posterior on a grid, in units of the sd."""
    mean = np.average(grid, weights=weights)
    sd = np.average((grid - mean) ** 2, weights=weights) ** 0.5
    cdf = (np.cumsum(weights) - weights / 2) / weights.sum()
    expected = [mean, sd, *np.interp(stats.norm.cdf([-1, 1]), cdf, grid)]
    found = [estimate.mean, estimate.sd, *estimate.interval68]
    np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance * sd)


def student_likelihood(grid, data):
    laws = [
        stats.t(0.5 / m.error_on_error**2 if m.error_on_error else math.inf, m.value, m.error)
        for m in data
    ]
    return np.exp(sum(law.logpdf(grid) for law in laws))


def test_two_correlated_measurements_have_the_textbook_average():
    result = average(masses([1, 6], [1, 2], correlation=[[1, 0.25], [0.25, 1]]))
    # The difference has variance 1 + 4 - 2 * 0.5 = 4.
    assert result.weighted.mean == pytest.approx((3.5 * 1 + 0.5 * 6) / 4)
    assert result.weighted.sd == pytest.approx(math.sqrt((4 - 0.5**2) / 4))
    assert (result.chi2, result.dof) == (pytest.approx(25 / 4), 1)
    assert result.p_value == pytest.approx(2 * stats.norm.sf(2.5))
    assert result.pdg.sd == pytest.approx(2.5 * result.weighted.sd)
    own = [each.independent_error for each in result.measurements]
    assert own == pytest.approx(np.sqrt(1 - 0.25) * np.array([1, 2]))


def assert_matches_one_source(result, values, own, shifts):
    """Quadrature over the mean and over the source, of Student's t in the independent errors."""
    grid = result.hierarchical.mean + result.hierarchical.sd * np.linspace(-15, 15, 601)
    source = np.linspace(-8, 8, 321)[:, None]
    joint = stats.norm.pdf(source)
    for value, error, shift in zip(values, own, shifts, strict=True):
        joint = joint * stats.t.pdf(grid + shift * source, 12.5, value, error)
    assert result.converged
    assert [each.independent_error for each in result.measurements] == pytest.approx(own)
    assert_matches(result.hierarchical, grid, joint.sum(axis=0))


def test_a_correlation_matrix_leaves_errors_on_the_independent_parts():
    values, errors, rho = [0, 0.5, 1, 9], np.array([1, 1.5, 2, 1]), 0.36
    result = average(masses(values, errors, correlation=rho + (1 - rho) * np.eye(4)))
    assert_matches_one_source(result, values, 0.8 * errors, 0.6 * errors)
    assert result.measurements[3].inflation > 1.5 > result.measurements[0].inflation


@pytest.mark.parametrize("count", [2, 6])
def test_named_shared_errors_leave_errors_on_each_rows_own(tmp_path, count):
    values = [80.4335, 80.3602, 80.3665, 80.354, 80.375, 80.376][:count]
    own = [0.0086, 0.0089, 0.0148, 0.0305, 0.02, 0.033][:count]
    shifts = [0.0039, -0.0044 if count == 2 else 0.0044, 0.0057, 0.009, 0.011, 0][:count]
    rows = [
        f"  - {{observable: x, label: e{k}, value: {v}, error: {e}, shared_errors: {{pdf: {s}}}}}"
        for k, (v, e, s) in enumerate(zip(values, own, shifts, strict=True))
    ]
    (tmp_path / "shared.yaml").write_text("\n".join(["measurements:", *rows]))
    assert_matches_one_source(average(tmp_path / "shared.yaml"), values, own, shifts)


def test_a_row_with_only_a_shared_error_is_exact(tmp_path):
    (tmp_path / "shared.yaml").write_text(
        "measurements:\n"
        "  - {observable: x, label: a, value: 0.150, error: 0.004, shared_errors: {pdf: 0.003}}\n"
        "  - {observable: x, label: b, value: 0.144, shared_errors: {pdf: 0.003}}\n"
    )
    found = average(tmp_path / "shared.yaml").hierarchical
    assert (found.mean, found.sd) == pytest.approx((0.144, 0.003), abs=5e-5)


def test_the_pdg_leaves_imprecise_measurements_out_of_its_factor():
    result = average(masses([10, 10.4, 10.2, 10.2, 10.2], [0.1, 0.1, 3, 3, 3]))
    assert result.scale_factor == pytest.approx(math.sqrt(8))
    assert (result.pdg.mean, result.pdg.sd) == pytest.approx((10.2, 0.2), rel=1e-3)
    assert (result.chi2, result.dof) == (pytest.approx(8), 4)


def test_the_scale_factor_never_shrinks_an_error():
    result = average(masses([1, 1, 1], 0.3))
    assert (result.scale_factor, result.pdg) == (1, result.weighted)
    assert result.weighted.sd == pytest.approx(0.3 / math.sqrt(3))


def test_common_scale_follows_quadrature():
    data = read_data("mW_measurements")
    result = average(data, scale_prior=(1.5, 0.8))
    grid, factors = np.linspace(80.2, 80.6, 2001), np.geomspace(0.1, 3000, 400)[:, None]
    joint = factors * stats.invgamma.pdf(factors, 1.5, scale=0.8)
    for m in data:
        joint = joint * stats.norm.pdf(m.value, grid, m.error * factors**0.5)
    assert_matches(result.common_scale, grid, joint.sum(axis=0))
    expected = np.average(factors[:, 0] ** 0.5, weights=joint.sum(axis=1))
    assert result.common_inflation == pytest.approx(expected, rel=0.005)


@pytest.mark.parametrize("name", ["mW_measurements", "mt_measurements"])
@pytest.mark.parametrize("error_on_error", [None, 0.05, 0.5])
def test_hierarchical_average_follows_quadrature(name, error_on_error):
    result = average(name, error_on_error=error_on_error)
    r, data = error_on_error or 0.2, read_data(name)
    data = masses(data.values, [m.error for m in data], r)
    grid = result.weighted.mean + result.weighted.sd * np.linspace(-30, 30, 1501)
    weights = student_likelihood(grid, data)
    assert result.converged
    assert_matches(result.hierarchical, grid, weights)

    half, factors = 0.25 / r**2, np.geomspace(0.01, 1e6, 200)[:, None]
    for m, found in zip(data, result.measurements, strict=True):
        joint = factors * stats.invgamma.pdf(factors, half, scale=half)
        joint = joint * stats.norm.pdf(m.value, grid, m.error * factors**0.5)
        joint *= student_likelihood(grid, data.without(m.name))
        expected = np.average(factors[:, 0] ** 0.5, weights=joint.sum(axis=1))
        assert found.inflation == pytest.approx(expected, rel=0.01)


def test_only_the_measurements_with_their_own_error_on_error_are_inflated():
    data = masses([0, 0.5, 9], [1, 2, 1], [0, 0, 0.4], [[1, 0.6, 0], [0.6, 1, 0], [0, 0, 1]])
    result, grid = average(data), np.linspace(-10, 15, 2501)
    pair = stats.multivariate_normal([0, 0.5], [[1, 1.2], [1.2, 4]]).pdf(np.c_[grid, grid])
    weights = pair * student_likelihood(grid, data.without(["x.e0", "x.e1"]))
    assert_matches(result.hierarchical, grid, weights)
    assert [m.inflation > 1 for m in result.measurements] == [False, False, True]


def test_sharply_opposed_measurements_both_get_their_weight():
    data = masses([0, 300], [1, 1.05], 0.2)
    with pytest.warns(EwfitWarning, match="separate peaks"):
        result = average(data)
    grid = np.linspace(-50, 350, 8001)
    assert result.converged
    assert_matches(result.hierarchical, grid, student_likelihood(grid, data), tolerance=0.03)
    with pytest.raises(InputError, match="separate peaks"):
        result.to_data()


def test_a_common_systematic_is_a_fully_correlated_error_that_is_not_inflated():
    values, errors = np.array([1.0, 4, 2]), np.array([0.5, 1, 0.7])
    plain, shared = (average(masses(values, errors), common_systematic=s) for s in (0, 0.6))
    weights = np.linalg.solve(np.diag(errors**2) + 0.36, np.ones(3))
    assert shared.weighted.mean == pytest.approx(np.average(values, weights=weights))
    assert shared.weighted.sd == pytest.approx(weights.sum() ** -0.5)
    assert shared.pdg.sd == pytest.approx(math.hypot(plain.pdg.sd, 0.6))
    grid = np.linspace(-10, 14, 2401)
    own = student_likelihood(grid, masses(values, errors, 0.2))
    smeared = np.convolve(own, stats.norm.pdf(grid - 2, 0, 0.6), "same")
    assert_matches(shared.hierarchical, grid, smeared)


def test_a_posterior_without_a_variance_has_no_sd():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = average(masses([0, 1], 1), error_on_error=1.5)
    assert any("does not exist" in str(each.message) for each in caught)
    assert result.to_json()["hierarchical"]["sd"] is None
    with pytest.raises(InputError, match="no standard deviation"):
        result.to_data()


@pytest.mark.parametrize(("other", "error", "mean"), [(6, 3, 5.5), (-3, 1, -1), (2.25, 2, 2)])
def test_an_asymmetric_error_is_that_on_the_side_of_the_average(other, error, mean):
    data = masses([1, other], 1).replace("x.e0", error_up=3.0)
    with pytest.warns(EwfitWarning, match=f"x.e0 is averaged with a Gaussian error of {error}"):
        result = average(data)
    assert result.weighted.mean == pytest.approx(mean)
    assert "x.e0 is averaged" in result.to_json()["warnings"][0]


def test_other_observables_and_correlations_with_them_are_left_out():
    rows = [*masses([1, 3], 1), Measurement("Gamma_W", 50, 1, 1)]
    data = Data.from_matrix(rows, [[1, 0, 0.5], [0, 1, 0], [0.5, 0, 1]])
    alone = average(masses([1, 3], 1))
    assert average(data, "x") == dataclasses.replace(alone, correlated_with=(("x.e0", "Gamma_W"),))


def test_signal_strengths_at_different_energies_are_not_one_observable():
    rows = [Measurement("mu_ggF_ZZ", 1, 1, 1, label=f"at{s}", sqrt_s=s) for s in (8, 13)]
    with pytest.raises(InputError, match="mix mu_ggF_ZZ_8TeV, mu_ggF_ZZ"):
        average(Data(rows), "mu_ggF_ZZ")


def test_too_many_measurements_are_refused():
    with pytest.raises(InputError, match="limit is 200"):
        average(masses(np.arange(201), 1))
