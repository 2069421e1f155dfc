"""Reads YAML as nodes of text, so that 1401.2440 keeps its zero and `no` stays a word."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from ewfit.errors import InputError, Location
from ewfit.inputs.datafiles.correlation import MAX_MATRIX_SIZE, matrix_too_large
from ewfit.inputs.parsing.text import MAX_ENTRIES, Node, read_text, too_many

MAX_DEPTH = 20
MAX_ALIASES = 1_000
MAX_ALIASED_NODES = 100_000


def read_yaml(path: Path, until: Collection[str] = ()) -> Node:
    """The document in a file, or only as much as comes before one of the keys `until`."""
    return parse_yaml(read_text(path), str(path), until)


def parse_yaml(text: str, file: str, until: Collection[str] = ()) -> Node:
    """The document in a text. Tabs and non-breaking spaces count as spaces."""
    text = text.expandtabs(2).replace("\N{NO-BREAK SPACE}", " ")
    try:
        return _Builder(YAML(typ="safe", pure=True).parse(text), file, until).document()
    except InputError:
        raise
    # The scanner lets the last three through, for a bad escape or a bad %YAML line.
    except (YAMLError, ValueError, OverflowError, AssertionError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise InputError(
            f"this is not valid YAML: {problem}; check the indentation and the brackets, "
            "and quote any text that has a colon, a comma or a brace in it",
            Location(file, mark.line + 1 if mark else None),
        ) from None


class _Builder:
    """Builds nodes from the parser's events, and so can stop as soon as a limit is passed."""

    def __init__(self, stream: Iterator[Any], file: str, until: Collection[str]) -> None:
        self.stream, self.file, self.until = stream, file, until
        self.anchors: dict[str, tuple[Node, int]] = {}
        self.nodes = self.aliases = self.aliased_nodes = 0

    def document(self) -> Node:
        document = Node("", Location(self.file))
        for event in self.stream:
            if not isinstance(event, events.NodeEvent):
                continue
            node = self.node(event, 0)
            if self.until:
                return node
            if document.is_blank:
                document = node
            elif not node.is_blank:
                raise InputError("a second document starts here; give it a file", node.location)
        return document

    def node(self, event: Any, depth: int, in_list: bool = False) -> Node:
        location = Location(self.file, event.start_mark.line + 1)
        if depth > MAX_DEPTH:
            raise InputError(f"entries are nested deeper than the limit of {MAX_DEPTH}", location)
        if isinstance(event, events.AliasEvent):
            return self.alias(event.anchor, location)
        before = self.nodes
        self.nodes += 1
        if isinstance(event, events.ScalarEvent):
            is_null = not event.style and event.value in ("~", "null", "Null", "NULL")
            node = Node("" if is_null else event.value.strip(), location)
        elif isinstance(event, events.SequenceStartEvent):
            node = Node(self.sequence(depth, location, in_list), location)
        else:
            node = Node(self.mapping(depth), location)
        if event.anchor:
            self.anchors[event.anchor] = node, self.nodes - before
        return node

    def alias(self, anchor: str, location: Location) -> Node:
        if anchor not in self.anchors:
            raise InputError(f"the alias *{anchor} has no finished &{anchor} before it", location)
        node, size = self.anchors[anchor]
        self.aliases += 1
        self.nodes += size
        self.aliased_nodes += size
        if self.aliases > MAX_ALIASES or self.aliased_nodes > MAX_ALIASED_NODES:
            raise InputError(
                f"the file is past the limit of {MAX_ALIASES} YAML aliases, standing for "
                f"{MAX_ALIASED_NODES} entries in all; write the entries out",
                location,
            )
        return node

    def sequence(self, depth: int, location: Location, is_matrix_row: bool) -> list[Node]:
        items: list[Node] = []
        while not isinstance(event := next(self.stream), events.SequenceEndEvent):
            if is_matrix_row and len(items) == MAX_MATRIX_SIZE:
                raise matrix_too_large(location)
            if len(items) == MAX_ENTRIES:
                raise too_many("entries in this list", location)
            items.append(self.node(event, depth + 1, in_list=True))
        return items

    def mapping(self, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        while not isinstance(event := next(self.stream), events.MappingEndEvent):
            key = self.node(event, depth + 1)
            if depth == 0 and key.text() in self.until:
                break
            if len(entries) == MAX_ENTRIES:
                raise too_many("keys", key.location)
            if key.text() in entries:
                raise InputError(
                    f"duplicate key {key.text()!r} (also on line "
                    f"{entries[key.text()].location.line}); keep one of them",
                    key.location,
                )
            value = self.node(next(self.stream), depth + 1)
            entries[key.text()] = Node(value.content, key.location)
        if "<<" in entries:
            for merged in entries.pop("<<").items():
                entries = merged.mapping("what << merges") | entries
        return entries
