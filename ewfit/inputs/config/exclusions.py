"""Checks ``exclude``: each key finds something, and none finds what was meant to take its place."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ewfit.errors import InputError, unknown_name
from ewfit.inputs.config.layers import Item
from ewfit.inputs.config.syntax import Layer
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.rows import split_name
from ewfit.inputs.measurement import Measurement
from ewfit.physics.model import Model


class Addition(NamedTuple):
    """The names of the measurements that one item of ``add``, or of ``[measurements]``, gives."""

    item: Item
    names: Collection[str]
    is_file: bool
    is_shipped: bool = False


def refuse_unknown_exclusions(
    excluded: Mapping[str, Item], data: Data, layers: Sequence[Layer], model: Model
) -> None:
    """An included exclusion may have lost its measurement to a later layer. A misspelt one not."""
    known = {key for each in data for key in each.keys}
    for key, item in excluded.items():
        if key in known:
            continue
        observable, later = split_name(key)[0], layers[item.depth + 1 :]
        is_valid = observable in model.parameters or model.predicts(observable)
        if not (is_valid and any(map(_takes_data_away, later))):
            raise unknown_name("measurement", key, data.names, item.node.location)


def _takes_data_away(layer: Layer) -> bool:
    entries = [*layer.sections["data"].values(), *layer.sections["measurements"].values()]
    return bool(
        layer.sections["data"].keys() & {"sets", "remove"}
        or layer.sections["projection"]
        or any(node.is_blank for node in entries)
    )


def refuse_excluded_additions(
    excluded: Mapping[str, Item], left_out: Sequence[Measurement], additions: Sequence[Addition]
) -> None:
    """``exclude = mW`` also finds a new ``mW.mine``. A later layer may well exclude that."""
    dropped = {each.name for each in left_out}
    for key, exclusion in excluded.items():
        found = [each for each in left_out if key in each.keys]
        later = [each for each in additions if each.item.depth >= exclusion.depth]
        old = [each for each in found if not any(each.name in new.names for new in later)]
        for addition in later:
            if not (names := [each.name for each in found if each.name in addition.names]):
                continue
            is_inherited = exclusion.depth < addition.item.depth
            if addition.is_file:
                is_named = bool(split_name(key)[1]) and not is_inherited
                is_in_place_of_old = bool(old) and not addition.is_shipped
                if is_named or not (is_in_place_of_old or dropped.issuperset(addition.names)):
                    continue
            edits = [f"'restore = {key}'"] * is_inherited
            edits += [f"'exclude = {', '.join(each.keys[1] for each in old)}'"] * bool(old)
            remedy = f"write {' and '.join(edits)}" if edits else f"take {key} out of exclude"
            raise InputError(
                f"{names[0]} would not be fitted, since 'exclude = {key}' "
                f"({exclusion.node.location}) finds it too; to fit it, {remedy} under [data]; "
                "to fit without it, do not add it",
                addition.item.node.location,
            )
