"""The contract of a scenario, which shipped modules and users' plug-ins fulfil alike."""

import functools
import importlib
import inspect
import pkgutil
from collections import namedtuple
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from ewfit.physics.effects.direct_shifts import DirectShifts
from ewfit.physics.effects.gaps import Gap
from ewfit.physics.effects.shifts import Shifts
from ewfit.physics.off_peak.contact_terms import ContactTerms
from ewfit.physics.options import read_options
from ewfit.physics.quantity import Parameter, Quantity
from ewfit.physics.sector import Sector, Setting
from ewfit.physics.theory import Theory

# Effects that two scenarios must not both describe.
OBLIQUE = "S and T"
ZBB = "the Zbb vertex"
HIGGS_COUPLINGS = "the Higgs couplings"
TOP_COUPLING = "the Higgs coupling to the top quark"


def plain_tex(name: str) -> str:
    """The label of a quantity that has been given none."""
    return r"\mathrm{" + name.replace("_", r"\_") + "}"


@dataclass(frozen=True)
class Observable:
    """A quantity of a scenario's own: ``function(p, sm)`` or ``function(p, sm, predicted)``.

    It takes the function's name, and its docstring as the description.
    """

    function: Callable[..., float]
    tex: str = ""
    unit: str = ""
    reference: str = ""

    @property
    def quantity(self) -> Quantity:
        name, description = self.function.__name__, inspect.getdoc(self.function) or ""
        return Quantity(name, self.tex or plain_tex(name), self.unit, description, self.reference)

    @property
    def takes_predictions(self) -> bool:
        return len(inspect.signature(self.function).parameters) > 2


class Conventions(NamedTuple):
    """What a result must say of a scenario's options, defaults included, to be read rightly."""

    values: Mapping[str, Any]
    sentence: str


def no_shifts(p: Any, sm: Any) -> Shifts:
    """Stands for `Scenario.shifts` where the scenario's `sectors` give them."""
    return Shifts()


@dataclass(frozen=True, eq=False)
class Scenario:
    """New physics: parameters, and a function that turns them into `Shifts`.

    A scenario's module sets the fields from `parameters` on as variables of the same names.
    """

    name: str
    description: str
    #: The file of a plug-in, for messages; None for a shipped scenario.
    file: str | None
    parameters: Sequence[Parameter] = ()
    shifts: Callable[..., Shifts] = no_shifts
    #: ``allowed(p, sm)`` is False where the prior vanishes.
    allowed: Callable[..., bool] | None = None
    observables: Sequence[Observable] = ()
    #: Parameters in which all predictions are jointly linear.
    linear: Collection[str] = ()
    #: Effects that no other scenario of the model may describe as well.
    covers: Collection[str] = ()
    #: A parameter, and those that it already sets, which are refused beside it.
    includes: Mapping[str, Collection[str]] = field(default_factory=dict)
    #: Parameters that are listed all together or not at all.
    together: Collection[str] = ()
    #: Parameters that exist only if listed, and what ``p`` holds for them otherwise.
    unlisted: Mapping[str, float] = field(default_factory=dict)
    #: Patterns, such as ``mu_*``, of quantities that have no prediction, and the reason.
    cannot_predict: Mapping[str, str] = field(default_factory=dict)
    #: ``contact_terms(p, sm, q2)``, for data off the Z pole. Without it they are zero.
    contact_terms: Callable[..., ContactTerms] | None = None
    #: ``direct_shifts(p, sm)``: what is added to the observables themselves.
    direct_shifts: Callable[..., DirectShifts] | None = None
    #: Ranges of a parameter in which the formulas fail.
    formula_gaps: Sequence[Gap] = ()
    #: A shipped scenario's options: a frozen dataclass, with a field for each key of its section.
    options: Any = None
    #: A shipped scenario's ``sectors(setting)``, beside or in place of the function `shifts`. They
    #: may bring parameters and observables, which so can depend on the options.
    sectors: Callable[[Setting], Iterable[Sector]] | None = None
    #: The input schemes in which a shipped scenario is defined. `Shifts` are defined in both.
    schemes: Collection[str] = ("alpha", "mW")
    #: A shipped scenario's ``variant(options)``: those of these fields that depend on its options.
    variant: Callable[[Any], Mapping[str, Any]] | None = None
    #: The parameters that the key ``prior`` of its section switches on.
    basis: Sequence[str] = ()
    conventions: Conventions | None = None
    #: Whether a shipped scenario's `sectors` give direct shifts.
    has_direct_sectors: bool = False
    #: The papers behind a shipped scenario's formulas. A plug-in gives them with its parameters.
    reference: str = ""

    @property
    def is_direct(self) -> bool:
        return self.has_direct_sectors or self.direct_shifts is not None

    def with_options(self, options: Mapping[str, Any]) -> "Scenario":
        if self.variant is None:
            return self
        return replace(self, **self.variant(read_options(self.options, options)))

    @functools.cached_property
    def record(self) -> Any:
        """The named tuple that the functions receive as ``p``."""
        return namedtuple("Parameters", [parameter.name for parameter in self.parameters])

    @property
    def own_names(self) -> set[str]:
        """The names of its parameters and observables."""
        return {*self.record._fields, *(each.quantity.name for each in self.observables)}

    @classmethod
    def from_module(cls, module: ModuleType, name: str, file: str | None = None) -> "Scenario":
        known = MODULE_VARIABLES if file else (*MODULE_VARIABLES, *SHIPPED_ONLY)
        variables = {key: value for key, value in vars(module).items() if key in known}
        description = (module.__doc__ or "").strip().partition("\n")[0]
        return cls(name, description, file, **variables).with_options({})


# A plug-in may use these names for its own ends.
SHIPPED_ONLY = (
    "options",
    "sectors",
    "has_direct_sectors",
    "schemes",
    "variant",
    "basis",
    "conventions",
    "reference",
)
MODULE_VARIABLES = tuple(
    each.name for each in fields(Scenario)[3:] if each.name not in SHIPPED_ONLY
)


def conventions_of(chosen: Iterable[Scenario], theory: Theory) -> Conventions | None:
    """With the input scheme. Scenarios that have any cannot be combined with each other."""
    for scenario in chosen:
        if found := scenario.conventions:
            return Conventions(
                {**found.values, "scheme": theory.scheme},
                f"{found.sentence}; inputs G_F, mZ and {theory.scheme}",
            )
    return None


def shipped_names() -> list[str]:
    """The names of the shipped scenarios."""
    return [module.name for module in pkgutil.iter_modules([Path(__file__).with_name("scenarios")])]


@functools.cache
def shipped_scenario(name: str) -> Scenario:
    return Scenario.from_module(importlib.import_module(f"{__package__}.scenarios.{name}"), name)
