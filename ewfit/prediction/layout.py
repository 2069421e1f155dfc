"""Gives each value of an ordered chain of sectors its row of the work table."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ewfit.compiled.records import Rows
from ewfit.compiled.table import FIRST_FREE_ROW
from ewfit.physics.sector import FormulaSector, Outside, Record, Sector, TableSector


class Sum(NamedTuple):
    """``table[target] = base + sum(coefficient * table[row])``, over `terms`."""

    target: int
    base: float
    terms: Sequence[tuple[int, float]] = ()


class Step(NamedTuple):
    """A formula with its rows. `copies` first bring together arguments that lie apart."""

    sector: FormulaSector
    arguments: tuple[Rows, ...]
    result: Rows
    copies: list[Sum]


def is_blanked(sector: Sector) -> bool:
    """Whether NaN is written over what it gives, which then needs rows of its own."""
    return bool(sector.domain) and sector.outside is Outside.NO_VALUE


class Layout:
    """A formula reads and writes consecutive rows, so formulas choose first.

    A value that a table only passes on shares the row of its source.
    """

    def __init__(self, sectors: Sequence[Sector], parameters: Iterable[str]) -> None:
        self.n_rows = FIRST_FREE_ROW
        self.placed: dict[str, int] = {}
        self.sources: dict[str, str] = {}
        self.blocks: dict[tuple[str, ...], int] = {}
        self.constants: dict[int, float] = {}
        formulas = [each for each in sectors if isinstance(each, FormulaSector)]
        tables = [each for each in sectors if isinstance(each, TableSector)]

        for table in tables:
            for name, row, base in zip(table.gives, table.matrix, table.base, strict=True):
                (used,) = row.nonzero()
                if len(used) == 1 and row[used[0]] == 1 and base == 0 and not is_blanked(table):
                    self.sources[name] = self.source(table.needs[used[0]])
        results = {each: self.gather(each.result, []) for each in formulas}
        self.steps: dict[Sector, Step] = {}
        for each in formulas:
            copies: list[Sum] = []
            arguments = tuple(self.gather(record, copies) for record in each.arguments)
            self.steps[each] = Step(each, arguments, results[each], copies)
        self.sums: dict[Sector, list[Sum]] = {table: self.sums_of(table) for table in tables}
        for name in parameters:
            self.place(name)

    def source(self, name: str) -> str:
        return self.sources.get(name, name)

    def row(self, name: str) -> int:
        return self.placed[self.source(name)]

    def place(self, name: str) -> int:
        if self.source(name) not in self.placed:
            self.placed[self.source(name)] = self.n_rows
            self.n_rows += 1
        return self.row(name)

    def gather(self, record: Record, copies: list[Sum]) -> Rows:
        """Consecutive rows with the record's values."""
        names = tuple(map(self.source, record.names))
        if record.kind and len(names) != len(record.kind._fields):
            raise ValueError(f"{record.kind.__name__} does not have a field for each of {names}")
        first = self.placed.get(names[0], -1) if names else self.n_rows
        if all(self.placed.get(name) == row for row, name in enumerate(names, first)):
            return Rows(record.kind, first)
        if names not in self.blocks:
            self.blocks[names] = self.n_rows
            for row, name in enumerate(names, self.n_rows):
                if self.placed.setdefault(name, row) != row:
                    copies.append(Sum(row, 0.0, [(self.placed[name], 1.0)]))
            self.n_rows += len(names)
        return Rows(record.kind, self.blocks[names])

    def sums_of(self, table: TableSector) -> list[Sum]:
        needed = [self.place(name) for name in table.needs]
        sums = []
        for name, row, base in zip(table.gives, table.matrix, table.base.tolist(), strict=True):
            if name in self.sources:
                continue
            terms = [(needed[k], float(row[k])) for k in row.nonzero()[0]]
            if terms or is_blanked(table):
                sums.append(Sum(self.place(name), base, terms))
            else:
                self.constants[self.place(name)] = base
        return sums
