"""Whether two fits can be compared, and in which priors they differ."""

from ewfit.analyses.common.cautions import issued
from ewfit.errors import InputError
from ewfit.inputs.problem import Problem
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.physics.standard_model.scheme import inputs_of
from ewfit.stats.priors.joint import names_of

MOST_DIFFERENCES = 6


def distinct(*choices: list[str]) -> list[str]:
    """The first list with no entry twice, or else the last one numbered."""
    numbered = [f"{name} ({number})" for number, name in enumerate(choices[-1], 1)]
    return next(names for names in (*choices, numbered) if len(set(names)) == len(names))


def prior_texts(problem: Problem) -> dict[str, str]:
    """The prior or the fixed value of each parameter, and the options, as config text."""
    fixed = {
        name: f"{value:.12g}" for name, value in problem.fixed.items()
    } | problem.option_texts()
    return fixed | {
        name: str(prior) for key, prior in problem.priors.items() for name in names_of(key)
    }


def constraints_on_inputs(problem: Problem) -> set[str]:
    keys = [key for key, prior in problem.priors.items() if prior.is_constraint]
    return {name for key in keys for name in names_of(key) if name in inputs_of(problem.theory)}


def require_same_data(
    first: Problem, second: Problem, labels: tuple[str, str], *, test_inputs: bool = False
) -> tuple[str, ...]:
    """Refuse different measurements and, unless that is the test, different priors on inputs.

    Issues and returns a warning for each such difference that ln B then weighs.
    """
    if first.theory.scheme != second.theory.scheme:
        raise InputError(
            f"{labels[0]} uses the {first.theory.scheme} scheme, and {labels[1]} the "
            f"{second.theory.scheme} scheme, so their priors are on different inputs; fit "
            f"{labels[1]} again with scheme = {first.theory.scheme} under [theory]"
        )
    priors = prior_texts(first), prior_texts(second)
    differing = [name for name in inputs_of(first.theory) if priors[0][name] != priors[1][name]]
    if differences := first.data.differences(second.data):
        more = len(differences) - MOST_DIFFERENCES
        shown = differences[:MOST_DIFFERENCES] + [f"and {more} more"] * (more > 0)
        remedy = "A Bayes factor needs the same measurements in both"
        constrained = constraints_on_inputs(first) | constraints_on_inputs(second)
        if moved := [name for name in differing if name in constrained]:
            remedy += f", so give {', '.join(moved)} the same way in both: as prior or as data"
        raise InputError(
            f"the data differ: from {labels[0]} to {labels[1]}, {'; '.join(shown)}. {remedy}"
        )
    changes = "; ".join(
        f"{name} is {priors[0][name]} in {labels[0]} but {priors[1][name]} in {labels[1]}"
        for name in differing
    )
    if differing and not test_inputs:
        lines = ", ".join(f"'{name} = {priors[0][name]}'" for name in differing)
        raise InputError(
            f"{changes}. ln B would weigh that, and not the new physics alone. Fit {labels[1]} "
            f"again with {lines} under [parameters] or, if that difference is what you want to "
            "test, add --test-inputs (in Python, test_inputs=True)"
        )
    warnings = [f"{changes}; ln B weighs that difference too"] * bool(differing)
    theory = [n for n in priors[0] if n in THEORY_PARAMETERS and priors[0][n] != priors[1].get(n)]
    theory += [
        key for key, value in vars(first.theory).items() if vars(second.theory)[key] != value
    ]
    if theory:
        warnings.append(
            f"{labels[0]} and {labels[1]} differ in {', '.join(theory)}; ln B weighs that too"
        )
    return issued(warnings)
