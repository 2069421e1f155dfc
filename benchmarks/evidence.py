"""The time to an evidence, against dynesty on the same compiled likelihood."""

import functools
import math

import numpy as np

from benchmarks.common import Ratio, cpu_seconds, posterior_of
from benchmarks.peers.nested import nested_evidence
from ewfit.stats.density import Density
from ewfit.stats.evidence.bridge import Evidence, estimate_evidence
from ewfit.stats.proposal.approximation import approximate

CONFIGS = ("sm.cfg", "stu.cfg")


def from_scratch(density: Density) -> Evidence:
    """With the search for peaks and the fit of the proposal, which in a run the chains share."""
    rng = np.random.default_rng(1)
    return estimate_evidence(density, approximate(density, rng).mixture, rng)


def measure() -> list[Ratio]:
    ratios = []
    for config in CONFIGS:
        posterior = posterior_of(config)
        runs = [cpu_seconds(functools.partial(from_scratch, posterior.density)) for _ in range(3)]
        seconds, ours = min(runs, key=lambda timed: timed[0])
        peer_seconds, value, error = nested_evidence(posterior)
        distance = abs(ours.value - value) / math.hypot(ours.error, error)
        # The cost of nested sampling goes as its live points, and so as 1 / error².
        peer_seconds *= (error / 0.1) ** 2
        ratios += [
            Ratio(f"`{config}`: ln Z, in CPU seconds", seconds),
            Ratio(f"`{config}`: its error", ours.error, at_most=0.01),
            Ratio(f"`{config}`: dynesty's error", error),
            Ratio(f"`{config}`: their difference, in errors", distance, at_most=3),
            Ratio(f"`{config}`: dynesty, scaled to ±0.1, in CPU seconds", peer_seconds),
            Ratio(f"`{config}`: dynesty's time over ours", peer_seconds / seconds, at_least=100),
        ]
    return ratios
