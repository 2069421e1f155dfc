"""The Standard Model with any number of scenarios on top."""

import functools
import itertools
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Any

from ewfit.errors import InputError, Location, unknown_name
from ewfit.physics.catalogue import PARTS, described, listed_observables, sectors_on_demand
from ewfit.physics.chain import linear_parameters, pruned
from ewfit.physics.effects.gaps import Gap
from ewfit.physics.new_physics.sectors import new_physics_sectors
from ewfit.physics.new_physics.shift_quantities import DIRECT_QUANTITIES, SHIFT_QUANTITIES
from ewfit.physics.off_peak.catalogue import AT_LEP2, OFF_PEAK_PATTERNS, other_energy
from ewfit.physics.optional_errors import OPTIONAL_ERRORS
from ewfit.physics.quantity import Parameter, Quantity
from ewfit.physics.scenario import Scenario, shipped_names, shipped_scenario
from ewfit.physics.sector import Outside, Sector, TableSector
from ewfit.physics.theory import Theory

DIRECT_OFF_PEAK = dict.fromkeys(OFF_PEAK_PATTERNS, "direct shifts say nothing off the Z pole")


class Model:
    """The parameters and observables of the Standard Model and of some scenarios.

    `listed` has the parameters that the user names: the value of each, or None if it is sampled.
    Some exist only if they are listed, such as an effective Higgs coupling in place of a loop.
    `locations` says where each of them, and ``model`` itself, was written. `options` has each
    scenario's own, under its name.
    """

    def __init__(
        self,
        scenarios: Iterable[Scenario] = (),
        listed: Mapping[str, float | None] | None = None,
        locations: Mapping[str, Location] | None = None,
        theory: Theory | None = None,
        options: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> None:
        self.theory, self.options = theory or Theory(), options or {}
        self.scenarios = tuple(scenarios)
        listed, locations = listed or {}, locations or {}
        for first, second in itertools.combinations(self.scenarios, 2):
            refuse_overlap(first, second, locations.get("model"))
        self.scenarios = tuple(
            each.with_options(self.options[each.name]) if each.name in self.options else each
            for each in self.scenarios
        )
        for scenario in self.scenarios:
            schemes = ["alpha"] if scenario.is_direct else scenario.schemes
            if self.theory.scheme not in schemes:
                raise InputError(
                    f"model {scenario.name} is not defined in the {self.theory.scheme} scheme; "
                    f"set scheme = {' or '.join(schemes)} under [theory]",
                    locations.get("model"),
                )

        standard = [sector for part in PARTS for sector in part.sectors(self.theory)]
        effects = [name for part in PARTS for name in part.effects]
        own = list(new_physics_sectors(self.scenarios, self.options, listed, self.theory, effects))
        absent = TableSector.of({name: {} for name in OPTIONAL_ERRORS if name not in listed})
        self.sectors = (*standard, *own, absent)
        self.standard_observables, self.own_observables = described(standard), described(own)
        self.parameters: dict[str, Parameter] = {
            each.name: each for sector in self.sectors for each in sector.parameters
        }
        self.parameters |= OPTIONAL_ERRORS
        for name in absent.gives:
            del self.parameters[name]
        for scenario in self.scenarios:
            self.parameters |= {
                parameter.name: parameter
                for parameter in scenario.parameters
                if parameter.name in listed or parameter.name not in scenario.unlisted
            }

        for name in listed:
            self.parameter(name, locations.get(name))
        for scenario in self.scenarios:
            refuse_mixes(scenario, listed, locations)

    @property
    def name(self) -> str:
        return ", ".join(scenario.name for scenario in self.scenarios) or "sm"

    @functools.cached_property
    def observables(self) -> dict[str, Quantity]:
        """What the model predicts, the inputs included."""
        listed = listed_observables(self.theory)
        known = {name: each for name, each in listed.items() if not self.refusal(name)}
        return known | self.own_observables

    @functools.cached_property
    def own_shifts(self) -> dict[str, Quantity]:
        """The S, T, U, vertex shifts and direct shifts that it gives, unless it has those names."""
        shifts = dict(SHIFT_QUANTITIES) if self.scenarios else {}
        shifts |= DIRECT_QUANTITIES if any(each.is_direct for each in self.scenarios) else {}
        taken = self.parameters.keys() | self.own_observables.keys()
        return {name: each for name, each in shifts.items() if name not in taken}

    def chain(self, names: Iterable[str]) -> list[Sector]:
        """The sectors that these values need, and those that rule points out, in order."""
        names = list(dict.fromkeys(names))
        # A plug-in may have its own quantity under the name of one of these.
        others = [n for n in names if n not in self.own_observables and n not in self.parameters]
        shifts = TableSector.passing({n: source_of(n) for n in others if n in self.own_shifts})
        return pruned([*self.sectors, *sectors_on_demand(others), shifts], self.parameters, names)

    def gaps(self, names: Iterable[str]) -> list[Gap]:
        """The ranges of parameters in which the formulas of one of these quantities fail."""
        at_lep2 = not AT_LEP2.keys().isdisjoint(names)
        gaps = (gap for scenario in self.scenarios for gap in scenario.formula_gaps)
        return [gap for gap in gaps if at_lep2 or not gap.lep2]

    def domain(self, names: Iterable[str]) -> dict[str, tuple[float, float]]:
        """The parameters' ranges outside which one of these quantities has no prediction."""
        ranges: dict[str, tuple[float, float]] = {}
        for sector in self.chain(names):
            for name, (low, high) in sector.domain.items():
                if sector.outside is Outside.NO_VALUE and name in self.parameters:
                    lowest, highest = ranges.get(name, (low, high))
                    ranges[name] = (max(low, lowest), min(high, highest))
        return ranges

    def linear_in(self, names: Iterable[str]) -> tuple[str, ...]:
        """Parameters in which these quantities are jointly linear, given the other parameters."""
        return linear_parameters(self.chain(names), list(self.parameters))

    def is_intermediate(self, name: str) -> bool:
        """Whether this is a value that sectors pass between them, such as ``shifts.T``."""
        return "." in name and any(name in sector.gives for sector in self.sectors)

    def observable(self, name: str) -> Quantity | None:
        """The observable of this name, even if a scenario cannot predict it."""
        found = self.own_observables.get(name) or self.standard_observables.get(name)
        return found or described(sectors_on_demand([name])).get(name)

    def parameter(self, name: str, location: Location | None = None) -> Parameter:
        """The parameter of this name, or an error with the nearest names."""
        if name in self.parameters:
            return self.parameters[name]
        if self.observable(name):
            scheme = {"mW": "mW", "dalpha_had5": "alpha"}.get(name)
            raise InputError(
                f"{name} is predicted, so it cannot be set as a parameter; "
                "to constrain it, give it as a measurement"
                + f", and to make it an input, set theory.scheme={scheme}"
                * bool(scheme),
                location,
            )
        unlisted = [name for scenario in self.scenarios for name in scenario.unlisted]
        error = unknown_name("parameter", name, dict.fromkeys([*self.parameters, *unlisted]))
        owners = ", ".join(scenarios_with_parameter(name))
        hint = f"{name} is not a parameter of model {self.name}; add model {owners} to have it"
        raise InputError(hint if owners and name not in unlisted else error.message, location)

    def quantity(self, name: str, location: Location | None = None) -> Quantity:
        """The parameter or observable of this name, if the model predicts it."""
        found = self.parameters.get(name) or self.own_observables.get(name)
        if found := found or self.own_shifts.get(name):
            return found
        found = self.observable(name)
        if found is None and (hint := other_energy(name)):
            raise InputError(hint, location)
        if found is None:
            raise unknown_name("observable", name, self.observables | self.parameters, location)
        if refusal := self.refusal(name):
            raise InputError(f"{refusal}; leave it out, or use another model", location)
        return found

    def predicts(self, name: str) -> bool:
        """Whether this is one of the model's observables, other than an input."""
        return bool(self.observable(name)) and not self.refusal(name)

    def refusal(self, name: str) -> str | None:
        """Why the model has no prediction for one of the Standard Model's observables."""
        for scenario in self.scenarios:
            off_peak = DIRECT_OFF_PEAK if scenario.is_direct else {}
            for pattern, reason in {**off_peak, **scenario.cannot_predict}.items():
                if fnmatchcase(name, pattern):
                    return f"model {scenario.name} cannot predict {name}: {reason}"
        return None


def source_of(shift: str) -> str:
    """The intermediate value behind one of a model's `own_shifts`."""
    return shift.replace("shift_", "direct.") if shift in DIRECT_QUANTITIES else f"shifts.{shift}"


def scenarios_with_parameter(name: str) -> list[str]:
    shipped = map(shipped_scenario, shipped_names())
    return [scenario.name for scenario in shipped if name in scenario.record._fields]


def refuse_overlap(first: Scenario, second: Scenario, location: Location | None) -> None:
    """Refuse two scenarios that would count an effect twice, or that share a name."""
    if first is second:
        raise InputError(f"model {first.name} is listed twice; list it once", location)
    both = f"models {first.name} and {second.name} both"
    if effects := [effect for effect in first.covers if effect in second.covers]:
        raise InputError(
            f"{both} describe {effects[0]}, which would be counted twice; keep one of them",
            location,
        )
    if names := sorted(first.own_names & second.own_names):
        raise InputError(f"{both} define {', '.join(names)}; rename it in the plug-in", location)


def refuse_mixes(
    scenario: Scenario, listed: Mapping[str, float | None], locations: Mapping[str, Location]
) -> None:
    """Refuse parameters that set the same thing, and one that is listed without its fellows."""
    active = {
        each.name
        for each in scenario.parameters
        if each.name in listed
        and (listed[each.name] != each.default or each.name in scenario.unlisted)
    }
    for name, parts in scenario.includes.items():
        if name in active and (twice := [part for part in parts if part in active]):
            raise InputError(
                f"{name} already sets {twice[0]}, which would be counted twice; "
                f"use either {name} or {', '.join(parts)}",
                locations.get(twice[0]),
            )
    given = [name for name in scenario.together if name in listed]
    if given and (missing := [name for name in scenario.together if name not in listed]):
        raise InputError(
            f"model {scenario.name} needs {', '.join(missing)} as well as {', '.join(given)}; "
            "give a number or a prior for each",
            locations.get(given[0]),
        )
