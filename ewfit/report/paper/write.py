"""Makes a report's items, and writes its folder."""

import hashlib
import os
from collections.abc import Callable, Sequence
from importlib import resources
from pathlib import Path

import jinja2
import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from ewfit.analyses.calibrate.result import Calibration, is_calibration
from ewfit.errors import InputError, warn
from ewfit.fit.parallel.executors import local_processes, this_process
from ewfit.fit.result import Result
from ewfit.report.figures.labels import Results, labelled, unconverged
from ewfit.report.figures.style import COLUMN, figure_of, fix_layout, save_figure
from ewfit.report.files import staged
from ewfit.report.paper.contents import plan_chapters
from ewfit.report.paper.document import main_tex
from ewfit.report.paper.items import (
    Chapter,
    PlannedFigure,
    PlannedTable,
    Report,
    WrittenFigure,
    WrittenTable,
)
from ewfit.report.table import Table
from ewfit.stats.chains import available_cores
from ewfit.version import __version__

DEFAULT_TITLE = "Global electroweak fit"
PREVIEW_DPI = 200
# Each file ends with a comment that holds its checksum, by which an edit is noticed.
SIGNATURES = {"main.tex": "% ewfit report {}\n", "index.html": "<!-- ewfit report {} -->\n"}


def write_report(
    results: Results,
    folder: str | os.PathLike[str],
    *,
    title: str = DEFAULT_TITLE,
    force: bool = False,
    progress: Callable[[float], None] | None = None,
) -> Report:
    """Write the tables and figures that suit the results, with ``main.tex`` and ``index.html``.

    Files of `calibrate` may be among the results, and add their error rates.
    The folder changes only once everything is ready. A ``main.tex`` or ``index.html`` that someone
    has written or edited is replaced only with `force`.
    """
    folder, (fits, calibrations) = Path(folder).expanduser(), _opened(results)
    chapters = plan_chapters(fits, calibrations)
    planned = [(chapter, item) for chapter in chapters for item in chapter.planned]
    # At the previews' resolution, the text that the layout measures need not be set again.
    resolution = plt.rc_context({"figure.dpi": PREVIEW_DPI})
    # Rendering is nearly half of the work, and goes on beside the refits if there is a core for it.
    renderer = local_processes(1) if available_cores() > 1 else this_process()
    with staged(folder) as scratch, renderer as executor, plt.ioff(), resolution:
        if not force:
            _refuse_edited(folder)
        rendering = []
        for done, (chapter, item) in enumerate(planned, 1):
            if figure := _write_item(scratch, chapter, item):
                stem = scratch / chapter.figures[-1].stem
                rendering.append(executor.submit(_render, figure, stem))
            if progress:
                progress(done / len(planned))
        for each in rendering:
            each.result()
        for chapter in chapters:
            for path, text in chapter.downloads.items():
                _write_text(scratch / path, text)
        for name, text in (
            ("main.tex", main_tex(title, chapters)),
            ("index.html", _page(title, chapters)),
        ):
            _write_text(scratch / name, _signed(name, text))
    return Report(
        folder / "index.html",
        folder / "main.tex",
        tuple(folder / f"{item.stem}.tex" for chapter in chapters for item in chapter.tables),
        tuple(folder / f"{item.stem}.pdf" for chapter in chapters for item in chapter.figures),
        tuple(f"{chapter.slug}: {text}" for chapter in chapters for text in chapter.warnings),
        not unconverged(fits),
    )


def _opened(results: Results) -> tuple[dict[str, Result], dict[Path, Calibration]]:
    calibrations = {}
    if isinstance(results, list | tuple):
        files = [Path(each) for each in results if not isinstance(each, Result)]
        calibrations = {path: Calibration.open(path) for path in files if is_calibration(path)}
        results = [r for r in results if isinstance(r, Result) or Path(r) not in calibrations]
    fits = labelled(results)
    for result in fits.values():
        result.warn_if_not_converged()
    return fits, calibrations


def _write_item(
    scratch: Path, chapter: Chapter, item: PlannedTable | PlannedFigure
) -> Figure | None:
    """Add an item to its chapter. A table is written, and a figure is returned to be rendered."""
    name = f"{chapter.slug}-{item.name}"
    try:
        made = item.make()
    except InputError as error:
        # A plug-in that is no longer there stops the refits, but not the rest.
        chapter.warnings.append(f"{name} is left out: {error}")
        warn(chapter.warnings[-1])
        return None
    if isinstance(made, Table):
        _write_text(scratch / f"tables/{name}.tex", made.to_latex())
        _write_text(scratch / f"tables/{name}.csv", made.to_csv())
        chapter.tables.append(WrittenTable(f"tables/{name}", made, item.command))
    elif isinstance(item, PlannedFigure):
        figure = figure_of(made)
        plt.close(figure)
        is_wide = figure.get_figwidth() > COLUMN
        chapter.figures.append(
            WrittenFigure(f"figures/{name}", item.caption, item.command, is_wide)
        )
        return figure
    return None


def _render(figure: Figure, stem: Path) -> None:
    fix_layout(figure)
    save_figure(figure, f"{stem}.png", PREVIEW_DPI)
    save_figure(figure, f"{stem}.pdf")


def _page(title: str, chapters: Sequence[Chapter]) -> str:
    source = (resources.files(__package__) / "index.html").read_text(encoding="utf-8")
    options = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    return options.from_string(source).render(title=title, chapters=chapters, version=__version__)


def _write_text(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8", errors="replace")


def _signed(name: str, text: str) -> str:
    digest = hashlib.sha256("".join(text.split()).encode(errors="replace")).hexdigest()
    return text + SIGNATURES[name].format(digest[:16])


def _refuse_edited(folder: Path) -> None:
    for name in SIGNATURES:
        if (path := folder / name).is_file():
            text = path.read_text(encoding="utf-8", errors="replace")
            if text != _signed(name, "".join(text.splitlines(keepends=True)[:-1])):
                raise InputError(
                    f"{str(path)!r} has been written or edited by someone; "
                    "choose another folder, or replace it with --force"
                )
