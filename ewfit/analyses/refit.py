"""The same fit without some of its measurements, and what those measurements say by themselves."""

import dataclasses
from collections.abc import Iterable, Sequence

import numpy as np

from ewfit.analyses.regions_result import Direct
from ewfit.errors import InputError
from ewfit.fit.result import Result
from ewfit.fit.run import run
from ewfit.inputs.input_priors import priors_as_measurements
from ewfit.inputs.problem import Problem
from ewfit.physics.higgs.observables import is_higgs_observable
from ewfit.physics.standard_model.electroweak import electroweak
from ewfit.physics.standard_model.parameters import INPUTS, Inputs, TheoryErrors
from ewfit.stats.chains import Lengths
from ewfit.stats.diagnostics import diagnose

# About 10,000 effective draws, so a mean is good to a hundredth of its error.
SHORT = Lengths(chains=4, draws=4000, burn_in=500)
ASYMMETRIES = ("A_", "AFB_", "sin2_")


def leave_out(problem: Problem, names: Iterable[str]) -> Problem:
    """The problem without these measurements, which may be Gaussian priors on inputs.

    Higgs rates presuppose a Higgs boson near 125 GeV, so they go with the last measurement of mH.
    """
    everything = priors_as_measurements(problem).data
    dropped = {found.name for name in names for found in everything.find_all(name)}
    masses = set(measuring(problem, "mH"))
    if masses and masses <= dropped and "mH" in problem.sampled:
        dropped |= {each.name for each in everything if is_higgs_observable(each.quantity)}
    problem = priors_as_measurements(problem, only=dropped)
    return problem.replace(data=problem.data.without(dropped))


def has_converged(result: Result) -> bool:
    """By the parameters' chains, which costs far less than the summary does."""
    return all(diagnose(result.draws(name)).converged for name in result.problem.sampled)


def refit(result: Result, without: Iterable[str] = (), observables: Sequence[str] = ()) -> Result:
    """A short fit in memory, without these measurements, which stores these observables too."""
    return checked_refit(result, without, observables)[0]


def checked_refit(
    result: Result, without: Iterable[str], observables: Sequence[str]
) -> tuple[Result, bool]:
    """`refit`, and whether it converged."""
    problem = leave_out(result.problem, without)
    return checked_fit(problem.replace(observables=tuple(observables), seed=result.seed))


def checked_fit(problem: Problem) -> tuple[Result, bool]:
    """A short fit and whether it converged. If it does not, it is run again at full length."""
    method = "tempered" if problem.method == "tempered" else "auto"
    short = run(problem.replace(method=method, lengths=SHORT))
    if has_converged(short):
        return short, True
    draws = max(problem.lengths.draws, Lengths().draws)
    full = run(problem.replace(lengths=dataclasses.replace(problem.lengths, draws=draws)))
    return full, has_converged(full)


def require_varying(problem: Problem, names: Sequence[str]) -> None:
    """Refuse a name that is unknown, fixed or given twice."""
    for name in names:
        problem.model.quantity(name)
        if name in problem.fixed:
            raise InputError(
                f"{name} is fixed at {problem.fixed[name]:g} in this fit; "
                "give it a prior and run the fit again"
            )
        if names.count(name) > 1:
            raise InputError(f"{name} is given twice; name two different quantities")


def measuring(problem: Problem, name: str) -> tuple[str, ...]:
    """The direct measurements of a quantity. For sin2_l those are all the asymmetries."""
    return tuple(
        each.name
        for each in priors_as_measurements(problem).data
        if each.quantity == name or (name == "sin2_l" and each.quantity.startswith(ASYMMETRIES))
    )


def as_angle(quantity: str) -> tuple[float, float]:
    """An asymmetry as ``offset + slope * sin2_l``, when all effective angles move together."""
    inputs, step = Inputs(*(each.default for each in INPUTS.values())), 1e-4
    below, above = (
        electroweak(inputs, TheoryErrors(theory_sin2_l=d, theory_sin2_q=d, theory_sin2_b=d))
        for d in (-step, step)
    )
    slope = (getattr(above, quantity) - getattr(below, quantity)) / (2 * step)
    return getattr(below, quantity) - slope * below.sin2_l, slope


def direct(problem: Problem, name: str) -> Direct | None:
    """The least-squares average of the direct measurements of a quantity, if it has any."""
    data, names = priors_as_measurements(problem).data, measuring(problem, name)
    if not names:
        return None
    chosen = [data.index(each) for each in names]
    measurements = [data.measurements[k] for k in chosen]
    lines = [(0.0, 1.0) if m.quantity == name else as_angle(m.quantity) for m in measurements]
    offsets, slopes = np.transpose(lines)
    errors = np.array([each.total_error for each in measurements])
    covariance = data.correlation[np.ix_(chosen, chosen)] * np.outer(errors, errors)
    weights = np.linalg.solve(covariance, slopes)
    precision = float(weights @ slopes)
    return Direct(float(weights @ (data.values[chosen] - offsets)) / precision, precision**-0.5)
