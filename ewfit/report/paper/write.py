"""Makes a report's items, and writes its folder."""

import dataclasses
import functools
import os
from collections.abc import Callable, Mapping, Sequence
from importlib import resources
from pathlib import Path

import jinja2
import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from ewfit.analyses.calibrate.result import Calibration, is_calibration
from ewfit.errors import InputError, PluginNotNamed, collected_warnings, warn
from ewfit.files.kinds import FIGURE_NUMBERS
from ewfit.files.privacy import without_folders
from ewfit.files.writing import protecting_inputs
from ewfit.fit.parallel.executors import local_processes, this_process
from ewfit.fit.result import Result
from ewfit.report.drawing.appearance import AXES, Appearance, appearance, appearing
from ewfit.report.drawing.labels import unconverged
from ewfit.report.drawing.numbers import numbers_csv
from ewfit.report.drawing.palette import described
from ewfit.report.drawing.remarks import remarks_of
from ewfit.report.drawing.style import figure_of
from ewfit.report.labelled import Results, labelled
from ewfit.report.paper.contents import plan_chapters
from ewfit.report.paper.document import main_tex
from ewfit.report.paper.folder import BIBLIOGRAPHY, DOCUMENT, PAGE, check_folder, replace_report
from ewfit.report.paper.items import (
    Chapter,
    LeftOut,
    PlannedFigure,
    PlannedTable,
    Report,
    WrittenFigure,
    WrittenTable,
)
from ewfit.report.paper.rendering import PREVIEW_DPI, prepare_worker, render
from ewfit.report.typesetting.references import bibliography
from ewfit.report.typesetting.table import Table
from ewfit.stats.chains import available_cores
from ewfit.version import __version__

DEFAULT_TITLE = "Global electroweak fit"
# Of each result, which is 40 MB.
REMEMBERED_DRAWS = 5_000_000


@protecting_inputs()
def write_report(
    results: Results,
    folder: str | os.PathLike[str],
    *,
    title: str = DEFAULT_TITLE,
    force: bool = False,
    appearance: Appearance | None = None,
    progress: Callable[[float], None] | None = None,
) -> Report:
    """Write the tables and figures that suit the results, with ``main.tex`` and ``index.html``.

    The tables cite ``references.bib``.
    Files of `calibrate` may be among the results, and add their error rates.
    The folder changes only once everything is ready. A file that someone has written or edited is
    replaced only with `force`, and is then kept in ``edited/``.
    """
    folder, (fits, calibrations) = Path(folder).expanduser(), _opened(results)
    check_folder(folder, force)
    chapters = plan_chapters(fits, calibrations)
    chosen = dataclasses.replace(appearance or Appearance(), series=described(fits))
    if {*chosen.ranges, *chosen.axis_labels} & {*AXES}:
        raise InputError("a report has many axes; name a quantity in place of x or y")
    with appearing(chosen):
        files = _figure_files(chapters, progress)
    chosen.refuse_unused()
    texts = {path: text for chapter in chapters for path, text in chapter.downloads.items()}
    for item in (item for chapter in chapters for item in chapter.tables):
        texts |= {
            f"{item.stem}.tex": item.table.to_latex(),
            f"{item.stem}.csv": item.table.to_csv(),
        }
    texts |= {DOCUMENT: main_tex(title, chapters), PAGE: _page(title, chapters)}
    cited = (paper for each in chapters for item in each.tables for paper in item.table.papers)
    texts[BIBLIOGRAPHY] = bibliography(cited)
    files |= {name: text.encode(errors="replace") for name, text in texts.items()}
    replace_report(folder, files, force)
    return Report(
        folder / PAGE,
        folder / DOCUMENT,
        tuple(folder / f"{item.stem}.tex" for chapter in chapters for item in chapter.tables),
        tuple(folder / f"{item.stem}.pdf" for chapter in chapters for item in chapter.figures),
        tuple(f"{chapter.slug}: {text}" for chapter in chapters for text in chapter.all_warnings()),
        not unconverged(fits) and all(chapter.converged for chapter in chapters),
        tuple(f"{chapter.slug}: {item}" for chapter in chapters for item in chapter.left_out),
    )


