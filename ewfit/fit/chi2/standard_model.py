"""The Standard Model's own fit to the terms of another model's chi2."""

from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.fit.chi2.minimiser import Minimiser
from ewfit.physics.model import Model
from ewfit.stats.priors.joint import names_of


class StandardFit(NamedTuple):
    """Its minimum of chi2, and there the expectation of each of the other model's terms."""

    chi2: float
    expected: Floats


def standard_fit(minimiser: Minimiser) -> StandardFit:
    problem, terms = minimiser.problem, minimiser.terms
    standard = Model(theory=problem.theory)
    known = standard.parameters
    own = [name for name in problem.model.parameters if name not in known]
    measured = terms.quantities[: len(problem.data)]
    is_mixed = any(len({name in known for name in names_of(key)}) > 1 for key in problem.priors)
    if is_mixed or not all(name in known or standard.predicts(name) for name in measured):
        return at_defaults(Minimiser(problem, own), own)
    fit = Minimiser(
        problem.replace(
            models=(),
            options={},
            observables=(),
            priors={
                key: each for key, each in minimiser.prior.items() if names_of(key)[0] in known
            },
            fixed={name: value for name, value in problem.fixed.items() if name in known},
        )
    )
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
