"""The Gibbs kernel: each step updates every block once, given the current values of the rest."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NoReturn

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.compiled.calls import call_update, raise_failure
from ewfit.compiled.pipeline import kernel
from ewfit.compiled.updates import BoundUpdate
from ewfit.errors import InputError, unknown_name
from ewfit.stats.chains import Lengths
from ewfit.stats.density import Density
from ewfit.stats.sampling import Samples, run_kernel

Start = Mapping[str, float]
Order = Literal["fixed", "random"]


def positions(names: Iterable[str], among: Sequence[str]) -> Integers:
    """Where each of `names` is."""
    index = {name: k for k, name in enumerate(among)}
    try:
        return np.array([index[name] for name in names], np.int64)
    except KeyError as missing:
        raise unknown_name("variable", missing.args[0], among) from None


def name_tuple(names: str | Iterable[str]) -> tuple[str, ...]:
    """One name or several, none of them twice."""
    names = (names,) if isinstance(names, str) else tuple(names)
    if not names or len(set(names)) < len(names):
        raise InputError(f"give one or more names, each once, not {list(names)}")
    return names


@dataclass(frozen=True)
class Workspace:
    """What a block is given of one chain."""

    names: tuple[str, ...]
    state: Floats
    """The current value of each of `names`."""
    memory: Floats
    """What the block has learnt in this chain. It may change only while `adapt` is set."""
    adapt: bool
    rng: np.random.Generator

    def positions(self, names: Iterable[str]) -> Integers:
        return positions(names, self.names)

    def values(self, names: Iterable[str]) -> Floats:
        return self.state[self.positions(names)]

    def __str__(self) -> str:
        return ", ".join(f"{n} = {x:.10g}" for n, x in zip(self.names, self.state, strict=True))


class Block(ABC):
    """An update of the variables `names` that leaves their full conditional invariant."""

    names: tuple[str, ...]

    def initial_memory(self) -> Floats:
        return np.zeros(0)

    @abstractmethod
    def bind(self, workspace: Workspace) -> BoundUpdate:
        """The update, which returns the share of its proposals that it accepted, or NaN to stop."""

    def fail(self, workspace: Workspace) -> NoReturn:
        """Raise the error for an update that stopped."""
        raise InputError(
            f"the conditional of {', '.join(self.names)} is not a distribution at {workspace}; "
            "check the starting point, and that every variance is positive"
        )


@kernel
def run_sweeps(
    updates: Integers,
    shuffle: bool,
    state: Floats,
    rng: np.random.Generator,
    draws: Floats,
    thin: int,
) -> int:
    """Fill the variables and the acceptance of `draws`. Returns the update that stopped, or -1."""
    n = len(updates)
    order = np.empty(n, np.int64)
    for draw in range(draws.shape[1]):
        accepted = 0.0
        for _ in range(thin):
            for k in range(n):
                other = int(rng.random() * (k + 1)) if shuffle else k
                order[k] = order[other]
                order[other] = k
            for block in order:
                accepted += call_update(updates[block], rng)
                if accepted != accepted:
                    return int(block)
        for k in range(len(state)):
            draws[k, draw] = state[k]
        draws[-1, draw] = accepted / (n * thin)
    return -1


class Gibbs:
    """A `Kernel` that takes its blocks in their fixed order, or in a new random one at each step.

    `start` names the variables and gives their first values; a function ``start(rng, chain)`` gives
    each chain its own. `density` serves only to record the log-prior and log-likelihood of each
    draw, which are NaN without it.
    """

    def __init__(
        self,
        blocks: Sequence[Block],
        start: Start | Callable[[np.random.Generator, int], Start],
        order: Order = "fixed",
        density: Density | None = None,
    ) -> None:
        if order not in ("fixed", "random"):
            raise unknown_name("order", order, ("fixed", "random"))
        self.blocks, self.order, self.density = tuple(blocks), order, density
        self.start = start if callable(start) else lambda _rng, _chain: start
        self.names = name_tuple(self.start(np.random.default_rng(0), 0))
        updated = [name for block in self.blocks for name in block.names]
        positions(updated, self.names)
        if idle := [name for name in self.names if name not in updated]:
            raise InputError(f"no block updates {', '.join(idle)}; add one, or leave it out")
        self.memories = [block.initial_memory() for block in self.blocks]

    def sample(
        self, *, seed: int | None = None, threads: int | None = None, **lengths: int
    ) -> Samples:
        """Run chains into memory. `lengths` are `chains`, `draws`, `burn_in` and `thin`."""
        return run_kernel(self, Lengths(**lengths), seed, threads)

    def initial_state(self, rng: np.random.Generator, chain: int) -> Floats:
        start = self.start(rng, chain)
        values = np.array([start[name] for name in self.names], float)
        if not np.isfinite(values).all():
            raise InputError(f"the starting point must be finite, not {dict(start)}")
        return np.concatenate([values, *self.memories])

    def advance(
        self, state: Floats, rng: np.random.Generator, draws: Floats, thin: int, adapt: bool
    ) -> None:
        ends = np.cumsum([len(self.names), *map(len, self.memories)])
        values, *memories = np.split(state, ends[:-1])
        spaces = [Workspace(self.names, values, memory, adapt, rng) for memory in memories]
        updates = [block.bind(space) for block, space in zip(self.blocks, spaces, strict=True)]
        addresses = np.array([each.address for each in updates], np.int64)
        stopped = run_sweeps(addresses, self.order == "random", values, rng, draws, thin)
        if stopped >= 0:
            raise_failure()
            self.blocks[stopped].fail(spaces[stopped])
        if self.density is None:
            draws[-3:-1] = np.nan
        else:
            draws[-3:-1] = self.density.parts(draws[positions(self.density.names, self.names)].T)
