"""How a table or a figure is entered in a report, with the command that makes it alone."""

import re
import shlex
from collections.abc import Callable, Mapping
from typing import Any

from ewfit.files.privacy import shown_path
from ewfit.fit.result import Result
from ewfit.report.paper.captions import CAPTIONS
from ewfit.report.paper.items import Caption, PlannedFigure, PlannedTable
from ewfit.report.typesetting.table import Table

Fits = Mapping[str, Result]
REFITTED_FIGURES = (
    *("pulls", "measurements", "mw-mt", "mw-sin2", "posterior"),
    *("average", "blue-band", "st", "smeft", "wy", "impacts"),
)


def command_for(words: str, fits: Fits, options: str = "") -> str:
    files = (shown_path(fit.path or f"{fit.problem.name}.h5") for fit in fits.values())
    return " ".join(["ewfit", words, *map(shlex.quote, files), options]).strip()


def planned_figure(kind: str, fits: Fits, make: Callable[[], Any], *names: str) -> PlannedFigure:
    options = f"-q {','.join(names)}" if names else ""
    command = command_for(f"plot {kind}", fits, options)
    name = "-".join([kind, *(re.sub(r"\W", "_", name, flags=re.ASCII) for name in names)])
    conventions = dict.fromkeys(fit.summary.conventions_text for fit in fits.values())
    caption = Caption(CAPTIONS[kind], " ".join(conventions).strip() * (len(conventions) == 1))
    return PlannedFigure(name, make, command, caption, kind in REFITTED_FIGURES)


def analysis_table(
    name: str,
    table_of: Callable[[Any], Table],
    found: Callable[[], Any],
    command: str,
    needs_model: bool = True,
) -> PlannedTable:
    """`found` runs the analysis, once."""
    return PlannedTable(
        name, lambda: table_of(found()), command, lambda: found().converged, needs_model
    )
