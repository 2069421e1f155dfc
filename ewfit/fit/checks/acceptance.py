"""Whether a model can be fitted to its data."""

from collections.abc import Callable, Sequence

from ewfit.errors import warn
from ewfit.fit.checks.common_strength import unequal_rates
from ewfit.fit.checks.domain_cut import cut_by_domain
from ewfit.fit.checks.formula_gaps import cut_by_bound, in_gap, warn_of_absent_contact_terms
from ewfit.fit.checks.lifted_directions import lifted_warning, on_lifted_directions
from ewfit.fit.checks.trial import Fit, Objection
from ewfit.fit.checks.universality import broken_universality
from ewfit.inputs.config.repeating_priors import refuse_repeating_priors
from ewfit.inputs.problem import Problem

Check = Callable[[Problem, Fit], Objection | None]
CHECKS = (in_gap, cut_by_bound, cut_by_domain, broken_universality, unequal_rates)


def accepted(problem: Problem, fit: Fit, checks: Sequence[Check] = CHECKS) -> Problem:
    """The problem, unless some of its measurements do not suit its model. `fit` checks nothing.

    A projection's measurements are not the user's choice, so it goes on without those.
    """
    # A config has been checked for this, but a problem may have been edited in Python since.
    refuse_repeating_priors(problem.priors, problem.data, {})
    for check in checks:
        # Without some measurements the posterior is wider, and may then object to others.
        while objection := check(problem, fit):
            if not problem.is_projection:
                raise objection.refusal
            warn(f"the projection leaves out {', '.join(objection.names)}, {objection.reason}")
            problem = problem.replace(data=problem.data.dropping(objection.names))
    warn_of_absent_contact_terms(problem)
    if lifted := on_lifted_directions(problem):
        warn(lifted_warning(lifted))
    return problem
