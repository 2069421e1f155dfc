"""The syntax of a config file: sections of ``key = value``, each kept with its line.

Unlike `configparser`, this knows each entry's line, and takes an indented key for a key.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ewfit.errors import InputError, Location, unknown_name
from ewfit.files.writing import note_input
from ewfit.inputs.data import Data
from ewfit.inputs.parsing.foreign import read_own_text
from ewfit.inputs.parsing.text import MAX_ENTRIES, Node, composed, too_many
from ewfit.physics.scenario import shipped_names

# The keys of these sections, and of a scenario's own, are options, in any letter case.
OPTION_SECTIONS = ("fit", "theory", "data", "sampler", "output")
# The keys of these are the names of parameters or measurements, whose case matters.
NAME_SECTIONS = ("parameters", "measurements", "error_on_error", "projection")
SECTIONS = (*OPTION_SECTIONS, *NAME_SECTIONS)
MAX_VALUE_LINES = 1_000
MAX_VALUE_LENGTH = 200_000

_QUOTED = r""""(?:[^"\n]|"")*+"|(?<!\w)'[^'\n]*'(?!\w)|“[^”\n]*”"""
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^#;]|(?<=\S);)*")
_HEADING = re.compile(r"\[\s*([^][]*?)\s*\]")
_ENTRY = re.compile(r"([^=:()\[\]\"]+)(?:=|:(?=\s|$))(.*)")
_BRACKETED = re.compile(r"\A(\s*)\[(.*)\]\s*\Z", re.DOTALL)
_ITEM = re.compile(rf"(?:{_QUOTED}|[^,\n])+")


class Comment(NamedTuple):
    """What follows a semicolon on a line of an entry."""

    section: str
    key: str
    node: Node


@dataclass
class Layer:
    """The entries of one file, or the edits on top of it. Paths are relative to `folder`.

    A HEPfit set-up is a layer too. Its `data_sets` stand in for the files of those names, and its
    `warnings` are those of reading it.
    """

    folder: Path
    sections: dict[str, dict[str, Node]] = field(default_factory=lambda: defaultdict(dict))
    semicolon_comments: list[Comment] = field(default_factory=list)
    clears_exclusions: bool = False
    data_sets: dict[str, Data] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()


def is_section(name: str) -> bool:
    return name in SECTIONS or name in shipped_names()


def section_name(written: str, location: Location | None) -> str:
    if not is_section(written.lower()):
        raise unknown_name("section", written, SECTIONS, location)
    return written.lower()


def key_name(section: str, written: str) -> str:
    """One spelling for each key."""
    key = ", ".join(part.strip() for part in composed(written).split(","))
    return key if section in NAME_SECTIONS else key.lower()


def unquoted(node: Node) -> Node:
    text = str(node.content).strip()
    if re.fullmatch(_QUOTED, text):
        text = text[1:-1].replace('""', '"') if text[0] == '"' else text[1:-1]
    return Node(text, node.location)


def quoted(text: str) -> str:
    """What `unquoted` reads back as this text, whatever it holds."""
    if re.fullmatch(r"[\w./-]+( [\w./-]+)*", text):
        return text
    return '"' + " ".join(text.splitlines()).replace('"', '""') + '"'


def list_items(node: Node) -> list[Node]:
    """The entries of a list, which commas or line ends separate, with or without brackets."""
    text, first = node.text().strip(), node.location.line
    inside = _BRACKETED.sub(r"\1\2", node.text())
    items = [
        unquoted(Node(item, Location(node.location.file, first and first + offset)))
        for offset, line in enumerate(inside.split("\n"))
        for item in _ITEM.findall(line)
    ]
    items = [item for item in items if not item.is_blank]
    # Quotes round a whole list. Round a single path, they protect its commas.
    if len(items) == 1 and "," in items[0].text() and not Path(items[0].text()).suffix:
        return list_items(items[0]) if items[0].text() != text else items
    return items


def is_open(value: str) -> bool:
    return sum(map(value.count, "([")) > sum(map(value.count, ")]"))


def parse_layer(text: str, file: str, folder: Path) -> Layer:
    layer = Layer(folder)
    section, key, value, lines, previous = "", "", "", [""], 0
    for number, line in enumerate(text.split("\n"), 1):
        location = Location(file, number)
        before = _BEFORE_COMMENT.match(line)[0]  # type: ignore[index]
        content, comment = before.strip(), line[len(before) :]
        if not content:
            continue
        heading, entry = _HEADING.fullmatch(content), _ENTRY.fullmatch(content)
        may_continue = bool(key) and (line[0].isspace() or value.endswith(","))
        in_brackets = bool(key) and key != "title" and is_open(value)
        is_heading = heading and (
            heading[1].lower() in SECTIONS
            or (is_section(heading[1].lower()) and (key != "model" or value))
            or not (in_brackets or may_continue)
        )
        if heading and is_heading:
            section, key = section_name(heading[1], location), ""
            continue
        if (in_brackets and may_continue) or (not entry and (may_continue or in_brackets)):
            # Skipped lines stay in the value, so that each item of a list knows its line.
            lines += [""] * (number - previous - 1) + [content]
            location = layer.sections[section][key].location
        elif not entry:
            raise InputError(
                f"cannot read {content[:60]!r}; write '[section]' or 'key = value', "
                "indent a line that continues a value, and start a comment with #",
                location,
            )
        elif not section:
            raise InputError(f"{entry[1].strip()!r} needs a [section] line above it", location)
        else:
            key, lines = key_name(section, entry[1]), [entry[2].strip()]
            if len(layer.sections[section]) == MAX_ENTRIES:
                raise too_many(f"keys in [{section}]", location)
            if earlier := layer.sections[section].get(key):
                raise InputError(
                    f"duplicate key {entry[1].strip()!r} in [{section}] (also on line "
                    f"{earlier.location.line}); keep one of them",
                    location,
                )
        value, previous = "\n".join(lines), number
        if len(lines) > MAX_VALUE_LINES or len(value) > MAX_VALUE_LENGTH:
            raise InputError(
                f"{key} is past the limit of {MAX_VALUE_LINES} lines and {MAX_VALUE_LENGTH} "
                "characters; check for an unclosed bracket, or shorten it",
                location,
            )
        layer.sections[section][key] = Node(value, location)
        if comment.startswith(";"):
            remark = Node(comment[1:].partition("#")[0], Location(file, number))
            layer.semicolon_comments.append(Comment(section, key, remark))
    return layer


def entry_text(key: str, value: str) -> str:
    """The lines that `parse_layer` reads back as this entry."""
    value = value if _BEFORE_COMMENT.fullmatch(f" {value}") else quoted(value)
    return re.sub(" ?\n+", "\n    ", f"{key} = {value}") + "\n"


def read_layer(path: Path, location: Location | None = None) -> Layer:
    note_input(path)
    return parse_layer(read_own_text(path, location), str(path), path.parent)
