"""What the comparisons share: their reference figures, and tables whose rows pass or fail."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ewfit.report.typesetting.rounding import round_to_error

ROOT = Path(__file__).parents[1]


def reference(name: str) -> dict[str, Any]:
    """The figures of ``reference/<name>.toml``."""
    path = ROOT / "validation" / "reference" / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def with_error(value: float, error: float) -> str:
    """Both to the error's second digit, which shows differences of a tenth of it."""
    two_digits = float(f"1e{f'{error:e}'.partition('e')[2]}")
    (shown, shown_error), exponent = round_to_error([value, error], two_digits)
    return f"({shown} ± {shown_error})e{exponent}" if exponent else f"{shown} ± {shown_error}"


class Row(NamedTuple):
    cells: Sequence[str]
    passed: bool


@dataclass(frozen=True)
class Comparison:
    """One table of the validation page."""

    columns: Sequence[str]
    rows: Sequence[Row]
    caption: str = ""

    @property
    def failures(self) -> list[str]:
        return [" | ".join(row.cells) for row in self.rows if not row.passed]

    def to_markdown(self) -> str:
        lines = [
            [*self.columns, "Check"],
            ["---"] * (len(self.columns) + 1),
            *([*row.cells, "ok" if row.passed else "**FAILS**"] for row in self.rows),
        ]
        table = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
        return f"{self.caption}\n\n{table}" if self.caption else table
