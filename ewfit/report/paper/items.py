"""The parts of a report."""

import html
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ewfit.report.typesetting.escaping import latex_text
from ewfit.report.typesetting.references import Paper
from ewfit.report.typesetting.symbols import tex_html
from ewfit.report.typesetting.table import Table
from ewfit.serialise import jsonable


@dataclass(frozen=True)
class Caption:
    """Words with ``$mathematics$``. They are the program's own, and hold no user's text."""

    source: str
    conventions: str = ""
    """Plain words that follow, such as the scale of Wilson coefficients."""

    def _written(self, words: Callable[[str], str], mathematics: Callable[[str], str]) -> str:
        pieces = self.source.split("$")
        text = "".join((mathematics if i % 2 else words)(piece) for i, piece in enumerate(pieces))
        return f"{text} {words(self.conventions)}".rstrip()

    def latex(self) -> str:
        return self._written(latex_text, "${}$".format)

    def html(self) -> str:
        return self._written(html.escape, lambda tex: tex_html(tex) or html.escape(tex))

    def text(self) -> str:
        return html.unescape(re.sub("<[^>]*>", "", self.html()))


@dataclass(frozen=True)
class PlannedTable:
    """`command` makes the same item alone."""

    name: str
    make: Callable[[], Table]
    command: str = ""
    converged: Callable[[], bool] = lambda: True
    """Whether the fits behind it have, once it is made."""
    needs_model: bool = False
    """It rests on refits, so to leave it out is a failure."""

    @classmethod
    def of(cls, table: Table, command: str = "") -> "PlannedTable":
        return cls(table.name, lambda: table, command)


@dataclass(frozen=True)
class PlannedFigure:
    name: str
    make: Callable[[], Any]
    """Gives axes, or an array of them."""
    command: str
    caption: Caption
    needs_model: bool = False


@dataclass(frozen=True)
class LeftOut:
    """An item that does not suit a fit."""

    name: str
    reason: str

    def __str__(self) -> str:
        return f"{self.name}, as {self.reason}"


Item = PlannedTable | PlannedFigure | LeftOut


@dataclass(frozen=True)
class WrittenTable:
    """`stem` is the path of its files within the report, less the suffix."""

    stem: str
    table: Table
    command: str


@dataclass(frozen=True)
class WrittenFigure:
    stem: str
    caption: Caption
    command: str
    width: float
    """In inches."""
    is_wide: bool
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Report:
    """What `write_report` wrote. Each table is also there as CSV, and each figure as PNG.

    A figure's numbers are beside it, in ``NAME.numbers.csv``.
    """

    page: Path
    document: Path
    tables: tuple[Path, ...]
    figures: tuple[Path, ...]
    warnings: tuple[str, ...]
    converged: bool
    """Every result and refit has. An item whose refit failed is marked, or named as left out."""
    left_out: tuple[str, ...] = ()
    """The items that do not suit a fit, with the reasons. Those that failed are in `warnings`."""

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return jsonable(self)


@dataclass
class Chapter:
    """The items of one result, or those that span all of them."""

    slug: str
    title: str
    planned: list[Item]
    warnings: list[str] = field(default_factory=list)
    config: str = ""
    """The text of the config that gives the result again."""
    command: str = ""
    downloads: dict[str, str] = field(default_factory=dict)
    """The content of further files, by their paths within the report."""
    tables: list[WrittenTable] = field(default_factory=list)
    figures: list[WrittenFigure] = field(default_factory=list)
    converged: bool = True
    """Every refit behind its items could be made, and has converged."""

    sources: Mapping[str, Sequence[Paper]] = field(default_factory=dict)
    """What its tables cite."""

    @property
    def left_out(self) -> list[LeftOut]:
        return [item for item in self.planned if isinstance(item, LeftOut)]

    def all_warnings(self) -> list[str]:
        """Its own, then those that stand beside one of its items."""
        of_tables = (text for item in self.tables for text in item.table.warnings)
        of_figures = (text for item in self.figures for text in item.warnings)
        return list(dict.fromkeys([*self.warnings, *of_tables, *of_figures]))
