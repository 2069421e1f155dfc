"""The Standard Model's own fit to the terms of another model's chi2."""

from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.fit.chi2.minimiser import Minimiser
from ewfit.fit.chi2.surface import standard_parameters
from ewfit.inputs.problem import Problem
from ewfit.stats.priors.joint import names_of


class StandardFit(NamedTuple):
    """Its minimum of chi2, and there the expectation of each of the other model's terms."""

    chi2: float
    expected: Floats


def is_standard(problem: Problem, name: str) -> bool:
    """Whether the Standard Model alone has this parameter or observable."""
    model = problem.model
    if name in model.parameters:
        return name in standard_parameters(problem)
    return name not in model.own_observables


def standard_problem(problem: Problem) -> Problem | None:
    """The problem less its scenarios, unless its data or its priors tie it to them."""
    kinds = {key: {is_standard(problem, name) for name in names_of(key)} for key in problem.priors}
    is_mixed = any(len(each) > 1 for each in kinds.values())
    if is_mixed or not all(is_standard(problem, each.quantity) for each in problem.data):
        return None
    return problem.replace(
        models=(),
        options={},
        observables=(),
        priors={key: prior for key, prior in problem.priors.items() if True in kinds[key]},
        fixed={name: x for name, x in problem.fixed.items() if is_standard(problem, name)},
    )


def standard_fit(minimiser: Minimiser) -> StandardFit:
    problem, terms = minimiser.problem, minimiser.terms
    standard = standard_problem(problem.replace(priors=dict(minimiser.prior)))
    if standard is None:
        own = [name for name in problem.model.parameters if not is_standard(problem, name)]
        return at_defaults(Minimiser(problem, own), own)
    fit = Minimiser(standard)
    found = dict(zip(fit.terms.quantities, fit.expected(fit.best_fit.points), strict=True))
    for name, centre in zip(terms.quantities, terms.values, strict=True):
        if name not in found:  # a Gaussian prior on one of the scenario's parameters
            parameter = problem.model.parameters[name]
            found[name] = parameter.default if parameter.has_sm_value else centre
    expected = np.array([found[name] for name in terms.quantities])
    return StandardFit(float(terms.chi2(expected - terms.values)), expected)


def at_defaults(minimiser: Minimiser, own: list[str]) -> StandardFit:
    """For data on a scenario's own quantities, which only it can predict."""
    parameters = minimiser.problem.model.parameters
    has_value = [name for name in own if parameters[name].has_sm_value]
    held = {name: parameters[name].default for name in has_value or own}
    held |= {n: x for n, x in minimiser.problem.fixed.items() if n in own and n not in held}
    found = minimiser.minimise(held)
    if np.isinf(found.chi2[0]):
        raise InputError(
            "the model does not allow its parameters' defaults, so it has no Standard Model "
            "limit; give each Parameter the default at which it has no effect"
        )
    return StandardFit(float(found.chi2[0]), minimiser.expected(found.points[0]))
