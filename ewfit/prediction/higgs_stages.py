"""The stages that compute Higgs observables."""

import functools
from collections.abc import Iterable

from ewfit.arrays import Floats, Integers
from ewfit.compiled.pipeline import Stage, stage
from ewfit.compiled.records import Rows, formula_stage
from ewfit.physics.higgs.decays import Decays, decays
from ewfit.physics.higgs.names import ENERGIES, Rate, parse_rate
from ewfit.physics.higgs.production import PARTS, Production, production_at, signal_strength

# The rows that the formulas' results take, whichever of them a fit needs.
HIGGS_ROWS = len(Decays._fields) + len(ENERGIES) * len(Production._fields)


@stage
def add_rows(table: Floats, n: int, sums: Integers, _: Floats) -> None:
    """For each (first, second, target), add two rows."""
    for k in range(len(sums)):
        first, second, target = table[sums[k, 0]], table[sums[k, 1]], table[sums[k, 2]]
        for lane in range(n):
            target[lane] = first[lane] + second[lane]


@stage
def signal_strengths(table: Floats, n: int, rows: Integers, _: Floats) -> None:
    """Each line of `rows` has those of the arguments of `signal_strength`, then the target."""
    for k in range(len(rows)):
        standard, scaled, linear = table[rows[k, 0]], table[rows[k, 1]], table[rows[k, 2]]
        decay_ratio, decay_linear, target = table[rows[k, 3]], table[rows[k, 4]], table[rows[k, 5]]
        for lane in range(n):
            target[lane] = signal_strength(
                standard[lane], scaled[lane], linear[lane], decay_ratio[lane], decay_linear[lane]
            )


class HiggsStages:
    """Fills `rows`, for the named observables.

    It uses `HIGGS_ROWS` rows from `first_row`, which must not depend on the config, and as many as
    it needs from `free_row`, up to `end`.
    """

    def __init__(
        self, names: Iterable[str], inputs: Rows, shifts: Rows, first_row: int, free_row: int
    ) -> None:
        self.arguments = (inputs, shifts)
        self.decays = Rows(Decays, first_row)
        self.production: dict[float, Rows] = {}
        self.sums: dict[tuple[int, int], int] = {}
        self.strengths: list[list[int]] = []
        self.end = free_row
        self.rows = {name: self.place(name) for name in names}

    def stages(self) -> list[Stage]:
        formulas = [(production_at(sqrt_s), rows) for sqrt_s, rows in self.production.items()]
        stages = [formula_stage(decays, self.arguments, self.decays)]
        stages += [formula_stage(function, self.arguments, rows) for function, rows in formulas]
        if self.sums:
            stages.append(add_rows([(*terms, target) for terms, target in self.sums.items()]))
        if self.strengths:
            stages.append(signal_strengths(self.strengths))
        return stages

    def place(self, name: str) -> int:
        decay_rows, rate = self.decays.by_name(), parse_rate(name)
        if rate is None:
            return decay_rows[name]
        if not rate.channels:
            return self.sum_row(self.summed(rate, "scaled"), self.summed(rate, "linear"))
        arguments = [self.summed(rate, part) for part in PARTS]
        arguments += [decay_rows[f"ratio_{rate.decay}"], decay_rows[f"linear_{rate.decay}"]]
        self.strengths.append([*arguments, self.new_row()])
        return self.strengths[-1][-1]

    def summed(self, rate: Rate, part: str) -> int:
        """The row of one part of the cross section, summed over the rate's production modes."""
        first = self.decays.end + ENERGIES.index(rate.sqrt_s) * len(Production._fields)
        rows = self.production.setdefault(rate.sqrt_s, Rows(Production, first)).by_name()
        return functools.reduce(self.sum_row, [rows[f"{part}_{mode}"] for mode in rate.modes])

    def sum_row(self, first: int, second: int) -> int:
        if (first, second) not in self.sums:
            self.sums[first, second] = self.new_row()
        return self.sums[first, second]

    def new_row(self) -> int:
        self.end += 1
        return self.end - 1
