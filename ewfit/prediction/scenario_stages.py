"""The stages that take a model's scenarios from their parameters to shifted observables."""

import contextlib
import functools
import logging
import math
from collections.abc import Callable, Collection, Mapping
from typing import Any

from ewfit.arrays import Floats, Integers
from ewfit.compiled.pipeline import Stage, stage
from ewfit.compiled.records import Rows, formula_stage, python_stage, user_stage
from ewfit.compiled.table import LOG_LIKELIHOOD, LOG_PRIOR
from ewfit.physics.combination import RULES, combine_field
from ewfit.physics.context import Context, context, lacks_real_angle
from ewfit.physics.model import Model
from ewfit.physics.scenario import Scenario
from ewfit.physics.shifted import shifted
from ewfit.physics.shifts import Shifts
from ewfit.physics.standard_model.electroweak import Electroweak, electroweak
from ewfit.physics.standard_model.parameters import Inputs, TheoryErrors
from ewfit.prediction.plugin_errors import checked, definition
from ewfit.prediction.scenario_values import RuledOut, scenario_values

logger = logging.getLogger(__name__)

KT = Shifts._fields.index("kt")


@stage
def require_real_angle(table: Floats, n: int, rows: Integers, _: Floats) -> None:
    s2, mW, mZ = table[rows[0, 0]], table[rows[0, 1]], table[rows[0, 2]]
    log_likelihood = table[LOG_LIKELIHOOD]
    for lane in range(n):
        unreal = lacks_real_angle(s2[lane], mW[lane], mZ[lane])
        log_likelihood[lane] = -math.inf if unreal else log_likelihood[lane]


@stage
def rule_out(table: Floats, n: int, rows: Integers, _: Floats) -> None:
    """Make the prior zero where a flag is. A function that fails leaves its flag as reset here."""
    allowed, log_prior = table[rows[0, 0]], table[LOG_PRIOR]
    for lane in range(n):
        log_prior[lane] = -math.inf if allowed[lane] == 0 else log_prior[lane]
        allowed[lane] = 1.0


@stage
def add_shifts(table: Floats, n: int, fields: Integers, standard: Floats) -> None:
    """Combine one `Shifts` into another, given the rule and the two rows of each field."""
    kt_total, kt_more = table[fields[KT, 1]], table[fields[KT, 2]]
    # Backwards, because dkt_loop needs the two kt before they are combined.
    for k in range(len(fields) - 1, -1, -1):
        rule, default = fields[k, 0], standard[0, k]
        total, more = table[fields[k, 1]], table[fields[k, 2]]
        for lane in range(n):
            total[lane] = combine_field(
                rule, default, total[lane], more[lane], kt_total[lane], kt_more[lane]
            )


@functools.cache
def function_stage(
    scenario: Scenario,
    function: Callable[..., Any],
    kind: type,
    arguments: tuple[Rows, ...],
    result: Rows,
) -> Stage:
    """The stage of one of a scenario's functions, which returns a `kind`."""
    if scenario.file is None:
        return formula_stage(function, arguments, result)
    from ewfit.compiled.user_code import NotCompilable

    try:
        return user_stage(function, arguments, result)
    except NotCompilable as error:
        logger.info(
            "%s: Numba cannot compile %s (%s). It runs in Python, which is much slower.",
            definition(function, scenario.file),
            getattr(function, "__name__", "this function"),
            error.reason,
        )
        return python_stage(checked(function, kind, scenario.file), arguments, result)


class ScenarioStages:
    """Lays out the rows from `first_row` on. The shared ones come first, so they never move."""

    def __init__(self, model: Model, inputs: Rows, standard: Rows, first_row: int) -> None:
        self.model, self.inputs, self.standard = model, inputs, standard
        self.shifts = Rows(Shifts, first_row)
        self.electroweak = Rows(Electroweak, self.shifts.end)
        self.context = Rows(Context, self.electroweak.end)
        self.flag = Rows(None, self.context.end)
        self.end = self.flag.end

        self.rows: dict[str, int] = {}
        self.constants = {self.flag.first: 1.0}
        self.parameters: dict[Scenario, Rows] = {}
        for scenario in model.scenarios:
            self.parameters[scenario] = self.allocate(scenario.record)
            self.rows |= self.parameters[scenario].by_name()
            self.constants |= {self.rows[name]: value for name, value in scenario.unlisted.items()}
        self.rows |= {name: self.allocate(None).first for name in model.own_observables}
        self.more_shifts = self.allocate(Shifts) if len(model.scenarios) > 1 else self.shifts

    def allocate(self, record: Any) -> Rows:
        rows = Rows(record, self.end)
        self.end = rows.end
        return rows

    def stages(self, names: Collection[str]) -> list[Stage]:
        """What fills `shifts`, `electroweak`, and those of the own observables that are named."""
        stages = [
            formula_stage(context, (self.inputs, self.standard), self.context),
            require_real_angle([self.context.by_name()[name] for name in ("s2", "mW", "mZ")]),
        ]
        arguments = {scenario: (rows, self.context) for scenario, rows in self.parameters.items()}
        for scenario, given in arguments.items():
            if scenario.allowed:
                stages.append(function_stage(scenario, scenario.allowed, bool, given, self.flag))
                stages.append(rule_out([self.flag.first]))
        for k, (scenario, given) in enumerate(arguments.items()):
            result = self.more_shifts if k else self.shifts
            stages.append(function_stage(scenario, scenario.shifts, Shifts, given, result))
            if k:
                total, more = self.shifts.by_name(), result.by_name()
                fields = [(rule, total[name], more[name]) for name, rule in RULES.items()]
                stages.append(add_shifts(fields, Shifts()))
        stages.append(
            formula_stage(shifted, (self.standard, self.context, self.shifts), self.electroweak)
        )
        for scenario, given in arguments.items():
            for each in scenario.observables:
                if (name := each.quantity.name) in names:
                    taken = (*given, self.electroweak) if each.takes_predictions else given
                    result = Rows(None, self.rows[name])
                    stages.append(function_stage(scenario, each.function, float, taken, result))
        return stages

    def explain(self, values: Mapping[str, float]) -> None:
        """Run the plug-ins in Python at this point, where a fault shows at the user's line."""
        if all(scenario.file is None for scenario in self.model.scenarios):
            return
        inputs = Inputs(*(float(values[name]) for name in Inputs._fields))
        theory = TheoryErrors(*(float(values[name]) for name in TheoryErrors._fields))
        with contextlib.suppress(RuledOut):
            scenario_values(self.model, values, inputs, electroweak(inputs, theory))
