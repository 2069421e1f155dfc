"""From evidences to decisions, and how often those decisions are wrong.

H0 is the reference model and H1 its rival. B is Z(H1) / Z(H0), so a positive ln B favours H1.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, softmax

from ewfit.arrays import Floats
from ewfit.errors import InputError

# Jeffreys, Theory of Probability (1961), appendix B: a grade for each half decade of B.
JEFFREYS_GRADES = ("barely worth mentioning", "substantial", "strong", "very strong", "decisive")


def jeffreys_grade(ln_bayes_factor: float) -> str:
    """The strength of the evidence, for whichever model it favours."""
    half_decades = 2 * abs(ln_bayes_factor) / math.log(10)
    return JEFFREYS_GRADES[int(min(half_decades, len(JEFFREYS_GRADES) - 1))]


def model_probabilities(ln_evidences: ArrayLike, prior_odds: ArrayLike) -> Floats:
    """Posterior probabilities, given each model's prior odds against a common reference."""
    return softmax(np.asarray(ln_evidences, float) + np.log(prior_odds))


@dataclass(frozen=True)
class DecisionRule:
    """The minimum-cost test: it picks the larger of p(H0|D)·C10 and p(H1|D)·C01.

    `prior_odds` is p(H1) / p(H0), `cost_10` the cost of choosing H1 when H0 is true, and `cost_01`
    that of the opposite mistake. With equal costs this is the MAP test.
    """

    prior_odds: float = 1.0
    cost_10: float = 1.0
    cost_01: float = 1.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not 0 < value < math.inf:
                raise InputError(f"{name} must be a positive, finite number, not {value}")

    @property
    def threshold(self) -> float:
        """The ln B above which H1 is chosen. A tie goes to H0."""
        return math.log(self.cost_10) - math.log(self.cost_01) - math.log(self.prior_odds)


@dataclass(frozen=True)
class Estimate:
    """A figure with its Monte Carlo error."""

    value: float
    error: float


@dataclass(frozen=True)
class Rate(Estimate):
    """A probability, estimated as `count` out of `trials`.

    The error is half of Wilson's 68 % interval: √(p(1−p)/n) for large counts, but never zero.
    """

    count: int
    trials: int
    upper_limit: float
    """The one-sided 95 % limit of Clopper and Pearson."""

    @classmethod
    def of(cls, count: int, trials: int) -> "Rate":
        value = count / trials
        error = math.sqrt(count * (1 - value) + 0.25) / (trials + 1)
        limit = float(betaincinv(count + 1, trials - count, 0.95)) if count < trials else 1.0
        return cls(value, error, count, trials, limit)


@dataclass(frozen=True, eq=False)
class Roc:
    """Both error rates at each of some increasing thresholds on ln B."""

    thresholds: Floats
    type_1_error: Floats
    type_2_error: Floats
    area: float
    """The chance that ln B is larger under H1 than under H0."""


class OperatingCharacteristic:
    """What a threshold on ln B does, judged from samples of ln B under each hypothesis."""

    def __init__(self, under_h0: ArrayLike, under_h1: ArrayLike) -> None:
        self.under_h0, self.under_h1 = np.sort(under_h0), np.sort(under_h1)

    def type_1_error(self, threshold: float) -> Rate:
        """How often H1 is chosen when H0 is true."""
        trials = len(self.under_h0)
        return Rate.of(trials - int(self.under_h0.searchsorted(threshold, "right")), trials)

    def type_2_error(self, threshold: float) -> Rate:
        """How often H0 is chosen when H1 is true."""
        return Rate.of(int(self.under_h1.searchsorted(threshold, "right")), len(self.under_h1))

    def p_value(self, observed: float) -> Rate:
        """How often H0 gives an ln B at least as large as the observed one."""
        trials = len(self.under_h0)
        return Rate.of(trials - int(self.under_h0.searchsorted(observed, "left")), trials)

    def expected_cost(self, rule: DecisionRule) -> Estimate:
        """The Bayes risk, p(H0)·C10·(Type I rate) + p(H1)·C01·(Type II rate)."""
        weights = np.array([rule.cost_10, rule.cost_01 * rule.prior_odds]) / (1 + rule.prior_odds)
        rates = self.type_1_error(rule.threshold), self.type_2_error(rule.threshold)
        errors = weights * [rate.error for rate in rates]
        return Estimate(float(weights @ [rate.value for rate in rates]), math.hypot(*errors))

    def threshold_for(self, type_1_rate: float) -> Estimate | None:
        """The lowest threshold with at most this Type I rate, or None if the sample is too small.

        The error is the shift that one binomial standard deviation of the rate makes.
        """
        trials = len(self.under_h0)
        allowed = math.floor(round(type_1_rate * trials, 6))
        if not 0 < allowed < trials:
            return None
        spread = math.ceil(math.sqrt(allowed * (1 - type_1_rate)))
        ranks = trials - 1 - allowed + np.array([-spread, 0, spread])
        low, value, high = self.under_h0.take(ranks, mode="clip").tolist()
        return Estimate(value, (high - low) / 2)

    def roc(self, points: int = 100) -> Roc:
        """The curve at thresholds spread evenly, and logarithmically, in either error rate."""
        h0, h1 = self.under_h0, self.under_h1

        def ranks(trials: int) -> np.ndarray:
            both = np.linspace(1, trials, points), np.geomspace(1, trials, points)
            return np.rint(np.concatenate(both)).astype(int) - 1

        below_all = np.nextafter(min(h0[0], h1[0]), -np.inf)
        thresholds = np.unique([below_all, *h0[::-1][ranks(len(h0))], *h1[ranks(len(h1))]])
        wins = sum(float(h0.searchsorted(h1, side).mean()) for side in ("left", "right")) / 2
        return Roc(
            thresholds,
            1 - h0.searchsorted(thresholds, "right") / len(h0),
            h1.searchsorted(thresholds, "right") / len(h1),
            wins / len(h0),
        )


class InformationCriteria(NamedTuple):
    """Smaller is better. Only differences between models have a meaning."""

    dic: float
    ic: float


def information_criteria(log_likelihood: ArrayLike) -> InformationCriteria:
    """From posterior draws of ln L: the DIC and the IC, both as HEPfit defines them.

    The DIC takes 2 var(ln L) as the effective number of parameters, and the IC counts it twice.
    """
    draws = np.asarray(log_likelihood, float)
    deviance, parameters = -2 * float(draws.mean()), 2 * float(draws.var())
    return InformationCriteria(deviance + parameters, deviance + 2 * parameters)
