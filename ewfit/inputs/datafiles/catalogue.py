"""What the shipped data sets are, from the heads of their files."""

from dataclasses import dataclass
from pathlib import Path

from ewfit.inputs.parsing.yaml_file import read_yaml
from ewfit.inputs.shipped import shipped_data


@dataclass(frozen=True)
class DataSet:
    """A data file's description. `note` says what a user should know before fitting it."""

    name: str
    title: str
    reference: str
    note: str
    path: Path


def data_sets() -> list[DataSet]:
    """Every shipped set, by name. This is quick, since it reads no measurements."""
    return [_described(name, path) for name, path in shipped_data().items()]


def _described(name: str, path: Path) -> DataSet:
    head = read_yaml(path, until=("contains", "measurements")).mapping("a data file")
    title, reference, note = (
        head[key].text() if key in head else "" for key in ("title", "reference", "note")
    )
    return DataSet(name, title, reference, note, path)
