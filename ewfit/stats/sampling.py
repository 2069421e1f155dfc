"""Samples any log-density from Python, into memory."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats
from ewfit.errors import InputError, unknown_name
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
from ewfit.stats.proposal.log_scale import OnLogScale
from ewfit.stats.samplers.auto import Auto
from ewfit.stats.samplers.random_walk import RandomWalk
from ewfit.stats.samplers.tempered import Tempered

if TYPE_CHECKING:
    import pandas as pd

METHODS: dict[str, Method] = {"auto": Auto(), "random_walk": RandomWalk(), "tempered": Tempered()}


@dataclass(frozen=True, eq=False)
class Samples:
    """The kept draws of some chains."""

    names: tuple[str, ...]
    values: Floats = field(repr=False)
    """As (quantity, chain, draw): the quantities are `names`, then the sampler's `STATISTICS`."""
    seed: int
    tuning: Tuning = field(default_factory=dict, repr=False)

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
    return Samples(samples.names, samples.values, seeds.seed, tuning)
