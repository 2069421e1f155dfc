"""How a fit moves when one parameter's prior changes."""

import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ewfit.analyses.common.cautions import Shares, evidence_warnings, fit_warnings, issued, notable
from ewfit.analyses.information.gain import parameter_gains
from ewfit.errors import InputError, Location
from ewfit.fit.density.objective_priors import experiment_of, predicted_priors
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.result import Result, ResultOrFile, opened
from ewfit.fit.run import run_unchecked
from ewfit.fit.summary.values import EvidenceSummary
from ewfit.inputs.config.parameters import ParameterEntry, physical
from ewfit.inputs.input_priors import priors_as_measurements
from ewfit.inputs.priors import parse_entry
from ewfit.inputs.problem import Problem
from ewfit.physics.quantity import Quantity
from ewfit.serialise import jsonable
from ewfit.stats.priors.base import Prior
from ewfit.stats.priors.expected_divergence import expected_divergence
from ewfit.stats.priors.flat import Flat, LogFlat
from ewfit.stats.priors.maxent import Maxent
from ewfit.stats.priors.placeholders import Jeffreys, Placeholder, Reference
from ewfit.stats.summaries.intervals import Interval, Limit

Choice = Prior | Placeholder


@dataclass(frozen=True)
class UnderPrior:
    """The parameter's posterior under one prior."""

    prior: str
    cut_to: Interval | None
    """The range that the fit used, if the model has predictions in only part of the prior's."""
    allowed_share: float
    """The share of the priors that the model allows, and over which they are normalised."""
    converged: bool
    prior_driven: bool
    """The parameter lies on a flat direction."""
    outside_range: Shares
    """The ranges of the formulas that over 1 % of this fit leaves."""
    mean: float
    sd: float
    median: float
    central68: Interval
    central95: Interval
    limit95: Limit | None
    ln_evidence: EvidenceSummary
    kl: float
    """KL(posterior ‖ prior) of the parameter."""
    expected_kl: float
    """Its average over the data that this prior leads one to expect."""
    shifts: dict[str, float]
    """The move of each quantity's mean, in standard deviations under the first prior."""


@dataclass(frozen=True)
class Sensitivity:
    """What `ewfit sensitivity` shows. The first of `priors` is the fit's own."""

    name: str
    parameter: str
    kept_as_measurement: bool
    """The fit's Gaussian prior on this input stays in every fit, as a measurement."""
    converged: bool
    """Every fit, and its evidence."""
    warnings: tuple[str, ...]
    priors: tuple[UnderPrior, ...]
    quantities: dict[str, Quantity] = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        return jsonable({key: each for key, each in vars(self).items() if key != "quantities"})


def starting_problem(result: Result, name: str, has_choices: bool) -> Problem:
    """The fit, in a form in which the parameter has a prior of its own to replace."""
    problem = result.problem.replace(seed=result.seed)
    if result.quantity(name).name not in problem.sampled:
        raise InputError(
            f"{name} is predicted, so it has no prior; choose from {', '.join(problem.sampled)}"
        )
    if not has_choices:
        problem = priors_as_measurements(problem, only=[name, f"{name}.prior"])
    if name not in problem.priors:
        raise InputError(f"{name} shares its prior with others; give it one of its own")
    return problem


def usual_choices(name: str, own: Choice) -> list[Choice]:
    """The uninformative priors on the same range, and the least informative with its moments."""
    low, high = own.low, own.high
    if math.isinf(high - low):
        raise InputError(
            f"the prior of {name}, {own}, has no finite range for the others to share; "
            "name them, as in --prior 'flat(low, high)'"
        )
    choices: list[Choice] = [Flat(low, high), *([LogFlat(low, high)] if low > 0 else [])]
    choices += [Jeffreys(low, high), Reference(low, high)]
    if isinstance(own, Prior) and not isinstance(own, Flat) and not own.is_constraint:
        choices.append(Maxent(low, high, round(own.mean, 3 - math.floor(math.log10(own.sd)))))
    return choices


def checked(problem: Problem, name: str, choice: Choice | str) -> Choice:
    where = Location(f"the prior {str(choice)[:60]!r}")
    prior = parse_entry(name, choice, where)[1] if isinstance(choice, str) else choice
    if not isinstance(prior, Choice):
        raise InputError(f"give a prior for {name} alone, such as flat(low, high)", where)
    return physical(ParameterEntry(name, prior, where), problem.model)


def expected_gain(posterior: Posterior, name: str) -> float:
    """NaN if the model rules out part of the prior, or has no prediction there."""
    problem = posterior.problem.replace(priors=posterior.prior)
    priors = predicted_priors(problem)
    if posterior.log_prior_norm < 0 or priors[name].ranges != problem.priors[name].ranges:
        return math.nan
    return expected_divergence(experiment_of(problem), priors, name)


def under_prior(result: Result, name: str, first: Result) -> UnderPrior:
    problem, summary = result.problem, result.summary
    own, posterior = summary.quantities[name], Posterior(problem)
    prior, used = problem.priors[name], result.bounds(name)
    return UnderPrior(
        str(prior),
        None if used == (prior.low, prior.high) else used,
        math.exp(posterior.log_prior_norm),
        summary.converged,
        own.prior_driven,
        notable(summary.outside_range),
        own.mean,
        own.sd,
        own.median,
        own.central68,
        own.central95,
        own.limit95,
        summary.ln_evidence,
        parameter_gains(result, posterior, [name])[name],
        expected_gain(posterior, name),
        {
            key: (summary.quantities[key].mean - each.mean) / each.sd if each.sd else math.nan
            for key, each in first.summary.quantities.items()
        },
    )


def sensitivity(
    result: ResultOrFile,
    name: str,
    priors: Sequence[Choice | str] = (),
    *,
    progress: Callable[[float], None] | None = None,
) -> Sensitivity:
    """Fit again with other priors for one parameter.

    By default they are the flat, log-flat, Jeffreys, reference and maxent priors on its range.
    """
    result = opened(result)
    priors = [priors] if isinstance(priors, str) else priors
    problem = starting_problem(result, name, bool(priors))
    own = problem.priors[name]
    choices = [checked(problem, name, each) for each in priors] or usual_choices(name, own)
    choices = [each for each in dict.fromkeys(choices) if each != own]
    first = result if problem.priors == result.problem.priors else run_unchecked(problem)
    rows, warnings = [under_prior(first, name, first)], fit_warnings(first)
    warnings += evidence_warnings(first)
    for done, choice in enumerate(choices, 1):
        try:
            fitted = run_unchecked(problem.with_prior(name, choice))
            rows.append(under_prior(fitted, name, first))
        except InputError as error:
            if priors:
                raise
            warnings.append(f"{choice} is left out: {error}")
        else:
            subject = f"the fit with {textwrap.shorten(str(choice), 48, placeholder=' ...')}"
            warnings += fit_warnings(fitted, subject) + evidence_warnings(fitted, subject)
        if progress:
            progress(done / len(choices))
    return Sensitivity(
        problem.name,
        name,
        first is not result,
        all(row.converged and row.ln_evidence.reliable for row in rows),
        issued(warnings),
        tuple(rows),
        dict(first.quantities),
    )
