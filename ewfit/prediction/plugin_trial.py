"""Calls a plug-in's functions once, so that most mistakes show before anything is compiled."""

import contextlib
from typing import Any

import numpy as np

from ewfit.physics.effects.direct_shifts import DIRECT
from ewfit.physics.effects.shifts import SHIFTS
from ewfit.physics.model import Model
from ewfit.physics.new_physics.sectors import ScenarioFormula
from ewfit.physics.off_peak.contact_terms import contact_record
from ewfit.physics.scenario import Scenario
from ewfit.physics.sector import FormulaSector
from ewfit.prediction.plan import Plan, RuledOut
from ewfit.prediction.plugin_errors import blame, check_returned


def refuse_plain_mistakes(scenario: Scenario, file: str) -> None:
    """A wrong name or type at the defaults. Their values do not count: no fit need visit them."""

    def call(sector: FormulaSector, *arguments: Any) -> Any:
        if not isinstance(sector, ScenarioFormula):
            return sector.function(*arguments)
        try:
            with np.errstate(all="ignore"):
                returned = sector.function(*arguments)
        except (NameError, AttributeError, ImportError, TypeError) as error:
            raise blame(error, file) from error
        except Exception:
            pass
        else:
            check_returned(returned, sector.returns, sector.function, file)
        return True if sector.returns is bool else sector.returns()

    model = Model([scenario])
    defaults = {name: each.default for name, each in model.parameters.items()}
    contact_terms = contact_record(0.0).names if scenario.contact_terms else ()
    direct = DIRECT.names if scenario.is_direct else ()
    with contextlib.suppress(RuledOut):  # the defaults may lie in a gap
        Plan(model, [*SHIFTS.names, *contact_terms, *direct, *model.own_observables]).at(
            defaults, call
        )
