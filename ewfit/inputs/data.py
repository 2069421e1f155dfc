"""The measurements of a fit, with their correlations."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats
from ewfit.errors import InputError, Location, unknown_name
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.parsing.correlation import MAX_MATRIX_SIZE, check_positive_definite
from ewfit.inputs.shared_errors import shared_correlations

if TYPE_CHECKING:
    import pandas as pd

# Fields that are stored only where they are set, with what their absence means.
_RARE = {
    "shared_errors": (),
    "limit_level": 0.0,
    "independent": False,
    "stated_unit": None,
    "last_place": None,
}


@dataclass(frozen=True)
class Data:
    """Measurements with distinct names. Every edit returns new data.

    `correlated_pairs` holds the coefficients that are not zero, by the sorted pair of names.
    """

    measurements: tuple[Measurement, ...] = ()
    correlated_pairs: Mapping[tuple[str, str], float] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "measurements", tuple(self.measurements))
        correlated = {name for pair in self.correlated_pairs for name in pair}
        for index, measurement in enumerate(self.measurements):
            if (first := self._indices[measurement.name]) != index:
                raise _repeated(self.measurements[first], measurement)
            if measurement.name not in correlated:
                continue
            if measurement.is_limit:
                raise InputError(
                    f"{measurement.name} is in a correlated block, and an upper limit has no "
                    "correlations; exclude the old measurement, and give the limit a new label",
                    measurement.location,
                )
            for option in ("error_on_error", "flat_error"):
                if getattr(measurement, option):
                    raise InputError(
                        f"{measurement.name} is in a correlated block, which cannot carry its "
                        f"{option}; leave that out, or give the measurement without correlations",
                        measurement.location,
                    )

    @classmethod
    def from_matrix(cls, measurements: Iterable[Measurement], correlation: ArrayLike) -> "Data":
        """Data whose correlation matrix is already known to be valid."""
        measurements, matrix = tuple(measurements), np.asarray(correlation, float)
        names = [measurement.name for measurement in measurements]
        pairs = {
            (min(names[i], names[j]), max(names[i], names[j])): float(matrix[i, j])
            for i, j in np.argwhere(np.triu(matrix, 1)).tolist()
        }
        return cls(measurements, pairs)

    @classmethod
    def join(cls, parts: Iterable["Data"]) -> "Data":
        """All the parts together, independent but for the shared errors that they both name."""
        parts = list(parts)
        between = shared_correlations([part.measurements for part in parts])
        joined = cls(
            tuple(measurement for part in parts for measurement in part),
            {pair: rho for part in parts for pair, rho in part.correlated_pairs.items()} | between,
        )
        if between:
            joined.check_blocks()
        return joined

    def check_blocks(self) -> None:
        """Refuse a correlated group that is too large, or whose correlations are impossible."""
        for block in self.blocks():
            location = self.measurements[block[-1]].location
            if len(block) > MAX_MATRIX_SIZE:
                raise InputError(
                    f"shared errors link {len(block)} measurements, past the limit of "
                    f"{MAX_MATRIX_SIZE}; give unrelated sources different names",
                    location,
                )
            if len(block) > 1:
                names = [self.names[index] for index in block]
                check_positive_definite(self.block_correlation(block), names, location)

    def __len__(self) -> int:
        return len(self.measurements)

    def __iter__(self) -> Iterator[Measurement]:
        return iter(self.measurements)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(measurement.name for measurement in self)

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {name: index for index, name in reversed(list(enumerate(self.names)))}

    @property
    def values(self) -> Floats:
        return np.array([measurement.value for measurement in self], float)

    @cached_property
    def correlation(self) -> Floats:
        """The full matrix, read-only."""
        matrix = np.eye(len(self))
        for (first, second), rho in self.correlated_pairs.items():
            i, j = self._indices[first], self._indices[second]
            matrix[i, j] = matrix[j, i] = rho
        matrix.flags.writeable = False
        return matrix

    def block_correlation(self, indices: Iterable[int]) -> Floats:
        """The matrix between these measurements alone, without building the full one."""
        places = {self.names[index]: place for place, index in enumerate(indices)}
        matrix = np.eye(len(places))
        for name, i in places.items():
            for other, rho in self._partners.get(name, ()):
                if (j := places.get(other)) is not None:
                    matrix[i, j] = matrix[j, i] = rho
        return matrix

    @cached_property
    def _partners(self) -> dict[str, list[tuple[str, float]]]:
        partners: dict[str, list[tuple[str, float]]] = {}
        for (first, second), rho in self.correlated_pairs.items():
            partners.setdefault(first, []).append((second, rho))
        return partners

    @cached_property
    def by_key(self) -> Mapping[str, Sequence[Measurement]]:
        """What each key finds: see `matching`."""
        found: dict[str, list[Measurement]] = {}
        for measurement in self:
            for key in measurement.keys:
                found.setdefault(key, []).append(measurement)
        return found

    def blocks(self) -> list[list[int]]:
        """The indices of each correlated group, in order. A lone measurement is a group of one."""
        groups = [[index] for index in range(len(self))]
        for pair in self.correlated_pairs:
            kept, merged = (groups[self._indices[name]] for name in pair)
            if kept is not merged:
                kept.extend(merged)
                for index in merged:
                    groups[index] = kept
        return sorted(sorted(group) for index, group in enumerate(groups) if group[0] == index)

    def matching(self, name: str) -> tuple[Measurement, ...]:
        """The measurements that a key finds, as in a config: an observable finds all of its own."""
        return tuple(self.by_key.get(name, ()))

    def find_all(self, name: str, location: Location | None = None) -> tuple[Measurement, ...]:
        """What `matching` finds, which must be something."""
        if found := self.matching(name):
            return found
        raise unknown_name("measurement", name, self.names, location)

    def find(self, name: str, location: Location | None = None) -> Measurement:
        """The one measurement with that name or observable."""
        if name in self._indices:
            return self.measurements[self._indices[name]]
        found = self.find_all(name, location)
        if len(found) > 1:
            names = ", ".join(measurement.name for measurement in found)
            raise InputError(f"{name!r} could be any of {names}; name one of them", location)
        return found[0]

    def index(self, name: str) -> int:
        """The position of what `find` finds."""
        return self._indices[self.find(name).name]

    def names_found(self, keys: str | Iterable[str]) -> list[str]:
        """The names of all the measurements that these keys find."""
        keys = [keys] if isinstance(keys, str) else keys
        return [found.name for key in keys for found in self.find_all(key)]

    def without(self, names: str | Iterable[str]) -> "Data":
        """The data less these rows and columns. An observable stands for all its measurements."""
        return self.dropping(self.names_found(names))

    def dropping(self, names: Iterable[str]) -> "Data":
        """The data less the measurements of exactly these names."""
        dropped = set(names)
        return Data(
            tuple(measurement for measurement in self if measurement.name not in dropped),
            {pair: rho for pair, rho in self.correlated_pairs.items() if dropped.isdisjoint(pair)},
        )

    def with_values(self, values: ArrayLike) -> "Data":
        """The same errors and correlations around other central values."""
        moved = (
            dataclasses.replace(measurement, value=value)
            for measurement, value in zip(self, np.asarray(values, float).tolist(), strict=True)
        )
        return Data(tuple(moved), self.correlated_pairs)

    def replace(self, name: str, /, **fields: Any) -> "Data":
        """Change fields of one measurement, and keep its correlations. `error` sets both errors."""
        if "error" in fields:
            fields["error_up"] = fields["error_down"] = fields.pop("error")
        old = self.find(name)
        if fields.keys() & {"value", "error_up", "error_down"}:
            fields.setdefault("last_place", None)
        new = dataclasses.replace(old, **fields)
        if new.error != old.error and "shared_errors" not in fields:
            scaled = old.with_errors(new.error_up, new.error_down, new.flat_error)
            new = dataclasses.replace(new, shared_errors=scaled.shared_errors)
        pairs = {}
        for pair, rho in self.correlated_pairs.items():
            first, second = sorted(new.name if each == old.name else each for each in pair)
            pairs[first, second] = rho
        return Data(tuple(new if each is old else each for each in self), pairs)

    def relabelled(self, labels: Mapping[str, str]) -> "Data":
        """The data with new labels for the measurements of exactly these names."""
        rows = [dataclasses.replace(m, label=labels.get(m.name, m.label)) for m in self]
        names = {old: row.name for old, row in zip(self.names, rows, strict=True)}
        pairs = {
            (min(names[a], names[b]), max(names[a], names[b])): rho
            for (a, b), rho in self.correlated_pairs.items()
        }
        return Data(tuple(rows), pairs)

    def differences(self, other: "Data") -> list[str]:
        """In words, how the likelihood of `other` differs. Order and citations do not count."""
        found = [f"measurement {n} is removed" for n in self.names if n not in other._indices]
        for new in other:
            if new.name not in self._indices:
                found.append(f"measurement {new.name} is added")
            elif _numbers(old := self.find(new.name)) != _numbers(new):
                found.append(
                    f"measurement {new.name} changes from {_described(old)} to {_described(new)}"
                )
        shared = set(self.names) & set(other.names)
        for pair in sorted({*self.correlated_pairs, *other.correlated_pairs}):
            before, after = (data.correlated_pairs.get(pair, 0.0) for data in (self, other))
            if before != after and shared.issuperset(pair):
                found.append(
                    f"the correlation of {' and '.join(pair)} changes from {before:g} to {after:g}"
                )
        return found

    def to_json(self) -> dict[str, Any]:
        return {
            "measurements": [_stored(measurement) for measurement in self],
            "correlated_pairs": [[*pair, rho] for pair, rho in self.correlated_pairs.items()],
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Data":
        return cls(
            tuple(map(_from_stored, stored["measurements"])),
            {(first, second): rho for first, second, rho in stored["correlated_pairs"]},
        )

    def to_frame(self) -> "pd.DataFrame":
        """One row for each measurement, indexed by name."""
        import pandas as pd

        rows = [_fields(measurement) for measurement in self]
        return pd.DataFrame(rows, index=pd.Index(self.names, name="measurement"))


def _fields(measurement: Measurement) -> dict[str, Any]:
    fields = dataclasses.fields(measurement)
    return {each.name: getattr(measurement, each.name) for each in fields if each.compare}


def _stored(measurement: Measurement) -> dict[str, Any]:
    row = _fields(measurement) | {
        key: getattr(measurement, key) for key in ("stated_unit", "last_place")
    }
    return {key: entry for key, entry in row.items() if key not in _RARE or entry != _RARE[key]}


def _from_stored(row: dict[str, Any]) -> Measurement:
    shared = tuple(map(tuple, row.get("shared_errors", ())))
    fields: dict[str, Any] = row | {"contains": tuple(row["contains"]), "shared_errors": shared}
    return Measurement(**fields)


def _numbers(measurement: Measurement) -> tuple[float | str, ...]:
    keys = ("quantity", "value", "error_up", "error_down", "flat_error", "error_on_error")
    return tuple(getattr(measurement, key) for key in keys)


def _described(measurement: Measurement) -> str:
    text = measurement.value_text()
    if measurement.error_on_error:
        text += f" with an error on the error of {measurement.error_on_error:g}"
    return text if measurement.sqrt_s is None else f"{text} at {measurement.sqrt_s:g} TeV"


def _repeated(first: Measurement, second: Measurement) -> InputError:
    elsewhere = f" (also at {first.location})" if first.location else ""
    return InputError(
        f"two measurements are called {second.name}{elsewhere}; "
        "remove one or, if they are independent, give them different labels",
        second.location,
    )
