"""A config's data: its sets, with the measurements that it replaces, adds and excludes."""

import dataclasses
import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ewfit.errors import InputError, Location, unknown_name
from ewfit.inputs.config.exclusions import (
    Addition,
    refuse_excluded_additions,
    refuse_unknown_exclusions,
)
from ewfit.inputs.config.layers import Item, by_layer, exclusions, merged
from ewfit.inputs.config.syntax import Layer, list_items, unquoted
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.checks import checked_data
from ewfit.inputs.datafiles.files import read_data
from ewfit.inputs.datafiles.overlaps import refuse_overlaps
from ewfit.inputs.datafiles.rows import restated, split_name
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.parsing.numbers import parse_number
from ewfit.inputs.parsing.text import MAX_ENTRIES, Node, too_many
from ewfit.inputs.projections.colliders import Collider
from ewfit.inputs.projections.future_data import with_collider
from ewfit.inputs.shipped import DATA_FOLDER, find_data, user_path
from ewfit.physics.model import Model

logger = logging.getLogger(__name__)


class DataFile(NamedTuple):
    """The item that names a file, under which key, and its data if they are in memory."""

    item: Item
    key: str
    data: Data | None


class ChosenData(NamedTuple):
    """What a config fits, and what it excludes.

    `today` is what its sets and entries measure, less the collider's. `in_sets` has the keys of the
    measurements before any entry, and `known` those after all. `locations` are by data set.
    """

    data: Data
    left_out: list[Measurement]
    today: set[str]
    in_sets: set[str]
    known: set[str]
    locations: dict[str, Location]


def data_files(layers: Sequence[Layer]) -> dict[Path, DataFile]:
    """Each file in use."""
    files: dict[Path, DataFile] = {}
    for depth, layer in enumerate(layers):
        later = (each.sections["data"].items() for each in layers[depth + 1 :])
        cleared = {key for entries in later for key, node in entries if node.is_blank}
        entries = layer.sections["data"]
        items = {key: list_items(node) for key, node in entries.items() if key not in cleared}
        if "sets" in items:
            files.clear()
        for key in ("sets", "remove", "add"):
            known = {path.resolve() for path in files}
            for item in items.get(key, []):
                if key == "remove":
                    del files[_file_to_remove(files, item, layer.folder)]
                    continue
                name, data = item.text(), layer.data_sets.get(item.text())
                path = layer.folder / name if data else find_data(name, layer.folder, item.location)
                if path.resolve() in known:
                    message = f"{name} is already among the data; list it once"
                    raise InputError(message, item.location)
                known.add(path.resolve())
                files[path] = DataFile(Item(item, depth), key, data)
    return files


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


def _edited(data: Data, entries: Mapping[str, Node]) -> Data:
    """The data with one file's ``[measurements]`` applied."""
    known, replaced, added = data.by_key, dict[str, Measurement](), []
    for key, node in entries.items():
        found = known.get(key, [])
        if len(found) > 1:
            keys = ", ".join(repr(each.keys[1]) for each in found)
            raise InputError(f"{key!r} could be any of {keys}; name one of them", node.location)
        if not found:
            observable, label = split_name(key)
            added.append(_restated(Measurement(observable, 0, 1, 1, label), node))
        elif (name := found[0].name) in replaced:
            raise InputError(
                f"{name} is also set at {replaced[name].location}; keep one of them", node.location
            )
        else:
            replaced[name] = _restated(found[0], node)
    for name, new in replaced.items():
        old = data.find(name).value_text()
        logger.info(f"Replaced the measurement {name} = {old} by {new.value_text()}")
    for new in added:
        logger.info(f"Added the measurement {new.name} = {new.value_text()}")
    return Data((*(replaced.get(each.name, each) for each in data), *added), data.correlated_pairs)


def _restated(measurement: Measurement, node: Node) -> Measurement:
    return restated(measurement, unquoted(node).text(), node.location)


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


def _additions(
    layers: Sequence[Layer], files: Mapping[Path, DataFile], sets: Mapping[Path, Data], data: Data
) -> list[Addition]:
    known = data.by_key
    return [
        Addition(file.item, set(sets[path].names), True, path.parent == DATA_FOLDER)
        for path, file in files.items()
        if file.key == "add"
    ] + [
        Addition(
            Item(node, depth), {m.name for m in known[key] if m.location == node.location}, False
        )
        for depth, entries in enumerate(by_layer(layers, "measurements"))
        for key, node in entries.items()
    ]


def chosen_data(layers: Sequence[Layer], collider: Collider | None, model: Model) -> ChosenData:
    """The checked data of a config."""
    files, excluded = data_files(layers), exclusions(layers)

    def is_kept(measurement: Measurement) -> bool:
        return excluded.keys().isdisjoint(measurement.keys)

    def stays(measurement: Measurement) -> bool:
        gives_way = collider and collider.supersedes(measurement.observable)
        return is_kept(measurement) and not gives_way

    sets: dict[Path, Data] = {}
    for path, file in files.items():
        sets[path] = file.data or read_data(path)
        if sum(map(len, sets.values())) > MAX_ENTRIES:
            raise too_many("measurements", file.item.node.location)
    refuse_overlaps(
        [(files[path].item.node, list(filter(stays, data))) for path, data in sets.items()]
    )
    joined = Data.join(sets.values())
    data = with_collider(joined, collider, model) if collider else joined
    in_sets = set(data.by_key)
    for entries in by_layer(layers, "measurements"):
        data = _edited(data, entries)
    known, errors_on_errors = set(data.by_key), merged(layers, "error_on_error")
    for key, node in errors_on_errors.items():
        if key not in known:
            raise unknown_name("measurement", key, data.names, node.location)
    refuse_unknown_exclusions(excluded, data, layers, model)
    if left_out := [each for each in data if not is_kept(each)]:
        refuse_excluded_additions(excluded, left_out, _additions(layers, files, sets, data))
    data = data.dropping(each.name for each in left_out)
    data = checked_data(data, model)
    future = collider.title if collider else None
    today = {
        each.observable for each in (*joined, *data) if is_kept(each) and each.data_set != future
    }
    return ChosenData(
        _with_errors_on_errors(data, errors_on_errors),
        left_out,
        today,
        in_sets,
        known,
        {path.stem: file.item.node.location for path, file in files.items()},
    )
