"""What is in force when files include each other. The innermost layer comes first."""

from collections.abc import Sequence
from typing import NamedTuple

from ewfit.errors import unknown_name
from ewfit.inputs.config.syntax import SECTIONS, Layer, list_items
from ewfit.inputs.parsing.text import Node, composed

# These describe one file, so a config that includes it does not take them over.
NOT_INHERITED = {("fit", "title"), ("output", "file")}


class Item(NamedTuple):
    """One item of a list, and the depth of the layer that has it."""

    node: Node
    depth: int


def merged(layers: Sequence[Layer], section: str) -> dict[str, Node]:
    """A section's entries in force. A key with no value clears an included one."""
    entries: dict[str, Node] = {}
    for depth, layer in enumerate(layers):
        is_included = depth < len(layers) - 2
        entries |= {
            key: node
            for key, node in layer.sections[section].items()
            if not (is_included and (section, key) in NOT_INHERITED)
        }
    return {key: node for key, node in entries.items() if not node.is_blank}


def by_layer(layers: Sequence[Layer], section: str) -> list[dict[str, Node]]:
    """The entries in force, by the layer that gives them."""
    in_force = merged(layers, section)
    return [
        {key: node for key, node in layer.sections[section].items() if in_force.get(key) is node}
        for layer in layers
    ]


def listed(layers: Sequence[Layer], section: str, key: str) -> list[Node]:
    node = merged(layers, section).get(key)
    return list_items(node) if node else []


def depth_of(layers: Sequence[Layer], section: str, key: str) -> int:
    """That of the last layer with this key, or else 0."""
    depths = (k for k, each in enumerate(layers) if key in map(str.lower, each.sections[section]))
    return max(depths, default=0)


def scenario_sections(layers: Sequence[Layer]) -> list[str]:
    return sorted({name for layer in layers for name in layer.sections}.difference(SECTIONS))


def exclusions(layers: Sequence[Layer]) -> dict[str, Item]:
    """The keys of every ``exclude``, less those that a later layer restores or clears."""
    found: dict[str, Item] = {}
    for depth, layer in enumerate(layers):
        lists = {key: list_items(node) for key, node in layer.sections["data"].items()}
        if lists.get("exclude") == [] or layer.clears_exclusions:
            found.clear()
        for node in lists.get("restore", []):
            if not found.pop(key := composed(node.text()), None):
                raise unknown_name("exclusion to restore", key, found, node.location)
        found |= {composed(node.text()): Item(node, depth) for node in lists.get("exclude", [])}
    return found
