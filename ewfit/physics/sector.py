"""Sectors: the steps from a model's parameters to its observables.

Sectors meet only through the names of values. Parameters and observables go by the names that users
write. A name with a dot, such as ``shifts.T``, is an intermediate value.
"""

import dataclasses
import enum
import functools
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.physics.quantity import Parameter, Quantity
from ewfit.physics.theory import Theory

Domain = Mapping[str, tuple[float, float]]


class Record(NamedTuple):
    """Values that a formula takes or returns as one named tuple or, without a `kind`, one float."""

    kind: Any
    names: tuple[str, ...]

    @classmethod
    def of(cls, kind: Any, prefix: str = "") -> "Record":
        return cls(kind, tuple(prefix + name for name in kind._fields))

    @classmethod
    def number(cls, name: str) -> "Record":
        return cls(None, (name,))

    def named(self, fields: Iterable[str]) -> tuple[str, ...]:
        """The names of the values in some of its fields."""
        return tuple(self.names[self.kind._fields.index(each)] for each in fields)


class Outside(enum.Enum):
    """What holds outside a sector's domain."""

    NO_VALUE = enum.auto()
    """What it gives is NaN. The likelihood is zero only if a measurement depends on that."""
    NO_LIKELIHOOD = enum.auto()
    """The model has no prediction at all. Such a sector runs whatever is asked for."""
    NO_PRIOR = enum.auto()
    """The same, and the prior is normalised anew to the points that remain."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Declarations:
    """What both kinds of sector may declare."""

    observables: Sequence[Quantity] = ()
    """Describes those of the values it gives that users may measure."""
    parameters: Sequence[Parameter] = ()
    """Describes those of the values it needs that it brings to the model."""
    domain: Domain = field(default_factory=dict)
    """Where it holds: closed ranges of values that it needs or gives."""
    outside: Outside = Outside.NO_VALUE
    refusal: Callable[[str, float], str] = lambda name, value: f"{name} = {value:g} is ruled out"
    """What to tell a user whose point is ruled out by this value."""


@dataclass(frozen=True, eq=False)
class FormulaSector(Declarations):
    """``result = function(*arguments)``, for a function marked ``@formula``."""

    function: Callable[..., Any]
    arguments: tuple[Record, ...]
    result: Record
    linear_in: Collection[str] = ()
    """Needs in which all that it gives is linear, jointly, whatever the other needs are."""
    steady: Collection[str] = ()
    """Those of the values it gives that do not depend on `linear_in` at all."""
    zero_within: Domain = field(default_factory=dict)
    """Ranges of its needs within all of which it gives zeros, and compiled code can skip it."""

    @functools.cached_property
    def needs(self) -> tuple[str, ...]:
        return tuple(name for record in self.arguments for name in record.names)

    @property
    def gives(self) -> tuple[str, ...]:
        return self.result.names


@dataclass(frozen=True, eq=False)
class TableSector(Declarations):
    """``gives = base + matrix @ needs``. Its coefficients are data, so it compiles nothing."""

    needs: tuple[str, ...]
    gives: tuple[str, ...]
    matrix: Floats
    base: Floats

    def __post_init__(self) -> None:
        shape = (len(self.gives), len(self.needs))
        if self.matrix.shape != shape or self.base.shape != shape[:1]:
            raise ValueError(f"the table of {self.gives[:3]} needs a matrix of shape {shape}")

    @classmethod
    def of(
        cls,
        terms: Mapping[str, Mapping[str, float]],
        base: Mapping[str, float] | None = None,
        **declarations: Any,
    ) -> "TableSector":
        """From the coefficients of each value that it gives, as in ``{"y": {"x": 2.0}}``."""
        base = base or {}
        gives = tuple(dict.fromkeys([*terms, *base]))
        needs = tuple(dict.fromkeys(name for row in terms.values() for name in row))
        column = {name: k for k, name in enumerate(needs)}
        matrix = np.zeros((len(gives), len(needs)))
        for k, row in enumerate(terms.values()):
            for name, coefficient in row.items():
                matrix[k, column[name]] = coefficient
        offsets = np.array([base.get(name, 0.0) for name in gives], float)
        return cls(needs, gives, matrix, offsets, **declarations)

    @classmethod
    def passing(cls, sources: Mapping[str, str], **declarations: Any) -> "TableSector":
        """Gives values under further names, which costs nothing: they share their rows."""
        return cls.of({name: {source: 1.0} for name, source in sources.items()}, **declarations)

    @property
    def linear_in(self) -> tuple[str, ...]:
        return self.needs

    def at(self, values: Floats) -> Floats:
        """What it gives. A value whose coefficient is zero does not count, even if infinite."""
        with np.errstate(all="ignore"):
            return self.base + np.where(self.matrix != 0, self.matrix * values, 0.0).sum(axis=1)

    def giving(self, names: Collection[str]) -> "TableSector":
        """The rows of these names alone, and the columns that they use."""
        rows = [k for k, name in enumerate(self.gives) if name in names or name in self.domain]
        used = np.count_nonzero(self.matrix[rows], axis=0)
        columns = [k for k, name in enumerate(self.needs) if used[k] or name in self.domain]
        return dataclasses.replace(
            self,
            needs=tuple(self.needs[k] for k in columns),
            gives=tuple(self.gives[k] for k in rows),
            matrix=self.matrix[rows][:, columns],
            base=self.base[rows],
        )

    def after(self, earlier: "TableSector") -> "TableSector":
        """The product: the same values, from what `earlier` needs in place of what it gives."""
        row = {name: k for k, name in enumerate(earlier.gives)}
        kept = [name for name in self.needs if name not in row]
        needs = tuple(dict.fromkeys([*earlier.needs, *kept]))
        column = {name: k for k, name in enumerate(needs)}
        slopes, offsets = np.zeros((len(self.needs), len(needs))), np.zeros(len(self.needs))
        for k, name in enumerate(self.needs):
            if name in row:
                slopes[k, : len(earlier.needs)] = earlier.matrix[row[name]]
                offsets[k] = earlier.base[row[name]]
            else:
                slopes[k, column[name]] = 1.0
        product = self.matrix @ slopes
        return dataclasses.replace(self, needs=needs, matrix=product, base=self.at(offsets))


Sector = FormulaSector | TableSector


class Part(NamedTuple):
    """A field of physics that every model predicts, such as the Higgs boson's rates."""

    sectors: Callable[[Theory], Iterable[Sector]]
    on_demand: Callable[[str], Sequence[Sector]] = lambda _: ()
    """The further sectors for an observable whose name holds arguments, such as an energy."""
    examples: Sequence[str] = ()
    """Those names of that kind that lists and predictions show."""
    effects: Sequence[str] = ()
    """Values besides `Shifts` that it takes from scenarios: each is their sum, or else zero."""
    listed: Sequence[Quantity] = ()
    """Observables of `on_demand` that lists show without building their sectors."""


class Setting(NamedTuple):
    """What a scenario builds its sectors from."""

    options: Any
    theory: Theory
    shifts: Record
    """The names under which it gives any of the fields of `Shifts`."""
    prefix: str
    """Goes before the name of each of the parts' `effects` that it gives."""
