"""A fit without some of its measurements: its own draws reweighted, or else a refit."""

import dataclasses
import functools
import time
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from ewfit.analyses.common.cautions import refit_warnings
from ewfit.analyses.common.refit import dropped_with, leave_out, quick_fit
from ewfit.analyses.indirect.outcomes import Outcome, outcome_of, reweighted
from ewfit.arrays import Floats
from ewfit.errors import collected_warnings, warn
from ewfit.fit.density.likelihood import Likelihood
from ewfit.fit.parallel.executors import local_processes
from ewfit.fit.result import Result
from ewfit.fit.warm_start import WarmStart
from ewfit.inputs.input_priors import priors_as_measurements
from ewfit.inputs.problem import Problem
from ewfit.stats.chains import available_cores

Names = tuple[str, ...]
Request = tuple[Names, Sequence[str]]
"""The measurements to leave out, and the quantities that are wanted."""

# A measurement with less than this share of the weight of those of its quantity cannot decide
# between modes. The fit's own draws, reweighted, then serve as the fit without it.
MINOR_SHARE = 0.02
REWEIGHTED_DRAWS = 50_000
# So do those of a fit with one mode, for any measurement, if they are as many as a refit's.
ENOUGH_ESS = 10_000
# Starting worker processes takes seconds, so they serve only if more work than this is left.
SECONDS_WORTH_PROCESSES = 10.0

# `indirect` and `impacts` of one result share their refits.
_refitted: weakref.WeakKeyDictionary[Result, dict[Names, Outcome]] = weakref.WeakKeyDictionary()


def refit_outcome(start: WarmStart, problem: Problem) -> tuple[Outcome, list[str]]:
    """Of the problem's `observables`, with the warnings, which a worker cannot issue."""
    with collected_warnings() as warnings:
        refitted, converged = quick_fit(problem, start=start)
        return outcome_of(refitted, problem.observables, converged), warnings


class Omissions:
    """A fit, and the fits without some of its measurements. Each gives every parameter too."""

    def __init__(self, result: Result, also: Sequence[str] = ()) -> None:
        self.result, self.data = result, priors_as_measurements(result.problem).data
        names, summary = self.data.names, result.summary
        self.block_of = {names[k]: block for block in self.data.blocks() for k in block}
        known = list(dict.fromkeys([*self.quantities(names), *result.problem.sampled, *also]))
        self.fit = outcome_of(result, known, summary.converged)
        self.weights: dict[str, float] = defaultdict(float)
        for each in self.data:
            self.weights[each.quantity] += each.total_error**-2
        self.start = WarmStart(result)
        ess = min(summary.quantities[name].ess for name in summary.parameters)
        self.can_reweigh = bool(self.start.search and summary.converged and ess >= ENOUGH_ESS)
        self.draws = functools.cache(lambda name: result.points([name], REWEIGHTED_DRAWS)[:, 0])
        self.order = functools.cache(lambda name: self.draws(name).argsort())
        self.left_out = functools.cache(self._left_out)

    def quantities(self, names: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(self.data.find(name).quantity for name in names))

    def is_minor(self, names: Names) -> bool:
        first = self.data.find(names[0])
        is_alone = len(names) == len(self.block_of[first.name]) == 1 and not first.is_bound
        return is_alone and first.total_error**-2 < MINOR_SHARE * self.weights[first.quantity]

    def _left_out(self, names: Names) -> Names:
        return names if self.is_minor(names) else dropped_with(self.result.problem, names)

    def given(self, names: Names) -> Names:
        """The rest of their correlated blocks."""
        blocks = {k for name in names for k in self.block_of[name]}
        gone = set(self.left_out(names))
        return tuple(name for k in sorted(blocks) if (name := self.data.names[k]) not in gone)

    def log_likelihood(self, names: Names) -> Floats:
        """Of these measurements alone, at the fit's draws."""
        data = self.data.dropping(set(self.data.names).difference(names))
        differences = np.array([self.draws(each.quantity) - each.value for each in data])
        return Likelihood(data).log_likelihood(differences)

    def by_weights(self, names: Names, wanted: Sequence[str]) -> Outcome | None:
        """None if the fit's draws may not cover the fit without these measurements."""
        # No weight tells of what lies beyond a sharp edge.
        is_smooth = not any(m.is_bound or m.flat_error for m in map(self.data.find, names))
        is_covered = self.can_reweigh and is_smooth and self.left_out(names) == names
        if not (is_covered or self.is_minor(names)):
            return None
        given = self.given(names)
        log_weights = -self.log_likelihood((*names, *given))
        if given:
            log_weights += self.log_likelihood(given)
        draws = {name: (self.draws(name), self.order(name)) for name in wanted}
        return reweighted(self.fit, draws, log_weights)

    def refits(self, requests: Sequence[Request]) -> Iterator[Outcome]:
        """In this process while that is quick, and else on all cores. The draws are the same."""
        problem = self.result.problem.replace(seed=self.result.seed)
        problems = [leave_out(problem, names, tuple(wanted)) for names, wanted in requests]
        task, began = functools.partial(refit_outcome, self.start), time.process_time()

        def outcomes() -> Iterator[tuple[Outcome, list[str]]]:
            for done, each in enumerate(problems, 1):
                yield task(each)
                left = len(problems) - done
                seconds = (time.process_time() - began) * left / done
                workers = min(available_cores(), left)
                # The first may have had to load or compile its code.
                if done > 1 and workers > 1 and seconds > SECONDS_WORTH_PROCESSES:
                    models = tuple(source.travelling() for source in problem.models)
                    with local_processes(workers) as pool:
                        rest = [dataclasses.replace(one, models=models) for one in problems[done:]]
                        yield from pool.map(task, rest)
                    return

        for outcome, warnings in outcomes():
            for message in warnings:
                warn(message)
            yield outcome

    def predicted(self, names: Names) -> list[str]:
        """What these measurements and those `given` measure."""
        return self.quantities([*names, *self.given(names)])

    def at_hand(self, names: Names, wanted: Sequence[str]) -> Outcome | None:
        """What needs no new refit."""
        if not names:
            return self.fit.of(wanted)
        earlier = _refitted[self.result].get(names)
        if earlier and earlier.determinations.keys() >= set(wanted):
            return earlier.of(wanted)
        return self.by_weights(names, wanted)

    def without(
        self, requests: Sequence[Request], progress: Callable[[float], None] | None = None
    ) -> list[Outcome]:
        known = _refitted.setdefault(self.result, {})
        found = [self.at_hand(*each) for each in requests]
        missing = [k for k, each in enumerate(found) if each is None]
        sampled = self.result.problem.sampled
        wider = [
            (names, [*dict.fromkeys([*self.predicted(names), *sampled, *wanted])])
            for names, wanted in (requests[k] for k in missing)
        ]
        for done, outcome in enumerate(self.refits(wider)):
            known[wider[done][0]] = outcome
            found[missing[done]] = outcome.of(requests[missing[done]][1])
            if progress:
                progress((done + 1) / len(missing))
        return [each for each in found if each is not None]

    def warnings(self, names: Names, outcome: Outcome, omitted: str = "") -> list[str]:
        """What only repeats the fit's own marks needs no warning of its own."""
        omitted = omitted or (names[0] if len(names) == 1 else f"the block of {names[0]}")
        return [
            warning
            for name, each in outcome.determinations.items()
            for own in [self.fit.determinations[name]]
            if (each.converged, each.outside_range) != (own.converged, own.outside_range)
            for warning in refit_warnings(
                f"the fit without {omitted}", each.converged, each.outside_range
            )
        ]
