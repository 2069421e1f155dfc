"""Makes a measurement of a data file's row, or of a config's line."""

import dataclasses
import itertools
import math
import re
from typing import NoReturn

from ewfit.errors import InputError, Location, unknown_name
from ewfit.inputs.datafiles.units import in_unit, known_unit
from ewfit.inputs.measurement import Measurement, folded
from ewfit.inputs.parsing.digits import finest_place
from ewfit.inputs.parsing.forms import Flag, Form, Number, Raw, Text
from ewfit.inputs.parsing.numbers import Quoted, parse_error, parse_quoted
from ewfit.inputs.parsing.spelling import plain
from ewfit.inputs.parsing.text import Node, composed
from ewfit.inputs.parsing.units import UNITS, is_convertible

PLAIN_NUMBER = "1"
MAX_CONTAINED = 100


class CommonKeys(Form):
    """The keys that a row may have, and a file for all its rows."""

    reference: Text = ""
    note: Text = ""
    sqrt_s: Number | None = None
    contains: Raw | None = None
    unit: Raw | None = None
    independent: Flag = False


class RowForm(CommonKeys):
    observable: Text
    label: Text = ""
    value: Raw
    error: Raw | None = None
    error_up: Raw | None = None
    error_down: Raw | None = None
    flat_error: Raw | None = None
    error_on_error: Number = 0.0
    shared_errors: Raw | None = None


def split_name(name: str) -> tuple[str, str]:
    """The observable and the label in a measurement's name. The point in 1.96TeV is neither."""
    observable, *label = re.split(r"\.(?!\d+[GT]eV)", name, maxsplit=1)
    return observable, "".join(label)


def restated(measurement: Measurement, text: str, location: Location | None) -> Measurement:
    """The measurement with the value and errors in `text`, and no longer from its source."""
    quoted = parse_quoted(text, location)
    if not quoted.has_errors:
        raise InputError(f"{measurement.name} has no error; write it like 80.37 +- 0.02", location)
    moved = dataclasses.replace(
        measurement,
        value=quoted.value,
        limit_level=0.0,
        reference="",
        data_set="",
        contains=(),
        location=location,
    ).with_errors(quoted.error_up, quoted.error_down, quoted.flat_error)
    return _finished(moved, quoted)


def measurement_from(
    row: RowForm, file: CommonKeys, data_set: str, location: Location, are_totals: bool
) -> Measurement:
    """With `are_totals`, the row's errors already hold its shared ones."""
    observable, label = (row.observable, row.label) if row.label else split_name(row.observable)
    sqrt_s = file.sqrt_s if row.sqrt_s is None else row.sqrt_s
    named = Measurement(observable, 0, 1, 1, label, sqrt_s=sqrt_s, location=location)
    numbers = _Numbers(named, row.value, row.unit or file.unit)
    up, down, flat = numbers.errors(row)
    shared = numbers.shared_errors(row.shared_errors)
    shifts = [shift for _, shift in shared]
    if not are_totals:
        up, down = math.hypot(up, *shifts), math.hypot(down, *shifts)
    elif math.hypot(*shifts) > min(up, down) * (1 + 1e-12):
        numbers.refuse("has shared errors that exceed its total error; check their sizes")
    contains = [each for node in (file.contains, row.contains) if node for each in node.items()]
    if len(contains) > MAX_CONTAINED:
        numbers.refuse(f"contains more results than the limit of {MAX_CONTAINED}; group them")
    measurement = dataclasses.replace(
        named,
        value=numbers.value.value,
        error_up=up,
        error_down=down,
        flat_error=flat,
        error_on_error=row.error_on_error,
        reference=row.reference or file.reference,
        data_set=data_set,
        contains=tuple(composed(each.text()) for each in contains),
        shared_errors=shared,
        independent=row.independent or file.independent,
    )
    place = finest_place(numbers.places, min(measurement.shown_errors))
    quoted = numbers.value._replace(unit=numbers.stated_unit(), last_place=place)
    return _finished(measurement, quoted)


def _finished(measurement: Measurement, quoted: Quoted) -> Measurement:
    """With what the text says besides its numbers, and in the observable's unit if it is known."""
    unit, stated = known_unit(measurement), quoted.unit
    if stated is None and not unit and quoted.is_scaled:
        stated = ""
    measurement = dataclasses.replace(
        measurement,
        stated_unit=stated,
        limit_level=quoted.limit_level,
        last_place=quoted.last_place,
    )
    return measurement if unit is None else in_unit(measurement, unit)


