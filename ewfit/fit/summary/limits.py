"""Makes each 95 % limit right to 1 % of itself, by more chains if the kept draws are too few.

Even 100,000 independent draws leave 0.5 % on the limit of an exponential tail, and 1.4 % on that of
a tail that falls as 1/x^2. The further draws are counted, and not stored.
"""

import logging
import math
from collections.abc import Iterator
from dataclasses import replace

from ewfit.fit.posterior import Posterior
from ewfit.fit.summary.sampled_fit import SampledFit
from ewfit.fit.summary.values import QuantitySummary
from ewfit.stats.chains import Kernel, Lengths, Seeds
from ewfit.stats.sampling import Samples, run_kernel
from ewfit.stats.summaries.intervals import LEVEL_95, Limit
from ewfit.stats.summaries.tails import TailQuantile

logger = logging.getLogger(__name__)

# Standard errors over the limit: 1 % is over three of the first, and two of the second. A run with
# fewer draws than the default has asked for less, and is allowed more by the root of that ratio.
WANTED_ERROR, LARGEST_ERROR = 0.003, 0.005
# The further chains are at most so many times the run itself, if compiled and if in Python.
MOST_RERUNS, MOST_PYTHON_RERUNS = 32, 8
STRETCHES_PER_CHAIN = 16
# The numbers that one round of further chains holds in memory.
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
        return self.quantile.error / size

    def put_into(self, quantity: QuantitySummary) -> QuantitySummary:
        assert quantity.mc_errors is not None
        is_upper, error = self.side == "upper", self.quantile.error
        ends = (self.low, self.value) if is_upper else (self.value, self.high)
        errors = replace(quantity.mc_errors, hdi95=((0.0, error) if is_upper else (error, 0.0),))
        limit = Limit(self.side, self.value)
        return replace(quantity, limit95=limit, hdi95=(ends,), mc_errors=errors)


def further_chains(
    posterior: Posterior, kernel: Kernel, result: SampledFit, stretch: int, threads: int | None
) -> Iterator[Samples]:
    """Rounds of new chains. They depend on the seed alone, so a resumed run has the same ones."""
    lengths, seeds = result.problem.lengths, Seeds(result.seed).limits()
    is_compiled = posterior.density.pipeline.is_compiled
    fitting = ROUND_FLOATS // (lengths.chains * len(kernel.names))
    draws = max(1, min(fitting, lengths.draws) // stretch) * stretch
    for _ in range((MOST_RERUNS if is_compiled else MOST_PYTHON_RERUNS) * lengths.draws // draws):
        seed = int(seeds.integers(2**63))
        yield run_kernel(kernel, replace(lengths, draws=draws), seed, threads if is_compiled else 1)


def with_precise_limits(
    posterior: Posterior,
    kernel: Kernel,
    result: SampledFit,
    quantities: dict[str, QuantitySummary],
    threads: int | None,
) -> tuple[dict[str, QuantitySummary], list[str]]:
    """For chains that have converged: the quantities with their limits, and any that fall short."""
    lengths, default = result.problem.lengths, Lengths()
    estimates = [
        LimitEstimate(result, name, limit)
        for name, (low, high) in result.ranges.items()
        # A coefficient of either sign that leans on its prior has no limit to speak of.
        if (limit := quantities[name].limit95)
        and not (low < 0 < high and quantities[name].prior_driven)
    ]
    # The other methods serve to check `auto`, and would take minutes to get as far.
    if not estimates or result.problem.method != "auto":
        return quantities, []
    allowance = math.sqrt(max(1, default.chains * default.draws / (lengths.chains * lengths.draws)))

    def coarser_than(error: float) -> list[LimitEstimate]:
        return [each for each in estimates if each.relative_error > error * allowance]

    if coarse := coarser_than(WANTED_ERROR):
        logger.info("More chains run for the limit on %s.", ", ".join(e.name for e in coarse))
        stretch = estimates[0].quantile.stretch
        for samples in further_chains(posterior, kernel, result, stretch, threads):
            for each in estimates:
                each.quantile.add(each.sign * samples.draws(each.name))
            if not coarser_than(WANTED_ERROR):
                break
    faults = [
        f"the 95 % limit on {each.name} has a Monte Carlo error of {each.relative_error:.1%} of "
        f"itself; raise draws under [sampler] to {enough_draws(each, lengths):.0f} or more"
        for each in coarser_than(LARGEST_ERROR)
    ]
    return quantities | {e.name: e.put_into(quantities[e.name]) for e in estimates}, faults


def enough_draws(estimate: LimitEstimate, lengths: Lengths) -> float:
    return float(f"{lengths.draws * (estimate.relative_error / WANTED_ERROR) ** 2:.1g}")
