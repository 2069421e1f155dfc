"""The evidence of a density that is close to a boxed Gaussian, by a ladder of bridges.

The top rung is the density, and the next its stand-in. The lowest is a sequential proposal, whose
integral is 1. If the data tie too many parameters to their walls for that proposal, further rungs
lie between, each with more walls replaced by sites. Neighbours are joined by the optimal bridge
(Meng and Wong, Statist. Sinica 6 (1996) 831), so no approximation is left in the result.
"""

import itertools
import math
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from ewfit.arrays import Floats
from ewfit.stats.chains import STATISTICS, Lengths
from ewfit.stats.evidence.bridge import FEWEST_EFFECTIVE, LARGEST_ERROR, Evidence
from ewfit.stats.linear.boxed import BoxedGaussian, Sites, uncut
from ewfit.stats.linear.kernel import LinearKernel
from ewfit.stats.linear.lines import Sweeper
from ewfit.stats.linear.stand_in import FARTHEST

WANTED_ERROR = 0.03
# A batch is long beside the memory of a chain, and there are enough to measure their scatter.
BATCH, FEWEST_BATCHES, MOST_BATCHES = 512, 24, 384
# The variance of ln(ratio) that one bridge spans. Wider ones need more draws than two would.
FIRST_SPAN, SPAN = 5.0, 4.0
STRETCHES, MOST_POSTERIOR_DRAWS = 32, 2**15
OWN_CHAINS = Lengths(chains=4, draws=1024, burn_in=256)
# With fewer draws than this that count, the most batches would not be enough.
HOPELESS_SIZE = 4
BISECTIONS, BRACKET = 40, 100.0


@dataclass
class Rung:
    """At its draws, as lists of batches: ln(upper / lower) of the bridges above and below it."""

    above: list[Floats] = field(default_factory=list)
    below: list[Floats] = field(default_factory=list)


def bridged(at_upper: Floats, at_lower: Floats) -> tuple[float, Floats, Floats, float]:
    """ln of the ratio of two integrals, each batch's share in its error, and the draws that count.

    The arguments are ln(upper / lower) at the draws of each, as (batch, draw).
    """
    shared = np.concatenate([each[np.isfinite(each)] for each in (at_upper, at_lower)])
    apart = math.nan, np.full(len(at_upper), math.nan), np.full(len(at_lower), math.nan), 0.0
    if not len(shared):
        return apart
    low, high = np.median(shared) + np.array([-BRACKET, BRACKET])
    for _ in range(BISECTIONS):
        value = (low + high) / 2
        upper, lower = expit(value - at_upper), expit(at_lower - value)
        low, high = (value, high) if lower.mean() > upper.mean() else (low, value)
    if not (upper.any() and lower.any()):
        return apart
    size = min(each.sum() ** 2 / ((each**2).sum() + 1e-300) for each in (upper, lower))
    return value, -upper.mean(axis=1) / upper.mean(), lower.mean(axis=1) / lower.mean(), size


def joined(rungs: list[Rung]) -> Evidence:
    """ln of the first rung's integral over the last one's."""
    bridges = [
        bridged(np.array(upper.below), np.array(lower.above))
        for upper, lower in itertools.pairwise(rungs)
    ]
    values, as_upper, as_lower, sizes = zip(*bridges, strict=True)
    # A rung's draws serve two bridges, whose errors are therefore added before squaring.
    shares = [np.add(*pair) for pair in zip([*as_upper, 0], [0, *as_lower], strict=True)]
    error = math.sqrt(sum(each.var(ddof=1) / len(each) for each in shares))
    is_reliable = min(sizes) >= FEWEST_EFFECTIVE and error < LARGEST_ERROR
    return Evidence(float(sum(values)), error, bool(is_reliable), "ladder", float(min(sizes)))