def _figure_files(
    chapters: Sequence[Chapter], progress: Callable[[float], None] | None
) -> dict[str, bytes]:
    """Make every item, and give the figures' files by their paths within the report."""
    planned = [
        (chapter, item)
        for chapter in chapters
        for item in chapter.planned
        if not isinstance(item, LeftOut)
    ]
    # At the previews' resolution, the text that the layout measures need not be set again.
    resolution = plt.rc_context({"figure.dpi": PREVIEW_DPI})
    # Rendering is nearly half of the work, and goes on beside the refits if there is a core for it.
    has_worker = available_cores() > 1
    renderer = local_processes(1) if has_worker else this_process()
    steps = len(planned) + sum(isinstance(item, PlannedFigure) for _, item in planned)
    progress = progress or (lambda share: None)
    with renderer as executor, plt.ioff(), resolution:
        if has_worker:
            executor.submit(prepare_worker)
        rendering, files = [], {}
        for done, (chapter, item) in enumerate(planned, 1):
            if figure := _add_item(chapter, item):
                stem, numbers = chapter.figures[-1].stem, numbers_csv(figure)
                files[f"{stem}.numbers.csv"] = FIGURE_NUMBERS.signed(
                    numbers.encode(errors="replace")
                )
                rendering.append((executor.submit(render, figure, stem), figure, stem))
            progress((done + sum(each.done() for each, _, _ in rendering)) / steps)
        # This process now helps, from the other end of the queue.
        for future, figure, stem in reversed(rendering):
            files |= render(figure, stem) if future.cancel() else future.result()
            progress(1 - sum(not each.done() for each, _, _ in rendering) / steps)
    return dict(sorted(files.items()))


def _opened(results: Results) -> tuple[dict[str, Result], dict[Path, Calibration]]:
    calibrations = {}
    if isinstance(results, Mapping):
        named = {k: Path(each) for k, each in results.items() if not isinstance(each, Result)}
        calibrations = {p: Calibration.open(p) for p in named.values() if is_calibration(p)}
        results = {k: each for k, each in results.items() if named.get(k) not in calibrations}
    elif isinstance(results, list | tuple):
        files = [Path(each) for each in results if not isinstance(each, Result)]
        calibrations = {path: Calibration.open(path) for path in files if is_calibration(path)}
        results = [r for r in results if isinstance(r, Result) or Path(r) not in calibrations]
    fits = labelled(results)
    for result in fits.values():
        result.warn_if_not_converged()
    return {label: _remembering(fit) for label, fit in fits.items()}, calibrations


def _remembering(result: Result) -> Result:
    """The items ask for the same draws hundreds of times."""
    lengths = result.problem.lengths
    read = functools.lru_cache(REMEMBERED_DRAWS // (lengths.chains * lengths.draws))(result.read)
    return dataclasses.replace(
        result,
        read=lambda group, name: read(group, name).copy(),
        summarise=lambda _: result.summary,
    )


def _add_item(chapter: Chapter, item: PlannedTable | PlannedFigure) -> Figure | None:
    """Add an item to its chapter. A figure is returned, to be rendered."""
    name = f"{chapter.slug}-{item.name}"
    try:
        with collected_warnings() as on_the_way:
            made = item.make()
    except InputError as error:
        if isinstance(error, PluginNotNamed) and error.file:
            raise  # naming it gives the whole report
        # A plug-in that is no longer there stops the refits, but not the rest.
        warn(f"{name} is left out: {error}")
        chapter.warnings.append(f"{name} is left out: {without_folders(str(error))}")
        chapter.converged &= not item.needs_model
        return None
    for message in on_the_way:
        warn(message)
    if isinstance(item, PlannedTable):
        assert isinstance(made, Table)
        # A table of sources cites them in its rows.
        sources = {} if item.name == "inputs" else {**chapter.sources, **made.sources}
        warnings = _joined(made.warnings, on_the_way)
        table = dataclasses.replace(made, warnings=warnings, sources=sources)
        chapter.tables.append(WrittenTable(f"tables/{name}", table, item.command))
        chapter.converged &= item.converged()
        return None
    figure = figure_of(made)
    plt.close(figure)
    remarks, width = remarks_of(figure), figure.get_figwidth()
    is_wide = width > appearance().column
    warnings = _joined(remarks.warnings, on_the_way)
    chapter.figures.append(
        WrittenFigure(f"figures/{name}", item.caption, item.command, width, is_wide, warnings)
    )
    chapter.converged &= remarks.converged
    return figure


def _joined(own: Sequence[str], further: Sequence[str]) -> tuple[str, ...]:
    """An item's own warnings, and those issued while it was made that it does not hold."""
    held = " ".join(own).lower()
    new = (text for text in further if text.lower() not in held)
    return tuple(dict.fromkeys(map(without_folders, (*own, *new))))


def _page(title: str, chapters: Sequence[Chapter]) -> str:
    source = (resources.files(__package__) / "index.html").read_text(encoding="utf-8")
    options = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    return options.from_string(source).render(title=title, chapters=chapters, version=__version__)
