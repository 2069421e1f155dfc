"""A config's data: its sets, with the measurements that it replaces, adds and excludes."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from ewfit.errors import InputError, unknown_name
from ewfit.inputs.colliders import Collider
from ewfit.inputs.config_file import Layer, list_items, unquoted
from ewfit.inputs.data import Data
from ewfit.inputs.data_checks import refuse_overlaps
from ewfit.inputs.data_file import read_data, split_name
from ewfit.inputs.measurement import Measurement
from ewfit.inputs.numbers import parse_estimate, parse_number
from ewfit.inputs.projection import with_collider
from ewfit.inputs.shipped import find_data
from ewfit.inputs.text import Node

logger = logging.getLogger(__name__)


def data_files(layers: Sequence[Layer]) -> dict[Path, Node]:
    """Each file in use, with the entry that names it."""
    files: dict[Path, Node] = {}
    for layer in layers:
        items = {key: list_items(node) for key, node in layer.sections["data"].items()}
        if "sets" in items:
            files.clear()
        add_files(files, items.get("sets", []), layer.folder)
        for item in items.get("remove", []):
            names = {path.stem: path for path in files}
            path = names.get(Path(item.text()).stem if Path(item.text()).suffix else item.text())
            if path is None:
                raise unknown_name("data set to remove", item.text(), names, item.location)
            del files[path]
        add_files(files, items.get("add", []), layer.folder)
    return files


def add_files(files: dict[Path, Node], items: list[Node], folder: Path) -> None:
    for item in items:
        path = find_data(item.text(), folder, item.location)
        if any(path.samefile(other) for other in files):
            raise InputError(
                f"{item.text()} is already among the data; list it once", item.location
            )
        files[path] = item


def with_measurement(data: Data, name: str, node: Node) -> Data:
    """The data with one line of ``[measurements]`` applied."""
    estimate = parse_estimate(unquoted(node).text(), node.location)
    if not estimate.has_errors:
        raise InputError(f"{name} has no error; write it like 80.37 +- 0.02", node.location)
    fields = {
        "value": estimate.value,
        "error_up": estimate.error_up,
        "error_down": estimate.error_down,
        "flat_error": estimate.flat_error,
        "stated_unit": estimate.unit,
        "location": node.location,
    }
    if not data.matching(name):
        observable, label = split_name(name)
        added = Measurement(observable, label=label, **fields)  # type: ignore[arg-type]
        logger.info(f"Added the measurement {name} = {added.value_text()}")
        return data.add(added)
    old = data.find(name, node.location)
    data = data.replace(old.name, reference="", contains=(), **fields)
    new = data.find(old.name)
    logger.info(f"Replaced the measurement {old.name} = {old.value_text()} by {new.value_text()}")
    return data


def data_from_config(
    files: Mapping[Path, Node],
    measurements: Mapping[str, Node],
    errors_on_errors: Mapping[str, Node],
    excluded: Sequence[Node],
    collider: Collider | None,
) -> Data:
    sets = {path: read_data(path) for path in files}
    dropped = {item.text() for item in excluded}
    refuse_overlaps(
        [
            (files[path], [m for m in data if dropped.isdisjoint((m.name, m.observable))])
            for path, data in sets.items()
        ]
    )
    data = Data.join(sets.values())
    data = with_collider(data, collider) if collider else data
    for name, node in measurements.items():
        data = with_measurement(data, name, node)
    data = data.without(
        {found.name for item in excluded for found in data.find_all(item.text(), item.location)}
    )
    # An observable's entry comes first, so that one for a single measurement overrides it.
    for name, node in sorted(errors_on_errors.items(), key=lambda item: item[0] in data.names):
        if dropped.isdisjoint((name, split_name(name)[0])):
            size = parse_number(unquoted(node).text(), node.location)
            for found in data.find_all(name, node.location):
                data = data.replace(found.name, error_on_error=size, location=node.location)
    return data
