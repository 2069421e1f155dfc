"""The same fit without some of its measurements."""

import dataclasses
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ewfit.analyses.common.cautions import Shares, notable
from ewfit.errors import warn
from ewfit.fit.result import Result
from ewfit.fit.run import Starter, run_unchecked
from ewfit.fit.single_point import start_of
from ewfit.fit.summary.marks import marks_of
from ewfit.fit.warm_start import WarmStart
from ewfit.inputs.input_priors import priors_as_measurements
from ewfit.inputs.problem import Problem
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.stats.chains import Lengths
from ewfit.stats.summaries.diagnostics import diagnose

# About 15,000 effective draws, so a mean is good to a hundredth of its error.
FOR_MOMENTS = Lengths(chains=4, draws=4000, burn_in=500)
# A curve or a contour needs more, to be smooth.
FOR_SHAPES = Lengths(chains=4, draws=25_000, burn_in=500)
# With fewer effective draws than this, a refit is run again for longer.
ENOUGH_ESS = 1000
LENGTHENINGS = (1, 16)


class Refit(NamedTuple):
    """A fit in memory. Judging it by `converged` spares the cost of its summary."""

    result: Result
    converged: bool

    @property
    def outside_range(self) -> Shares:
        return notable(marks_of(self.result).outside_range)

    @property
    def prior_driven(self) -> frozenset[str]:
        return marks_of(self.result).prior_driven


def dropped_with(problem: Problem, names: Iterable[str]) -> tuple[str, ...]:
    """The measurements of exactly these names, and those that cannot stay without them.

    A quantity that is predicted only in a window of some parameter presupposes its value. So the
    Higgs rates go with the last measurement of mH.
    """
    everything = priors_as_measurements(problem).data
    dropped = list(names)
    kept = {each.quantity for each in everything.dropping(dropped)}
    freed = {each.quantity for each in everything} & set(problem.sampled) - kept
    if freed and not freed.isdisjoint(problem.model.domain(kept)):
        bound = {name for name in kept if not freed.isdisjoint(problem.model.domain([name]))}
        dropped += [each.name for each in everything if each.quantity in bound]
    return tuple(dict.fromkeys(dropped))


def leave_out(
    problem: Problem, names: Iterable[str], observables: tuple[str, ...] | None = None
) -> Problem:
    """The problem without these measurements, which may be Gaussian priors on inputs."""
    dropped = dropped_with(problem, names)
    problem = priors_as_measurements(problem, only=dropped)
    stored = problem.observables if observables is None else observables
    return problem.replace(data=problem.data.dropping(dropped), observables=stored)


def refit(
    result: Result,
    without: Iterable[str],
    observables: Sequence[str],
    lengths: Lengths = FOR_MOMENTS,
) -> Refit:
    """The same fit without these measurements, which stores these observables too."""
    problem = leave_out(result.problem, without, tuple(observables))
    return quick_fit(problem.replace(seed=result.seed), lengths, WarmStart(result))


def quick_fit(problem: Problem, lengths: Lengths = FOR_MOMENTS, start: Starter = start_of) -> Refit:
    """A short fit or, if that falls short, longer ones by the problem's own method."""
    method = "tempered" if problem.method == "tempered" else "auto"
    # The theory errors are nearly Gaussian, and mix whenever the other parameters do.
    judged = [name for name in problem.sampled if name not in THEORY_PARAMETERS] or problem.sampled

    short = run_unchecked(problem.replace(method=method, lengths=lengths), start)
    diagnostics = (diagnose(short.draws(name)) for name in judged)
    if not short.search_faults and all(d.converged and d.ess >= ENOUGH_ESS for d in diagnostics):
        return Refit(short, True)
    # Thinning, unlike more draws, takes no memory.
    own, default = problem.lengths, Lengths()
    thin = max(2, own.chains * own.draws * own.thin // (default.chains * default.draws))
    longer = dataclasses.replace(default, burn_in=max(own.burn_in, default.burn_in))
    for factor in LENGTHENINGS:
        long = run_unchecked(
            problem.replace(lengths=dataclasses.replace(longer, thin=factor * thin))
        )
        if long.search_faults:
            warn(f"a refit of {problem.name} is marked, since {long.search_faults[0]}")
            return Refit(long, False)
        if all(diagnose(long.draws(name)).converged for name in judged):
            return Refit(long, True)
    warn(f"a refit of {problem.name} has not converged, and is marked; raise [sampler] draws")
    return Refit(long, False)
