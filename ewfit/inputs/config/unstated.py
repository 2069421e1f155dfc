"""Finds a result that hangs on a value which the config does not state."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress

from ewfit.errors import InputError, warn
from ewfit.inputs.config.probes import probe_points
from ewfit.inputs.problem import Problem
from ewfit.inputs.projections.future_data import todays_input
from ewfit.physics.model import Model
from ewfit.physics.standard_model.scheme import inputs_of
from ewfit.prediction.predictions import full_point, predictions

# A parameter matters if halving or doubling it moves a prediction by this share of its error.
NEGLIGIBLE_PULL = 1e-3
# A stored observable has no error to go by; this share of its value is below any measured one.
NEGLIGIBLE_SHARE = 1e-7
# An error of this share of a measurement's own would widen that by 4 %.
NOTABLE_PULL = 0.3


def warn_of_exact_inputs(problem: Problem, stated: Collection[str]) -> None:
    """Say which inputs are fixed by default, although the data could see their errors."""
    inputs = inputs_of(problem.theory)
    if not (fixed := [name for name in inputs if name in problem.fixed and name not in stated]):
        return
    standard = Model(theory=problem.theory)
    rows = [each for each in problem.data if standard.predicts(each.quantity)]
    names = {each.quantity for each in rows}
    centre, seen = full_point(standard, {}), []
    before = predictions(standard, centre, names)
    for name in fixed if rows else ():
        error = todays_input(name).find(name).total_error
        after = predictions(standard, centre | {name: centre[name] + error}, names)
        pulls = (abs(after[m.quantity] - before[m.quantity]) / m.total_error for m in rows)
        if max(pulls) > NOTABLE_PULL:
            seen.append(f"{name} = {centre[name]:g}")
    if seen:
        warn(
            f"the fit takes {', '.join(seen)} as exact, although the data depend on that; to "
            "include an input's error, add its measurement, and to fix it, list it under "
            "[parameters]"
        )


def refuse_unstated(problem: Problem, model: Model, stated: Collection[str]) -> None:
    """Refuse a default that is only an example, such as that of a new mass, where it matters.

    A shipped scenario's `unlisted` parameters follow a documented rule, and are exempt.
    """
    for scenario in model.scenarios:
        examples = [
            each.name
            for each in scenario.parameters
            if not (each.has_sm_value or each.name in stated or each.name in scenario.unlisted)
        ]
        if scenario.file or not examples:
            continue
        # Masses that are listed together decouple only together.
        groups = [[name] for name in examples if name not in scenario.together]
        groups += [[name for name in examples if name in scenario.together]]
        names = [name for group in groups if _matters(problem, model, group) for name in group]
        if names:
            lines = "".join(f"\n    {name} = {problem.fixed[name]:g}" for name in names)
            raise InputError(
                f"the fit depends on {', '.join(names)}, which [parameters] does not list and the "
                "Standard Model has no value for; give each a prior or a number there. "
                f"For example:\n    [parameters]{lines}",
                problem.locations.get("model"),
            )


def _matters(problem: Problem, model: Model, names: list[str]) -> bool:
    errors = {each.quantity: each.total_error for each in problem.data}
    wanted = [*errors, *problem.observables]
    for point in probe_points(problem) if names else ():
        for moved in _moved(point, model, names):
            with suppress(InputError):  # the model rules this point out
                before, after = (predictions(model, each, wanted) for each in (point, moved))
                for name, value in before.items():
                    change = abs(after[name] - value)
                    if name in errors and change > NEGLIGIBLE_PULL * errors[name]:
                        return True
                    if name not in errors and change > NEGLIGIBLE_SHARE * abs(value):
                        return True
    return False


def _moved(
    point: Mapping[str, float], model: Model, names: list[str]
) -> Iterator[dict[str, float]]:
    for factor in (2, 0.5):
        moved = dict(point)
        for name in names:
            parameter = model.parameters[name]
            moved[name] = min(max(factor * point[name] or factor, parameter.low), parameter.high)
        if moved != point:
            yield moved
