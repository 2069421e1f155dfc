"""A plan as a compiled pipeline."""

import contextlib
import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats
from ewfit.compiled.pipeline import Pipeline, Stage
from ewfit.compiled.records import Rows, formula_stage
from ewfit.compiled.table import LOG_LIKELIHOOD, LOG_PRIOR
from ewfit.errors import unknown_name
from ewfit.physics.model import Model
from ewfit.physics.new_physics.sectors import ScenarioFormula
from ewfit.physics.sector import Outside, Sector
from ewfit.physics.standard_model.sectors import STANDARD
from ewfit.prediction.layout import Step, Sum
from ewfit.prediction.plan import Plan, RuledOut
from ewfit.prediction.plugin_stages import check_compiled, plugin_stage
from ewfit.prediction.stages import SkippedStage, blank_outside, sums_stage, veto


def is_users(sector: Sector) -> bool:
    return isinstance(sector, ScenarioFormula) and sector.scenario.file is not None


class Predictor:
    """Computes the named quantities of a model, and nothing that they do not need.

    Parameters that are neither `fixed` nor written to their rows have their defaults. The
    log-likelihood is minus infinity where the model has no prediction at all, and, in `stages`,
    where it has none for what is `measured`. With `hold`, nobody writes to the rows of `fixed`.
    """

    def __init__(
        self,
        model: Model,
        quantities: Iterable[str],
        fixed: Mapping[str, float] | None = None,
        *,
        measured: Iterable[str] = (),
        hold: bool = False,
    ) -> None:
        self.model, self.measured = model, tuple(measured)
        self.quantities = tuple(dict.fromkeys(quantities))
        for name in self.quantities:
            if not model.is_intermediate(name):
                model.quantity(name)
        self.values = {name: each.default for name, each in model.parameters.items()}
        self.values |= fixed or {}

        self.plan = Plan(model, self.quantities, fixed if hold else None)
        layout, parameters = self.plan.layout, self.plan.parameters
        self.rows = {name: layout.row(name) for name in (*parameters, *self.quantities)}
        self.constants = layout.constants | {self.rows[n]: self.values[n] for n in parameters}
        # Rows of zeros: one to pad sums, or a record's worth for a plug-in's observables.
        has_plugin = any(map(is_users, self.plan.sectors))
        self.zero_row = layout.n_rows
        self.n_rows = layout.n_rows + (len(STANDARD.names) if has_plugin else 1)

    @functools.cached_property
    def domain(self) -> dict[str, tuple[float, float]]:
        """The parameters' ranges outside which a measured quantity has no prediction."""
        return self.model.domain(self.measured)

    def formula_stage(self, step: Step) -> Stage:
        sector, arguments, result, _ = step
        if not (isinstance(sector, ScenarioFormula) and sector.scenario.file):
            return formula_stage(sector.function, arguments, result)
        if sector.returns is float:
            # A plug-in's observables share one code, which loads predictions even if unused.
            arguments = (*arguments, Rows(STANDARD.kind, self.zero_row))[:3]
        return plugin_stage(sector.scenario, sector.function, sector.returns, arguments, result)

    def stages_of(self, sector: Sector, is_measured: bool) -> Iterator[Stage]:
        layout = self.plan.layout
        step = layout.steps.get(sector)
        sums = [*step.copies] if step else layout.sums[sector]
        if step and is_users(sector) and sector.outside is Outside.NO_PRIOR:
            # A user's `allowed` gives nothing where it fails or is skipped: that rules nothing out.
            sums.append(Sum(step.result.first, 1.0))
        if sums:
            yield sums_stage(sums, self.zero_row)
        if step and step.sector.zero_within:
            inside = [(layout.row(name), ends) for name, ends in step.sector.zero_within.items()]
            yield SkippedStage.of(self.formula_stage(step), step.result, inside)
        elif step:
            yield self.formula_stage(step)

        ranges = [(layout.row(name), ends) for name, ends in sector.domain.items()]
        if ranges and (is_measured or sector.outside is not Outside.NO_VALUE):
            yield veto(ranges, LOG_PRIOR if sector.outside is Outside.NO_PRIOR else LOG_LIKELIHOOD)
        if sector.outside is Outside.NO_VALUE:
            for row, ends in ranges:
                yield blank_outside([row, *map(layout.row, sector.gives)], ends)

    @functools.cached_property
    def pipeline(self) -> Pipeline:
        """The predictions alone, with no regard to what is measured."""
        stages = [stage for each in self.plan.sectors for stage in self.stages_of(each, False)]
        return Pipeline(stages, self.n_rows, self.constants)

    @functools.cached_property
    def stages(self) -> list[Stage]:
        """What must run before the likelihood."""
        needed = {name for each in self.model.chain(self.measured) for name in each.gives}
        return [
            stage
            for each in self.plan.sectors
            for stage in self.stages_of(each, not needed.isdisjoint(each.gives))
        ]

    def evaluate(self, parameters: Mapping[str, ArrayLike]) -> dict[str, Floats]:
        """Each quantity at points given as arrays, which broadcast. NaN where there is none."""
        for name in parameters.keys() - self.model.parameters.keys():
            raise unknown_name("parameter", name, self.model.parameters)
        given = {"mZ": self.values["mZ"], **parameters}
        points = np.array(np.broadcast_arrays(*given.values()), float)
        outputs = self.at(list(given), points.reshape(len(given), -1))
        shape = points.shape[1:]
        return {name: outputs[k].reshape(shape) for k, name in enumerate(self.quantities)}

    def at(self, names: Sequence[str], points: Floats) -> Floats:
        """The same as (quantity, point), for the named parameters as (parameter, point)."""
        rows = [self.rows[name] for name in names]
        check_compiled(self.pipeline, names, rows, points.T)
        wanted = [LOG_PRIOR, LOG_LIKELIHOOD, *(self.rows[name] for name in self.quantities)]
        outputs = self.pipeline.evaluate(rows, points, wanted)
        outputs[2:, ~np.isfinite(outputs[0] + outputs[1])] = np.nan
        return outputs[2:]

    def explain(self, point: Mapping[str, float]) -> None:
        """If a plug-in is at fault at this point, raise an error that gives the user's line."""
        if given := [n for each in self.model.sectors if is_users(each) for n in each.gives]:
            with contextlib.suppress(RuledOut, ArithmeticError):
                Plan(self.model, given).at(self.values | dict(point))
