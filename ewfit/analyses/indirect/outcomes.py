"""What is kept of a fit or a refit, so that its draws can be dropped."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ewfit.analyses.common.cautions import notable
from ewfit.analyses.indirect.result import Determination
from ewfit.arrays import Floats, Integers
from ewfit.fit.result import Result
from ewfit.fit.summary.marks import marks_of
from ewfit.stats.proposal.approximation import normalised
from ewfit.stats.summaries.intervals import LEVEL_68

# A bound cuts a posterior off if this share of the draws is within a tenth of a standard deviation
# of it, as for a Gaussian cut at 2.5 sigma. That shows in what is this strongly correlated with it.
SHARE_AT_BOUND = 0.002
LINKED = 0.3
MOST_DRAWS = 200_000
# A quantity that varies by less than this, relative to its size, is constant but for rounding.
ROUNDING = 1e-13
TAILS = ((1 - LEVEL_68) / 2, (1 + LEVEL_68) / 2)
# Reweighted draws stand for a refit if at least this share of them still counts.
EVEN_WEIGHTS = 0.8
# The scatter of this many batches' means gives the error of the mean to 10 %.
BATCHES = 50


class Outcome(NamedTuple):
    determinations: dict[str, Determination]
    covariance: Floats
    """Of the quantities, in their order."""

    def of(self, names: Sequence[str]) -> "Outcome":
        places = list(map(list(self.determinations).index, names))
        chosen = {name: self.determinations[name] for name in names}
        return Outcome(chosen, self.covariance[np.ix_(places, places)])

    @property
    def converged(self) -> bool:
        return all(each.converged for each in self.determinations.values())


def is_cut_off(draws: Floats, low: float, high: float) -> bool:
    margin = 0.1 * draws.std()
    return bool(np.mean((draws < low + margin) | (draws > high - margin)) > SHARE_AT_BOUND)


def outcome_of(result: Result, quantities: Sequence[str], converged: bool) -> Outcome:
    sampled = zip(result.ranges.values(), result.points(at_most=MOST_DRAWS).T, strict=True)
    cut = [draws for bounds, draws in sampled if is_cut_off(draws, *bounds)]
    draws = np.vstack([result.points(quantities, MOST_DRAWS).T, *cut])
    for row in draws:
        if np.ptp(row) <= ROUNDING * abs(row[0]):
            row[:] = float(f"{row[0]:.13g}")
    # Taking off the first draw makes the variance of a constant exactly zero.
    offsets = draws - draws[:, :1]
    means, covariance = draws[:, 0] + offsets.mean(axis=1), np.atleast_2d(np.cov(offsets))
    sd, n = np.sqrt(np.diagonal(covariance)), len(quantities)
    limited = (np.abs(covariance[:n, n:]) > LINKED * np.outer(sd[:n], sd[n:])).any(axis=1)
    # NumPy sorts faster than it selects.
    ordered, places = np.sort(draws[:n], axis=1), np.multiply(TAILS, draws.shape[1] - 1)
    ranks = np.arange(draws.shape[1], dtype=float)
    low, high = np.reshape([np.interp(places, ranks, row) for row in ordered], (n, 2)).T.tolist()
    batches = np.array_split(offsets, min(BATCHES, offsets.shape[1]), axis=1)
    noise = np.std([batch.mean(axis=1) for batch in batches], axis=0) / math.sqrt(len(batches))
    marks = marks_of(result)
    determinations = {
        name: Determination(
            float(means[k]),
            float(sd[k]),
            (low[k], high[k]),
            converged,
            prior_limited=bool(limited[k]) or name in marks.prior_driven,
            prior_driven=name in marks.prior_driven,
            outside_range=notable(marks.outside_range) if sd[k] else {},
            mc_error=float(noise[k]),
        )
        for k, name in enumerate(quantities)
    }
    return Outcome(determinations, covariance[:n, :n])


def reweighted(
    fit: Outcome, draws: Mapping[str, tuple[Floats, Integers]], log_weights: Floats
) -> Outcome | None:
    """From the draws of some of the fit's quantities, each with the order that sorts them.

    None if the weights are too uneven for that. The marks are the fit's.
    """
    weights = normalised(log_weights)
    if not weights @ weights < 1 / (EVEN_WEIGHTS * len(weights)):
        return None
    own = [fit.determinations[name] for name in draws]
    # A constant stays exactly what it is.
    offsets = np.array(
        [(x - d.mean) * bool(d.sd) for (x, _), d in zip(draws.values(), own, strict=True)]
    )
    shifts = offsets @ weights
    covariance = (offsets * weights) @ offsets.T - np.outer(shifts, shifts)
    found = {}
    for k, (name, (_, order)) in enumerate(draws.items()):
        low, high = np.interp(
            TAILS, weights[order].cumsum(), own[k].mean + offsets[k, order]
        ).tolist()
        mean, sd = own[k].mean + float(shifts[k]), math.sqrt(covariance[k, k])
        noise = max(own[k].mc_error, sd * math.sqrt(weights @ weights))
        found[name] = dataclasses.replace(
            own[k], mean=mean, sd=sd, central68=(low, high), mc_error=noise
        )
    return Outcome(found, covariance)
