"""Several fits in one table, such as before and after a new measurement."""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

from ewfit.fit.result import Result
from ewfit.fit.summary.values import MeasurementSummary, Summary
from ewfit.inputs.datafiles.rows import split_name
from ewfit.report.labelled import Results, labelled, short_name
from ewfit.report.tables import sampled_cells
from ewfit.report.tables.grouping import grouped
from ewfit.report.tables.summary import (
    fit_warning_notes,
    main_parameters,
    mark_notes,
    marked_posterior,
    prior_notes,
    quantity_label,
    shape_notes,
)
from ewfit.report.typesetting.cells import Content, Label, Marked, Number, Rounded, WithError
from ewfit.report.typesetting.table import Section, Table

# A longer title would make its column too wide, so the file's name stands in for it.
LONGEST_HEADING = 28


def side_by_side(results: Results) -> Table:
    """The posteriors of several fits, a column each, beside the measurements that each used."""
    fits = _with_headings(labelled(results))
    summaries = {label: fit.summary for label, fit in fits.items()}
    first, *others = (fit.problem.data for fit in fits.values())
    share_data = not any(map(first.differences, others))

    # Two models may each have an M, which is then two quantities.
    parameters = {
        quantity_label(s, n): None for s in summaries.values() for n in main_parameters(s)
    }
    observables = {
        label: None
        for summary in summaries.values()
        for name in summary.quantities
        if name not in summary.parameters
        and (label := quantity_label(summary, name)) not in parameters
    }
    groups = grouped("Observables", observables, lambda label: label.name)
    rows: list[list[Content] | Section] = []
    for heading, labels in [("Parameters", list(parameters)), *groups]:
        rows += [Section(heading)] * bool(labels)
        rows += [row for label in labels for row in _rows(label, summaries, share_data)]
    blank: list[Content] = [None] * (2 - share_data)
    rows.append(Section("Quality"))
    rows += [[name, *blank, *cells] for name, *cells in _quality(summaries, share_data)]

    notes = [note for s in summaries.values() for note in mark_notes(s, s.quantities)]
    notes = list(dict.fromkeys(notes)) + _each_or_all({k: _notes(s) for k, s in summaries.items()})
    notes += [f"{k}: {s.title}." for k, s in summaries.items() if s.title not in ("", k)]
    if not share_data:
        notes.append("The fits differ in their data, so their evidences cannot be compared.")
    warnings = [f"{k}: {text}" for k, s in summaries.items() for text in fit_warning_notes(s)]
    columns = ["Quantity", "Measurement", *["Used by"] * (not share_data), *fits]
    return Table("side-by-side", "The fits side by side", columns, rows, notes, warnings)


def side_by_side_json(fits: Mapping[str, Result]) -> dict[str, Any]:
    """Each fit's own summary, under its label."""
    summaries = {label: fit.summary for label, fit in _with_headings(fits).items()}
    return {
        "fits": {label: summary.to_json() for label, summary in summaries.items()},
        "converged": all(summary.converged for summary in summaries.values()),
        "warnings": [f"{k}: {text}" for k, s in summaries.items() for text in s.warnings],
    }


def _with_headings(fits: Mapping[str, Result]) -> Mapping[str, Result]:
    by_name = {short_name(fit): fit for fit in fits.values()}
    are_titles = all(label in (fit.problem.title, short_name(fit)) for label, fit in fits.items())
    is_long = max(map(len, fits)) > LONGEST_HEADING
    return by_name if are_titles and is_long and len(by_name) == len(fits) else fits


def _rows(label: Label, summaries: Mapping[str, Summary], share_data: bool) -> list[list[Content]]:
    """One for each measurement of the quantity that any fit used."""
    own = {
        key: summary.quantities[label.name]
        for key, summary in summaries.items()
        if label.name in summary.quantities and quantity_label(summary, label.name) == label
    }
    # The same numbers are one row, whatever digits each fit knows of.
    found: dict[MeasurementSummary, tuple[MeasurementSummary, list[str]]] = {}
    for key, quantity in own.items():
        for each in quantity.measurements:
            numbers = dataclasses.replace(each, inflation=None, last_place=None)
            found.setdefault(numbers, (each, []))[1].append(key)
    place = sampled_cells.measured_place(each for each, _ in found.values())

    def posterior(key: str) -> Content:
        if key in own:
            return marked_posterior(own[key], place)
        fixed = summaries[key].fixed.get(label.name)
        return None if fixed is None else Marked(Rounded(fixed, 0), "(fixed)")

    posteriors = list(map(posterior, summaries))
    rows: list[list[Content]] = []
    for each, users in found.values():
        tag = split_name(each.name)[1] if len(found) > 1 else ""
        used = ["all" if len(users) == len(summaries) else ", ".join(users)] * (not share_data)
        measured = sampled_cells.measured_cell(each)
        rows.append([dataclasses.replace(label, tag=tag), measured, *used, *posteriors])
    return rows or [[label, *[None] * (2 - share_data), *posteriors]]


def _quality(summaries: Mapping[str, Summary], share_data: bool) -> list[list[Content]]:
    fits = summaries.values()
    rows: list[list[Content]] = [
        [Label("chi2_min", r"\chi^2_\mathrm{min}"), *(Number(each.chi2_min) for each in fits)],
        ["Degrees of freedom", *(each.dof for each in fits)],
    ]
    if not all(math.isnan(each.p_value) for each in fits):
        rows.append(["p-value", *(Number(each.p_value, "#.2g") for each in fits)])
    if share_data:
        rows.append(["ln evidence", *map(_evidence, fits)])
    return rows


def _evidence(summary: Summary) -> Content:
    cell = WithError(summary.ln_evidence.value, summary.ln_evidence.error)
    return cell if summary.ln_evidence.reliable else Marked(cell, "(not reliable)")


def _notes(summary: Summary) -> list[str]:
    measurements = [each for q in summary.quantities.values() for each in q.measurements]
    shown = [n for n in summary.quantities if n not in summary.parameters]
    return [
        *shape_notes(summary, [*main_parameters(summary), *shown]),
        *(
            f"{each.name} also has a flat error of ± {each.flat_error:g}."
            for each in measurements
            if each.flat_error and not each.bound
        ),
        *(
            f"The error of {each.name} is inflated by {Number(each.inflation)}."
            for each in measurements
            if each.inflation is not None
        ),
        *prior_notes(summary),
        f"Theory: {summary.theory.description}.",
        *[f"{summary.conventions_text}."] * bool(summary.conventions_text),
    ]


def _each_or_all(notes: Mapping[str, list[str]]) -> list[str]:
    """A note that holds for every fit stands once, and any other names its fit."""
    shared = [text for text in next(iter(notes.values())) if all(text in n for n in notes.values())]
    own = (
        f"{label}: {text}" for label, texts in notes.items() for text in texts if text not in shared
    )
    return [*shared, *own]
