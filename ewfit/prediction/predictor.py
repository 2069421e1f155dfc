"""Lays a model's parameters and predictions out in the work table, with the stages to fill it."""

import functools
import math
import sys
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats, Integers
from ewfit.compiled.pipeline import Pipeline, Stage, stage
from ewfit.compiled.records import Rows, formula_stage
from ewfit.compiled.table import FIRST_FREE_ROW, LOG_LIKELIHOOD, LOG_PRIOR
from ewfit.errors import unknown_name
from ewfit.physics.higgs.catalogue import HIGHEST_MASS, LOWEST_MASS
from ewfit.physics.higgs.observables import is_higgs_observable
from ewfit.physics.model import Model
from ewfit.physics.shifts import Shifts
from ewfit.physics.standard_model.couplings import Couplings, couplings
from ewfit.physics.standard_model.electroweak import R_L_FIELDS, Electroweak, electroweak
from ewfit.physics.standard_model.parameters import Inputs, TheoryErrors
from ewfit.prediction.higgs_stages import HIGGS_ROWS, HiggsStages
from ewfit.prediction.scenario_stages import ScenarioStages

# Compiled stages have their rows built in, so these are the same in every fit.
INPUTS = Rows(Inputs, FIRST_FREE_ROW)
THEORY = Rows(TheoryErrors, INPUTS.end)
STANDARD = Rows(Electroweak, THEORY.end)
COUPLINGS = Rows(Couplings, STANDARD.end)
SHIFTS = Rows(Shifts, COUPLINGS.end + HIGGS_ROWS)

POSITIVE = (sys.float_info.min, math.inf)


@stage
def require_ranges(table: Floats, n: int, rows: Integers, ranges: Floats) -> None:
    """Make the likelihood zero where a row is outside its range. A NaN does not count as that."""
    log_likelihood = table[LOG_LIKELIHOOD]
    for k in range(len(rows)):
        values, low, high = table[rows[k, 0]], ranges[k, 0], ranges[k, 1]
        for lane in range(n):
            outside = (values[lane] < low) | (values[lane] > high)
            log_likelihood[lane] = -math.inf if outside else log_likelihood[lane]


def veto(ranges: Mapping[int, tuple[float, float]]) -> Stage:
    return require_ranges([[row] for row in ranges], list(ranges.values()))


class Predictor:
    """Computes the named quantities of a model, and nothing that they do not need.

    Parameters that are neither `fixed` nor written to their rows have their defaults. Where there
    is no prediction, the log-likelihood is minus infinity: where a mass is not positive, and, if a
    Higgs observable is `measured`, where mH is outside its tables.
    """

    def __init__(
        self,
        model: Model,
        quantities: Iterable[str],
        fixed: Mapping[str, float] | None = None,
        R_l: str = "massless",
        measured: Iterable[str] = (),
    ) -> None:
        self.model = model
        self.quantities = tuple(dict.fromkeys(quantities))
        for name in self.quantities:
            model.quantity(name)
        self.values = {name: each.default for name, each in model.parameters.items()}
        self.values |= fixed or {}

        self.scenarios = (
            ScenarioStages(model, INPUTS, STANDARD, SHIFTS.first) if model.scenarios else None
        )
        self.electroweak = self.scenarios.electroweak if self.scenarios else STANDARD
        higgs_names = list(filter(is_higgs_observable, self.quantities))
        free_row = self.scenarios.end if self.scenarios else SHIFTS.end
        self.higgs = HiggsStages(higgs_names, INPUTS, SHIFTS, COUPLINGS.end, free_row)
        self.higgs_is_measured = any(map(is_higgs_observable, measured))

        rows = INPUTS.by_name() | THEORY.by_name() | self.electroweak.by_name()
        rows |= {"R_l": rows[R_L_FIELDS[R_l]]} | COUPLINGS.by_name() | self.higgs.rows
        rows |= self.scenarios.rows if self.scenarios else {}
        self.rows = {name: rows[name] for name in (*model.parameters, *self.quantities)}

        self.constants = {rows[name]: value for name, value in self.values.items()}
        if self.scenarios:
            self.constants = self.scenarios.constants | self.constants
        elif higgs_names:
            self.constants |= dict(enumerate(Shifts(), SHIFTS.first))
        self.n_rows = self.higgs.end if self.scenarios or higgs_names else COUPLINGS.end

    @functools.cached_property
    def pipeline(self) -> Pipeline:
        """The predictions alone, with no regard to what is measured."""
        rows = INPUTS.by_name() | STANDARD.by_name()
        stages = [
            formula_stage(electroweak, (INPUTS, THEORY), STANDARD),
            veto({rows[name]: POSITIVE for name in ("mZ", "mH", "mt", "mW")}),
        ]
        if self.scenarios:
            stages += self.scenarios.stages(self.quantities)
        if not set(self.quantities).isdisjoint(Couplings._fields):
            stages.append(formula_stage(couplings, (INPUTS, self.electroweak), COUPLINGS))
        if self.higgs.rows:
            stages += self.higgs.stages()
        return Pipeline(stages, self.n_rows, self.constants)

    @property
    def stages(self) -> list[Stage]:
        """What must run before the likelihood."""
        stages = list(self.pipeline.stages)
        if self.higgs_is_measured:
            stages.append(veto({self.rows["mH"]: (LOWEST_MASS, HIGHEST_MASS)}))
        return stages

    def evaluate(self, parameters: Mapping[str, ArrayLike]) -> dict[str, Floats]:
        """Each quantity at points given as arrays, which broadcast. NaN where there is none."""
        for name in parameters.keys() - self.model.parameters.keys():
            raise unknown_name("parameter", name, self.model.parameters)
        given = {"mZ": self.values["mZ"], **parameters}
        points = np.array(np.broadcast_arrays(*given.values()), float)
        outputs = self.pipeline.evaluate(
            [self.rows[name] for name in given],
            points.reshape(len(given), -1),
            [LOG_PRIOR, LOG_LIKELIHOOD, *(self.rows[name] for name in self.quantities)],
        )
        outputs[2:, ~np.isfinite(outputs[0] + outputs[1])] = np.nan
        shape = points.shape[1:]
        return {name: outputs[k].reshape(shape) for k, name in enumerate(self.quantities, 2)}

    def explain(self, point: Mapping[str, float]) -> None:
        """If a plug-in is at fault at this point, raise an error that gives the user's line."""
        if self.scenarios:
            self.scenarios.explain(self.values | dict(point))
