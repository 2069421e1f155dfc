"""Reads YAML as nodes of text, so that 1401.2440 keeps its zero and `no` stays a word."""

import re
from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

import yaml
from yaml import events

from ewfit.errors import InputError, Location
from ewfit.inputs.parsing.correlation import MAX_MATRIX_SIZE, matrix_too_large
from ewfit.inputs.parsing.foreign import read_own_text
from ewfit.inputs.parsing.text import MAX_ENTRIES, Node, too_many

MAX_DEPTH = 20
MAX_ALIASES = 1_000
MAX_ALIASED_NODES = 100_000
# What double quotes make of LaTeX such as \textit, \bf and \nu. Any other line break is meant.
_ESCAPED = re.compile(
    r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029]|\n(?=(u|e[qg]?|ot|abla|ewline)(?![a-z]))"
)
_SINGLE_QUOTES = "put text that has a backslash in 'single quotes'"


def read_yaml(path: Path, until: Collection[str] = ()) -> Node:
    """The document in a file, or only as much as comes before one of the keys `until`."""
    return parse_yaml(read_own_text(path), str(path), until)


def parse_yaml(text: str, file: str, until: Collection[str] = ()) -> Node:
    """The document in a text. Tabs and non-breaking spaces count as spaces."""
    text = text.expandtabs(2).replace("\N{NO-BREAK SPACE}", " ")
    try:
        return _Builder(yaml.parse(text, yaml.CBaseLoader), file, until).document()
    except (yaml.YAMLError, UnicodeError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        remedy = (
            _SINGLE_QUOTES
            if re.search("escape|hexdecimal", problem)
            else "check the indentation and the brackets, "
            "and quote any text that has a colon, a comma or a brace in it"
        )
        if mark and text.startswith("```", mark.index):
            remedy = "remove the lines of ``` around it"
        raise InputError(
            f"this is not valid YAML: {problem}; {remedy}",
            Location(file, mark.line + 1 if mark else None),
        ) from None


def yaml_text(document: Mapping[str, Any]) -> str:
    """YAML in which each entry of a list of rows, such as a measurement, has one line."""
    return "".join(_lines(document))


def _lines(mapping: Mapping[str, Any]) -> Iterator[str]:
    for key, entry in mapping.items():
        if not (isinstance(entry, list) and entry and isinstance(entry[0], list | dict)):
            yield f"{key}: {_in_one_line(entry)}\n"
            continue
        yield f"{key}:\n"
        for row in entry:
            if isinstance(row, dict) and "correlation" in row:
                yield "  - " + "    ".join(_lines(row))
            else:
                yield f"  - {_in_one_line(row)}\n"


class _Dumper(yaml.CSafeDumper):
    """Writes a Decimal as a number, with its trailing zeros."""


_Dumper.add_representer(
    Decimal, lambda dumper, x: dumper.represent_scalar("tag:yaml.org,2002:float", f"{x:f}")
)


def _in_one_line(entry: Any) -> str:
    # Within a list, a lone text gets no mark for the end of a document.
    options: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "width": 2**30}
    return str(yaml.dump([entry], None, _Dumper, default_flow_style=True, **options))[1:-2]


class _Builder:
    """Builds nodes from the parser's events, and so can stop as soon as a limit is passed."""

    def __init__(self, stream: Iterator[Any], file: str, until: Collection[str]) -> None:
        self.stream, self.file, self.until = stream, file, until
        self.anchors: dict[str, tuple[Node, int]] = {}
        self.nodes = self.aliases = self.aliased_nodes = 0
        self.location = Location(file)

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
        # The entries of one line, such as a matrix row, share one location.
        if (line := event.start_mark.line + 1) != self.location.line:
            self.location = Location(self.file, line)
        location = self.location
        if depth > MAX_DEPTH:
            raise InputError(f"entries are nested deeper than the limit of {MAX_DEPTH}", location)
        if isinstance(event, events.AliasEvent):
            return self.alias(str(event.anchor), location)
        before = self.nodes
        self.nodes += 1
        if isinstance(event, events.ScalarEvent):
            if event.style == '"' and (escaped := _ESCAPED.search(event.value)):
                raise InputError(
                    f"a backslash in double quotes gives the control character {escaped[0]!r}; "
                    + _SINGLE_QUOTES,
                    location,
                )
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
        end = 0
        while not isinstance(event := next(self.stream), events.SequenceEndEvent):
            if is_matrix_row and len(items) == MAX_MATRIX_SIZE:
                raise matrix_too_large(location)
            if len(items) == MAX_ENTRIES:
                raise too_many("entries in this list", location)
            item = self.node(event, depth + 1, in_list=True)
            is_tight = items and not is_matrix_row and event.start_mark.index == end + 1
            items.append(Node(item.content, item.location, True) if is_tight else item)
            end = event.end_mark.index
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