class AnnealingLadder:
    """From a kernel's stand-in down to its sequential proposal."""

    def __init__(self, kernel: LinearKernel, rng: np.random.Generator) -> None:
        self.kernel, self.rng = kernel, rng
        self.boxed, self.order = kernel.stand_in.boxed, kernel.sequential.order
        self.sweepers = [self.sweeper(0)]
        pilot = self.sweepers[0].draws(uncut(self.boxed, kernel.sites).mean, rng, 2 * BATCH)
        self.spared = self.cuts(pilot[BATCH:])
        """How many parameters have no walls, on each rung that has a chain."""
        self.sweepers += map(self.sweeper, self.spared[1:])
        self.ends = [each.draws(pilot[-1], rng, BATCH // 4)[-1] for each in self.sweepers]
        self.rungs = [Rung() for _ in range(len(self.spared) + 1)]

    def cuts(self, draws: Floats) -> list[int]:
        remaining = np.cumsum(self.kernel.sequential.weight_variances(draws)[::-1])
        if not (most := int((remaining > FIRST_SPAN).sum())):
            return [0]
        spans = np.cumsum(self.kernel.sites.log_factors(draws).var(axis=0)[self.order[:most]])
        marks = np.linspace(0, spans[-1], math.ceil(spans[-1] / SPAN) + 1)[1:-1]
        return sorted({0, *np.searchsorted(spans, marks).tolist(), most})

    def sweeper(self, spared: int) -> Sweeper:
        boxed, sites, opened = self.boxed, self.kernel.sites, self.order[:spared]
        rows = np.vstack([boxed.rows(), sites.rows()[opened]])
        is_open = np.isin(np.arange(len(self.order)), opened)
        reach = FARTHEST * (boxed.upper - boxed.lower) * is_open
        wider = BoxedGaussian(rows[:, :-1], rows[:, -1], boxed.lower - reach, boxed.upper + reach)
        return Sweeper(wider, Sites(*(np.array(sites) * ~is_open)), np.ones(len(is_open), bool))

    def walls_over_sites(self, points: Floats, first: int, last: int) -> Floats:
        """Their logarithm, for these of the ordered parameters."""
        own = self.order[first:last]
        z, sites = points[:, own], Sites(*(each[own] for each in self.kernel.sites))
        inside = ((z >= self.boxed.lower[own]) & (z <= self.boxed.upper[own])).all(axis=1)
        return np.where(inside, -sites.log_factors(z).sum(axis=1), -np.inf)

    def over_proposal(self, points: Floats, log_proposal: Floats) -> Floats:
        """ln(lowest chain's density / proposal)."""
        squares = ((points @ self.boxed.design.T + self.boxed.residuals) ** 2).sum(axis=1)
        sites = self.kernel.sites.log_factors(points)[:, self.order[: self.spared[-1]]]
        return sites.sum(axis=1) - squares / 2 - log_proposal

    def add_batch(self) -> None:
        kernel, spared = self.kernel, self.spared
        for k, rung in enumerate(self.rungs[:-1]):
            points = self.sweepers[k].draws(self.ends[k], self.rng, BATCH)
            self.ends[k] = points[-1]
            if k:
                rung.above.append(self.walls_over_sites(points, spared[k - 1], spared[k]))
            else:
                true = kernel.density(kernel.bent(kernel.stand_in.centre + points))
                rung.above.append(true - self.boxed.log_density(points))
            if k + 1 < len(spared):
                rung.below.append(self.walls_over_sites(points, spared[k], spared[k + 1]))
            else:
                log_proposal = kernel.sequential.log_density(points, spared[k])
                rung.below.append(self.over_proposal(points, log_proposal))
        drawn = kernel.sequential.sample(self.rng, BATCH, spared[-1])
        self.rungs[-1].above.append(self.over_proposal(*drawn))


def own_chains(kernel: LinearKernel, rng: np.random.Generator) -> Floats:
    states = [kernel.initial_state(rng, chain) for chain in range(OWN_CHAINS.chains)]
    draws = np.empty((len(states), len(kernel.names) + len(STATISTICS), OWN_CHAINS.steps))
    for state, each in zip(states, draws, strict=True):
        kernel.advance(state, rng, each, 1, False)
    return draws[:, : len(kernel.names), OWN_CHAINS.burn_in :].mT


def linear_evidence(
    kernel: LinearKernel, rng: np.random.Generator, chains: Floats | None = None
) -> Evidence:
    """ln Z, given the kernel's chains as (chain, draw, parameter). Short ones are not used."""
    if chains is None or chains[..., 0].size < OWN_CHAINS.chains * OWN_CHAINS.draws:
        chains = own_chains(kernel, rng)
    points = chains.reshape(-1, chains.shape[-1])
    points = points[:: math.ceil(len(points) / MOST_POSTERIOR_DRAWS)]
    top, stand_in = Rung(), kernel.stand_in
    for stretch in np.split(points[: len(points) // STRETCHES * STRETCHES], STRETCHES):
        straightened = kernel.bent(stretch, -1) - stand_in.centre
        top.below.append(kernel.density(stretch) - stand_in.boxed.log_density(straightened))

    ladder, batches = AnnealingLadder(kernel, rng), FEWEST_BATCHES
    while True:
        while len(ladder.rungs[0].above) < batches:
            ladder.add_batch()
        found = joined([top, *ladder.rungs])
        is_good = found.reliable and found.error < WANTED_ERROR
        if is_good or batches == MOST_BATCHES or found.effective_size < HOPELESS_SIZE:
            return found
        growth = min(max(1.1 * (found.error / WANTED_ERROR) ** 2, 1.5), 4)
        batches = min(math.ceil(growth * batches), MOST_BATCHES)
