"""Whether two fits can be compared, and in which priors they differ."""

from ewfit.errors import InputError, warn
from ewfit.inputs.problem import Problem
from ewfit.physics.standard_model.parameters import INPUTS
from ewfit.stats.priors.joint import names_of

MOST_DIFFERENCES = 6


def distinct(*choices: list[str]) -> list[str]:
    """The first list with no entry twice, or else the last one numbered."""
    numbered = [f"{name} ({number})" for number, name in enumerate(choices[-1], 1)]
    return next(names for names in (*choices, numbered) if len(set(names)) == len(names))


def prior_texts(problem: Problem) -> dict[str, str]:
    """The prior or the fixed value of each parameter, and the form of R_l, as config text."""
    fixed = {name: f"{value:.12g}" for name, value in problem.fixed.items()} | {"R_l": problem.R_l}
    return fixed | {
        name: str(prior) for key, prior in problem.priors.items() for name in names_of(key)
    }


def constraints_on_inputs(problem: Problem) -> set[str]:
    keys = [key for key, prior in problem.priors.items() if prior.is_constraint]
    return {name for key in keys for name in names_of(key) if name in INPUTS}


def require_same_data(first: Problem, second: Problem, labels: tuple[str, str]) -> None:
    """Refuse different measurements. Warn of inputs that the two treat differently."""
    constrained = constraints_on_inputs(first) | constraints_on_inputs(second)
    priors = prior_texts(first), prior_texts(second)
    differing = sorted(name for name in constrained if priors[0][name] != priors[1][name])
    if differences := first.data.differences(second.data):
        more = len(differences) - MOST_DIFFERENCES
        shown = differences[:MOST_DIFFERENCES] + [f"and {more} more"] * (more > 0)
        remedy = "A Bayes factor needs the same measurements in both"
        if differing:
            remedy += f", so give {', '.join(differing)} the same way in both: as prior or as data"
        raise InputError(
            f"the data differ: from {labels[0]} to {labels[1]}, {'; '.join(shown)}. {remedy}"
        )
    for name in differing:
        warn(
            f"{name} is {priors[0][name]} in {labels[0]} but {priors[1][name]} in {labels[1]}; if "
            "that prior stands for a measurement, ln B compares fits to different data"
        )
    for name in INPUTS:
        if name not in differing and priors[0][name] != priors[1][name]:
            warn(
                f"{name} is {priors[0][name]} in {labels[0]} but {priors[1][name]} in {labels[1]}; "
                "ln B weighs that difference too, and not the new physics alone"
            )
