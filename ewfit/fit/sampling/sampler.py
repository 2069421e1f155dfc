"""A fit's tuned kernel, and the chains' rounds on threads, local processes or a cluster."""

import functools
import logging
import pickle
import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ewfit.compiled.table import BLOCK
from ewfit.fit.density.many_parameters import refuse_too_many
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.density.windows import softened
from ewfit.fit.misfit import refuse_misfit
from ewfit.fit.parallel.executors import executor_for
from ewfit.fit.sampling.methods import method_for
from ewfit.fit.storage.draws import BURN_IN, POSTERIOR, SAMPLE_STATS, ChainStretch, Group, Store
from ewfit.stats.chains import (
    LONGEST_CALL,
    STATISTICS,
    Chain,
    Seeds,
    Segment,
    Tuning,
    available_cores,
    paced_rounds,
    run_rounds,
    take_segments,
)
from ewfit.stats.linear.verdicts import is_linear, search_faults
from ewfit.stats.proposal.approximation import Approximation

logger = logging.getLogger(__name__)

STORED_BURN_IN = 10_000
# Starting worker processes takes seconds, so they serve only if more work than this is left.
SECONDS_WORTH_PROCESSES = 15.0
# A task is long beside its overhead, and its draws are few enough to send.
TASK_SECONDS = 1.0
MOST_TASK_DRAWS = 2**16


class Sampler:
    """Turns chains into the pieces that a result stores. Threads can share it."""

    def __init__(self, posterior: Posterior, tuning: Tuning) -> None:
        self.posterior, self.lengths = posterior, posterior.problem.lengths
        # Sums depend on the memory layout, which must be the same after a checkpoint or a journey.
        self.tuning = {name: np.array(values, float, order="C") for name, values in tuning.items()}
        self.kernel = method_for(posterior).kernel(posterior.density, self.tuning)
        self.is_compiled = posterior.density.pipeline.is_compiled
        self.longest_call = LONGEST_CALL if self.is_compiled else BLOCK
        self.fingerprint = self.values_at_landmarks()

        chains, draws = self.lengths.chains, self.lengths.draws
        quantities = (*posterior.names, *posterior.stored)
        statistics = (*self.kernel.names[len(posterior.names) :], *STATISTICS)
        self.layout = {
            POSTERIOR: Group(quantities, (chains, draws)),
            SAMPLE_STATS: Group(statistics, (chains, draws)),
        }
        if burn_in := min(self.lengths.burn_in, STORED_BURN_IN):
            self.layout[BURN_IN] = Group(quantities, (chains, burn_in))

    @property
    def search_faults(self) -> tuple[str, ...]:
        """Why the search for modes may have missed part of the posterior."""
        return search_faults(self.tuning)

    def values_at_landmarks(self) -> list[float]:
        """Numbers that change if a formula does, be it in a module that a plug-in imports."""
        posterior = self.posterior
        if is_linear(self.tuning):
            points = self.tuning["landmarks"][:2]
        else:
            mixture = Approximation.from_tuning(self.tuning).mixture
            points = np.vstack([mixture.means, mixture.means + mixture.factors.sum(axis=2) / 4])
        points = posterior.scale.back(points)
        predicted = posterior.predict(points, posterior.stored)
        return np.append(predicted, posterior.density.parts(points)).tolist()

    def pieces(self, segment: Segment) -> list[ChainStretch]:
        """What is stored of a segment, with the observables at each of its draws."""
        draws, dimension = segment.draws, len(self.posterior.names)
        if segment.is_burn_in:
            if segment.start >= STORED_BURN_IN:
                return []
            draws = draws[:, : STORED_BURN_IN - segment.start]
        quantities = [*draws[:dimension], *self.posterior.stored_at(draws[:dimension].T)]
        if segment.is_burn_in:
            return [ChainStretch(BURN_IN, segment.chain, segment.start, quantities)]
        return [
            ChainStretch(POSTERIOR, segment.chain, segment.start, quantities),
            ChainStretch(SAMPLE_STATS, segment.chain, segment.start, [*draws[dimension:]]),
        ]

    def rounds(
        self, chains: list[Chain], store: Store, threads: int | None, executor: Executor | None
    ) -> Generator[float, None, None]:
        """Yield the share that is done whenever the chains are at rest, with their draws stored.

        The draws do not depend on where the chains run.
        """

        def keep(segment: Segment) -> None:
            for piece in self.pieces(segment):
                store.write(piece)

        if executor is not None:
            yield from self.rounds_on(executor, chains, store)
        elif self.is_compiled:
            yield from run_rounds(chains, self.kernel, self.lengths, keep, threads)
        else:
            # Threads cannot share the interpreter, so a long run moves to processes.
            workers = min(threads or available_cores(), len(chains))
            began, first = time.perf_counter(), chains[0].steps(self.lengths) / self.lengths.steps
            for done in run_rounds(chains, self.kernel, self.lengths, keep, 1, self.longest_call):
                yield done
                seconds_left = (time.perf_counter() - began) * (1 - done) / (done - first)
                if workers > 1 and seconds_left > SECONDS_WORTH_PROCESSES:
                    break
            else:
                return
            logger.info("The chains run in %d processes.", workers)
            with executor_for(None, workers) as pool:
                yield from self.rounds_on(pool, chains, store)

    def rounds_on(self, executor: Executor, chains: list[Chain], store: Store) -> Iterator[float]:
        problem = self.posterior.problem
        problem = problem.replace(models=tuple(each.travelling() for each in problem.models))
        recipe = pickle.dumps((problem, self.tuning))

        def advance(steps: int) -> None:
            task = functools.partial(advance_chain, recipe, steps)
            outcomes = executor.map(task, [chain.snapshot() for chain in chains])
            for index, (snapshot, pieces) in enumerate(outcomes):
                for piece in pieces:
                    store.write(piece)
                chains[index] = Chain.restore(snapshot)

        return paced_rounds(
            chains, self.lengths, advance, TASK_SECONDS, MOST_TASK_DRAWS * self.lengths.thin
        )


@dataclass(frozen=True)
class Start:
    """A run, as it stands before its next round."""

    seed: int
    sampler: Sampler
    chains: list[Chain]

    @classmethod
    def afresh(cls, posterior: Posterior) -> "Start":
        seeds = Seeds.given_or_new(posterior.problem.seed)
        refuse_too_many(posterior)
        refuse_misfit(posterior)
        is_shipped = all(source.text is None for source in posterior.problem.models)
        softer = tuple(each.density for each in softened(posterior))
        density = replace(posterior.density, is_familiar=is_shipped, softer=softer)
        sampler = Sampler(posterior, method_for(posterior).tune(density, seeds.tuning()))
        indices = range(sampler.lengths.chains)
        return cls(seeds.seed, sampler, [Chain.start(sampler.kernel, seeds, k) for k in indices])


@functools.lru_cache(maxsize=2)
def sampler_from(recipe: bytes) -> Sampler:
    """A worker builds a run's sampler once. The recipe is part of its task, never of a file."""
    problem, tuning = pickle.loads(recipe)
    return Sampler(Posterior(problem), tuning)


def advance_chain(
    recipe: bytes, steps: int, snapshot: dict[str, Any]
) -> tuple[dict[str, Any], Sequence[ChainStretch]]:
    """The task of a worker: one round of one chain."""
    sampler, chain = sampler_from(recipe), Chain.restore(snapshot)
    segments = take_segments(chain, sampler.kernel, sampler.lengths, steps, sampler.longest_call)
    pieces = [piece for segment in segments for piece in sampler.pieces(segment)]
    return chain.snapshot(), pieces
