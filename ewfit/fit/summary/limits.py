"""Makes each 95 % limit right to 1 % of itself, by more draws if the kept ones are too few.

Even 100,000 independent draws leave 0.5 % on the limit of an exponential tail, and 1.4 % on that of
a tail that falls as 1/x^2. The further draws are counted, and not stored.
"""

import logging
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.summary.sampled_fit import SampledFit
from ewfit.fit.summary.values import QuantitySummary, Summary
from ewfit.stats.chains import Kernel, Lengths, Seeds, Tuning
from ewfit.stats.linear.verdicts import is_linear
from ewfit.stats.proposal.approximation import Approximation, Trial, mended
from ewfit.stats.sampling import run_kernel
from ewfit.stats.summaries.intervals import LEVEL_95, Limit
from ewfit.stats.summaries.tails import TailQuantile

logger = logging.getLogger(__name__)

# Standard errors over the limit: 1 % is five of the first, and two of the second. A run with
# fewer draws than the default has asked for less, and is allowed more by the root of that ratio.
WANTED_ERROR, LARGEST_ERROR = 0.002, 0.005
# The further draws are at most so many times the run's own, if compiled and if in Python.
MOST_RERUNS, MOST_PYTHON_RERUNS = 96, 24
# They are weighted draws of the mixture, unless that is poor. One of a chain costs several of them.
LEAST_EFFICIENCY, CHAIN_COST = 0.1, 6
STRETCHES_PER_CHAIN = 16
# The numbers that one round of further draws holds in memory.
ROUND_FLOATS = 2**22


class LimitEstimate:
    """The 95 % limit of one parameter, as draws are added."""

    def __init__(self, result: SampledFit, name: str, limit: Limit) -> None:
        self.name, self.side, self.sign = name, limit.side, 1 if limit.side == "upper" else -1
        self.low, self.high = result.bounds(name)
        stretch = max(1, min(result.problem.lengths.draws, Lengths.draws) // STRETCHES_PER_CHAIN)
        self.quantile = TailQuantile(self.sign * result.draws(name), 1 - LEVEL_95, stretch)

    @property
    def value(self) -> float:
        return self.sign * self.quantile.value

    @property
    def relative_error(self) -> float:
        """Where a limit can pass through zero, its size is at least its distance from the bound."""
        bound = self.low if self.side == "upper" else self.high
        size = max(abs(self.value), abs(self.value - bound) * (self.low < 0 < self.high))
        return self.quantile.error / size if size else 0.0

    def put_into(self, quantity: QuantitySummary) -> QuantitySummary:
        assert quantity.mc_errors is not None
        is_upper, error = self.side == "upper", self.quantile.error
        ends = (self.low, self.value) if is_upper else (self.value, self.high)
        errors = replace(quantity.mc_errors, hdi95=((0.0, error) if is_upper else (error, 0.0),))
        limit = Limit(self.side, self.value)
        return replace(quantity, limit95=limit, hdi95=(ends,), mc_errors=errors)


def further_draws(
    posterior: Posterior, tuning: Tuning, kernel: Kernel, result: SampledFit, stretch: int
) -> Iterator[tuple[Floats, Floats]]:
    """Rounds of draws as (parameter, chain, draw), with weights whose mean is about 1.

    They depend on the seed alone, so a resumed run has the same ones.
    """
    lengths, rng, scale = result.problem.lengths, Seeds(result.seed).limits(), posterior.scale
    fitting = ROUND_FLOATS // (lengths.chains * len(posterior.names))
    draws = max(1, min(fitting, lengths.draws // 2) // stretch) * stretch
    most = MOST_RERUNS if posterior.density.pipeline.is_compiled else MOST_PYTHON_RERUNS
    rounds, shape = most * lengths.draws // draws, (lengths.chains, draws)
    found = None if is_linear(tuning) else Approximation.from_tuning(tuning)
    if found is None or found.efficiency < LEAST_EFFICIENCY:
        for _ in range(rounds // CHAIN_COST):
            seed = int(rng.integers(2**63))
            yield run_kernel(kernel, replace(lengths, draws=draws), seed, 1).values, np.ones(shape)
        return
    mixture = found.mixture
    for _ in range(rounds):
        points, log_proposal = mixture.sample(rng, math.prod(shape))
        log_weights = scale.density(points) - log_proposal - found.log_mean_weight
        weights, inside = np.exp(log_weights), log_weights > -np.inf
        # Weighted draws, unlike chains, stay exact if the mixture goes on learning.
        trial = Trial(points[inside], log_weights[inside], len(points))
        mixture = mended(scale.density, mixture, trial, rng) if trial.spans_space else mixture
        with np.errstate(over="ignore"):  # far outside the prior, where the weight is zero
            points = scale.back(points)
        yield points.T.reshape(-1, *shape), weights.reshape(shape)


def with_precise_limits(
    summary: Summary,
    posterior: Posterior,
    tuning: Tuning,
    kernel: Kernel,
    result: SampledFit,
) -> Summary:
    """A limit that stays too uncertain makes the fit one that has not converged."""
    # The other methods serve to check `auto`, so their limits rest on their own draws.
    if not summary.converged or summary.method != "auto":
        return summary
    quantities, lengths, default = summary.quantities, result.problem.lengths, Lengths()
    estimates = [
        LimitEstimate(result, name, limit)
        for name, (low, high) in result.ranges.items()
        # A coefficient of either sign that leans on its prior has no limit to speak of.
        if (limit := quantities[name].limit95)
        and not (low < 0 < high and quantities[name].prior_driven)
    ]
    allowance = math.sqrt(max(1, default.chains * default.draws / (lengths.chains * lengths.draws)))

    def coarser_than(error: float) -> list[LimitEstimate]:
        return [each for each in estimates if each.relative_error > error * allowance]

    if coarse := coarser_than(WANTED_ERROR):
        logger.info("More draws are made for the limit on %s.", ", ".join(e.name for e in coarse))
        stretch = estimates[0].quantile.stretch
        for draws, weights in further_draws(posterior, tuning, kernel, result, stretch):
            for each in estimates:
                each.quantile.add(each.sign * draws[posterior.names.index(each.name)], weights)
            if not coarser_than(WANTED_ERROR):
                break
    faults = [
        f"the 95 % limit on {each.name} has a Monte Carlo error of {each.relative_error:.1%} of "
        f"itself; raise draws under [sampler] to {enough_draws(each, lengths):.0f} or more"
        for each in coarser_than(LARGEST_ERROR)
    ]
    refined = quantities | {e.name: e.put_into(quantities[e.name]) for e in estimates}
    warnings = (*faults, *summary.warnings)
    return replace(summary, quantities=refined, converged=not faults, warnings=warnings)


def enough_draws(estimate: LimitEstimate, lengths: Lengths) -> float:
    return float(f"{lengths.draws * (estimate.relative_error / WANTED_ERROR) ** 2:.1g}")
