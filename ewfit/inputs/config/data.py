"""A config's data: its sets, with the measurements that it replaces, adds and excludes."""

import dataclasses
import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ewfit.errors import InputError, unknown_name, warn
from ewfit.inputs.config.syntax import Layer, list_items, unquoted
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.checks import check_measurements, refuse_overlaps
from ewfit.inputs.datafiles.files import read_data, split_name
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.parsing.numbers import parse_estimate, parse_number
from ewfit.inputs.parsing.text import MAX_ENTRIES, Node, composed, too_many
from ewfit.inputs.projections.colliders import Collider
from ewfit.inputs.projections.future_data import with_collider
from ewfit.inputs.shipped import find_data, user_path
from ewfit.physics.model import Model

logger = logging.getLogger(__name__)


def data_files(layers: Sequence[Layer]) -> dict[Path, Node]:
    """Each file in use, with the entry that names it."""
    files: dict[Path, Node] = {}
    for depth, layer in enumerate(layers):
        later = (each.sections["data"].items() for each in layers[depth + 1 :])
        cleared = {key for entries in later for key, node in entries if node.is_blank}
        entries = layer.sections["data"]
        items = {key: list_items(node) for key, node in entries.items() if key not in cleared}
        if "sets" in items:
            files.clear()
        _add_files(files, items.get("sets", []), layer.folder)
        for item in items.get("remove", []):
            del files[_file_to_remove(files, item, layer.folder)]
        _add_files(files, items.get("add", []), layer.folder)
    return files


def _add_files(files: dict[Path, Node], items: list[Node], folder: Path) -> None:
    known = {path.resolve() for path in files}
    for item in items:
        path = find_data(item.text(), folder, item.location)
        if path.resolve() in known:
            raise InputError(
                f"{item.text()} is already among the data; list it once", item.location
            )
        known.add(path.resolve())
        files[path] = item


def _file_to_remove(files: Iterable[Path], item: Node, folder: Path) -> Path:
    written = user_path(item.text(), folder)
    found = [path for path in files if written.name in (path.name, path.stem)]
    if not found:
        names = [path.stem for path in files]
        raise unknown_name("data set to remove", item.text(), names, item.location)
    found = [path for path in found if path.resolve() == written.resolve()] or found
    if len(found) > 1:
        raise InputError(
            f"{item.text()!r} could be any of {', '.join(map(str, found))}; give its path",
            item.location,
        )
    return found[0]


def _by_key(data: Data) -> dict[str, list[Measurement]]:
    found: dict[str, list[Measurement]] = {}
    for measurement in data:
        for key in measurement.keys:
            found.setdefault(key, []).append(measurement)
    return found


def _edited(data: Data, entries: Mapping[str, Node], model: Model) -> Data:
    """The data with one file's ``[measurements]`` applied."""
    known, replaced, added = _by_key(data), dict[str, Measurement](), []
    for key, node in entries.items():
        found = known.get(key, [])
        if len(found) > 1:
            keys = ", ".join(repr(each.keys[1]) for each in found)
            raise InputError(f"{key!r} could be any of {keys}; name one of them", node.location)
        if not found:
            observable, label = split_name(key)
            added.append(_with_estimate(Measurement(observable, 0, 1, 1, label), node))
        elif (name := found[0].name) in replaced:
            raise InputError(
                f"{name} is also set at {replaced[name].location}; keep one of them", node.location
            )
        else:
            replaced[name] = _with_estimate(found[0], node)
    check_measurements([*replaced.values(), *added], model)
    for name, new in replaced.items():
        old = data.find(name).value_text()
        logger.info(f"Replaced the measurement {name} = {old} by {new.value_text()}")
    folded = {name.casefold(): name for name in data.names}
    for new in added:
        if near := folded.get(new.name.casefold()):
            warn(
                f"{new.location}: {new.name} is added beside {near}; to replace that, write {near}"
            )
        logger.info(f"Added the measurement {new.name} = {new.value_text()}")
    return Data((*(replaced.get(each.name, each) for each in data), *added), data.correlated_pairs)


def _with_estimate(measurement: Measurement, node: Node) -> Measurement:
    estimate = parse_estimate(unquoted(node).text(), node.location)
    if not estimate.has_errors:
        raise InputError(
            f"{measurement.name} has no error; write it like 80.37 +- 0.02", node.location
        )
    return dataclasses.replace(
        measurement,
        value=estimate.value,
        error_up=estimate.error_up,
        error_down=estimate.error_down,
        flat_error=estimate.flat_error,
        reference="",
        data_set="",
        contains=(),
        stated_unit=estimate.unit,
        location=node.location,
    )


def _with_errors_on_errors(data: Data, entries: Mapping[str, Node]) -> Data:
    sizes = {key: parse_number(unquoted(n).text(), n.location) for key, n in entries.items()}
    measurements = []
    for measurement in data:
        # The observable's entry comes first, so that one for a single measurement overrides it.
        for key in filter(sizes.__contains__, measurement.keys):
            measurement = dataclasses.replace(
                measurement, error_on_error=sizes[key], location=entries[key].location
            )
        measurements.append(measurement)
    return Data(tuple(measurements), data.correlated_pairs)


def _warn_of_futile_entries(left_out: Sequence[Measurement], entries: Iterable[Node]) -> None:
    """``exclude = mW`` also drops a new ``mW.mine``, which was surely meant to take its place."""
    locations = {node.location for node in entries}
    for each in left_out:
        if each.location in locations:
            warn(
                f"{each.location}: {each.name} is not fitted, since exclude under [data] finds it "
                "too; to replace a measurement, give it its new value and do not exclude it"
            )


def data_from_config(
    files: Mapping[Path, Node],
    measurements: Sequence[Mapping[str, Node]],
    errors_on_errors: Mapping[str, Node],
    excluded: Sequence[Sequence[Node]],
    collider: Collider | None,
    model: Model,
) -> tuple[Data, list[Measurement]]:
    """The checked data, and what is excluded from them.

    `measurements` and `excluded` have the entries of each layer, the innermost first.
    """
    dropped = {composed(item.text()): item for items in excluded for item in items}

    def is_kept(measurement: Measurement) -> bool:
        return dropped.keys().isdisjoint(measurement.keys)

    sets: dict[Path, Data] = {}
    for path, entry in files.items():
        sets[path] = read_data(path)
        if sum(map(len, sets.values())) > MAX_ENTRIES:
            raise too_many("measurements", entry.location)
    refuse_overlaps([(files[path], list(filter(is_kept, data))) for path, data in sets.items()])
    data = Data.join(sets.values())
    data = with_collider(data, collider) if collider else data
    for entries in measurements:
        data = _edited(data, entries, model)
    known = _by_key(data)
    for key, node in (*dropped.items(), *errors_on_errors.items()):
        if key not in known:
            raise unknown_name("measurement", key, data.names, node.location)
    left_out = [each for each in data if not is_kept(each)]
    # A config may well exclude what an included one has added.
    first = next((depth for depth, items in enumerate(excluded) if items), 0)
    _warn_of_futile_entries(left_out, (n for each in measurements[first:] for n in each.values()))
    data = data.dropping(each.name for each in left_out)
    check_measurements(data, model)
    return _with_errors_on_errors(data, errors_on_errors), left_out
