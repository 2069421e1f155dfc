"""The marks and warnings that the tables of analyses share."""

from collections.abc import Iterable
from typing import Protocol

from ewfit.report.typesetting.cells import Content, Marked

UNCONVERGED, LIMITED, OUTSIDE = "*", "†", "‡"
UNCONVERGED_NOTE = f"{UNCONVERGED} Not converged, so not to be trusted."
LIMITED_NOTE = f"{LIMITED} Depends on the range of a prior, which cuts this fit off."
FLAT_NOTE = f"{LIMITED} The data leave it free along a flat direction, so it depends on the prior."
OUTSIDE_NOTE = f"{OUTSIDE} Over 1 % of this fit lies outside the range of the formulas."


class Warned(Protocol):
    @property
    def warnings(self) -> Iterable[str]: ...


def marked(cell: Content, marks: str) -> Content:
    return Marked(cell, marks) if marks else cell


def warning_notes(found: Warned) -> list[str]:
    """As sentences. A warning may start with a file's name, whose case must stay."""
    return [f"Warning: {text}." for text in found.warnings]


def unconverged_notes(flags: Iterable[bool]) -> list[str]:
    warning = f"{UNCONVERGED} This fit has not converged; run the config again with more draws."
    return [] if all(flags) else [warning]
