"""What a result file holds, and under which names. docs/result-file.md defines the format."""

import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ewfit.arrays import Floats
from ewfit.fit.storage.draws import SAMPLE_STATS
from ewfit.fit.summary.values import Summary
from ewfit.inputs.problem import Problem
from ewfit.physics.quantity import Quantity

FORMAT = 2
# Longer than any ordinary citation, which stays in its row for those who read the file by hand.
LONG_TEXT = 200
CHECKSUM = "crc32"
QUANTITY_FIELDS = ("name", "tex", "unit", "description", "reference", "validity")


@dataclass(frozen=True)
class ResultRecord:
    """All of a result but its draws."""

    problem: Problem
    seed: int
    quantities: Mapping[str, Quantity]
    ranges: Mapping[str, tuple[float, float]]
    statistics: tuple[str, ...]
    summary: Summary


def dataset_name(name: str) -> str:
    """HDF5 takes a slash, which a measurement's label may hold, for a subgroup."""
    return name.replace("%", "%25").replace("/", "%2F")


def draws_name(group: str, name: str, file_format: int = FORMAT) -> str:
    """ArviZ takes a statistic called log_likelihood for pointwise values, and ranks on it."""
    if (group, name) == (SAMPLE_STATS, "log_likelihood") and file_format > 1:
        return "total_log_likelihood"
    return dataset_name(name)


def checksums_of(draws: Floats) -> list[int]:
    """One for each chain, since the chains write their draws independently."""
    return [zlib.crc32(chain.data) for chain in draws]


def problem_document(problem: Problem) -> dict[str, Any]:
    """`Problem.to_json`, in which a long text that measurements share is stored once."""
    document = problem.to_json()
    rows = document["data"]["measurements"]
    counts = Counter(each for row in rows for each in row.values() if _is_long(each))
    shared = {text: place for place, text in enumerate(t for t, n in counts.items() if n > 1)}
    for row in rows:
        row |= {k: {"text": shared[v]} for k, v in row.items() if _is_long(v) and v in shared}
    document["data"]["texts"] = list(shared)
    return document


def problem_from(document: Mapping[str, Any]) -> Problem:
    data = dict(document["data"])
    texts = data.pop("texts", [])
    data["measurements"] = [
        {key: texts[v["text"]] if _is_shared(v) else v for key, v in row.items()}
        for row in data["measurements"]
    ]
    return Problem.from_json({**document, "data": data})


def _is_shared(value: object) -> bool:
    return isinstance(value, dict) and list(value) == ["text"] and isinstance(value["text"], int)


def _is_long(value: object) -> bool:
    return isinstance(value, str) and len(value) > LONG_TEXT
