"""Ranges of a scenario's parameter in which its formulas fail."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ewfit.compiled.formula import formula
from ewfit.physics.sector import FormulaSector, Outside, Record, Sector, TableSector

# An effect that is positive where a scenario has no prediction for LEP 2.
LEP2_GAP = "lep2.gap"


class Gap(NamedTuple):
    """There is no prediction between `low` and `high`: for anything, or with `lep2`, for LEP 2."""

    parameter: str
    low: float
    high: float
    reason: str
    lep2: bool = False

    def covers(self, value: float) -> bool:
        return self.low < value < self.high

    @property
    def words(self) -> str:
        """The range, as in "M from 100 to 300"."""
        if self.low == -math.inf:
            return f"{self.parameter} below {self.high:g}"
        if self.high == math.inf:
            return f"{self.parameter} above {self.low:g}"
        return f"{self.parameter} from {self.low:g} to {self.high:g}"

    @property
    def explanation(self) -> str:
        return f"no prediction for {'LEP 2 with ' * self.lep2}{self.words}: {self.reason}"


def light_in_loops(*masses: str) -> list[Gap]:
    """S and T stand for a loop only well below its threshold. 200 GeV is about twice LEP 2's."""
    reason = "S and T describe a loop only if its particles are well above the beam energy"
    return [Gap(mass, -math.inf, 200.0, reason, lep2=True) for mass in masses]


class Range(NamedTuple):
    value: float
    low: float
    high: float


@formula
def inside(x: Range) -> float:
    return 1.0 if (x.low < x.value) & (x.value < x.high) else 0.0


def gap_sectors(model: str, gaps: Sequence[Gap], prefix: str) -> Iterator[Sector]:
    """They rule out the points in a gap, or give the effect `LEP2_GAP`."""
    for k, gap in enumerate(gaps):
        flag, low, high = (f"{prefix}gap{k}.{each}" for each in ("inside", "low", "high"))
        yield TableSector.of({}, {low: gap.low, high: gap.high})
        refusal = f"model {model} has {gap.explanation}"
        yield FormulaSector(
            inside,
            (Record(Range, (gap.parameter, low, high)),),
            Record.number(flag),
            domain={} if gap.lep2 else {flag: (0.0, 0.0)},
            outside=Outside.NO_VALUE if gap.lep2 else Outside.NO_LIKELIHOOD,
            refusal=lambda _name, _value, text=refusal: text,  # type: ignore[misc]
        )
    if flags := {f"{prefix}gap{k}.inside": 1.0 for k, gap in enumerate(gaps) if gap.lep2}:
        yield TableSector.of({prefix + LEP2_GAP: flags})
