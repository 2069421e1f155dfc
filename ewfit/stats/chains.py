"""Runs Markov chains: burn-in, thinning, seeds and threads, the same for every kernel."""

import functools
import math
import secrets
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ewfit.arrays import Floats
from ewfit.compiled.table import BLOCK
from ewfit.errors import InputError
from ewfit.stats.density import Density

# The last rows of every draw. `acceptance` is the share of proposals accepted since the last draw.
STATISTICS = ("log_prior", "log_likelihood", "acceptance")

# A round is short enough for checkpoints and Ctrl-C.
ROUND_SECONDS = 0.25
# A segment's draws stay in the processor's cache.
SEGMENT_DRAWS = 63 * BLOCK  # not a power of two, whose rows would compete for the same cache sets
# If thinning makes a block of draws take more steps than this, a segment has fewer draws.
LONGEST_CALL = 2**17

Tuning = dict[str, Floats]
"""All that a method has learnt about a density, as arrays that a checkpoint can hold."""


class Kernel(Protocol):
    """A Markov kernel. All that changes is in a chain's state, so threads can share it."""

    @property
    def names(self) -> tuple[str, ...]:
        """What a draw holds before its `STATISTICS`: the parameters, then any latent variables."""

    def initial_state(self, rng: np.random.Generator, chain: int) -> Floats:
        """A vector that holds the position, and whatever else a chain carries forward."""

    def advance(
        self, state: Floats, rng: np.random.Generator, draws: Floats, thin: int, adapt: bool
    ) -> None:
        """Fill `draws`, which is (quantity, draw), taking `thin` steps for each.

        It may adapt only while `adapt` is set. The draws must not depend on how a run is cut into
        calls, given that each call but the last asks for a multiple of `BLOCK`.
        """


class Method(Protocol):
    """A way of making a kernel for a density."""

    def tune(self, density: Density, rng: np.random.Generator) -> Tuning: ...

    def kernel(self, density: Density, tuning: Tuning) -> Kernel: ...


@dataclass(frozen=True)
class Lengths:
    """`draws` are kept per chain, one every `thin` steps, after `burn_in` steps."""

    chains: int = 4
    draws: int = 25_000
    burn_in: int = 2_000
    thin: int = 1

    def __post_init__(self) -> None:
        for name, least in (("chains", 1), ("draws", 1), ("burn_in", 0), ("thin", 1)):
            value = getattr(self, name)
            if not isinstance(value, int | np.integer) or value < least:
                raise InputError(f"{name} must be an integer of at least {least}, not {value!r}")

    @property
    def steps(self) -> int:
        """Of one chain, from start to end."""
        return self.burn_in + self.draws * self.thin


@dataclass(frozen=True)
class Seeds:
    """Independent random streams from one seed."""

    seed: int

    @classmethod
    def given_or_new(cls, seed: int | None) -> "Seeds":
        """A new seed is small enough to retype, and to survive JSON."""
        return cls(secrets.randbits(32) if seed is None else seed)

    def stream(self, *key: int) -> np.random.Generator:
        return np.random.Generator(
            np.random.SFC64(np.random.SeedSequence(self.seed, spawn_key=key))
        )

    def tuning(self) -> np.random.Generator:
        return self.stream(0)

    def chain(self, index: int) -> np.random.Generator:
        return self.stream(1, index)

    def evidence(self) -> np.random.Generator:
        return self.stream(2)

    def modes(self) -> np.random.Generator:
        return self.stream(3)

    def limits(self) -> np.random.Generator:
        return self.stream(40)


@dataclass
class Chain:
    """One chain in progress. Its draws depend on the seed and its index, and on nothing else."""

    index: int
    rng: np.random.Generator
    state: Floats
    burnt: int = 0
    drawn: int = 0

    @classmethod
    def start(cls, kernel: Kernel, seeds: Seeds, index: int) -> "Chain":
        rng = seeds.chain(index)
        return cls(index, rng, kernel.initial_state(rng, index))

    def steps(self, lengths: Lengths) -> int:
        """How many it has taken."""
        return self.burnt + self.drawn * lengths.thin

    def snapshot(self) -> dict[str, Any]:
        """Plain lists and numbers, from which `restore` continues exactly."""
        generator: Any = self.rng.bit_generator.state
        return {
            "index": self.index,
            "rng": generator | {"state": {"state": generator["state"]["state"].tolist()}},
            "state": self.state.tolist(),
            "burnt": self.burnt,
            "drawn": self.drawn,
        }

    @classmethod
    def restore(cls, snapshot: Mapping[str, Any]) -> "Chain":
        generator = np.random.SFC64()
        generator.state = snapshot["rng"]
        rng, state = np.random.Generator(generator), np.array(snapshot["state"], float)
        return cls(snapshot["index"], rng, state, snapshot["burnt"], snapshot["drawn"])