class _Numbers:
    """A row's value, and its errors that stand apart, brought to the value's unit."""

    def __init__(self, named: Measurement, value: Node, unit: Node | None) -> None:
        self.named = named
        self.value = parse_quoted(value.text(), value.location)
        self.declared = declared_unit(unit) if unit else None
        if self.declared is not None:
            if self.value.unit not in (None, self.declared):
                self.refuse(f"has a value in {self.value.unit}, against its 'unit'; keep one")
            self.value = self.value._replace(unit=self.declared)
        self.error_units = {self.value.unit} if self.value.has_errors else set()
        self.places = [self.value.last_place]

    def stated_unit(self) -> str | None:
        """An error without a unit is in its observable's, and may be a slip like any other."""
        known = known_unit(self.named)
        if self.declared is not None or self.value.unit not in (None, known):
            return self.value.unit
        return known if self.error_units and None not in self.error_units else None

    def refuse(self, cause: str) -> NoReturn:
        raise InputError(f"{self.named.name} {cause}", self.named.location)

    def errors(self, row: RowForm) -> tuple[float, float, float]:
        """The upper, the lower and the flat error. A row has three ways to give them."""
        ways = {
            "in the value": self.value.has_errors,
            "as error": row.error,
            "as error_up and error_down": row.error_up or row.error_down,
        }
        used = [way for way, is_used in ways.items() if is_used]
        if len(used) > 1 or not (used or row.shared_errors or row.flat_error):
            cause = f"has its error both {' and '.join(used)}" if used else "has no error"
            self.refuse(f"{cause}; give either error, or error_up and error_down")
        if self.value.limit_level and row.shared_errors:
            self.refuse("is an upper limit, which takes no further error; leave that out")
        parts = [self.value]
        if row.error:
            self._refuse_split_numbers(row.error.items())
            parts = [self._error(each.text(), each.location) for each in row.error.items()]
        elif row.error_up and row.error_down:
            up, down = self._side(row.error_up), self._side(row.error_down)
            self.places += [up.last_place, down.last_place]
            parts = [Quoted(0.0, up.error_up, down.error_up)]
        elif row.error_up or row.error_down:
            self.refuse("needs both error_up and error_down")
        flats = [part.flat_error for part in parts]
        flats.append(self._size(row.flat_error) if row.flat_error else 0.0)
        if sum(map(bool, flats)) > 1:
            self.refuse("has two flat errors; keep one")
        self.places += [part.last_place for part in parts]
        ups, downs = [part.error_up for part in parts], [part.error_down for part in parts]
        return math.hypot(*ups), math.hypot(*downs), max(flats)

    def shared_errors(self, node: Node | None) -> tuple[tuple[str, float], ...]:
        """Each source's signed shift of this row. A percentage is one of the value."""
        shifts: dict[str, tuple[str, float]] = {}
        for source, entry in (node.mapping("shared_errors") if node else {}).items():
            if entry.is_blank and source[:1].isdigit():
                self.refuse(f"has a source {source!r} with no size; use a decimal point")
            if folded(source) in shifts:
                self.refuse(f"names the source {source!r} twice; keep one")
            text = plain(entry.text())
            size = Node(text.removeprefix("-"), entry.location)
            if not text.endswith("%"):
                shift = self._size(size)
            elif self.value.notation != "percent":
                shift = parse_error(self._single(size), size.location).error_up * self.value.value
            else:
                self.refuse(
                    f"has a shared error, {text}, that may be absolute or relative; "
                    "write the value as a plain number"
                )
            shifts[folded(source)] = composed(source), -shift if text.startswith("-") else shift
        return tuple(each for each in shifts.values() if each[1])

    def _size(self, node: Node) -> float:
        return self._side(node).error_up

    def _side(self, node: Node) -> Quoted:
        return self._error(self._single(node), node.location)

    def _single(self, node: Node) -> str:
        text = plain(node.text()).removeprefix("±").strip()
        if text.startswith("-"):
            self.refuse(f"has an error of {text}; give its size, without the sign")
        if re.search(r"(?<![eE^])(?<!\^ )[-+]|[±(]", text.removeprefix("+")):
            self.refuse(f"has {node.text()!r} where one size is expected; give a single number")
        return text

    def _error(self, text: str, location: Location) -> Quoted:
        """An error that stands apart must say for itself what the value's unit or power says."""
        error, value = parse_error(text, location), self.value
        if not any(error[:4]):
            return error
        if error.notation == "percent" and value.notation != "percent":
            self.refuse(f"has an error of {text}, which may be relative; give its absolute size")
        if value.is_scaled and error.notation == "bare":
            self.refuse(
                f"has a value with a power of ten or in percent, and an error, {text}, without; "
                "give the error its own, as in 27e-5 or 0.09%"
            )
        self.error_units.add(error.unit)
        if error.unit is None:
            if self.declared is None and value.unit and value.unit != known_unit(self.named):
                self.refuse(
                    f"has a value in {value.unit} and an error, {text}, with no unit; "
                    f"write it, as in '{text} {value.unit}'"
                )
            return error
        unit = known_unit(self.named) if value.unit is None else value.unit
        if not unit or not is_convertible(error.unit, unit):
            self.refuse(f"has an error in {error.unit}, and a value that is not; give both a unit")
        return error.in_unit(unit)

    def _refuse_split_numbers(self, errors: list[Node]) -> None:
        """YAML reads [0,3, 0,5] as four errors, and [1,2] as two, whatever was meant."""
        if not errors:
            self.refuse("has no error; give at least one")
        for first, second in itertools.pairwise(errors):
            if not (first.text().lstrip("+±").isdigit() and second.text()[:1].isdigit()):
                continue
            if second.is_tight and not re.match(r"[0-9]+\.", second.text()):
                self.refuse(
                    f"has {first.text()},{second.text()} among its errors; use a decimal point, "
                    "or a space after the comma if these are two errors"
                )


def declared_unit(node: Node) -> str:
    unit = plain(node.text()).strip("[]() ")
    if unit not in (*UNITS, PLAIN_NUMBER):
        raise unknown_name("unit", unit, [*UNITS, PLAIN_NUMBER], node.location)
    return "" if unit == PLAIN_NUMBER else unit
