"""How the shifts of several scenarios combine.

Departures from the Standard Model add, and Higgs coupling modifiers multiply. An effective loop
coupling of any scenario replaces that loop.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ewfit.compiled.formula import formula
from ewfit.physics.effects.shifts import RESOLVED, SHIFTS, Shifts
from ewfit.physics.sector import FormulaSector, Record, Sector, TableSector


class Modifiers(NamedTuple):
    """The fields of `Shifts` that do not add."""

    kW: float
    kZ: float
    kt: float
    kb: float
    kc: float
    ks: float
    ktau: float
    kmu: float
    kg: float
    kgam: float
    kZgam: float
    dkt_loop: float


@formula
def effective(a: float, b: float) -> float:
    return b if a == RESOLVED else a if b == RESOLVED else a * b


@formula
def multiplied(a: Modifiers, b: Modifiers) -> Modifiers:
    top_loop = (a.kt + a.dkt_loop) * (b.kt + b.dkt_loop) - a.kt * b.kt
    # fmt: off
    return Modifiers(
        a.kW * b.kW, a.kZ * b.kZ, a.kt * b.kt, a.kb * b.kb, a.kc * b.kc, a.ks * b.ks,
        a.ktau * b.ktau, a.kmu * b.kmu,
        effective(a.kg, b.kg), effective(a.kgam, b.kgam), effective(a.kZgam, b.kZgam), top_loop,
    )
    # fmt: on


def added(records: Sequence[Record], total: Record) -> Sector:
    """Gives those fields of `total` that add."""
    terms, base = {}, {}
    for k, (name, standard) in enumerate(zip(total.names, Shifts(), strict=True)):
        if Shifts._fields[k] not in Modifiers._fields:
            terms[name] = {record.names[k]: 1.0 for record in records}
            base[name] = (1 - len(records)) * standard
    return TableSector.of(terms, base)


def combining(records: Sequence[Record]) -> Iterator[Sector]:
    """The sectors that give `SHIFTS` from two or more records of shifts."""
    yield added(records, SHIFTS)
    total, *others = (Record(Modifiers, record.named(Modifiers._fields)) for record in records)
    for k, more in enumerate(others, 1):
        product = Record.of(Modifiers, "shifts." if k == len(others) else f"product{k}.")
        yield FormulaSector(multiplied, (total, more), product)
        total = product