@dataclass(frozen=True)
class Segment:
    """Consecutive draws of a chain, as (quantity, draw). During burn-in, every step is a draw."""

    chain: int
    start: int
    draws: Floats
    is_burn_in: bool


def take_segment(
    chain: Chain, kernel: Kernel, lengths: Lengths, steps: int, longest_call: int = LONGEST_CALL
) -> Segment:
    """Advance a chain by about `steps`, or to the end of its burn-in or its run."""
    is_burn_in = chain.burnt < lengths.burn_in
    start, end, thin = (
        (chain.burnt, lengths.burn_in, 1)
        if is_burn_in
        else (chain.drawn, lengths.draws, lengths.thin)
    )
    if BLOCK * thin > longest_call:
        # Cuts within a block do affect the draws, so these do not depend on `steps`.
        count = min(max(1, longest_call // thin), end - start)
    else:
        count = min(BLOCK * max(1, steps // (BLOCK * thin)), SEGMENT_DRAWS, end - start)
    draws = np.empty((len(kernel.names) + len(STATISTICS), count))
    kernel.advance(chain.state, chain.rng, draws, thin, is_burn_in)
    if is_burn_in:
        chain.burnt += count
    else:
        chain.drawn += count
    return Segment(chain.index, start, draws, is_burn_in)


def take_segments(
    chain: Chain, kernel: Kernel, lengths: Lengths, steps: int, longest_call: int = LONGEST_CALL
) -> Iterator[Segment]:
    """Advance a chain by at least `steps`, or to the end of its run."""
    goal = min(chain.steps(lengths) + steps, lengths.steps)
    while (missing := goal - chain.steps(lengths)) > 0:
        yield take_segment(chain, kernel, lengths, missing, longest_call)


def available_cores() -> int:
    """The cores that this process may use, within its affinity and its container's CPU quota."""
    from loky import cpu_count  # a run with a given number of threads is spared this import

    return int(cpu_count())


def paced_rounds(
    chains: Sequence[Chain],
    lengths: Lengths,
    advance: Callable[[int], None],
    seconds: float = ROUND_SECONDS,
    most_steps: float = math.inf,
) -> Iterator[float]:
    """Call ``advance(steps)``, which moves all the chains, with steps that take about `seconds`.

    Yields the share that is done after each call.
    """
    steps = BLOCK
    while chains[0].drawn < lengths.draws:
        began = time.perf_counter()
        advance(steps)
        growth = min(8.0, seconds / (time.perf_counter() - began + 1e-9))
        steps = int(max(BLOCK, min(steps * growth, most_steps)))
        yield chains[0].steps(lengths) / lengths.steps


def run_rounds(
    chains: Sequence[Chain],
    kernel: Kernel,
    lengths: Lengths,
    keep: Callable[[Segment], None],
    threads: int | None = None,
    longest_call: int = LONGEST_CALL,
) -> Iterator[float]:
    """Run the chains to their end, and yield the share that is done after each short round.

    `keep` is called from the worker threads. At each yield, all the chains are at rest, at the same
    draw, and all their segments have been kept: the moment for a checkpoint.
    """

    def advance_one(steps: int, chain: Chain) -> None:
        for segment in take_segments(chain, kernel, lengths, steps, longest_call):
            keep(segment)

    def advance(steps: int) -> None:
        list((pool.map if workers > 1 else map)(functools.partial(advance_one, steps), chains))

    workers = min(threads or available_cores(), len(chains))
    with ThreadPoolExecutor(workers) as pool:
        yield from paced_rounds(chains, lengths, advance)
