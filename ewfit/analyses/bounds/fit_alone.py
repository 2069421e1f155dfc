"""Bounds on Wilson coefficients, and on the scale of new physics."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from ewfit.analyses.bounds.quadrature import Quadrature, QuadratureMarginal
from ewfit.analyses.bounds.result import Bound, Bounds, CoefficientBounds
from ewfit.analyses.common.cautions import Shares, fit_warnings, issued, notable
from ewfit.errors import InputError
from ewfit.fit.checks.lifted_directions import on_lifted_directions, wilson_coefficients
from ewfit.fit.result import Result, ResultOrFile, opened
from ewfit.fit.run import run, run_unchecked
from ewfit.inputs.problem import Problem
from ewfit.physics.eft.validity import LIGHTEST, STRONGEST, TOO_LIGHT, TOO_STRONG
from ewfit.stats.priors.base import Prior
from ewfit.stats.priors.correlated import CorrelatedGaussian
from ewfit.stats.priors.flat import Flat
from ewfit.stats.priors.gaussian import Gaussian
from ewfit.stats.priors.joint import Key, names_of
from ewfit.stats.priors.placeholders import JointJeffreys


def given_zeros(prior: Any, kept: Sequence[int]) -> Any:
    """A joint prior of these of its parameters, where the rest are zero."""
    ends = np.array(prior.ranges)[kept].T
    if not isinstance(prior, CorrelatedGaussian):
        # Jeffreys' prior is flat in a coefficient, in which the predictions are linear.
        return Flat(*ends[:, 0]) if len(kept) == 1 else JointJeffreys(*ends)
    covariance = np.linalg.inv(prior.information[np.ix_(kept, kept)])
    mu, sigma = covariance @ (prior.information @ prior.mu)[kept], np.sqrt(covariance.diagonal())
    if len(kept) == 1:
        return Gaussian(float(mu[0]), float(sigma[0]), *ends[:, 0].tolist())
    upper = np.triu(covariance / np.outer(sigma, sigma), 1)
    return CorrelatedGaussian(mu, sigma, upper + upper.T + np.identity(len(kept)), *ends)


def with_zeros(problem: Problem, zeros: Collection[str]) -> Problem:
    priors: dict[Key, Any] = {}
    for key, prior in problem.priors.items():
        names = names_of(key)
        kept = [k for k, name in enumerate(names) if name not in zeros]
        if len(kept) == len(names):
            priors[key] = prior
        elif kept:
            rest = tuple(names[k] for k in kept)
            priors[rest if len(rest) > 1 else rest[0]] = given_zeros(prior, kept)
    return problem.replace(priors=priors, fixed={**problem.fixed, **dict.fromkeys(zeros, 0.0)})


def sampled_marginal(result: Result, name: str) -> QuadratureMarginal:
    found = result.summary.quantities[name]
    low, high = result.bounds(name)
    is_cut = found.hdi95[0][0] <= low or found.hdi95[-1][1] >= high
    flags = found.prior_driven or is_cut, result.summary.converged
    return QuadratureMarginal(found.mean, found.sd, found.central68, found.central95, *flags)


def bound(
    found: QuadratureMarginal, given_at: float | None, outside: Shares, lifted: bool = False
) -> Bound:
    """`given_at` is the coefficients' scale in GeV, at which C = g²/scale² implies a coupling g."""
    scale = max(map(abs, found.central95)) ** -0.5
    failure = TOO_LIGHT if 1000 * scale < LIGHTEST else None
    if not failure and given_at and given_at / (1000 * scale) > STRONGEST:
        failure = TOO_STRONG
    return Bound(
        found.mean,
        found.sd,
        found.central68,
        found.central95,
        None if failure else scale,
        found.prior_driven,
        found.converged,
        notable(outside),
        lifted,
        failure,
    )


def bounds(
    joint: ResultOrFile | Problem, *, progress: Callable[[float], None] | None = None
) -> Bounds:
    """Each coefficient of a SMEFT fit as it is there, and refitted with the others at zero."""
    joint = joint if isinstance(joint, Problem) else opened(joint)
    problem = joint.problem if isinstance(joint, Result) else joint
    names, stated = wilson_coefficients(problem), problem.conventions
    if not (names and stated):
        raise InputError(
            f"{problem.name} samples no Wilson coefficient; set model = smeft and give some a "
            "prior, as configs/smeft.cfg does"
        )
    together = joint if isinstance(joint, Result) else run(problem)
    problem = together.problem.replace(seed=together.seed, observables=())
    (smeft,) = (each for each in problem.model.scenarios if each.name == "smeft")
    active = {*names, *filter(problem.fixed.get, smeft.own_names)}
    quadrature = Quadrature(with_zeros(problem, active), names) if len(active) > 1 else None
    # Only draws tell how much of a fit leaves the range of the formulas.
    is_quick = not notable(together.summary.outside_range)
    lifted, given_at = on_lifted_directions(problem), stated.values["scale"]

    found, warnings = [], fit_warnings(together)
    for done, name in enumerate(names, 1):
        single = with_zeros(problem, active - {name})
        prior = single.priors.get(name)
        if quadrature and quadrature.applies and is_quick and isinstance(prior, Prior):
            alone = bound(quadrature.marginal(name, prior), given_at, {})
        else:
            refit = run_unchecked(single) if quadrature else together
            warnings += fit_warnings(refit, f"the fit of {name} alone") if quadrature else []
            alone = bound(sampled_marginal(refit, name), given_at, refit.summary.outside_range)
        outside, label = together.summary.outside_range, together.quantity(name)
        marginal = bound(sampled_marginal(together, name), given_at, outside, name in lifted)
        found.append(CoefficientBounds(name, label.tex, label.unit, alone, marginal))
        if progress:
            progress(done / len(names))
    converged = all(each.alone.converged and each.together.converged for each in found)
    return Bounds(problem.title or problem.name, tuple(found), converged, issued(warnings), stated)
