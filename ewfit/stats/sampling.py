"""Samples any log-density from Python, into memory."""

import functools
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats
from ewfit.errors import InputError, unknown_name, warn
from ewfit.stats.chains import (
    STATISTICS,
    Chain,
    Kernel,
    Lengths,
    Method,
    Seeds,
    Segment,
    Tuning,
    run_rounds,
)
from ewfit.stats.density import Density
from ewfit.stats.models import LogDensity, density_from_function
from ewfit.stats.proposal.approximation import Approximation
from ewfit.stats.proposal.log_scale import LogScale, OnLogScale
from ewfit.stats.proposal.modes import visits_of
from ewfit.stats.proposal.search import ModeSearch
from ewfit.stats.samplers.auto import Auto
from ewfit.stats.samplers.random_walk import RandomWalk
from ewfit.stats.samplers.tempered import Tempered
from ewfit.stats.summaries.diagnostics import diagnose

if TYPE_CHECKING:
    import pandas as pd

METHODS: dict[str, Method] = {"auto": Auto(), "random_walk": RandomWalk(), "tempered": Tempered()}
# Labelling more draws by their modes would take longer than making them.
MOST_JUDGED_DRAWS = 2**17


@dataclass(frozen=True, eq=False)
class Samples:
    """The kept draws of some chains."""

    names: tuple[str, ...]
    values: Floats = field(repr=False)
    """As (quantity, chain, draw): the quantities are `names`, then the sampler's `STATISTICS`."""
    seed: int
    tuning: Tuning = field(default_factory=dict, repr=False)
    warnings: tuple[str, ...] = ()
    """Why the chains may have missed a mode, or weighed it wrongly."""

    @functools.cached_property
    def converged(self) -> bool:
        """There are no `warnings`, and R-hat and the effective sample sizes pass."""
        return not self.warnings and all(diagnose(self.draws(n)).converged for n in self.names)

    @property
    def smallest_basin(self) -> float | None:
        """The search finds a mode that this share of its starts lead to, 95 times in 100."""
        search = ModeSearch.from_tuning(self.tuning)
        return search.smallest_basin if search else None

    def draws(self, name: str) -> Floats:
        """A parameter, or `log_prior`, `log_likelihood` or `acceptance`, as (chain, draw)."""
        known = (*self.names, *STATISTICS)
        if name not in known:
            raise unknown_name("quantity", name, known)
        return self.values[known.index(name)]

    @property
    def points(self) -> Floats:
        """The parameters, as (chain, draw, parameter)."""
        return np.moveaxis(self.values[: len(self.names)], 0, -1)

    @property
    def acceptance(self) -> float:
        """The share of proposals accepted after burn-in."""
        return float(self.draws("acceptance").mean())

    def to_frame(self) -> "pd.DataFrame":
        """A column for each parameter, indexed by chain and draw."""
        import pandas as pd

        index = pd.MultiIndex.from_product(
            [range(size) for size in self.values.shape[1:]], names=["chain", "draw"]
        )
        return pd.DataFrame({name: self.draws(name).ravel() for name in self.names}, index)


def run_kernel(
    kernel: Kernel, lengths: Lengths, seed: int | None = None, threads: int | None = None
) -> Samples:
    """Run chains of any kernel, and keep their draws in memory."""
    seeds = Seeds.given_or_new(seed)
    values = np.empty((len(kernel.names) + len(STATISTICS), lengths.chains, lengths.draws))

    def keep(segment: Segment) -> None:
        if not segment.is_burn_in:
            end = segment.start + segment.draws.shape[1]
            values[:, segment.chain, segment.start : end] = segment.draws

    chains = [Chain.start(kernel, seeds, index) for index in range(lengths.chains)]
    for _ in run_rounds(chains, kernel, lengths, keep, threads):
        pass
    return Samples(kernel.names, values, seeds.seed)


def mode_faults(density: Density, tuning: Tuning, chains: Floats, seeds: Seeds) -> list[str]:
    """Of a method that searches for modes, in the coordinates in which it does so."""
    if (search := ModeSearch.from_tuning(tuning)) is None:
        return []
    faults = list(search.faults)
    spaced = chains[:, :: max(1, chains[..., 0].size // MOST_JUDGED_DRAWS)]
    if not visits_of(density, Approximation.from_tuning(tuning), spaced, seeds.modes()).is_complete:
        faults.append('the chains do not move between all the modes; use "tempered", or more draws')
    return faults


def sample(
    density: Density | LogDensity,
    method: Method | str = "auto",
    *,
    start: ArrayLike | None = None,
    chains: int = Lengths.chains,
    draws: int = Lengths.draws,
    burn_in: int = Lengths.burn_in,
    thin: int = Lengths.thin,
    seed: int | None = None,
    threads: int | None = None,
) -> Samples:
    """Draw from a `Density`, or from ``log_density(x)`` given a `start` at which it is finite.

    One seed gives the same draws on any number of threads. Without one, a new seed is taken and
    recorded in the result.
    """
    lengths, seeds = Lengths(chains, draws, burn_in, thin), Seeds.given_or_new(seed)
    if isinstance(method, str):
        if method not in METHODS:
            raise unknown_name("method", method, METHODS)
        method = OnLogScale(METHODS[method])
    if isinstance(density, Density) != (start is None):
        raise InputError("a plain function needs a start, whereas a Density carries its own")
    if not isinstance(density, Density):
        density = density_from_function(density, np.asarray(start))
    tuning = method.tune(density, seeds.tuning())
    samples = run_kernel(method.kernel(density, tuning), lengths, seeds.seed, threads)
    points = samples.points[..., : density.dimension]
    if isinstance(method, OnLogScale):
        scale = LogScale.of(density)
        density, points = scale.density, scale.forth(points)
    faults = mode_faults(density, tuning, points, seeds)
    for fault in faults:
        warn(f"the chains have not converged: {fault}")
    return Samples(samples.names, samples.values, seeds.seed, tuning, tuple(faults))
