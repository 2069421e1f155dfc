"""The one description of how a model gives some quantities, and their values at a single point."""

import functools
import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from ewfit.errors import InputError
from ewfit.physics.chain import multiplied_out, pruned
from ewfit.physics.model import Model
from ewfit.physics.new_physics.sectors import ScenarioFormula
from ewfit.physics.sector import FormulaSector, Outside, Sector, TableSector
from ewfit.prediction.layout import Layout
from ewfit.prediction.plugin_errors import checked


class RuledOut(InputError):
    """The model has no prediction at this point."""


def arguments_of(sector: FormulaSector, values: Mapping[str, float]) -> list[Any]:
    return [
        kind(*(values[name] for name in names)) if kind else values[names[0]]
        for kind, names in sector.arguments
    ]


def call_formula(sector: FormulaSector, *arguments: Any) -> Any:
    """A plug-in's failure becomes an error at the user's line."""
    if isinstance(sector, ScenarioFormula) and sector.scenario.file:
        return checked(sector.function, sector.returns, sector.scenario.file)(*arguments)
    return sector.function(*arguments)


def holds(sector: Sector, values: Mapping[str, float]) -> bool:
    """Whether the values known so far are in the sector's domain. A NaN does not count."""
    for name, (low, high) in sector.domain.items():
        if name in values and (values[name] < low or values[name] > high):
            if sector.outside is not Outside.NO_VALUE:
                raise RuledOut(sector.refusal(name, values[name]))
            return False
    return True


class Plan:
    """The sectors that `names` need, in order, with each run of tables multiplied out.

    `held` has parameters that never change. Those that only tables need join the tables' bases, and
    are then no longer among `parameters`.
    """

    def __init__(
        self, model: Model, names: Iterable[str], held: Mapping[str, float] | None = None
    ) -> None:
        self.names = tuple(dict.fromkeys(names))
        chain = model.chain(self.names)
        kept = set(self.names).union(
            *(each.needs if isinstance(each, FormulaSector) else each.domain for each in chain)
        )
        tabled = {name for each in chain for name in each.needs} - kept
        folded = {name: value for name, value in (held or {}).items() if name in tabled}
        self.parameters = tuple(name for name in model.parameters if name not in folded)
        products = multiplied_out([TableSector.of({}, folded), *chain])
        self.sectors = pruned(products, set(self.parameters), self.names)

    @functools.cached_property
    def layout(self) -> Layout:
        return Layout(self.sectors, self.parameters)

    def at(
        self, point: Mapping[str, float], call: Callable[..., Any] = call_formula
    ) -> dict[str, float]:
        """Every value on the way, from those of the `parameters`. Nothing is compiled."""
        values = {name: float(point[name]) for name in self.parameters}
        given: Any
        for sector in self.sectors:
            if holds(sector, values):
                if isinstance(sector, TableSector):
                    given = sector.at(np.array([values[name] for name in sector.needs]))
                else:
                    given = call(sector, *arguments_of(sector, values))
                    given = given if sector.result.kind else [given]
                values.update(zip(sector.gives, map(float, given), strict=True))
            if not holds(sector, values):
                values.update(dict.fromkeys(sector.gives, math.nan))
        return values
