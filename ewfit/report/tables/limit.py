"""The table of limits, which is also an exclusion curve in numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ewfit.analyses.limit.result import BANDS, WITH_TOYS, LimitAt, Limits
from ewfit.report.tables import marks
from ewfit.report.typesetting.cells import Content, Fields, Interval, Label, Number
from ewfit.report.typesetting.table import Table

MODEL_EDGE_NOTE = f"{marks.OUTSIDE} The model's formulas, or what it allows, end beside this range."
PRIOR_NOTE = f"{marks.LIMITED} Depends on the range of the prior, whose end the data allow."


@dataclass(frozen=True)
class Allowed(Interval):
    """Its CSV has the numbers of `LimitAt.intervals`, with the ends of the range too."""

    numbers: Sequence[Sequence[float | None]] = ()

    def fields(self) -> Fields:
        ends = Interval(self.numbers).fields()
        return {key: "" if end in (-math.inf, math.inf) else end for key, end in ends.items()}


def interval_cell(found: LimitAt) -> Content:
    """Only what the data set is shown as a number."""
    ends = [end for piece in found.pieces for end in piece]
    if found.gap:
        return None
    doubts = marks.UNCONVERGED * (not found.converged) + marks.LIMITED * found.prior_limited
    doubts += marks.OUTSIDE * any(end.cause == "model" for end in ends)
    # Between two pieces a number says where the model stops, as "unbounded" twice would not.
    shown = [end.limit if k in (0, len(ends) - 1) else end.value for k, end in enumerate(ends)]
    if all(end.limit is None for end in ends):
        shown = [None, None]
    pieces = list(zip(shown[::2], shown[1::2], strict=True))
    return marks.marked(Allowed(pieces, numbers=found.intervals or ()), doubts)


def remark(limits: Limits, found: LimitAt) -> str:
    if found.gap:
        return f"no limit: {found.gap}"
    if excess := limits.excess(found):
        return f"even the best fit has a chi2 {excess:.1f} above the SM's"
    ends = [end for piece in found.pieces for end in piece]
    if any(end.limit is not None for end in ends):
        return ""
    if all(end.cause != "model" for end in ends):
        return "no limit"
    # A stretch that the data exclude can lie between two gaps, and so have no end of its own.
    ranges = ", ".join(f"{low.value:.4g} to {high.value:.4g}" for low, high in found.pieces)
    return f"{ranges} is allowed; the rest is excluded or has no prediction"


def band_columns(limits: Limits) -> dict[str, list[Content]]:
    columns: dict[str, list[Content]] = {}
    for side in ("lower", "upper"):
        none = (math.nan,) * len(BANDS)
        bands = [getattr(each.expected, side, none) for each in limits.limits]
        if any(math.isfinite(each[BANDS.index(0)]) for each in bands):
            for k, band in enumerate(BANDS):
                title = f"{band:+d} sd" if band else "median"
                columns[f"Expected {side}, {title}"] = [
                    None if math.isnan(x[k]) else Number(x[k], ".3g") for x in bands
                ]
    return columns


def limit_table(limits: Limits) -> Table:
    """A row for each value of the other parameter, and a column for each curve."""
    name, found = limits.parameter.name, limits.limits
    columns: list[tuple[Content, list[Content]]] = []
    if limits.against:
        columns.append(
            (Label.of(limits.against), [Number(each.at or 0.0, ".6g") for each in found])
        )
    else:
        columns.append(("Parameter", [Label.of(limits.parameter)]))
    (title, _), *future = limits.curves.items()
    columns.append((title, list(map(interval_cell, found))))
    errors = [max((end.error for p in each.pieces for end in p), default=0.0) for each in found]
    if any(errors):
        columns.append(("MC error", [Number(error, ".2g") if error else None for error in errors]))
    columns += band_columns(limits).items()
    columns += [(title, list(map(interval_cell, curve))) for title, curve in future]
    remarks: list[Content] = [remark(limits, each) for each in found]
    if any(remarks):
        columns.append(("Remark", remarks))

    every = [each for curve in limits.curves.values() for each in curve]
    unit = f" in {limits.parameter.unit}" if limits.parameter.unit else ""
    notes = [f"The values of {name}{unit} that are not excluded, within its prior's range."]
    if limits.conventions:
        notes.append(limits.conventions.sentence)
    if limits.method in WITH_TOYS:
        notes.append(f"From {sum(each.toys for each in every):,} weighted pseudo-experiments.")
    if future or any(each.expected for each in found):
        notes.append("Expected and future limits are for data from the Standard Model.")
    notes += [marks.UNCONVERGED_NOTE] * (not limits.converged)
    notes += [PRIOR_NOTE] * any(each.prior_limited for each in every)
    notes += [MODEL_EDGE_NOTE] * any(e.cause == "model" for x in every for p in x.pieces for e in p)
    return Table(
        f"limit_{name}",
        f"Limits on {name}, {limits.description}: {limits.title or limits.name}",
        [heading for heading, _ in columns],
        list(zip(*(cells for _, cells in columns), strict=True)),
        notes,
        marks.warning_notes(limits),
    )
