"""Which draws a fit stores, and where they go while it runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from ewfit.arrays import Floats

# The groups of draws, as ArviZ names them.
POSTERIOR, BURN_IN, SAMPLE_STATS = "posterior", "warmup_posterior", "sample_stats"


@dataclass(frozen=True)
class Group:
    """An array of the shape (chain, draw) for each of `names`."""

    names: tuple[str, ...]
    shape: tuple[int, int]


Layout = Mapping[str, Group]


class ChainStretch(NamedTuple):
    """Consecutive draws of one chain, as a row for each name of a group."""

    group: str
    chain: int
    start: int
    rows: list[Floats]


class Store(Protocol):
    """Several threads may use it at once."""

    def write(self, piece: ChainStretch) -> None: ...

    def read(self, group: str, name: str) -> Floats: ...


class MemoryStore:
    def __init__(self, layout: Layout) -> None:
        self.arrays = {
            key: {name: np.empty(group.shape) for name in group.names}
            for key, group in layout.items()
        }

    def write(self, piece: ChainStretch) -> None:
        for array, row in zip(self.arrays[piece.group].values(), piece.rows, strict=True):
            array[piece.chain, piece.start : piece.start + len(row)] = row

    def read(self, group: str, name: str) -> Floats:
        """A copy, as from a file, so that a caller's arithmetic cannot alter the result."""
        return self.arrays[group][name].copy()
