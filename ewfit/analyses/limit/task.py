"""One limit: a point of an exclusion curve, and what a worker computes."""

import dataclasses
import json
import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from ewfit.analyses.likelihood import status
from ewfit.analyses.limit import credible
from ewfit.analyses.limit.expected import expected_limits, shifted_limits
from ewfit.analyses.limit.result import WITH_TOYS, End, LimitAt, Piece
from ewfit.analyses.limit.tested import Tested
from ewfit.analyses.limit.thresholds import AT_TURN, ToyThreshold
from ewfit.arrays import Floats
from ewfit.errors import warn
from ewfit.inputs.problem import Problem
from ewfit.physics.effects.gaps import Gap

# How near to a band's edge a threshold is computed, in standard deviations.
AT_BAND = AT_TURN / 3


def gaps_along(problem: Problem, name: str | None) -> list[Gap]:
    """The ranges of a parameter in which the model declares that its formulas fail."""
    if name is None:
        return []
    model, measured = problem.model, [each.quantity for each in problem.data]
    ranges = [(model.parameters[name].low, model.parameters[name].high)]
    declared = [model.domain(measured), *(each.validity for each in model.parameters.values())]
    lows, highs = zip(*ranges, *(each[name] for each in declared if name in each), strict=True)
    reason = f"the formulas hold for {name} from {max(lows):g} to {min(highs):g}"
    outside = [Gap(name, -math.inf, max(lows), reason), Gap(name, min(highs), math.inf, reason)]
    return [*outside, *(gap for gap in model.gaps(measured) if gap.parameter == name)]


@dataclass(frozen=True)
class LimitTask:
    problem: Problem
    name: str
    against: str | None
    at: float | None
    method: str
    level: float
    expected: bool
    precision: float
    seed: int

    @property
    def root(self) -> float:
        """Of the quantile of chi2 for one degree of freedom."""
        return float(ndtri((1 + self.level) / 2))

    def run(self) -> LimitAt:
        for gap in gaps_along(self.problem, self.against):
            if self.at is not None and gap.covers(self.at):
                return LimitAt(self.at, gap=gap.reason)
        problem = self.problem
        if self.against is not None and self.at is not None:
            problem = problem.with_prior(self.against, self.at)
        tested = Tested(problem, self.name)
        minimiser = tested.minimiser
        if not tested.judge.scenario.holds_for_fixed:
            return LimitAt(self.at, gap="a fixed parameter is outside the range of the formulas")
        if np.isinf(minimiser.best.chi2) or minimiser.lower[tested.k] >= minimiser.upper[tested.k]:
            return LimitAt(self.at, gap="the model allows no point here, or has no prediction")
        if self.method == "posterior":
            found = self.by_posterior(tested)
        else:
            found = self.by_toys(tested) if self.method in WITH_TOYS else self.by_profile(tested)
        return dataclasses.replace(
            found,
            pieces=tuple(
                (checked(tested, low), checked(tested, high)) for low, high in found.pieces
            ),
            best=float(tested.observed.best[0, 1]),
            standard=tested.standard,
            converged=found.converged and tested.converged,
            chi2_min=float(tested.observed.lowest[0]),
        )

    def by_profile(self, tested: Tested) -> LimitAt:
        def threshold(x: Floats) -> Floats:
            return np.full(len(x), self.root)

        def regions(values: Floats) -> list[tuple[Piece, ...]]:
            return tested.allowed(tested.profiles(values), threshold)

        (pieces,) = tested.allowed(tested.observed, threshold)
        bands = (
            expected_limits(tested, regions, self.precision, self.seed) if self.expected else None
        )
        return LimitAt(self.at, pieces, expected=bands)

    def by_toys(self, tested: Tested) -> LimitAt:
        threshold = ToyThreshold(tested, self.level, self.method == "cls", self.seed)
        pieces, bands = threshold.precise_intervals(self.precision), None

        def regions(values: Floats) -> list[tuple[Piece, ...]]:
            return tested.allowed(tested.profiles(values), threshold, threshold.cls)

        if self.expected:
            for _ in range(3):
                rough = shifted_limits(tested, regions)
                ends = [x for x in (*rough.lower, *rough.upper) if np.isfinite(x)]
                if not threshold.cover(ends, AT_BAND):
                    break
            bands = expected_limits(tested, regions, self.precision, self.seed)
        return LimitAt(
            self.at, pieces, expected=bands, toys=threshold.toys, converged=threshold.converged
        )

    def by_posterior(self, tested: Tested) -> LimitAt:
        verdicts: list[bool] = []

        def by_quadrature(values: Floats) -> list[tuple[Piece, ...]]:
            curves = credible.likelihoods(tested, values)
            return [credible.region(tested, curve, self.level) for curve in curves]

        def by_fits(values: Floats) -> list[tuple[Piece, ...]]:
            settings = self.level, self.precision, self.seed
            fits = [credible.sampled_region(tested, each, *settings) for each in values]
            verdicts.extend(converged for _, converged in fits)
            return [pieces for pieces, _ in fits]

        observed, bands = tested.terms.values[None], None
        try:
            (pieces,) = by_quadrature(observed)
            if self.expected:
                bands = expected_limits(tested, by_quadrature, self.precision, self.seed)
        except credible.NotGaussian:
            (pieces,) = by_fits(observed)
            bands = shifted_limits(tested, by_fits) if self.expected else None
        least = ndtri(self.level) ** 2 if self.level > 0.5 else 0.0
        pieces, is_felt = credible.judged(tested, pieces, tested.observed.curves[0], least)
        if bands and not (tested.asimov.y[np.isfinite(tested.asimov.y)] > self.root).any():
            bands = None  # they would be quantiles of the prior
        return LimitAt(
            self.at, pieces, expected=bands, prior_limited=is_felt, converged=all(verdicts)
        )


def checked(tested: Tested, end: End) -> End:
    """A limit counts only where the formulas hold, with the other parameters as they are there."""
    if end.cause != "data":
        return end
    lowest = tested.at(np.array([end.value]), tested.terms.values)
    (found,) = tested.judge.statuses(lowest)
    if found >= status.NOT_ALLOWED or tested.is_at_edge(lowest.points[0]):
        return end._replace(cause="model")
    if found == status.EXTRAPOLATED:
        warn(f"a limit on {tested.name} has an input outside the range of the SM's formulas")
    return end


def perform_limit(task: LimitTask) -> dict[str, str]:
    return {"limit": json.dumps(task.run().to_json())}
