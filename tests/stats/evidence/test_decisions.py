import math

import numpy as np
import pytest
from scipy import stats

from ewfit.errors import InputError
from ewfit.stats.evidence.decisions import (
    DecisionRule,
    OperatingCharacteristic,
    Rate,
    information_criteria,
    jeffreys_grade,
    model_probabilities,
)


@pytest.mark.parametrize(
    ("bayes_factor", "grade"),
    [
        (1, "barely worth mentioning"),
        (3.1, "barely worth mentioning"),
        (3.2, "substantial"),
        (10.1, "strong"),
        (32, "very strong"),
        (99, "very strong"),
        (101, "decisive"),
        (1e300, "decisive"),
    ],
)
def test_the_jeffreys_scale(bayes_factor, grade):
    assert jeffreys_grade(math.log(bayes_factor)) == grade
    assert jeffreys_grade(-math.log(bayes_factor)) == grade


def test_probabilities_of_tiny_evidences():
    found = model_probabilities(np.log([1, 3, 2]) - 2000, [1, 2, 0.5])
    assert found == pytest.approx([1 / 8, 6 / 8, 1 / 8])


def test_the_threshold_picks_the_smaller_expected_cost():
    rng = np.random.default_rng(1)
    for odds, cost_10, cost_01, factor in np.exp(rng.normal(0, 2, (200, 4))):
        p0, p1 = 1 / (1 + odds * factor), odds * factor / (1 + odds * factor)
        picks_h1 = math.log(factor) > DecisionRule(odds, cost_10, cost_01).threshold
        assert picks_h1 == (p1 * cost_01 > p0 * cost_10)


@pytest.mark.parametrize("value", [0, -1, math.nan, math.inf])
@pytest.mark.parametrize("name", ["prior_odds", "cost_10", "cost_01"])
def test_a_rule_needs_positive_numbers(name, value):
    with pytest.raises(InputError, match=name):
        DecisionRule(**{name: value})


@pytest.mark.parametrize(("count", "trials"), [(0, 50), (3, 1000), (400, 1000), (7, 7)])
def test_binomial_errors_and_limits(count, trials):
    rate = Rate.of(count, trials)
    wilson = stats.binomtest(count, trials).proportion_ci(math.erf(0.5**0.5), "wilson")
    exact = stats.binomtest(count, trials, alternative="less").proportion_ci(0.95)
    assert rate.value == count / trials
    assert rate.error == pytest.approx((wilson.high - wilson.low) / 2)
    assert rate.upper_limit == pytest.approx(exact.high)


def test_two_simple_gaussian_hypotheses():
    """Two standard deviations apart, ln B is normal with a mean of -2 or 2, and a width of 2."""
    h0, h1, n = stats.norm(-2, 2), stats.norm(2, 2), 100_000
    levels = np.random.default_rng(1).permutation(np.arange(n) + 0.5) / n
    found, rule = OperatingCharacteristic(h0.ppf(levels), h1.ppf(levels)), DecisionRule(3, 5, 2)
    one, two = h0.sf(math.log(5 / 6)), h1.cdf(math.log(5 / 6))
    assert found.type_1_error(rule.threshold).value == pytest.approx(one, abs=1e-4)
    assert found.type_2_error(rule.threshold).value == pytest.approx(two, abs=1e-4)
    assert found.p_value(1.5).value == pytest.approx(h0.sf(1.5), abs=1e-4)

    cost, weights = found.expected_cost(rule), np.array([5 / 4, 2 * 3 / 4])
    assert cost.value == pytest.approx(weights @ [one, two], abs=1e-4)
    variance = weights**2 @ [one * (1 - one), two * (1 - two)] / n
    assert cost.error == pytest.approx(math.sqrt(variance), rel=0.01)

    threshold = found.threshold_for(0.01)
    assert threshold.value == pytest.approx(h0.isf(0.01), abs=1e-3)
    assert threshold.error == pytest.approx(math.sqrt(0.0099 / n) / h0.pdf(h0.isf(0.01)), rel=0.05)
    assert found.type_1_error(threshold.value).count == 1000
    assert found.threshold_for(1e-6) is None

    roc = found.roc()
    assert roc.type_1_error == pytest.approx(h0.sf(roc.thresholds), abs=1e-4)
    assert roc.type_2_error == pytest.approx(h1.cdf(roc.thresholds), abs=1e-4)
    assert roc.area == pytest.approx(stats.norm.cdf(math.sqrt(2)), abs=1e-4)


def test_a_tie_goes_to_h0_but_counts_in_the_p_value():
    found = OperatingCharacteristic([-1, 0, 0, 1], [0, 2])
    assert found.type_1_error(0).count == found.type_2_error(0).count == 1
    assert found.p_value(0).count == 3


def test_information_criteria_of_a_gaussian_posterior():
    """-2 ln L is chi2_min plus a chi-square with a degree of freedom for each parameter."""
    deviances = 12 + stats.chi2(5).ppf((np.arange(100_000) + 0.5) / 100_000)
    assert information_criteria(-deviances / 2) == pytest.approx((12 + 10, 12 + 15), abs=0.01)
