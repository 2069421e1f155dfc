"""Tables of indirect determinations and pulls."""

from collections.abc import Callable

from ewfit.analyses.indirect.result import Determination, Indirect, IndirectEntry
from ewfit.report.tables.grouping import grouped
from ewfit.report.tables.marks import (
    LIMITED,
    LIMITED_NOTE,
    OUTSIDE,
    OUTSIDE_NOTE,
    UNCONVERGED,
    UNCONVERGED_NOTE,
    marked,
    warning_notes,
)
from ewfit.report.typesetting.cells import Content, Label, Listed, Number, WithError
from ewfit.report.typesetting.rounding import matching_place
from ewfit.report.typesetting.table import Section, Table

Column = Callable[[IndirectEntry], Determination | None]


def footnote_marks(found: Determination) -> str:
    marks = UNCONVERGED * (not found.converged) + LIMITED * found.prior_limited
    return marks + OUTSIDE * bool(found.outside_range)


def notes_on(marks: str) -> list[str]:
    notes = {UNCONVERGED: UNCONVERGED_NOTE, LIMITED: LIMITED_NOTE, OUTSIDE: OUTSIDE_NOTE}
    return [note for mark, note in notes.items() if mark in marks]


def estimate(found: Determination | None, beside: int | None = None) -> Content:
    if found is None:
        return None
    place = matching_place(found.sd, beside)
    return marked(
        WithError(found.mean, found.sd, None, found.mc_error, place), footnote_marks(found)
    )


def measurement_table(
    found: Indirect,
    name: str,
    title: str,
    columns: dict[str, Column],
    notes: list[str],
    with_pull: bool,
) -> Table:
    """A row for each measurement, with a column for each of some fits."""
    rows: list[list[Content] | Section] = []
    inputs = [entry for entry in found.indirect.values() if entry.is_input]
    others = (entry for entry in found.indirect.values() if not entry.is_input)
    groups = grouped("Observables", others, lambda entry: entry.quantity.name)
    for heading, entries in [("Inputs", inputs), *groups]:
        rows += [Section(heading)] if entries else []
        for entry in entries:
            pulled = entry if found.pull_convention == "indirect" else entry.fit
            errors = entry.error_up, entry.error_down
            measured = WithError.measured(entry.value, *errors, entry.last_place)
            beside = None if entry.bound else measured.place
            rows.append(
                [
                    Label.of(entry.quantity, tag=entry.label),
                    entry.bound or measured,
                    *(estimate(column(entry), beside) for column in columns.values()),
                    *[marked(Number(entry.pull, "+.1f"), footnote_marks(pulled))] * with_pull,
                ]
            )
    entries = list(found.indirect.values())
    shown = [each for entry in entries for column in columns.values() if (each := column(entry))]
    notes = notes + notes_on("".join(map(footnote_marks, shown)))
    # CSV has no notes, so the heading names the convention too.
    pull = f"Pull ({found.pull_convention})"
    headings = ["Quantity", "Measurement", *columns, *[pull] * with_pull]
    warnings = warning_notes(found)
    return Table(name, f"{title}: {found.title or found.name}", headings, rows, notes, warnings)


def indirect_table(found: Indirect) -> Table:
    """The main table of a paper: measurement, fit, indirect determination and pull."""
    block = " or, unless it is an input, the rest of its correlated block" * found.by_block
    notes = [
        f"Indirect: the fit without this measurement{block}.",
        f"Pull = {found.pull_definition}.",
    ]
    entries = found.indirect.values()
    if found.pull_convention == "indirect" and any(entry.given for entry in entries):
        notes.append(
            "A correlated measurement's pull is given the rest of its block, in the refit."
        )
    if any(entry.bound for entry in entries):
        notes.append("A limit is pulled as a Gaussian around zero, and a window as one of its sd.")
    inputs = (entry for entry in found.indirect.values() if entry.is_input)
    if any(len(entry.left_out) > 1 for entry in inputs):
        notes.append("The Higgs rates are left out with mH, as they presuppose its value.")
    columns: dict[str, Column]
    columns = {"Fit": lambda entry: entry.fit, "Indirect": lambda entry: entry}
    return measurement_table(found, "indirect", "Indirect determinations", columns, notes, True)


def full_table(found: Indirect) -> Table:
    """The fit without any measurement of an input, and the fit with those alone."""
    notes = [
        "Full indirect: the fit without any direct measurement of an input.",
        "Full prediction: the fit with only those measurements.",
    ]
    columns: dict[str, Column] = {
        "Full indirect": lambda entry: entry.full_indirect,
        "Full prediction": lambda entry: entry.full_prediction,
    }
    return measurement_table(
        found, "full", "Full indirect fit and prediction", columns, notes, False
    )


def block_labels(entries: list[IndirectEntry]) -> list[Label]:
    """With their own labels only where the quantity does not tell them apart."""
    names = [entry.quantity.name for entry in entries]
    return [
        Label(name, entry.quantity.tex, tag=entry.label * (names.count(name) > 1))
        for name, entry in zip(names, entries, strict=True)
    ]


def block_table(found: Indirect) -> Table:
    """The joint pull of each correlated block."""
    rows: list[list[Content]] = []
    marks = []
    for block in found.blocks:
        entries = [found.indirect[name] for name in block.measurements]
        marks.append(UNCONVERGED * (not block.converged) + OUTSIDE * bool(block.outside_range))
        rows.append(
            [
                Listed(block_labels(entries), 7 if len(entries) <= 7 else 2),
                Number(block.chi2, ".1f"),
                block.dof,
                Number(block.p_value, "#.2g"),
                marked(Number(block.pull, ".1f"), marks[-1]),
            ]
        )
    return Table(
        "blocks",
        f"Joint pulls of correlated blocks: {found.title or found.name}",
        ["Block", Label("chi2", r"\chi^2"), "dof", "p-value", "Pull"],
        rows,
        [
            "Each block against the fit without it, with the sum of both covariances.",
            "Pull: the p-value as a two-sided number of standard deviations.",
            *notes_on("".join(marks)),
        ],
        warning_notes(found),
    )
