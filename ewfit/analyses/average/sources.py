"""Joins the files and shipped sets that an average draws on."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ewfit.errors import InputError
from ewfit.inputs.data import Data
from ewfit.inputs.datafiles.files import read_data
from ewfit.inputs.measurement import folded
from ewfit.inputs.shipped import find_data

Source = Data | str | Path


def joined(sources: Sequence[Source], exclude: Sequence[str]) -> tuple[Data, dict[str, int]]:
    """The rows that are not excluded, and by name the number of each one's source."""
    if not sources:
        raise InputError("there is nothing to average; name a data file or a shipped set")
    paths = [find_data(each).resolve() for each in sources if not isinstance(each, Data)]
    for path in (path for path, count in Counter(paths).items() if count > 1):
        raise InputError(f"{path.name} is given twice; name it once")
    parts = [each if isinstance(each, Data) else read_data(each) for each in sources]
    parts = with_distinct_names(parts) if len(parts) > 1 else parts
    data = Data.join(parts)
    data = data.dropping([name for key in exclude for name in names_found(data, key)])
    if not data:
        raise InputError("every measurement is excluded; keep two or more")
    return data, {name: number for number, part in enumerate(parts) for name in part.names}


def names_found(data: Data, key: str) -> list[str]:
    """As in a config, or else by the label alone, which is how the table shows a row."""
    labelled = [each.name for each in data if each.label == key]
    return labelled if labelled and not data.matching(key) else data.names_found(key)


def with_distinct_names(parts: Sequence[Data]) -> list[Data]:
    """A row with no label, or with the name of another file's, is labelled by its file."""
    counts = Counter(name for part in parts for name in part.names)
    stems = [part.measurements[0].data_set if part else "" for part in parts]
    distinct = []
    for number, (part, stem) in enumerate(zip(parts, stems, strict=True), 1):
        tag = stem if stem and stems.count(stem) == 1 else f"{stem or 'set'}_{number}"
        labels = {
            each.name: "_".join(filter(None, (each.label, tag)))
            for each in part
            if not each.label or counts[each.name] > 1
        }
        distinct.append(part.relabelled(labels))
    return distinct


def refuse_shared_results(data: Data, source_of: dict[str, int]) -> None:
    """Rows of one file may rest on one result, since the file can give their correlation."""
    first: dict[str, str] = {}
    for each in data:
        for result in each.contains:
            other = first.setdefault(folded(result), each.name)
            if source_of[other] != source_of[each.name]:
                raise InputError(
                    f"{other} and {each.name} both contain {result}, which would be counted "
                    "twice; leave one of them out with --exclude",
                    each.location,
                )


def correlated_outside(everything: Data, averaged: Data) -> tuple[tuple[str, str], ...]:
    """Pairs of an averaged row and a row of another observable that is correlated with it."""
    names = set(averaged.names)
    return tuple(
        (a, b) if a in names else (b, a)
        for a, b in everything.correlated_pairs
        if (a in names) != (b in names)
    )
