"""Reads a table from HEPData's YAML, from the same as JSON, or from the JSON of its web pages."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ewfit.errors import InputError, Location
from ewfit.inputs.hepdata.export import parse_export
from ewfit.inputs.hepdata.table import (
    HepdataTable,
    Place,
    Qualifier,
    Shift,
    TableAxis,
    TableColumn,
    TableEntry,
    listed,
    name_and_unit,
)
from ewfit.inputs.parsing.foreign import is_hepdata_record, refuse_theory_files
from ewfit.inputs.parsing.text import MAX_ENTRIES, Node, read_text, too_many
from ewfit.inputs.parsing.yaml_file import MAX_DEPTH, parse_yaml
from ewfit.inputs.shipped import is_file

_DOCUMENT_START = re.compile(r"^---.*$", re.MULTILINE)


def read_table(path: Path) -> HepdataTable:
    where, suffix = Location(str(path)), path.suffix.lower()
    if suffix in (".zip", ".gz", ".tar", ".tgz"):
        raise InputError("this is an archive; unpack it, and give one of its tables", where)
    text = read_text(path)
    refuse_theory_files(text, where)
    if suffix in (".csv", ".tsv", ".txt") or re.match(r"\s*\"?#:", text):
        return parse_export(text, str(path))
    if is_hepdata_record(text):
        files = re.findall(r"^data_file: *(.+)$", text, re.MULTILINE)
        raise InputError(
            f"this describes a HEPData record; give one of its tables: {listed(files)}", where
        )
    document = _parse_json(text, where) if suffix == ".json" else parse_yaml(text, str(path))
    content = document.content if isinstance(document.content, dict) else {}
    if "dependent_variables" in content:
        return HepdataTable(
            where,
            [_axis(node) for node in _list(content, "independent_variables")],
            [_column(node) for node in _list(content, "dependent_variables")],
            _about(content) or _about_from_record(path),
        )
    if content.keys() >= {"headers", "values", "x_count"}:
        return _web_table(content, where)
    raise InputError(
        "this is not a HEPData table, as it has no 'dependent_variables'; download one table "
        "of the record as YAML, JSON or CSV",
        where,
    )


def _parse_json(text: str, where: Location) -> Node:
    too_deep = InputError(f"entries are nested deeper than the limit of {MAX_DEPTH}", where)

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(entries := dict(pairs)) < len(pairs):
            raise InputError(f"one of the keys {listed(list(entries))} stands twice", where)
        return entries

    def node(content: Any, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise too_deep
        if not isinstance(content, list | dict):
            return Node("" if content is None else str(content).strip(), where)
        if len(content) > MAX_ENTRIES:
            raise too_many("entries in one list", where)
        if isinstance(content, list):
            return Node([node(each, depth + 1) for each in content], where)
        return Node({key: node(each, depth + 1) for key, each in content.items()}, where)

    try:
        return node(json.loads(text, parse_float=str, parse_int=str, object_pairs_hook=unique), 0)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        message = f"this is not valid JSON: {error.msg}; download the table again"
        raise InputError(message, Location(where.file, error.lineno)) from None


def _list(entries: Mapping[str, Node], key: str) -> list[Node]:
    return entries[key].items() if key in entries else []


def _text(entries: Mapping[str, Node], key: str) -> str:
    return " ".join(entries[key].text().split()) if key in entries else ""


def _known(node: Node, what: str, *keys: str) -> dict[str, Node]:
    """A key that is misspelt, or half of a number with a decimal comma, must not be passed over."""
    entries = node.mapping(what)
    for key in entries.keys() - keys:
        remedy = "use a decimal point" if key[:1].isdigit() else f"it may have {', '.join(keys)}"
        raise InputError(f"{what} has the unknown key {key!r}; {remedy}", entries[key].location)
    return entries


def _header(variable: Mapping[str, Node]) -> tuple[str, str]:
    header = _known(variable["header"], "a header", "name", "units") if "header" in variable else {}
    name, unit = _text(header, "name"), _text(header, "units")
    return (name, unit) if unit else name_and_unit(name)


def _axis(node: Node) -> TableAxis:
    variable = node.mapping("an independent variable")
    return TableAxis(*_header(variable), [_place(each) for each in _list(variable, "values")])


def _place(node: Node) -> Place:
    place = _known(node, "a row", "value", "low", "high")
    return Place(*(_text(place, key) for key in Place._fields))


def _column(node: Node) -> TableColumn:
    variable = _known(node, "a dependent variable", "header", "qualifiers", "values")
    qualifiers = [
        _known(each, "a qualifier", "name", "units", "value")
        for each in _list(variable, "qualifiers")
    ]
    return TableColumn(
        *_header(variable),
        [Qualifier(_text(q, "name"), _text(q, "units"), _text(q, "value")) for q in qualifiers],
        [_entry(each) for each in _list(variable, "values")],
    )


def _entry(node: Node) -> TableEntry:
    entry = _known(node, "a value", "value", "errors", "group")
    if "value" not in entry:
        raise InputError("this row has no 'value'; write '-' if it is missing", node.location)
    shifts = []
    for each in _list(entry, "errors"):
        error = _known(each, "an error", "label", "symerror", "asymerror", "hide")
        if ("symerror" in error) == ("asymerror" in error):
            raise InputError("an error needs either 'symerror' or 'asymerror'", each.location)
        label = _text(error, "label") or "error"
        if "asymerror" in error:
            sides = _known(error["asymerror"], "an asymerror", "plus", "minus")
            if len(sides) < 2:
                raise InputError("an asymerror needs both 'plus' and 'minus'", each.location)
            shifts.append(Shift(label, _text(sides, "plus"), _text(sides, "minus")))
        elif "hide" not in error:  # the web pages' stand-in for no error
            shifts.append(Shift(label, _text(error, "symerror"), None))
    return TableEntry(Node(_text(entry, "value"), entry["value"].location), tuple(shifts))


def _about(entries: Mapping[str, Node]) -> dict[str, str]:
    about = {key: _text(entries, key) for key in ("name", "description")}
    about["doi"] = _text(entries, "doi") or _text(entries, "table_doi")
    if "keywords" in entries and isinstance(entries["keywords"].content, dict):
        energies = _list(entries["keywords"].content, "cmenergies")
    else:
        keywords = [each.mapping("a keyword") for each in _list(entries, "keywords")]
        named = [each for each in keywords if _text(each, "name") == "cmenergies"]
        energies = [value for each in named for value in _list(each, "values")]
    about["cmenergies"] = " | ".join(each.text() for each in energies)
    return {key: text for key, text in about.items() if text}


def _about_from_record(path: Path) -> dict[str, str]:
    """A table in YAML is described in the ``submission.yaml`` beside it, if it is there."""
    if is_file(record := path.with_name("submission.yaml")):
        with suppress(InputError):  # the table can be read without its description
            for text in _DOCUMENT_START.split(read_text(record)):
                if path.name in text:
                    entries = parse_yaml(text, str(record)).mapping("a table")
                    if _text(entries, "data_file") == path.name:
                        return _about(entries)
    return {}


def _web_table(content: Mapping[str, Node], where: Location) -> HepdataTable:
    """It is by rows, and equal neighbours among its headers and qualifiers are merged."""
    rows = [each.mapping("a row") for each in _list(content, "values")]
    places = [[_place(each) for each in _list(row, "x")] for row in rows]
    entries = [[_entry(each) for each in _list(row, "y")] for row in rows]
    widths = {(len(x), len(y)) for x, y in zip(places, entries, strict=True)}
    n_axes, n_columns = max(widths, default=(0, 0))

    def count(entry: Mapping[str, Node], key: str) -> int:
        if not re.fullmatch("[0-9]{1,4}", text := _text(entry, key)):
            raise InputError(f"{key!r} must be a count; download the table again", where)
        return int(text)

    headers = [each.mapping("a header") for each in _list(content, "headers")]
    if len(widths) > 1 or sum(count(each, "colspan") for each in headers) != n_axes + n_columns:
        raise InputError("the rows do not match the headers; download the table again", where)
    titles = [name_and_unit(_text(h, "name")) for h in headers for _ in range(count(h, "colspan"))]
    qualifiers: list[list[Qualifier]] = [[] for _ in range(n_columns)]
    by_name = content["qualifiers"].mapping("qualifiers") if "qualifiers" in content else {}
    for each in (each.mapping("a qualifier") for node in by_name.values() for each in node.items()):
        first = count(each, "group")
        for own in qualifiers[first : first + count(each, "colspan")]:
            own.append(Qualifier(_text(each, "type"), "", _text(each, "value")))
    return HepdataTable(
        where,
        [TableAxis(*titles[k], [row[k] for row in places]) for k in range(n_axes)],
        [
            TableColumn(*titles[n_axes + k], qualifiers[k], [row[k] for row in entries])
            for k in range(n_columns)
        ],
        _about(content),
    )
